package promise

import (
	"maps"
	"slices"
	"strings"
)

// checkImpossible allows a plan that only warns to fail for nothing but an edit that cannot be made.
func (r *run) checkImpossible(refused []refusal) {
	for _, stop := range refused {
		protected := stop.rule() == "protected" && stop.before.protected
		fixed := stop.rule() == "cannot-change" && stop.after.variant
		taken := stop.rule() == "already-exists" && !r.adopts && r.node.first().has(stop.newID())
		if !protected && !fixed && !taken {
			r.t.Fatalf("the plan of %s failed: %s\n%s", stop.address(), stop.summary, stop.detail)
		}
	}
}

// checkNoNameIsTaken wants a plan to have failed if it creates what the node has, and does not adopt it.
func (r *run) checkNoNameIsTaken() {
	for _, created := range r.resources {
		if r.adopts || created.kind == token || created.after == nil || !created.idIsKnown() {
			continue
		}
		isOwn := created.before != nil && created.standing != taken && created.oldID() == created.newID()
		if !isOwn && r.node.first().has(created.newID()) {
			r.t.Fatalf("the plan of %s passed, although its name is taken", created.address())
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
			missesTaint := stop.standing == tainted && stop.rule() == "already-exists" // Terraform does not tell a provider of it
			if !missesTaint && !r.lostRaceWithParent(stop) {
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
	if r.racesWithChild(stop) || r.lostRaceWithParent(stop) {
		return true
	}
	switch rule := stop.rule(); {
	case rule == "" || r.gate == warnOnly:
		return false
	case r.gate == noSetting && leavesPeerBehind(rule) && stop.kind == token: // a rotation never waits for a peer
		return false
	case rule == peerOffline && r.peer == lost:
		return true
	case r.gate == noSetting:
		return (opensOrDeletes(rule) || leavesPeerBehind(rule)) && r.review.has(func(f finding) bool { return f.Rule == rule })
	}
	return !r.passed
}

// racesWithChild reports whether a delete met a child that a plan creates, in no order with it.
func (r *run) racesWithChild(stop refusal) bool {
	return r.node.deletes && strings.Contains(stop.summary+stop.detail, "still holds") && slices.ContainsFunc(r.resources, func(child *resource) bool {
		return child.parent == stop.resource && child.kind != token && child.literal && child.before == nil
	})
}

// lostRaceWithParent reports whether a resource came before a new level above it, which the promise leaves out. The node
// then lacks its parent, or the gate does not know what it inherits.
func (r *run) lostRaceWithParent(stop refusal) bool {
	switch stop.rule() {
	case "":
		return r.racesWithParent(stop.resource)
	case unknownRule:
		for level := stop.resource; level != nil; level = level.parent {
			if r.racesWithParent(level) {
				return true
			}
		}
	}
	return false
}

// racesWithParent reports whether a resource does not refer to its new parent, but to something else. A plan does not
// show whether that orders the two.
func (r *run) racesWithParent(child *resource) bool {
	if !child.literal || child.after == nil || child.after.unknown == "" {
		return false
	}
	return child.parent.before == nil || r.node.deletes && child.parent.mayBeDestroyed()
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

// checkErrorsCameTrue holds review to its word that an apply will fail, or will lose a token that stays declared. That can
// depend on the order where a literal id names a parent that is new, or that the node deletes.
func (r *run) checkErrorsCameTrue(refused []refusal) {
	byOrder := slices.ContainsFunc(r.resources, func(child *resource) bool {
		writes := child.before == nil || child.kind == token || child.mayBeDestroyed()
		return child.literal && (child.parent.before == nil || r.node.deletes && writes)
	})
	isFalse := func(f finding) bool {
		lostToken := f.Rule == "missing-parent" && r.wentWithItsLevel(f.ID)
		return f.Severity == "error" && !lostToken
	}
	if len(refused) == 0 && !byOrder && !r.offline && r.review.has(isFalse) {
		r.t.Fatalf("review has an error, and every apply succeeded: %s", r.review)
	}
}

// wentWithItsLevel reports whether the node has deleted the level of a token that is still declared.
func (r *run) wentWithItsLevel(id string) bool {
	return slices.ContainsFunc(r.oldTokens(), func(old *resource) bool {
		return old.after != nil && old.importID() == id && !survivors(r.node.moments()).has(old.oldID())
	})
}
