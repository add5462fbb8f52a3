package review

import (
	"context"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/tfstate"
)

const offlineNote = "This review is offline, so it takes what it cannot see at its worst: every level that the plans do not create " +
	"holds topics, and a destroy deletes. It cannot tell whether the plans apply, because it sees no taken name, missing parent, " +
	"cluster or id of the policy."

// PlansOffline is Plans with their prior state in place of a node. It reviews each node's resources apart.
func PlansOffline(ctx context.Context, o Options, plans []*Plan) (*Result, error) {
	inputs := inputsOf(plans)
	result := newResult(o, len(plans), tfstate.NoteAliases(inputs).Then(offlineNote))
	nodes := tfstate.Fingerprints(inputs...)
	if nodes == nil {
		nodes = []andyx.Fingerprint{""}
	}
	for _, node := range nodes {
		parts := onlyFor(node, plans)
		prior, err := priorState(parts, o.Policy)
		if err != nil {
			return nil, err
		}
		r := newReader(prior, newChangeSet(), o.Now)
		r.offline, r.seen, r.fingerprint = true, prior.known, node
		r.version, r.limits = prior.NodeVersion, prior.NodeVersion.Limits()
		r.limits.KeepsDeleted, r.limits.Fixed = false, nil
		p, err := readPlans(ctx, r, o, parts)
		if err != nil {
			return nil, err
		}
		if err := result.add(p, parts); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// priorState also has each id that an owner or a require block names, so that the block counts for the topics that it may hold.
func priorState(plans []*Plan, rules *policy.Policy) (*Memory, error) {
	prior := NewMemory()
	for _, plan := range plans {
		objects, err := plan.Prior()
		if err != nil {
			return nil, err
		}
		refreshed := plan.hasRefreshed()
		for _, object := range objects {
			if prior.imply(object.Value.Path); refreshed(object.Value.Path) {
				prior.Put(object.Value)
			}
		}
		for _, c := range plan.Tokens {
			for _, id := range c.Prior.IDs() { // nothing says when the previous one expires
				prior.PutToken(andyx.Token{TokenID: id, Grant: c.Prior.Grant, Active: true})
			}
		}
	}
	created := map[andyx.Path]bool{}
	for _, plan := range plans {
		for _, c := range plan.Objects {
			created[c.To] = created[c.To] || c.creates()
		}
	}
	for _, b := range rules.OwnersAndRequires() {
		if !b.Scope.Kind().IsLeaf() && !slices.ContainsFunc(b.Scope.Lineage(), func(p andyx.Path) bool { return created[p] }) {
			prior.imply(b.Scope)
		}
	}
	return prior, nil
}

// hasRefreshed tells which objects of the prior state the plan has read. What -target leaves out is as old as the state.
func (plan *Plan) hasRefreshed() func(andyx.Path) bool {
	// Only Terraform 1.8 and later say that a plan is incomplete. One with -refresh-only has no change at all.
	isPartial := plan.Incomplete || len(plan.Unplanned) > 0 && len(plan.Objects)+len(plan.Tokens) > 0
	planned := map[andyx.Path]bool{}
	for _, c := range plan.Objects {
		planned[c.From] = true
	}
	return func(p andyx.Path) bool { return !isPartial || planned[p] }
}
