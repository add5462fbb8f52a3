package review

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

// OtherNodes says what to do with the resources whose fingerprint is not the node's.
type OtherNodes string

// The choices. The zero value is FailOthers.
const (
	FailOthers    OtherNodes = "fail"
	SkipOthers    OtherNodes = "skip"
	IncludeOthers OtherNodes = "include"
)

// input is a *Plan or a *State.
type input[T any] interface {
	resources() []Resource
	providers() int
	// only leaves out the resources that are known to be on another node.
	only(andyx.Fingerprint) T
}

func (r Resource) isElsewhere(here andyx.Fingerprint) bool {
	return r.Fingerprint != "" && r.Fingerprint != here
}

func (r Resource) resource() Resource { return r }

type declaration interface{ resource() Resource }

func resourcesOf[T declaration](declarations []T) []Resource {
	resources := make([]Resource, len(declarations))
	for i, d := range declarations {
		resources[i] = d.resource()
	}
	return resources
}

func onNode[T declaration](declarations []T, here andyx.Fingerprint) []T {
	return slices.DeleteFunc(slices.Clone(declarations), func(d T) bool { return d.resource().isElsewhere(here) })
}

func (p *Plan) resources() []Resource {
	return append(resourcesOf(p.Objects), resourcesOf(p.Tokens)...)
}
func (s *State) resources() []Resource {
	return append(resourcesOf(s.Objects), resourcesOf(s.Tokens)...)
}
func (p *Plan) providers() int  { return p.Providers }
func (s *State) providers() int { return s.Providers }

func (p *Plan) only(here andyx.Fingerprint) *Plan {
	part := *p
	part.Objects, part.Tokens = onNode(p.Objects, here), onNode(p.Tokens, here)
	if len(part.Objects)+len(part.Tokens) < len(p.Objects)+len(p.Tokens) {
		part.Prior = func() ([]Stored[andyx.Object], error) { // a data source does not say which node it has read
			prior, err := p.Prior()
			return slices.DeleteFunc(prior, func(o Stored[andyx.Object]) bool { return o.Fingerprint != here }), err
		}
	}
	return &part
}

func (s *State) only(here andyx.Fingerprint) *State {
	part := *s
	part.Objects, part.Tokens = onNode(s.Objects, here), onNode(s.Tokens, here)
	return &part
}

func fingerprints(resources []Resource) []andyx.Fingerprint {
	set := map[andyx.Fingerprint]bool{}
	for _, r := range resources {
		set[r.Fingerprint] = true
	}
	delete(set, "")
	return slices.Sorted(maps.Keys(set))
}

// selection is the inputs as they are judged on one node.
type selection[T any] struct {
	inputs []T
	notes  []string
	ofPeer bool // they are taken to be from a peer of the node
}

func selectFor[T input[T]](node andyx.NodeInfo, choice OtherNodes, inputs []T) (selection[T], error) {
	s := selection[T]{inputs: inputs, notes: noteAliases(inputs)}
	var elsewhere []Resource
	total, mixed := 0, false
	for _, in := range inputs {
		resources := in.resources()
		total, mixed = total+len(resources), mixed || len(fingerprints(resources)) > 1
		elsewhere = append(elsewhere, slices.DeleteFunc(resources, func(r Resource) bool { return !r.isElsewhere(node.Fingerprint) })...)
	}
	others := fingerprints(elsewhere)
	those := fmt.Sprintf("%s of another node (fingerprint %s)", andyx.Count(len(elsewhere), "resource"), andyx.QuoteAll(others))
	switch {
	case elsewhere == nil:
	case choice == IncludeOthers:
		s.notes = append(s.notes, fmt.Sprintf("The input has %s, judged here as if on this node.", those))
	case choice == SkipOthers && len(elsewhere) == total:
		return s, fmt.Errorf("the input has only %s, so --other-nodes skip leaves nothing to check on the %s; check ANDYX_ENDPOINT", those, node)
	case choice == SkipOthers:
		s.inputs, s.notes = nil, append(s.notes, fmt.Sprintf("Left out: %s. Run this command against that node too.", those))
		for _, in := range inputs {
			if part := in.only(node.Fingerprint); len(part.resources()) > 0 || len(in.resources()) == 0 {
				s.inputs = append(s.inputs, part)
			}
		}
	case len(node.Peers) > 0 && len(others) == 1 && !mixed:
		s.ofPeer, s.notes = true, append(s.notes, fmt.Sprintf("The input has %s, which is taken to be a peer of this one: %s. "+
			"Nothing proves that, so check that ANDYX_ENDPOINT is in the right cluster.", those, andyx.QuoteAll(node.Peers)))
	default:
		return s, fmt.Errorf("the input has %s, but this is the %s:\n%s\nCheck ANDYX_ENDPOINT. For a configuration with several nodes, "+
			"run this once for each node, with --other-nodes skip. For a node that was rebuilt, use --other-nodes include", those, node, addresses(elsewhere))
	}
	return s, nil
}

func addresses(resources []Resource) string {
	const named = 10
	var lines []string
	for _, r := range resources[:min(len(resources), named)] {
		lines = append(lines, "  "+r.where())
	}
	if more := len(resources) - named; more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more", more))
	}
	return strings.Join(lines, "\n")
}

func noteAliases[T input[T]](inputs []T) (notes []string) {
	for _, in := range inputs {
		if in.providers() < 2 {
			continue
		}
		resources := in.resources()
		if i := slices.IndexFunc(resources, func(r Resource) bool { return r.Fingerprint == "" }); i >= 0 {
			notes = append(notes, fmt.Sprintf("The input %q has %d configurations of this provider, and resources without a node_fingerprint. "+
				"Those are taken to be on one node.", resources[i].File, in.providers()))
		}
	}
	return notes
}
