package tfstate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/prose"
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
func (choice OtherNodes) Select(node andyx.NodeInfo, inputs []Input) (notes prose.Text, _ error) {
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
	notes = NoteAliases(inputs)
	those := fmt.Sprintf("%s of another node (fingerprint %s)", andyx.Count(len(elsewhere), "resource"), andyx.QuoteAll(Fingerprints(Input{Resources: elsewhere})))
	switch {
	case elsewhere == nil:
		return notes, nil
	case choice == IncludeOthers:
		return notes.Then(fmt.Sprintf("The input has %s, judged here as if on this node.", those)), nil
	case choice == SkipOthers && len(elsewhere) == total:
		return nil, fmt.Errorf("the input has only %s, so --other-nodes skip leaves nothing to check on the %s; check ANDYX_ENDPOINT", those, node)
	case choice == SkipOthers:
		return notes.Then(fmt.Sprintf("Left out: %s. Run this command against that node too.", those)), nil
	}
	return nil, fmt.Errorf("the input has %s, but this is the %s:\n%s\nCheck ANDYX_ENDPOINT. For a configuration with several nodes, "+
		"run this once for each node, with --other-nodes skip. For a peer in the same cluster, or a node that was rebuilt, use --other-nodes include", those, node, addresses(elsewhere))
}

// Fingerprints lists, in order, the nodes that the inputs name.
func Fingerprints(inputs ...Input) []andyx.Fingerprint {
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

// NoteAliases has a note for each input whose resources may be on several nodes.
func NoteAliases(inputs []Input) (notes prose.Text) {
	for _, in := range inputs {
		i := slices.IndexFunc(in.Resources, func(r finding.Resource) bool { return r.Fingerprint == "" })
		if in.Providers > 1 && i >= 0 {
			notes = notes.Then(fmt.Sprintf("The input %q has %d configurations of this provider, and resources without a node_fingerprint. "+
				"Those are taken to be on one node.", in.Resources[i].File, in.Providers))
		}
	}
	return notes
}
