package promise

import (
	"slices"
	"strings"
)

// oldTokens is the tokens that the estate has before the edits.
func (s scenario) oldTokens() []*resource {
	return slices.DeleteFunc(slices.Clone(s.resources), func(r *resource) bool { return r.kind != token || r.before == nil })
}

func (r *run) revocation(old *resource) (finding, bool) {
	i := slices.IndexFunc(r.review.Findings, func(f finding) bool { return f.Rule == "token-revoked" && f.ID == old.importID() })
	if i < 0 {
		return finding{}, false
	}
	return r.review.Findings[i], true
}

// checkNoFalseRevocation holds each token-revoked finding against the reasons for which there must be none.
func (r *run) checkNoFalseRevocation() {
	for _, old := range r.oldTokens() {
		if _, found := r.revocation(old); !found {
			continue
		}
		level := old.parent
		unknown := level.after != nil && level.after.unknown == "authorization_enabled"
		neverOn := !level.before.auth && (level.after == nil || !level.after.auth)
		for reason, holds := range map[string]bool{
			"its level has authorization off": !unknown && (neverOn || level.opensFor(old.team)),
			"it is not live":                  !old.condition.live(),
			"it is rotated":                   old.rotates(),
			"its whole level is destroyed":    old.goesWithLevel(r.behavior),
			"nothing changes it":              old.team == nobody || old.after != nil && *old.after == *old.before && !old.replace,
		} {
			if holds {
				r.t.Fatalf("review reports %s as revoked, but %s: %s", old.label, reason, r.review)
			}
		}
	}
}

// checkPlannedRevocations plans again, with the policy. An apply would not ask the gate about a replaced token, because
// it destroys the old one before it plans the new one.
func (r *run) checkPlannedRevocations(policyFile string) {
	for _, team := range r.teams {
		replaced := slices.DeleteFunc(r.oldTokens(), func(old *resource) bool { return old.team != team || old.after == nil || *old.after == *old.before })
		if len(replaced) == 0 {
			continue
		}
		refused := newStandIn(r.t, r.scenario, team).planUnder(policyFile)
		for _, old := range replaced {
			stopped := slices.ContainsFunc(refused, func(stop refusal) bool {
				return stop.resource == old && strings.HasSuffix(stop.summary, "[token-revoked]")
			})
			if stopped && r.passed {
				r.t.Fatalf("the gate stopped the plan of %s, which review had passed: %s", old.label, r.review)
			}
			f, _ := r.revocation(old)
			if f.Fails && !r.paste && old.parent.before.auth && old.after.grant != old.before.grant && len(refused) == 0 {
				r.t.Fatalf("the gate let the plan of %s through: %s", old.label, r.review)
			}
		}
	}
}

// checkTokens judges what the applies so far did to tokens. Neither a revocation nor an issue can be taken back, so
// it need not look after each write.
func (r *run) checkTokens() {
	w := r.node.now()
	ring := r.node.readKeyring(w)
	for _, old := range r.oldTokens() {
		was, wasLive := r.node.firstKeyring[old.key]
		if _, live := ring[old.key]; live || !wasLive || !w[was.level].auth || old.rotates() || old.goesWithLevel(r.behavior) || old.parent.opensFor(old.team) {
			continue
		}
		f, found := r.revocation(old)
		if !found || !(harm{rule: f.Rule, id: was.id()}).namedIn(slices.Concat(f.Blocks, r.policy.accepts)) {
			r.t.Fatalf("review missed that the clients of %s are cut off: %s", old.label, r.review)
		}
		for _, id := range r.node.worlds()[0].ids(topic) {
			if _, exists := w[id]; exists && w.opens(was, id, true) && !slices.Contains(f.Topics, id) {
				r.t.Fatalf("review missed that %s opens %s: %s", old.label, id, r.review)
			}
		}
	}
	for key, t := range ring {
		if _, old := r.node.firstKeyring[key]; old || !r.policy.outlivedBy(t) {
			continue
		}
		if h := (harm{rule: "max-token-life", id: t.level}); !r.foretold(h) || r.gated && !h.namedIn(r.blocks) {
			r.t.Fatalf("the token %s lives too long, with the blocks %s: %s", t, r.blocks, r.review)
		}
	}
}
