package promise

import (
	"path"
	"slices"
)

func opensOrDeletes(rule string) bool {
	return rule == "retention-shortened" || rule == "topics-opened"
}

func leavesPeerBehind(rule string) bool { return rule == peerOffline || rule == notReplicated }

// checkGate is the first part of the promise, and what a policy adds to it.
func (r *run) checkGate(harms []harm) {
	for _, h := range harms {
		stopped := opensOrDeletes(h.rule) || leavesPeerBehind(h.rule)
		if r.gate == withPolicy {
			stopped = r.policy.fails(h.rule) && !r.policy.accepts(h)
		}
		if stopped && r.gate != warnOnly {
			r.t.Fatalf("the gate let %+v through, with\n%s", h, r.policy)
		}
	}
}

// checkNothingVanished wants each object that has gone to have had a delete of its own. One write names one object.
func (r *run) checkNothingVanished(moments []moment) {
	for i, now := range moments[1:] {
		for id := range moments[i].world {
			if id != root && !now.has(id) && !now.has(path.Dir(id)) {
				r.t.Fatalf("%s went with an object above it", id)
			}
		}
	}
}

// checkReview is the second part of the promise. It holds for a review that fails too, because that passes with its own blocks.
func (r *run) checkReview(harms []harm) {
	if r.review.isBeyondAccepting() {
		return
	}
	for _, h := range harms {
		if !r.foretells(h) {
			r.t.Fatalf("review missed or understated %+v: %s", h, r.review)
		}
	}
	for _, old := range r.resources {
		if old.wasHeld() && old.before.protected && !survivors(r.node.moments()).has(old.oldID()) {
			r.t.Fatalf("review has no error, and the protected %s is gone: %s", old.label, r.review)
		}
	}
}

// foretells reports whether a finding states the harm, at least as bad as it turned out.
func (r *run) foretells(h harm) bool {
	if r.foretold.acceptsUnknown(h.id) {
		return true
	}
	if !r.policy.fails(h.rule) { // it is outside the promise, and has no block
		return r.offline || r.review.has(func(f finding) bool {
			return f.Rule == unknownRule || f.Rule == h.rule && slices.Contains(f.Topics, h.id)
		})
	}
	listed := r.offline || kindOf(h.id) != topic || r.review.has(func(f finding) bool { return reports(f.Rule, h) && slices.Contains(f.Topics, h.id) })
	return listed && r.foretold.accepts(h)
}
