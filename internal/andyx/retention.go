package andyx

import (
	"errors"
	"fmt"
)

// Policy is one TTL of a level, or none.
type Policy struct {
	TTL TTL
	Set bool
}

// Keep is the policy with this TTL.
func Keep(ttl TTL) Policy { return Policy{TTL: ttl, Set: true} }

// ShorterThan reports whether p expires messages before q does. No policy never expires them, and all
// TTLs of zero or less expire them at once.
func (p Policy) ShorterThan(q Policy) bool {
	return p.Set && (!q.Set || max(p.TTL, 0) < max(q.TTL, 0))
}

func (p Policy) String() string {
	if !p.Set {
		return "none"
	}
	return p.TTL.String()
}

// Retention is the policies of one level. Soft deletes expired messages that every subscription has
// consumed; Hard deletes them regardless.
type Retention struct {
	Soft, Hard Policy
}

// IsSet reports whether the level has any policy, and so decides alone.
func (r Retention) IsSet() bool { return r.Soft.Set || r.Hard.Set }

// Validate reports a retention that must not be written.
func (r Retention) Validate() error {
	var errs []error
	for _, policy := range []Policy{r.Soft, r.Hard} {
		if policy.Set {
			errs = append(errs, policy.TTL.Validate())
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
func (r Retention) ShortenedTo(old Retention) Policy {
	switch {
	case r.consumed().ShorterThan(old.consumed()):
		return r.consumed()
	case r.Hard.ShorterThan(old.Hard):
		return r.Hard
	}
	return Policy{}
}

// consumed is the policy that deletes a message which every subscription has read.
func (r Retention) consumed() Policy {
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
