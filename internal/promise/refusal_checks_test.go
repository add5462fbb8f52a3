package promise

import (
	"maps"
	"slices"
)

// checkImpossible allows a plan that only warns to fail for nothing but an edit that cannot be made.
func (r *run) checkImpossible(refused []refusal) {
	for _, stop := range refused {
		protected := stop.rule() == "protected" && stop.before.protected
		fixed := stop.rule() == "cannot-change" && stop.after.variant
		taken := stop.rule() == "already-exists" && !r.adopts && r.node.first().world.has(stop.newID())
		if !protected && !fixed && !taken {
			r.t.Fatalf("the plan of %s failed: %s\n%s", stop.address(), stop.summary, stop.detail)
		}
	}
}

// checkStrictPlans plans again as a developer would, without warn_only.
func (r *run) checkStrictPlans() {
	if !r.passed || r.offline || !r.replan {
		return
	}
	for _, team := range r.teams {
		for _, stop := range newStandIn(r.t, r.scenario, team).planUnder(providerBlock{policyFile: r.policyFile}) {
			if stop.standing != tainted || stop.rule() != "already-exists" { // Terraform does not tell a provider of a taint
				r.t.Fatalf("the gate stopped the plan of %s, which review had passed: %s\n%s\n%s", stop.address(), stop.summary, stop.detail, r.review)
			}
		}
	}
}

// checkRefusals is the third part of the promise. found is the node as the apply found it.
func (r *run) checkRefusals(refused []refusal, found world) {
	if r.offline || r.review.has(func(f finding) bool { return f.Severity == "error" }) {
		return
	}
	for _, stop := range refused {
		if !r.mayRefuse(stop, found) {
			r.t.Fatalf("review did not foretell that %s fails: %s\n%s\n%s", stop.address(), stop.summary, stop.detail, r.review)
		}
	}
}

func (r *run) mayRefuse(stop refusal, found world) bool {
	if slices.ContainsFunc(stop.ids(), func(id string) bool { return changedAround(id, r.node.first().world, found) }) {
		return true
	}
	if r.meetsUnknown(stop.resource) && slices.ContainsFunc(r.foretold.blocks, func(b acceptBlock) bool { return b.rule() == unknownRule }) {
		return true
	}
	switch rule := stop.rule(); {
	case rule == "" || r.gate == warnOnly:
		return false
	case r.gate == noSetting:
		return (rule == "retention-shortened" || rule == "topics-opened") && r.review.has(func(f finding) bool { return f.Rule == rule })
	}
	return !r.passed
}

// meetsUnknown reports whether an unknown value lies above or below a resource.
func (r *run) meetsUnknown(of *resource) bool {
	return slices.ContainsFunc(r.resources, func(other *resource) bool {
		return other.after != nil && other.after.unknown != "" && slices.ContainsFunc(of.ids(), func(id string) bool { return onOnePath(other.newID(), id) })
	})
}

// changedAround reports whether an earlier team has changed the node above or below an object. The gate compares with
// the node as it finds it: after one team lengthens 2d to 5d, another's 3d is a loss that review did not have to see.
func changedAround(id string, reviewed, found world) bool {
	for _, other := range slices.Concat(slices.Collect(maps.Keys(reviewed)), slices.Collect(maps.Keys(found))) {
		if onOnePath(other, id) && (reviewed.has(other) != found.has(other) || reviewed[other] != found[other]) {
			return true
		}
	}
	return false
}

// checkErrorsCameTrue holds review to its word that an apply will fail. That can depend on the order, on a node that
// deletes, and where a new parent is named by a literal id.
func (r *run) checkErrorsCameTrue(refused []refusal) {
	byOrder := r.node.deletes || slices.ContainsFunc(r.resources, func(child *resource) bool { return child.literal && child.parent.before == nil })
	if len(refused) == 0 && !byOrder && !r.offline && r.review.has(func(f finding) bool { return f.Severity == "error" }) {
		r.t.Fatalf("review has an error, and every apply succeeded: %s", r.review)
	}
}
