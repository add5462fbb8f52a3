package review

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
)

// OtherNodes says what to do with the resources whose fingerprint is not the node's.
type OtherNodes string

// The choices. The zero value is FailOthers.
const (
	FailOthers    OtherNodes = "fail"
	SkipOthers    OtherNodes = "skip"
	IncludeOthers OtherNodes = "include"
)

// Input is the resources of a plan or a state.
type Input struct {
	Resources []finding.Resource
	Providers int // how many configurations of the provider it uses
}

// Select fails if the inputs cannot be judged on this node. With SkipOthers, the caller leaves the others out.
func (choice OtherNodes) Select(node andyx.NodeInfo, inputs []Input) (notes []string, _ error) {
	var elsewhere []finding.Resource
	total := 0
	for _, in := range inputs {
		total += len(in.Resources)
		for _, r := range in.Resources {
			if r.IsElsewhere(node.Fingerprint) {
				elsewhere = append(elsewhere, r)
			}
		}
	}
	notes = noteAliases(inputs)
	those := fmt.Sprintf("%s of another node (fingerprint %s)", andyx.Count(len(elsewhere), "resource"), andyx.QuoteAll(fingerprints(Input{Resources: elsewhere})))
	switch {
	case elsewhere == nil:
		return notes, nil
	case choice == IncludeOthers:
		return append(notes, fmt.Sprintf("The input has %s, judged here as if on this node.", those)), nil
	case choice == SkipOthers && len(elsewhere) == total:
		return nil, fmt.Errorf("the input has only %s, so --other-nodes skip leaves nothing to check on the %s; check ANDYX_ENDPOINT", those, node)
	case choice == SkipOthers:
		return append(notes, fmt.Sprintf("Left out: %s. Run this command against that node too.", those)), nil
	}
	return nil, fmt.Errorf("the input has %s, but this is the %s:\n%s\nCheck ANDYX_ENDPOINT. For a configuration with several nodes, "+
		"run this once for each node, with --other-nodes skip. For a peer in the same cluster, or a node that was rebuilt, use --other-nodes include", those, node, addresses(elsewhere))
}

func inputsOf(plans []*Plan) []Input {
	inputs := make([]Input, len(plans))
	for i, plan := range plans {
		inputs[i].Providers = plan.Providers
		for _, c := range plan.Objects {
			inputs[i].Resources = append(inputs[i].Resources, c.Resource)
		}
		for _, s := range plan.Unplanned {
			inputs[i].Resources = append(inputs[i].Resources, s.Resource)
		}
		for _, c := range plan.Tokens {
			inputs[i].Resources = append(inputs[i].Resources, c.Resource)
		}
	}
	return inputs
}

// onlyFor leaves out the resources that are known to be on another node.
func onlyFor(node andyx.Fingerprint, plans []*Plan) (parts []*Plan) {
	for _, plan := range plans {
		part := *plan
		part.Objects = slices.DeleteFunc(slices.Clone(plan.Objects), func(c *Change) bool { return c.IsElsewhere(node) })
		part.Tokens = slices.DeleteFunc(slices.Clone(plan.Tokens), func(c *TokenChange) bool { return c.IsElsewhere(node) })
		part.Refreshed = slices.DeleteFunc(slices.Clone(plan.Refreshed), func(r Refresh) bool { return r.IsElsewhere(node) })
		part.Lost = slices.DeleteFunc(slices.Clone(plan.Lost), func(s finding.Subject) bool { return s.IsElsewhere(node) })
		part.Forgets = slices.DeleteFunc(slices.Clone(plan.Forgets), func(s finding.Subject) bool { return s.IsElsewhere(node) })
		left, all := len(part.Objects)+len(part.Tokens)+len(part.Forgets), len(plan.Objects)+len(plan.Tokens)+len(plan.Forgets)
		if left < all {
			part.Prior = func() ([]Stored[andyx.Object], error) { // a data source does not say which node it has read
				prior, err := plan.Prior()
				return slices.DeleteFunc(prior, func(o Stored[andyx.Object]) bool { return o.Fingerprint != node }), err
			}
		}
		if left > 0 || all == 0 {
			parts = append(parts, &part)
		}
	}
	return parts
}

func fingerprints(inputs ...Input) []andyx.Fingerprint {
	set := map[andyx.Fingerprint]bool{}
	for _, in := range inputs {
		for _, r := range in.Resources {
			set[r.Fingerprint] = true
		}
	}
	delete(set, "")
	return slices.Sorted(maps.Keys(set))
}

func addresses(resources []finding.Resource) string {
	const named = 10
	var lines []string
	for _, r := range resources[:min(len(resources), named)] {
		lines = append(lines, "  "+r.Where())
	}
	if more := len(resources) - named; more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more", more))
	}
	return strings.Join(lines, "\n")
}

func noteAliases(inputs []Input) (notes []string) {
	for _, in := range inputs {
		i := slices.IndexFunc(in.Resources, func(r finding.Resource) bool { return r.Fingerprint == "" })
		if in.Providers > 1 && i >= 0 {
			notes = append(notes, fmt.Sprintf("The input %q has %d configurations of this provider, and resources without a node_fingerprint. "+
				"Those are taken to be on one node.", in.Resources[i].File, in.Providers))
		}
	}
	return notes
}
