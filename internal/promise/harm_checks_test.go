package promise

import "slices"

// checkGate is the first part of the promise, and what a policy adds to it.
func (r *run) checkGate(harms []harm) {
	for _, h := range harms {
		stopped := h.rule == "retention-shortened" || h.rule == "topics-opened"
		if r.gate == withPolicy {
			stopped = r.policy.fails(h.rule) && !r.policy.accepts(h)
		}
		if stopped && r.gate != warnOnly {
			r.t.Fatalf("the gate let %+v through, with\n%s", h, r.policy)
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
