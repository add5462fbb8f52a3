package review

import (
	"fmt"

	"terraform-provider-andyx/internal/finding"
)

// stateChanges is what the plans import, move and forget. None of that writes to the node.
func stateChanges(plans []*Plan) (all []Planned) {
	add := func(action string, s finding.Subject, applies string) {
		all = append(all, Planned{Resource: s.Resource, Action: action, Kind: s.Kind, Path: s.Path, ID: s.ID(), Applies: applies})
	}
	addArrival := func(s finding.Subject, imports bool, movedFrom string) {
		if imports {
			add("import", s, "this state manages it from now on")
		}
		if movedFrom != "" {
			add("move", s, fmt.Sprintf("from %q to %q", movedFrom, s.Address))
		}
	}
	for _, plan := range plans {
		for _, c := range plan.Objects {
			addArrival(finding.Object(c.Resource, c.From), c.Imports, c.MovedFrom)
		}
		for _, c := range plan.Tokens {
			addArrival(finding.TokenOf(c.Resource, c.Prior.TokenID), c.Imports, c.MovedFrom)
		}
		for _, s := range plan.Forgets {
			add("forget", s, "it leaves the state, and stays on the node")
		}
	}
	return all
}
