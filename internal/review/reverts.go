package review

import (
	"cmp"
	"maps"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
)

const revertsDrift = "This undoes a change that was made outside Terraform. That change may have been an emergency fix, so " +
	"find out who made it. To keep it, put the node's value into the configuration."

// Drift is what is known of the changes that were made to a level outside Terraform.
type Drift struct {
	// Found is the settings in which this plan's refresh has found a change.
	Found []andyx.Setting
	// Applied has what Terraform last wrote, as text, for the TTLs and flags in which any refresh has found one.
	Applied map[andyx.Setting]string
}

// Refreshed adds what a refresh has found. Before is what the state held.
func (d Drift) Refreshed(kind andyx.Kind, before, now andyx.Settings) Drift {
	next := Drift{Found: andyx.Diff(kind, before, now).Settings(), Applied: map[andyx.Setting]string{}}
	for _, setting := range inheritedSettings(kind) {
		if applied := cmp.Or(d.Applied[setting], before.Get(setting).String()); applied != now.Get(setting).String() {
			next.Applied[setting] = applied
		}
	}
	return next
}

// reverts reports whether a change undoes what was done to a setting outside Terraform. A state does not record that a
// configuration has taken an earlier change over, so that one counts only for a step back towards the applied value.
func (c *Change) reverts(setting andyx.Setting) bool {
	applied, isDrifted := c.Drift.Applied[setting]
	switch {
	case slices.Contains(c.Drift.Found, setting):
		return setting.Among(c.written())
	case !isDrifted || !setting.Among(c.written()):
		return false
	}
	from, isTTL := c.before.Get(setting).(andyx.OptionalTTL)
	if !isTTL || setting.Among(c.Unknown) {
		return true
	}
	to, _ := c.after.Get(setting).(andyx.OptionalTTL)
	minutes, noTTL := andyx.ParseStoredTTL(applied)
	old := andyx.OptionalTTL{TTL: minutes, Set: noTTL == nil}
	return to.ShorterThan(from) && !to.ShorterThan(old) || from.ShorterThan(to) && !old.ShorterThan(to)
}

// markReverts marks the harms that the plan would not do if it left the changes made outside Terraform in place.
func (p *pass) markReverts(lineage harm.Lineage, check harm.Check, effects []harm.Effect) []harm.Effect {
	for _, e := range effects {
		reverted := p.revertedIn(e.Mix)
		if reverted == nil {
			continue
		}
		kept, before := e.Mix.Chain(), lineage.Before().Chain()
		for i := range kept {
			for _, setting := range reverted[kept[i].Path] {
				kept[i].Set(setting, before[i].Get(setting))
			}
		}
		anyway := check(before, kept)
		for i, h := range e.Harms {
			e.Harms[i].RevertsDrift = !h.CoveredBy(anyway)
		}
	}
	return effects
}

// revertedIn looks at every level of a mix, because a provider lays a harm on whichever change it meets last.
func (p *pass) revertedIn(mix harm.Mix) (reverted map[andyx.Path][]andyx.Setting) {
	for _, change := range mix.Changes() {
		c := p.causes[change]
		if c == nil {
			continue
		}
		if settings := slices.DeleteFunc(inheritedSettings(c.Kind), func(s andyx.Setting) bool { return !c.reverts(s) }); len(settings) > 0 {
			if reverted == nil {
				reverted = map[andyx.Path][]andyx.Setting{}
			}
			reverted[c.target] = settings
		}
	}
	return reverted
}

// revertsAny reports whether a mix undoes a change to one of these settings.
func (p *pass) revertsAny(mix harm.Mix, settings []andyx.Setting) bool {
	all := slices.Concat(slices.Collect(maps.Values(p.revertedIn(mix)))...)
	return slices.ContainsFunc(all, func(s andyx.Setting) bool { return s.Among(settings) })
}

// address names a resource among several plans.
type address struct{ file, resource string }

// explainReverts also marks what is not inherited: a finding about a setting that the change writes back, and one
// about a resource that is created again after it was removed outside Terraform.
func (p *pass) explainReverts(findings []finding.Finding) {
	for i := range findings {
		f := &findings[i]
		c := p.declaredBy[f.Path]
		f.RevertsDrift = p.recreated[address{f.File, f.Address}] || c != nil &&
			slices.ContainsFunc(f.Harms, func(h harm.Harm) bool { return c.reverts(h.Setting) })
		if f.Severity != finding.Error && (f.RevertsDrift || f.HasHarm(func(h harm.Harm) bool { return h.RevertsDrift })) {
			f.Detail = f.Detail.Then(revertsDrift)
		}
	}
}
