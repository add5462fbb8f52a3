package review

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/andyx"
)

// named gives the node the fingerprint "here".
func (m *memory) named(peers ...string) *memory {
	m.info = andyx.NodeInfo{ID: "first", Endpoint: "http://first", Fingerprint: "here", Peers: peers}
	return m
}

func on(fingerprint andyx.Fingerprint, changes ...*Change) []*Change {
	for _, c := range inFile("plan", changes...) {
		c.Fingerprint = fingerprint
	}
	return changes
}

func (s *State) on(fingerprint andyx.Fingerprint) *State {
	for i := range s.Objects {
		s.Objects[i].Fingerprint = fingerprint
	}
	return s
}

func TestAReviewJudgesAnotherNodesResourcesOnlyAsAsked(t *testing.T) {
	node := objects{"t/p": "hard=30d", "t/q": "auth", "t/q/c/x": ""}
	cut := func(f andyx.Fingerprint) []*Change { return on(f, node.updates(objects{"t/p": "hard=7d"})...) }
	open := func(f andyx.Fingerprint) []*Change { return on(f, node.updates(objects{"t/q": ""})...) }
	const refused, both = "refused", "retention-shortened t/p, topics-opened t/q"
	peer := []string{"second"}
	for name, c := range map[string]struct {
		choice  OtherNodes
		peers   []string
		changes []*Change
		want    string
		says    says // in the error or the notes
	}{
		"this node":          {FailOthers, nil, append(cut("here"), open("")...), both, says{"!another node"}},
		"fail":               {FailOthers, nil, append(cut("there"), open("here")...), refused, says{`"the.p" in "plan"`, "!the.q", "http://first", "--other-nodes"}},
		"skip":               {SkipOthers, nil, append(cut("there"), open("here")...), "topics-opened t/q", says{"Left out: 1 resource"}},
		"skip everything":    {SkipOthers, nil, cut("there"), refused, says{"nothing to check"}},
		"include":            {IncludeOthers, nil, append(cut("there"), open("here")...), both, says{"as if on this node"}},
		"a peer":             {FailOthers, peer, cut("there"), "retention-shortened t/p", says{"taken to be a peer", `"second"`}},
		"two others":         {FailOthers, peer, append(cut("there"), open("yonder")...), refused, says{`"there", "yonder"`}},
		"a peer beside this": {FailOthers, peer, append(cut("there"), open("here")...), refused, says{"--other-nodes"}},
		"a peer that differs": {FailOthers, peer, on("there", objects{"t/p": "hard=90d"}.updates(objects{"t/p": "hard=30d"})...), refused,
			says{"depends on the node", `"the.p" in "plan"`, "--other-nodes include"}},
		"a peer's destroy":           {FailOthers, peer, on("there", destroy("t/p/c/x")), refused, says{"depends on the node"}},
		"a peer's longer TTL":        {FailOthers, peer, on("there", node.updates(objects{"t/p": "hard=60d"})...), "", says{"taken to be a peer"}},
		"an included peer's destroy": {IncludeOthers, peer, on("there", destroy("t/p/c/x")), "destroyed t/p/c/x", nil},
	} {
		t.Run(name, func(t *testing.T) {
			o := options(t, node.node().named(c.peers...), "")
			o.OtherNodes = c.choice
			result, err := Plans(t.Context(), o, planOf(c.changes...))
			if (err != nil) != (c.want == refused) {
				t.Fatalf("got the error %v, want %s", err, c.want)
			}
			if err != nil {
				holds(t, err.Error(), c.says...)
				return
			}
			expect(t, result.Findings, c.want)
			holds(t, strings.Join(result.Notes, "\n"), c.says...)
		})
	}
}

func TestAnOfflineReviewKeepsTwoNodesApart(t *testing.T) {
	staging, prod := objects{"t": "hard=1d", "t/p": "", "t/p/c": "", "t/p/c/x": ""}, objects{"t": "hard=90d", "t/p": "", "t/p/c": "", "t/p/c/x": ""}
	plans := planOf(append(on("prod", prod.updates(objects{"t": "hard=7d"})...), on("staging", staging.updates(objects{"t": "hard=7d"})...)...)...)
	plans[0].Prior = func() ([]Stored[andyx.Object], error) {
		return append(prod.stored(Resource{Fingerprint: "prod"}), staging.stored(Resource{Fingerprint: "staging"})...), nil
	}
	result, err := PlansOffline(t.Context(), options(t, nil, ""), plans)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, result.Findings, "retention-shortened t, unknown-until-apply t, unknown-until-apply t", "Before: hard 90d")
	if len(result.Topics) != 2 {
		t.Errorf("want the topic once for each node, got %v", result.Topics)
	}
}

func TestSeveralConfigurationsWithoutFingerprintsAreSaidToBeOneNode(t *testing.T) {
	for fingerprint, want := range map[andyx.Fingerprint]string{"": "on one node", "here": "!on one node"} {
		plans := []*Plan{{Objects: on(fingerprint, create("t/n", "")), Providers: 2}}
		result, err := Plans(t.Context(), options(t, objects{}.node().named(), ""), plans)
		if err != nil {
			t.Fatal(err)
		}
		holds(t, strings.Join(result.Notes, "\n"), want)
	}
}

func TestDriftOnAPeerBlamesNobodyAndNamesTheEndpoint(t *testing.T) {
	node := objects{"t": "hard=1d"}.node().named("second")
	result := driftOf(t, node, node.snapshot(), "", objects{"t": "hard=2d"}.state().on("there"))
	expect(t, result.Findings, "changed t, retention-shortened t", "!outside Terraform", `endpoint = "http://first"`)
	holds(t, strings.Join(result.Notes, "\n"), "taken to be a peer")
}

func TestCopiesOfAStateCountOnce(t *testing.T) {
	for lineages, twice := range map[[2]string]bool{{"a", "a"}: false, {"a", ""}: false, {"a", "b"}: true} {
		var states []*State
		for i, lineage := range lineages {
			file := fmt.Sprint("state", i)
			states = append(states, &State{File: file, Lineage: lineage, Objects: objects{"t": "", "t/p/c/x": ""}.stored(Resource{File: file})})
		}
		slices.Reverse(states[1].Objects)
		node := objects{}.node()
		if result := driftOf(t, node, node.snapshot(), "", states...); twice {
			expect(t, result.Findings, "declared-twice t, declared-twice t/p/c/x")
		} else {
			expect(t, result.Findings, "")
			holds(t, strings.Join(result.Notes, "\n"), `"state1" is the same state as "state0"`)
		}
	}
}
