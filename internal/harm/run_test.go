package harm_test

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/harm"
)

// run is the changes to three levels. A level changes if it is created, or differs afterwards.
type run struct {
	before, after node
	created       int // how many levels, from the component up
}

func (r run) String() string {
	return fmt.Sprintf("from %v\n  to %v, with %d levels created", r.before, r.after, r.created)
}

func (r run) creates(level int) bool { return level >= len(paths)-r.created }

// changed lists the levels that change.
func (r run) changed() (levels []int) {
	for i := range paths {
		if r.creates(i) || r.before[i] != r.after[i] {
			levels = append(levels, i)
		}
	}
	return levels
}

// mixes lists what the node can be while the component exists.
func (r run) mixes() []node {
	var choices [3][]level
	for i := range paths {
		choices[i] = []level{r.after[i]}
		if !r.creates(i) && r.before[i] != r.after[i] {
			choices[i] = append(choices[i], r.before[i])
		}
	}
	return nodes(choices[0], choices[1], choices[2])
}

// without is the run as it is known before the change to a level is.
func (r run) without(level int) run {
	r.after[level] = r.before[level]
	return r
}

// runs lists every before and after of the settings. Afterwards, a level can also have one of the unknown ones.
func runs(known, unknown []level, created int) (all []run) {
	var old, next [3][]level
	for i := range paths {
		old[i], next[i] = known, slices.Concat(known, unknown)
		if i > 0 { // only a tenant can be inactive
			inactive := func(l level) bool { return l.inactive != off }
			old[i], next[i] = slices.DeleteFunc(slices.Clone(old[i]), inactive), slices.DeleteFunc(next[i], inactive)
		}
		if (run{created: created}).creates(i) {
			old[i] = []level{{}}
		}
	}
	afters := nodes(next[0], next[1], next[2])
	for _, before := range nodes(old[0], old[1], old[2]) {
		for _, after := range afters {
			all = append(all, run{before, after, created})
		}
	}
	return all
}

// lineage is the run as the package takes it.
func (r run) lineage() harm.Lineage {
	lineage := make(harm.Lineage, len(paths))
	for i, path := range paths {
		lineage[i] = harm.Level{Path: path, Before: changeOf(level{}, r.before[i]).After, New: r.creates(i)}
	}
	for _, i := range r.changed() {
		lineage[i].Changes = []*harm.Change{changeOf(r.before[i], r.after[i])}
	}
	return lineage
}

// onlyChanges has the defaults on each level that stays as it is.
func (r run) onlyChanges() run {
	for i := range paths {
		if !slices.Contains(r.changed(), i) {
			r.before[i], r.after[i] = level{}, level{}
		}
	}
	return r
}

func changeOf(old, next level) *harm.Change {
	c := &harm.Change{}
	if next.soft == anyTTL {
		next.soft, c.Unknown = old.soft, append(c.Unknown, andyx.SettingSoftTTL)
	}
	if next.hard == anyTTL {
		next.hard, c.Unknown = old.hard, append(c.Unknown, andyx.SettingHardTTL)
	}
	if next.auth == anyFlag {
		next.auth, c.Unknown = old.auth, append(c.Unknown, andyx.SettingAuthorization)
	}
	if next.inactive == anyFlag {
		next.inactive, c.Unknown = old.inactive, append(c.Unknown, andyx.SettingActive)
	}
	c.After.Retention.Soft = andyx.OptionalTTL{TTL: next.soft, Set: next.soft != 0}
	c.After.Retention.Hard = andyx.OptionalTTL{TTL: next.hard, Set: next.hard != 0}
	c.After.Authorization, c.After.Active = next.auth == on, next.inactive == off
	return c
}

// nodeOf is a mix of the run's lineage as the oracle takes it.
func (r run) nodeOf(lineage harm.Lineage, mix harm.Mix) node {
	n, inPlace := r.before, mix.Changes()
	for _, i := range r.changed() {
		if slices.Contains(inPlace, lineage[i].Changes[0]) {
			n[i] = r.after[i]
		}
	}
	return n
}
