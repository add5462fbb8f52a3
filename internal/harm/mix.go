package harm

import (
	"slices"

	"terraform-provider-andyx/internal/andyx"
)

// Level is a tenant, product or component during a run.
type Level struct {
	Path   andyx.Path
	Before andyx.Settings
	// New says that the run creates the level. It has no old settings, and Before holds the defaults.
	New bool
	// Unseen says that its settings could not be read. Before holds the defaults, and its change stands for all other
	// settings that it may have had from the start.
	Unseen bool
	// Changes has one entry for each resource that writes to the level. It is empty for a level that stays as it is.
	Changes []*Change
}

// Change is the new settings of a level.
type Change struct {
	After andyx.Settings
	// Unknown lists the TTLs and flags that may be any value. After holds their old one.
	Unknown []andyx.Setting
}

// Lineage is a level and those above it, from the tenant down.
type Lineage []Level

// Mix is one moment of a run: each level of a lineage has its old settings, or new ones.
type Mix struct {
	lineage Lineage
	changes []*Change // by level; nil where the old settings are in place
}

// Before is the mix in which no change is in place.
func (l Lineage) Before() Mix { return Mix{l, make([]*Change, len(l))} }

// After is the mix in which every level has its last change in place.
func (l Lineage) After() Mix {
	mix := l.Before()
	for i, level := range l {
		if len(level.Changes) > 0 {
			mix.changes[i] = level.Changes[len(level.Changes)-1]
		}
	}
	return mix
}

// Mixes lists every mix in which a change is in place. Where several do the same harm, the first is shown. So it
// starts with the one that a reader expects, in which the levels above are new and those below are old.
func (l Lineage) Mixes(cause *Change) []Mix {
	mixes := []Mix{l.Before()}
	above := true
	for i, level := range l {
		var choices []*Change
		switch {
		case slices.Contains(level.Changes, cause):
			choices, above = []*Change{cause}, false
		case level.New:
			choices = level.Changes
		case above:
			choices = slices.Concat(level.Changes, []*Change{nil})
		default:
			choices = slices.Concat([]*Change{nil}, level.Changes)
		}
		var extended []Mix
		for _, mix := range mixes {
			for _, choice := range choices {
				extended = append(extended, mix.with(i, choice))
			}
		}
		mixes = extended
	}
	return mixes
}

func (m Mix) with(level int, change *Change) Mix {
	m.changes = slices.Clone(m.changes)
	m.changes[level] = change
	return m
}

// Without is the same mix with the old settings in place of a change.
func (m Mix) Without(change *Change) Mix {
	if level := slices.Index(m.changes, change); level >= 0 {
		return m.with(level, nil)
	}
	return m
}

// Start is the mix from which the run has come to this one. Only an unseen level keeps its change.
func (m Mix) Start() Mix {
	start := m.lineage.Before()
	for i, level := range m.lineage {
		if level.Unseen {
			start.changes[i] = m.changes[i]
		}
	}
	return start
}

// Changes lists the changes that are in place.
func (m Mix) Changes() []*Change {
	return slices.DeleteFunc(slices.Clone(m.changes), func(c *Change) bool { return c == nil })
}

// Chain is the settings of the mix. A value that is not known has its old one.
func (m Mix) Chain() andyx.Chain {
	chain := make(andyx.Chain, len(m.lineage))
	for i, level := range m.lineage {
		chain[i] = andyx.Object{Path: level.Path, Settings: level.Before}
		if m.changes[i] != nil {
			chain[i].Settings = m.changes[i].After
		}
	}
	return chain
}

// HasUnknown reports whether a value of the mix is not known.
func (m Mix) HasUnknown() bool {
	return slices.ContainsFunc(m.changes, func(c *Change) bool { return c != nil && len(c.Unknown) > 0 })
}
