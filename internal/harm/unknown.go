package harm

import "terraform-provider-andyx/internal/andyx"

// Outcomes lists the extremes that the mix can turn out to be. Without unknown values, that is only its Chain.
func (m Mix) Outcomes() []andyx.Chain {
	if !m.HasUnknown() {
		return []andyx.Chain{m.Chain()}
	}
	var outcomes []andyx.Chain
	for _, g := range m.guesses() {
		outcomes = append(outcomes, m.assuming(g))
	}
	return outcomes
}

// worstCases lists what a start can have been, so that known settings do the most harm: the unknown levels had no
// retention, kept messages longest, or deleted them soonest.
func (m Mix) worstCases() []andyx.Chain {
	chains := []andyx.Chain{m.Chain()}
	if !m.HasUnknown() {
		return chains
	}
	for _, retention := range []andyx.Retention{{Soft: andyx.Keep(andyx.MaxTTL)}, {Hard: andyx.Keep(andyx.Minute)}} {
		values := &andyx.Settings{Retention: retention, Active: true}
		chains = append(chains, m.assuming(guess{own: values, others: values}))
	}
	return chains
}

// guess gives a value to all that is unknown: one set of values for one level, and another for the rest.
type guess struct {
	level       int
	own, others *andyx.Settings
}

// guesses stands for all the values that the unknown ones may have: no others do a harm that these do not cover.
func (m Mix) guesses() (all []guess) {
	var levels []int
	for i, change := range m.changes {
		if change != nil && len(change.Unknown) > 0 {
			levels = append(levels, i)
		}
	}
	for _, values := range extremes {
		all = append(all, guess{own: values, others: values})
		if len(levels) < 2 {
			continue
		}
		for _, level := range levels { // a token is dropped, or a hard TTL escaped, only where two levels differ
			all = append(all, guess{level, values, strict})
		}
	}
	return all
}

func (m Mix) assuming(g guess) andyx.Chain {
	chain := m.Chain()
	for i, change := range m.changes {
		if change == nil {
			continue
		}
		values := g.others
		if i == g.level {
			values = g.own
		}
		for _, setting := range change.Unknown {
			chain[i].Set(setting, values.Get(setting))
		}
	}
	return chain
}

// strict is a level with a hard TTL and authorization.
var strict = &andyx.Settings{Retention: andyx.Retention{Hard: andyx.Keep(andyx.MaxTTL)}, Authorization: true, Active: true}

// extremes is each TTL absent, shortest and longest, with the flags at their most open and their most closed.
var extremes = func() (all []*andyx.Settings) {
	ttls := []andyx.OptionalTTL{{}, andyx.Keep(andyx.Minute), andyx.Keep(andyx.MaxTTL)}
	for _, soft := range ttls {
		for _, hard := range ttls {
			retention := andyx.Retention{Soft: soft, Hard: hard}
			all = append(all, &andyx.Settings{Retention: retention, Active: true}, &andyx.Settings{Retention: retention, Authorization: true})
		}
	}
	return all
}()
