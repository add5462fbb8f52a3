package drift

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/tfstate"
)

// State is what one state holds of Andy X.
type State struct {
	File      string
	Lineage   string // empty in the output of `show -json`
	Providers int    // how many configurations of the provider it uses
	Objects   []tfstate.Stored[andyx.Object]
	Tokens    []tfstate.Stored[tfstate.Token]
}

func (s *State) size() int { return len(s.Objects) + len(s.Tokens) }

func inputsOf(states []*State) []tfstate.Input {
	inputs := make([]tfstate.Input, len(states))
	for i, state := range states {
		inputs[i].Providers = state.Providers
		for _, o := range state.Objects {
			inputs[i].Resources = append(inputs[i].Resources, o.Resource)
		}
		for _, token := range state.Tokens {
			inputs[i].Resources = append(inputs[i].Resources, token.Resource)
		}
	}
	return inputs
}

// onlyFor leaves out the resources that are known to be on another node.
func onlyFor(node andyx.Fingerprint, states []*State) (parts []*State) {
	for _, state := range states {
		part := *state
		part.Objects, part.Tokens = onNode(node, state.Objects), onNode(node, state.Tokens)
		if part.size() > 0 || state.size() == 0 {
			parts = append(parts, &part)
		}
	}
	return parts
}

func onNode[T andyx.Object | tfstate.Token](node andyx.Fingerprint, all []tfstate.Stored[T]) []tfstate.Stored[T] {
	return slices.DeleteFunc(slices.Clone(all), func(s tfstate.Stored[T]) bool { return s.IsElsewhere(node) })
}

// withoutCopies keeps one of the states that hold the same, unless their lineages say that they are two.
func withoutCopies(states []*State) (distinct []*State, notes []string) {
	holding := map[string][]*State{} // by the id of an object or a token
	for _, state := range states {
		ids := state.ids()
		if len(ids) == 0 {
			distinct = append(distinct, state)
			continue
		}
		others := holding[ids[0]]
		if i := slices.IndexFunc(others, state.isCopyOf); i >= 0 {
			notes = append(notes, fmt.Sprintf("%q is the same state as %q, and counts once.", state.File, others[i].File))
			continue
		}
		// Neither is chosen, because a state that was split by copying keeps its lineage.
		if i := slices.IndexFunc(others, func(other *State) bool { return other.Lineage == state.Lineage && state.Lineage != "" }); i >= 0 {
			notes = append(notes, fmt.Sprintf("%q and %q have the same lineage, so they may be two versions of one state. If so, give only the "+
				"newer one, and remove nothing from it.", others[i].File, state.File))
		}
		distinct = append(distinct, state)
		for _, id := range ids {
			holding[id] = append(holding[id], state)
		}
	}
	return distinct, notes
}

func (s *State) ids() (ids []string) {
	for _, o := range s.Objects {
		ids = append(ids, o.Value.Path.ID())
	}
	for _, token := range s.Tokens {
		ids = append(ids, token.Value.ID())
	}
	return ids
}

func (s *State) isCopyOf(other *State) bool {
	return (s.Lineage == other.Lineage || s.Lineage == "" || other.Lineage == "") && holdTheSame(s.Objects, other.Objects) && holdTheSame(s.Tokens, other.Tokens)
}

func holdTheSame[T andyx.Object | tfstate.Token](a, b []tfstate.Stored[T]) bool {
	sorted := func(all []tfstate.Stored[T]) []tfstate.Stored[T] {
		return slices.SortedStableFunc(slices.Values(all), func(x, y tfstate.Stored[T]) int { return strings.Compare(x.Address, y.Address) })
	}
	return len(a) == len(b) && slices.EqualFunc(sorted(a), sorted(b), func(x, y tfstate.Stored[T]) bool {
		x.File = y.File
		return reflect.DeepEqual(x, y)
	})
}
