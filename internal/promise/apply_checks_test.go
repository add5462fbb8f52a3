package promise

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/sandbox"
)

// apply applies one team's plan, and judges every moment of it.
func (r *run) apply(team workspace, resources []*resource, policyFile string) {
	first, begun := r.node.worlds()[0], len(r.node.worlds())
	start := r.node.now()
	var settled []world
	refused := team.apply(policyFile, func() { settled = append(settled, r.node.now()) })
	harmsSince := func(before world) (harms []harm) {
		for _, w := range r.node.worlds()[begun:] {
			harms = append(harms, w.losses(before)...)
		}
		if r.disturbed() { // a resource may have stayed half written
			return harms
		}
		for _, w := range append(settled, r.node.now()) {
			harms = append(harms, w.lapses(before, r.policy)...)
		}
		return harms
	}
	for _, h := range harmsSince(first) {
		if !r.foretold(h) && !r.warnedOfUnknown(h.id) {
			r.t.Fatalf("review missed or understated %+v: %s", h, r.review)
		}
	}
	for _, h := range harmsSince(r.withoutReplaced(start, resources)) {
		if r.gated && r.policy.fails(h.rule) && !h.namedIn(r.blocks) {
			r.t.Fatalf("the gate let %+v through, with the blocks %s", h, r.blocks)
		}
	}
	if !r.disturbed() {
		r.checkRefusals(refused, start)
	}
}

// checkRefusals allows no error but the gate's, and none of those that review did not foretell.
func (r *run) checkRefusals(refused []refusal, start world) {
	for _, stop := range refused {
		if !namesRule.MatchString(stop.summary) {
			r.t.Fatalf("the apply of %s failed: %s\n%s", stop.address(), stop.summary, stop.detail)
		}
		id := stop.oldID
		if stop.after != nil {
			id = stop.newID
		}
		// An unknown active that concerns no topic gets no finding, and the apply can still find that it needs a restart.
		restarts := stop.after != nil && stop.after.unknown == "active" && strings.HasSuffix(stop.summary, "[needs-restart]")
		if r.passed && !restarts && !r.warnedOfUnknown(id()) && !changedAround(id(), r.node.worlds()[0], start) {
			r.t.Fatalf("the gate stopped %s, which review had passed: %s\n%s\n%s", stop.address(), stop.summary, stop.detail, r.review)
		}
	}
}

// withoutReplaced leaves out the topics that a node really deletes before the apply creates them again. The gate can find
// them gone, and what comes back is a new topic. review must still report the destroy and every harm to them.
func (r *run) withoutReplaced(w world, resources []*resource) world {
	w = maps.Clone(w)
	for _, other := range resources {
		if other.replace && other.kind == topic && r.behavior == sandbox.Documented {
			delete(w, other.oldID())
		}
	}
	return w
}

var namesRule = regexp.MustCompile(`\[[a-z-]+\]$`)

// foretold reports whether a finding states the harm, at least as bad as it turned out.
func (r *run) foretold(h harm) bool {
	return slices.ContainsFunc(r.review.Findings, func(f finding) bool {
		return f.Rule == h.rule && (kindOf(h.id) != topic || slices.Contains(f.Topics, h.id)) &&
			(h.namedIn(f.Blocks) || h.namedIn(r.policy.accepts) || !r.policy.fails(h.rule))
	})
}

// warnedOfUnknown reports whether an unknown value lies above or below an object, and review said that it cannot tell.
func (r *run) warnedOfUnknown(id string) bool {
	return slices.ContainsFunc(r.resources, func(other *resource) bool {
		return other.after != nil && other.after.unknown != "" && onOnePath(other.newID(), id)
	}) && slices.ContainsFunc(r.review.Findings, func(f finding) bool { return f.Rule == "unknown-until-apply" })
}

// changedAround reports whether an earlier team has changed the node above or below an object. The gate compares with
// the node as it finds it: after one team lengthens 2d to 5d, another's 3d is a loss that review did not have to see.
func changedAround(id string, reviewed, found world) bool {
	for other, now := range found {
		if old, existed := reviewed[other]; onOnePath(other, id) && (!existed || old != now) {
			return true
		}
	}
	return false
}

func (r *run) checkDestroys() {
	for _, id := range r.node.worlds()[0].ids(topic) {
		gone := slices.ContainsFunc(r.node.worlds(), func(w world) bool { _, exists := w[id]; return !exists })
		if (gone || r.node.Deleted(sandbox.Topic, id)) && !slices.ContainsFunc(r.review.Findings, func(f finding) bool {
			return (f.Rule == "destroyed" || f.Rule == "renamed") && slices.Contains(f.Topics, id)
		}) {
			r.t.Fatalf("review missed the destroy of %s: %s", id, r.review)
		}
	}
}
