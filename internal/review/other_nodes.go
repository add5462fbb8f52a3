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

// Selection is what a reader should know of the inputs and the node.
type Selection struct {
	Notes  []string
	OfPeer bool // the inputs are taken to be from a peer of the node
}

// Select fails if the inputs cannot be judged on this node. With SkipOthers, the caller leaves the others out.
func (choice OtherNodes) Select(node andyx.NodeInfo, inputs []Input) (Selection, error) {
	s := Selection{Notes: noteAliases(inputs)}
	var elsewhere []finding.Resource
	total, mixed := 0, false
	for _, in := range inputs {
		total, mixed = total+len(in.Resources), mixed || len(fingerprints(in)) > 1
		for _, r := range in.Resources {
			if r.IsElsewhere(node.Fingerprint) {
				elsewhere = append(elsewhere, r)
			}
		}
	}
	others := fingerprints(Input{Resources: elsewhere})
	those := fmt.Sprintf("%s of another node (fingerprint %s)", andyx.Count(len(elsewhere), "resource"), andyx.QuoteAll(others))
	switch {
	case elsewhere == nil:
	case choice == IncludeOthers:
		s.Notes = append(s.Notes, fmt.Sprintf("The input has %s, judged here as if on this node.", those))
	case choice == SkipOthers && len(elsewhere) == total:
		return s, fmt.Errorf("the input has only %s, so --other-nodes skip leaves nothing to check on the %s; check ANDYX_ENDPOINT", those, node)
	case choice == SkipOthers:
		s.Notes = append(s.Notes, fmt.Sprintf("Left out: %s. Run this command against that node too.", those))
	case len(node.Peers) > 0 && len(others) == 1 && !mixed:
		s.OfPeer, s.Notes = true, append(s.Notes, fmt.Sprintf("The input has %s, which is taken to be a peer of this one: %s. "+
			"Nothing proves that, so check that ANDYX_ENDPOINT is in the right cluster.", those, andyx.QuoteAll(node.Peers)))
	default:
		return s, fmt.Errorf("the input has %s, but this is the %s:\n%s\nCheck ANDYX_ENDPOINT. For a configuration with several nodes, "+
			"run this once for each node, with --other-nodes skip. For a node that was rebuilt, use --other-nodes include", those, node, addresses(elsewhere))
	}
	return s, nil
}

func inputsOf(plans []*Plan) []Input {
	inputs := make([]Input, len(plans))
	for i, plan := range plans {
		inputs[i].Providers = plan.Providers
		for _, c := range plan.Objects {
			inputs[i].Resources = append(inputs[i].Resources, c.Resource)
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
		left, all := len(part.Objects)+len(part.Tokens), len(plan.Objects)+len(plan.Tokens)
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
