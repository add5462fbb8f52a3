package drift_test

import (
	"fmt"
	"slices"
	"testing"

	"terraform-provider-andyx/internal/drift"
	"terraform-provider-andyx/internal/finding"
	. "terraform-provider-andyx/internal/reviewtest"
	"terraform-provider-andyx/internal/tfstate"
)

func TestDriftOnAPeerBlamesNobodyAndNamesTheEndpoint(t *testing.T) {
	node := Objects{"t": "hard=1d"}.Node().Named("second")
	state := Objects{"t": "hard=2d"}.State()
	for i := range state.Objects {
		state.Objects[i].Fingerprint = "there"
	}
	result := DriftWith(t, node, tfstate.IncludeOthers, nil, state)
	Expect(t, VerdictsOf(result), "changed t, retention-shortened t", "!outside Terraform", `ANDYX_ALLOW_OTHER_NODE=true and endpoint = "http://first"`)
	Holds(t, result.Notes.String(), "as if on this node")
}

func TestCopiesOfAStateCountOnce(t *testing.T) {
	for lineages, twice := range map[[2]string]bool{{"a", "a"}: false, {"a", ""}: false, {"a", "b"}: true} {
		var states []*drift.State
		for i, lineage := range lineages {
			file := fmt.Sprint("state", i)
			states = append(states, &drift.State{File: file, Lineage: lineage, Objects: Objects{"t": "", "t/p/c/x": ""}.Stored(finding.Resource{File: file})})
		}
		slices.Reverse(states[1].Objects)
		node := Objects{}.Node()
		if result := Drift(t, node, node.Snapshot(), "", states...); twice {
			Expect(t, VerdictsOf(result), "declared-twice t, declared-twice t/p/c/x")
		} else {
			Expect(t, VerdictsOf(result), "")
			Holds(t, result.Notes.String(), `"state1" is the same state as "state0"`)
		}
	}
}
