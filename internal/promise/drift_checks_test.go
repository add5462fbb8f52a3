package promise

import (
	"fmt"
	"slices"
)

func (r *run) checkDrift(policyFile string, teams []workspace) {
	var states []string
	for i, team := range teams {
		states = append(states, r.file(fmt.Sprintf("state%d.json", i), team.state()))
	}
	end := r.node.readWorld()
	ring, held := r.node.readKeyring(end), r.held(teams)
	r.checkFindings("drift", r.command("drift", policyFile, states...),
		slices.Concat(end.breaches(r.policy), end.undeclared(held), ring.tooLong(r.policy, root), ring.drift(held)))
}

// heldValues is a resource in a state. Only a token has more than an ID.
type heldValues struct {
	ID, Key     string
	PreviousKey string `json:"previous_key"`
	Level       string `json:"scope_id"`
}

func (r *run) held(teams []workspace) (all []heldValues) {
	type state struct {
		Values struct {
			Module struct {
				Resources []struct{ Values heldValues }
			} `json:"root_module"`
		}
	}
	for _, team := range teams {
		for _, held := range decode[state](r.t, team.state()).Values.Module.Resources {
			all = append(all, held.Values)
		}
	}
	return all
}

func (r *run) checkFindings(command string, got result, harms []harm) {
	var found, want []string
	for _, f := range got.Findings {
		found = append(found, f.Rule+" "+f.ID)
	}
	for _, h := range harms {
		want = append(want, h.rule+" "+h.id)
	}
	if found, want := joinSorted(found, ", "), joinSorted(want, ", "); found != want {
		r.t.Fatalf("%s finds [%s], and the oracle [%s]: %s", command, found, want, got)
	}
	fails := command == "drift" && slices.ContainsFunc(harms, func(h harm) bool {
		return (h.rule != "undeclared" || r.policy.failOn == "warning") && !h.namedIn(r.policy.accepts)
	})
	if fails != (got.status == 2) {
		r.t.Fatalf("%s has the wrong status: %s", command, got)
	}
}
