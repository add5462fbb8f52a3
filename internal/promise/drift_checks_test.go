package promise

import (
	"fmt"
	"slices"
)

// checkDrift is the fourth part of the promise. It wants a finding for each difference and each broken limit,
// and none where the oracle sees neither.
func (r *run) checkDrift(teams []workspace) {
	end := r.node.readAll()
	ring := r.node.readKeyring(end)
	var flags, states []string
	var held []heldValues
	for i, team := range teams {
		state := team.state()
		own := readState(r.t, state)
		if own != nil && !slices.ContainsFunc(own, func(h heldValues) bool { return end.has(h.ID) || h.Key != "" && ring.has(h.Key) }) {
			flags = []string{"--allow-missing"}
		}
		held, states = append(held, own...), append(states, r.file(fmt.Sprintf("state%d.json", i), state))
	}
	if held == nil {
		return
	}
	got := r.command("drift", append(flags, states...)...)
	differences := r.node.differences(end, ring, held)
	breaches := append(end.breaches(r.policy), ring.tooLong(r.policy, root)...)
	for _, h := range slices.Concat(differences, breaches) {
		if !got.has(func(f finding) bool { return f.states(h) }) {
			r.t.Fatalf("drift missed %+v: %s", h, got)
		}
		if got.status == 0 && r.policy.failsDrift(h) {
			r.t.Fatalf("drift passes despite %+v: %s", h, got)
		}
	}
	for _, f := range got.Findings {
		// A changed setting also gives a finding for each harm that it does.
		follows := slices.ContainsFunc(differences, func(h harm) bool { return (h.rule == "changed" || h.rule == notDefault) && onOnePath(h.id, f.ID) })
		absent := f.Rule == "unknown-policy-id" && !end.has(f.ID)
		if !follows && !absent && !slices.ContainsFunc(slices.Concat(differences, breaches), f.states) {
			r.t.Fatalf("the oracle does not see %s %s: %s", f.Rule, f.ID, got)
		}
	}
	if got.status != 0 && !got.has(func(f finding) bool { return f.Fails }) {
		r.t.Fatalf("drift has the wrong status: %s", got)
	}
}

func (p policy) failsDrift(h harm) bool {
	switch h.rule {
	case notDefault:
		return p.blocks == nil && p.failOn != "danger"
	case "undeclared", "changed":
		return !p.accepts(h) && p.failOn != "danger"
	}
	return !p.accepts(h)
}

// states reports whether a finding is the one for a difference, or one that stands for it.
func (f finding) states(h harm) bool {
	switch h.rule {
	case "missing", "undeclared": // only the topmost object is a finding, and one is enough for a resource's two tokens
		return f.Rule == h.rule && (within(h.id, f.ID) || f.ID == h.token)
	case notDefault:
		return f.ID == h.id || within(f.ID, h.id) && slices.Contains([]string{"min-ttl", "max-hard-ttl"}, f.Rule)
	}
	return f.Rule == h.rule && f.ID == h.id
}
