package andyx

import (
	"fmt"
	"slices"
)

// Chain is an object and its ancestors, from the tenant down.
type Chain []Object

// LevelRetention is a retention and the level that holds it. The zero value keeps messages for ever.
type LevelRetention struct {
	Source Path
	Retention
}

func (r LevelRetention) String() string {
	if !r.IsSet() {
		return "kept for ever"
	}
	return fmt.Sprintf("%s, from %s", r.Retention, Quote(r.Source.ID()))
}

// Escaped is the nearest hard TTL that does not apply, because a retention without one overrides it.
func (c Chain) Escaped() (LevelRetention, bool) {
	found := c.Retentions()
	if i := slices.IndexFunc(found, func(r LevelRetention) bool { return r.Hard.Set }); i > 0 {
		return found[i], true
	}
	return LevelRetention{}, false
}

// Retentions lists the levels that have a retention, nearest first. Levels are never merged: the first
// decides alone and overrides the rest.
func (c Chain) Retentions() []LevelRetention {
	var found []LevelRetention
	for _, level := range slices.Backward(c) {
		if level.Retention.IsSet() {
			found = append(found, LevelRetention{level.Path, level.Retention})
		}
	}
	return found
}

// Retention is what applies at the end of the chain.
func (c Chain) Retention() LevelRetention {
	if found := c.Retentions(); len(found) > 0 {
		return found[0]
	}
	return LevelRetention{}
}

// RequiredTokens lists the levels with authorization on, top down. A client needs a token for each.
func (c Chain) RequiredTokens() []Path {
	var levels []Path
	for _, level := range c {
		if level.Authorization {
			levels = append(levels, level.Path)
		}
	}
	return levels
}
