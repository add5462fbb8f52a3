package andyx

import (
	"errors"
	"fmt"
)

// OptionalTTL is one TTL of a level, or none.
type OptionalTTL struct {
	TTL TTL
	Set bool
}

// Keep is a TTL that is set.
func Keep(ttl TTL) OptionalTTL { return OptionalTTL{TTL: ttl, Set: true} }

// ShorterThan reports whether p expires messages before q does. One that is not set never expires them, and all
// TTLs of zero or less expire them at once.
func (p OptionalTTL) ShorterThan(q OptionalTTL) bool {
	return p.Set && (!q.Set || max(p.TTL, 0) < max(q.TTL, 0))
}

func (p OptionalTTL) String() string {
	if !p.Set {
		return "none"
	}
	return p.TTL.String()
}

// Retention is the TTLs of one level. Soft deletes expired messages that every subscription has
// consumed; Hard deletes them regardless.
type Retention struct {
	Soft, Hard OptionalTTL
}

// IsSet reports whether the level has any TTL, and so decides alone.
func (r Retention) IsSet() bool { return r.Soft.Set || r.Hard.Set }

// Validate reports a retention that must not be written.
func (r Retention) Validate() error {
	var errs []error
	for _, limit := range []OptionalTTL{r.Soft, r.Hard} {
		if limit.Set {
			errs = append(errs, limit.TTL.Validate())
		}
	}
	if r.Soft.Set && r.Hard.ShorterThan(r.Soft) {
		errs = append(errs, fmt.Errorf("soft_ttl (%s) is longer than hard_ttl (%s), so the hard TTL would delete every "+
			"message before the soft one applies; shorten soft_ttl or lengthen hard_ttl", r.Soft, r.Hard))
	}
	return errors.Join(errs...)
}

// DeletesSoonerThan reports whether r deletes some message that old would still keep.
func (r Retention) DeletesSoonerThan(old Retention) bool { return r.ShortenedTo(old).Set }

// ShortenedTo is the shortest TTL at which r deletes a message that old would still keep, or none.
func (r Retention) ShortenedTo(old Retention) OptionalTTL {
	switch {
	case r.consumed().ShorterThan(old.consumed()):
		return r.consumed()
	case r.Hard.ShorterThan(old.Hard):
		return r.Hard
	}
	return OptionalTTL{}
}

// consumed is the TTL that deletes a message which every subscription has read.
func (r Retention) consumed() OptionalTTL {
	if r.Hard.ShorterThan(r.Soft) {
		return r.Hard
	}
	return r.Soft
}

func (r Retention) String() string {
	switch {
	case r.Soft.Set && r.Hard.Set:
		return fmt.Sprintf("soft %s, hard %s", r.Soft, r.Hard)
	case r.Soft.Set:
		return fmt.Sprintf("soft %s, no hard TTL", r.Soft)
	case r.Hard.Set:
		return fmt.Sprintf("hard %s", r.Hard)
	}
	return "none"
}
