package promise

import "slices"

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
		if _, found := r.revocation(old); !found || r.offline {
			continue
		}
		level := old.parent
		unknown := level.after != nil && level.after.unknown == "authorization_enabled"
		neverOn := !level.before.auth && (level.after == nil || !level.after.auth)
		for reason, holds := range map[string]bool{
			"its level has authorization off": !unknown && neverOn,
			"it is not live":                  !old.condition.live(),
			"nothing changes it":              old.team == nobody || old.after != nil && *old.after == *old.before && !old.replace && old.newID() == old.oldID() && old.condition == fresh,
		} {
			if holds {
				r.t.Fatalf("review reports %s as revoked, but %s: %s", old.label, reason, r.review)
			}
		}
	}
}

// checkTokens judges what the applies so far did to tokens. Neither a revocation nor an issue can be taken back, so
// it need not look after each write.
func (r *run) checkTokens() {
	w := r.node.now()
	ring := r.node.readKeyring(w)
	var harms []harm
	for _, old := range r.oldTokens() {
		was, wasLive := r.node.firstKeyring[old.key]
		if _, live := ring[old.key]; live || !wasLive || !w[was.level].auth || !old.parent.before.auth || old.rotates() || old.goesWithLevel(r.behavior) || old.parent.opensFor(old.team) {
			continue
		}
		for _, id := range r.node.worlds()[0].survivors(r.node.worlds()).ids(topic) {
			if within(id, was.level) {
				harms = append(harms, harm{rule: "token-revoked", id: id, token: was.id()})
			}
		}
	}
	for key, t := range ring {
		if _, old := r.node.firstKeyring[key]; !old && r.policy.outlivedBy(t) {
			harms = append(harms, harm{rule: "max-token-life", id: t.level, ttl: t.daysLeft()})
		}
	}
	r.checkReview(harms)
	r.checkGate(harms)
}
