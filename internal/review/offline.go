package review

import (
	"context"

	"terraform-provider-andyx/internal/andyx"
)

const offlineNote = "This review is offline: it saw only what the plans' own states hold. " +
	"It cannot see other topics, levels or tokens, names that are taken, who is connected, the cluster, or whether the policy's ids exist. " +
	"It assumes Andy X v3.0.x."

// PlansOffline is Plans with their prior state in place of a node. It reviews each node's resources apart.
func PlansOffline(ctx context.Context, o Options, plans []*Plan) (*Result, error) {
	inputs := inputsOf(plans)
	result := newResult(o, len(plans), append(noteAliases(inputs), offlineNote))
	nodes := fingerprints(inputs...)
	if nodes == nil {
		nodes = []andyx.Fingerprint{""}
	}
	for _, node := range nodes {
		parts := onlyFor(node, plans)
		prior, err := priorState(parts)
		if err != nil {
			return nil, err
		}
		r := newReader(prior, newChangeSet(), o.Now)
		r.offline, r.unseen = true, prior.implied
		p, err := readPlans(ctx, r, o, parts)
		if err != nil {
			return nil, err
		}
		result.add(p, parts)
	}
	return result, nil
}

func priorState(plans []*Plan) (*Memory, error) {
	prior := NewMemory()
	for _, plan := range plans {
		objects, err := plan.Prior()
		if err != nil {
			return nil, err
		}
		for _, object := range objects {
			prior.Put(object.Value)
		}
		for _, c := range plan.Tokens {
			prior.PutToken(andyx.Token{TokenID: c.Prior.TokenID, Grant: c.Prior.Grant, Active: true})
		}
	}
	return prior, nil
}
