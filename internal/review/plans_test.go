package review

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/andyx"
)

var split = objects{"t": "hard=90d", "t/p": "hard=30d"}

var wholePlans = map[string]example{
	"two harmless plans": {split, slices.Concat(inFile("a", split.updates(objects{"t": "hard=7d"})...), inFile("b", split.updates(objects{"t/p": ""})...)),
		"retention-shortened t, retention-shortened t/p", says{`After: hard 7d`, `another plan's change to "the.t" in "a"`}},
	"a late override": {objects{"t": "hard=90d"}, objects{"t": "hard=90d"}.updates(objects{"t": "hard=7d", "t/p": "hard=90d"}), "retention-shortened t", says{"two applies"}},
	"a topic is left": {objects{"t/p/c/y": ""}, []*Change{destroy("t/p/c"), destroy("t/p/c/y")},
		"dependents-left t/p/c, destroyed t/p/c, destroyed t/p/c/y", says{`  topic "t/p/c/x"`, "holds 1 object"}},
	"a subscription is left": {objects{"t/p/c/x/s": ""}, []*Change{replaceTopic("t/p/c/y")}, "dependents-left t/p/c/x, renamed t/p/c/x", nil},
	"another plan destroys it": {objects{"t/p/c/x/s": ""}, slices.Concat(inFile("a", destroy("t/p/c/x")), inFile("b", destroy("t/p/c/x/s"))),
		"destroyed t/p/c/x, destroyed t/p/c/x/s", nil},
	"a new key in for_each": {nil, []*Change{destroy("t/p/c/x"), create("t/p/c/y", "")}, "destroyed t/p/c/x, renamed t/p/c/x", says{`such as "y"`}},
	"created first": {nil, []*Change{with(replaceTopic("t/p/c/x"), func(c *Change) { c.Block = &Block{CreateBeforeDestroy: true} })},
		"already-exists t/p/c/x, destroyed t/p/c/x", says{"create_before_destroy"}},
	"two states": {nil, slices.Concat(inFile("a", objects{}.updates(objects{"t/p": ""})...), inFile("b", objects{}.updates(objects{"t/p": ""})...)),
		"declared-twice t/p", says{`"the.p" in "a"`}},
	"one of two states destroys": {nil, slices.Concat(inFile("a", objects{}.updates(objects{"t/p/c/x": ""})...), inFile("b", destroy("t/p/c/x"))),
		"declared-twice t/p/c/x, destroyed t/p/c/x", nil},
	"a misspelt key": {nil, []*Change{with(create("t/n", ""), func(c *Change) { c.Block = &Block{UnknownKeys: []string{"retention.hard_tll"}} })},
		"unknown-key t/n", says{`"hard_tll"`, "soft_ttl, hard_ttl"}},
}

func TestAWholePlanShowsWhatOneResourceCannot(t *testing.T) {
	for name, c := range wholePlans {
		t.Run(name, func(t *testing.T) {
			expect(t, reviewAll(t, c.node.node(), "", c.changes...).Findings, c.want, c.says...)
		})
	}
}

func TestADeletedSubscriptionIsNoDependent(t *testing.T) {
	node := objects{}.node()
	node.put(andyx.Object{Path: at("t/p/c/x/s"), Deleted: true})
	expect(t, reviewAll(t, node, "", destroy("t/p/c/x")).Findings, "destroyed t/p/c/x")
}

func TestAPolicyIDThatMatchesNothingIsAWarning(t *testing.T) {
	const policy = "require \"t/new\" {}\naccept \"renamed\" \"t/p/c/x/s\" {}\naccept \"renamed\" \"t/P\" {}"
	expect(t, reviewAll(t, objects{"t/p/c/x/s": ""}.node(), policy, create("t/new", "")).Findings, "unknown-policy-id t/P", "line 3")
}

func TestTopicsListsWhatIsCreatedDestroyedOrInheritsSomethingElse(t *testing.T) {
	node := objects{"t/p/c/old": "", "t/q/c/same": ""}
	var got []string
	for _, topic := range reviewAll(t, node.node(), "", append(node.updates(objects{"t/p": "hard=1d", "t/q": "text"}), create("t/q/c/new", ""), destroy("t/p/c/old"))...).Topics {
		got = append(got, fmt.Sprint(topic.Path.ID(), " ", len(topic.Before), len(topic.After), " ", topic.After.Retention().Hard))
	}
	slices.Sort(got)
	if want := "t/p/c/old 3 0 none, t/p/c/x 3 3 1d, t/q/c/new 0 3 none"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestABlockAllowsTheShortestTTLInAnyOrderOfWrites(t *testing.T) {
	node := objects{"t/p": "soft=2d", "t/p/c": "soft=4d"}
	changes := node.updates(objects{"t": "hard=3d", "t/p": "", "t/p/c": ""})
	changes[2].Block = &Block{} // its parent is a literal id
	for _, f := range reviewAll(t, node.node(), "", changes...).Findings {
		if f.Path == at("t/p/c") && f.Rule.Name == "retention-shortened" && strings.Contains(f.AcceptBlocks[0], `"2d"`) {
			return
		}
	}
	t.Error("no block allows the 2d that the topic passes through")
}

func TestAPlanForAnotherNodeIsRefused(t *testing.T) {
	_, err := Plans(t.Context(), options(t, objects{}.node(), ""), planOf(objects{}.updates(objects{"other": "hard=1d"})...))
	if err == nil || !strings.Contains(err.Error(), "this node does not have") {
		t.Errorf("got %v", err)
	}
}

func TestWhatAnOfflineReviewCannotSeeIsUnknown(t *testing.T) {
	offline := func(prior, to objects) []Finding {
		plans := planOf(prior.updates(to)...)
		plans[0].Prior = func() ([]Stored[andyx.Object], error) { return prior.stored(Resource{}), nil }
		result, err := PlansOffline(t.Context(), options(t, nil, ""), plans)
		if err != nil {
			t.Fatal(err)
		}
		return result.Findings
	}
	expect(t, offline(objects{"t/p": "hard=30d", "t/p/c": "", "t/p/c/x": ""}, objects{"t/p": ""}), "unknown-until-apply t/p", "offline", "!for ever")
	expect(t, offline(objects{"t": ""}, objects{"t": "hard=7d"}), "unknown-until-apply t", "not all of its topics are known")
}

func TestTheBlockForDependentsCoversOnlyWhatIsLeft(t *testing.T) {
	f := reviewAll(t, objects{"t/p/c/y": ""}.node(), "", destroy("t/p/c"), destroy("t/p/c/y")).Findings[0]
	if len(f.AcceptBlocks) != 1 || !strings.HasPrefix(f.AcceptBlocks[0], `accept "dependents-left" "t/p/c/x"`) {
		t.Errorf("got %q", f.AcceptBlocks)
	}
}
