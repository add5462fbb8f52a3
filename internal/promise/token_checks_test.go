package promise

import (
	"path"
	"slices"
)

// oldTokens is the tokens that the estate has before the edits.
func (s scenario) oldTokens() []*resource {
	return slices.DeleteFunc(slices.Clone(s.resources), func(r *resource) bool { return r.kind != token || r.before == nil })
}

// checkNoFalseRevocation holds each token-revoked finding against the reasons for which there must be none.
func (r *run) checkNoFalseRevocation() {
	for _, old := range r.oldTokens() {
		if r.offline || !r.review.has(func(f finding) bool { return f.Rule == "token-revoked" && f.ID == old.importID() }) {
			continue
		}
		needed := slices.ContainsFunc(r.resources, func(other *resource) bool {
			if other.kind == token || other.after == nil {
				return false
			}
			mayBeItsLevel := other.newID() == old.oldID() || other == old.parent && !other.idIsKnown()
			return mayBeItsLevel && (other.after.auth || other.after.unknown != "")
		})
		unedited := old.after != nil && *old.after == *old.before && !old.replace && old.newID() == old.oldID()
		for reason, holds := range map[string]bool{
			"its level never needs a token": !old.parent.before.auth && !needed,
			"it is not live":                !old.condition.live(),
			"no state holds it":             old.team == nobody,
			"nothing replaces it":           unedited && (old.condition == fresh || old.after.keepPrevious != "false") && !r.meetsUnknown(old),
		} {
			if holds {
				r.t.Fatalf("review reports %s as revoked, but %s: %s", old.label, reason, r.review)
			}
		}
	}
}

// checkClientsWereNamed wants review to have named each client that could connect, and after some write had no token.
// If every apply has completed, it must also have said which tokens the client lacks now.
func (r *run) checkClientsWereNamed(completed bool) {
	moments := r.node.moments()
	for _, client := range survivors(moments).ids(producer, subscription) {
		if r.offline || len(moments[0].lacks(client)) > 0 || r.foretold.acceptsUnknown(path.Dir(client)) { // a client's owner has no veto
			continue
		}
		named, missing := r.review.client(client)
		if !named && slices.ContainsFunc(moments, func(m moment) bool { return len(m.lacks(client)) > 0 }) {
			r.t.Fatalf("review did not name %s, which was cut off: %s", client, r.review)
		}
		for _, level := range r.node.now().lacks(client) {
			if completed && !slices.Contains(missing, level) {
				r.t.Fatalf("review did not say that %s has no token of %s: %s", client, level, r.review)
			}
		}
	}
}

// client is what the findings say of one client.
func (r result) client(id string) (named bool, missing []string) {
	for _, f := range r.Findings {
		for _, c := range f.Clients {
			if c.ID == id {
				named, missing = true, append(missing, c.Missing...)
			}
		}
	}
	return named, missing
}
