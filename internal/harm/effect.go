package harm

import (
	"slices"

	"terraform-provider-andyx/internal/andyx"
)

// Effect is the harm that one mix does to the last level of its lineage.
type Effect struct {
	Mix   Mix
	Harms []Harm
}

// Certain finds the worst harm in which a change has a part, whatever the unknown values turn out to be.
//
// A change has a part in a harm if the same mix does nothing as bad without it. So each harm of each mix is found for
// at least one change, and for the last of them to be known.
func (l Lineage) Certain(cause *Change, check Check) []Effect {
	return worstEffects(l.inEachMix(cause, check))
}

// AtEnd finds the harm that is there with every change in place, and in which this one has a part.
func (l Lineage) AtEnd(cause *Change, check Check) []Effect {
	var own []Harm
	for _, e := range l.inEachMix(cause, check) {
		own = append(own, e.Harms...)
	}
	harms := l.After().certainHarms(check)
	harms = slices.DeleteFunc(harms, func(h Harm) bool { return !slices.Contains(own, h) })
	return worstEffects([]Effect{{l.After(), harms}})
}

func (l Lineage) inEachMix(cause *Change, check Check) (effects []Effect) {
	for _, mix := range l.Mixes(cause) {
		harms := mix.certainHarms(check)
		if len(harms) > 0 && !l.isCreatedBy(cause) {
			harms = uncovered(harms, mix.Without(cause).certainHarms(check))
		}
		if len(harms) > 0 {
			effects = append(effects, Effect{mix, harms})
		}
	}
	return effects
}

// Possible finds the worst harm in which a change has a part for only some of the unknown values.
func (l Lineage) Possible(cause *Change, check Check) []Effect {
	var effects []Effect
	for _, mix := range l.Mixes(cause) {
		if !mix.HasUnknown() {
			continue
		}
		var harms []Harm
		start := mix.Start()
		for _, g := range mix.guesses() {
			before := start.assuming(g)
			found := check(before, mix.assuming(g))
			if !l.isCreatedBy(cause) {
				found = uncovered(found, check(before, mix.Without(cause).assuming(g)))
			}
			harms = append(harms, found...)
		}
		effects = append(effects, Effect{mix, uncovered(harms, mix.certainHarms(check))})
	}
	return worstEffects(effects)
}

// isCreatedBy reports whether the last level would not exist without the change.
func (l Lineage) isCreatedBy(cause *Change) bool {
	last := l[len(l)-1]
	return last.New && slices.Contains(last.Changes, cause)
}

// certainHarms is the harm that every outcome does at least, if the unseen levels were at their worst before.
func (m Mix) certainHarms(check Check) (harms []Harm) {
	outcomes := m.Outcomes()
	for _, before := range m.Start().worstCases() {
		harms = append(harms, commonHarms(before, outcomes, check)...)
	}
	return Worst(harms)
}

func commonHarms(before andyx.Chain, outcomes []andyx.Chain, check Check) []Harm {
	var byOutcome [][]Harm
	for _, after := range outcomes {
		byOutcome = append(byOutcome, check(before, after))
	}
	harms := slices.Concat(byOutcome...)
	for _, found := range byOutcome {
		harms = slices.DeleteFunc(harms, func(h Harm) bool { return !h.CoveredBy(found) })
	}
	return harms
}

// uncovered drops the harms that one of the others covers.
func uncovered(harms, others []Harm) []Harm {
	return slices.DeleteFunc(harms, func(h Harm) bool { return h.CoveredBy(others) })
}

// worstEffects keeps each of the worst harms once, with the first mix that does it.
func worstEffects(effects []Effect) (kept []Effect) {
	var all []Harm
	for _, e := range effects {
		all = append(all, e.Harms...)
	}
	left := Worst(all)
	for _, e := range effects {
		own := slices.DeleteFunc(slices.Clone(left), func(h Harm) bool { return !slices.Contains(e.Harms, h) })
		if len(own) > 0 {
			kept = append(kept, Effect{e.Mix, own})
			left = uncovered(left, own)
		}
	}
	return kept
}
