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
	"a known TTL beside an unknown one": {split, []*Change{unknown(split.updates(objects{"t/p": "soft=1h hard=30d"})[0], andyx.SettingRetention)},
		"retention-shortened t/p, unknown-until-apply t/p", nil},
	"a lock-out beside an unknown authorization": {nil, append(objects{}.updates(objects{"t/p/c": "auth"}), unknown(objects{}.updates(objects{"t": ""})[0], andyx.SettingAuthorization)),
		"clients-locked-out t/p/c, unknown-until-apply t, unknown-until-apply t/p/c", nil},
	"a level replaced under an unknown id": {split, []*Change{with(split.updates(objects{"t/p": "hard=1d"})[0], func(c *Change) {
		c.Action, c.To, c.UnknownID = Replace, andyx.Path{}, "tenant_id"
	})}, "dependents-left t/p, destroyed t/p, retention-shortened t/p", nil},
	"undoing a change made outside": {split, []*Change{with(split.updates(objects{"t/p": "hard=7d"})[0], func(c *Change) { c.Recorded = new(settingsOf("t/p", "hard=7d")) })},
		"retention-shortened t/p", says{"outside Terraform"}},
	"more than undoing it": {split, []*Change{with(split.updates(objects{"t/p": "hard=1d"})[0], func(c *Change) { c.Recorded = new(settingsOf("t/p", "hard=7d")) })},
		"retention-shortened t/p", says{"!outside Terraform"}},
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

func TestALossWithTwoCausesIsOneEntryThatNamesBoth(t *testing.T) {
	c := wholePlans["two harmless plans"]
	entries := Entries(reviewAll(t, c.node.node(), "", c.changes...).Findings, false)
	if len(entries) != 1 || len(entries[0].Causes) != 2 || len(entries[0].Topics) != 1 {
		t.Fatalf("got %+v", entries)
	}
	holds(t, entries[0].Detail, "2 levels cause this together", "the.t", "the.p")
}

func TestDestroyingATopicOrItsClientIsADangerOnlyOnANodeThatDeletes(t *testing.T) {
	for version, want := range map[andyx.Version]bool{"v3.0.0": false, "v3.1.0": true} {
		node := objects{"t/q/c/x/s": ""}.node()
		node.version = version
		adoption := with(create("t/q/c/x/s", "latest"), func(c *Change) { c.Block = &Block{Adopts: true} })
		changes := []*Change{destroy("t/p/c/x"), replaceTopic("t/p/c/x"), replaceTopic("t/p/c/y"), destroy("t/q/c/x/s")}
		if want { // v3.0.x cannot make that change at all
			changes = append(changes, adoption)
		}
		for _, c := range changes {
			if got := reviewAll(t, node, "", c).Fails(); got != want {
				t.Errorf("on %s, %+v fails: %t", version, c, got)
			}
		}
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
		if f.Path == at("t/p/c") && f.Rule.Name == "retention-shortened" && strings.Contains(f.AcceptBlocks[0].String(), `"2d"`) {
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
	if len(f.AcceptBlocks) != 1 || !strings.HasPrefix(f.AcceptBlocks[0].String(), `accept "dependents-left" "t/p/c/x"`) {
		t.Errorf("got %q", f.AcceptBlocks)
	}
}

func TestABlockCoversALevelWhoseTopicsAreAffectedOnlyInSomeOrders(t *testing.T) {
	node := objects{"t": "hard=3d", "t/p": "hard=1d", "t/p/c": "hard=2d"}
	changes := node.updates(objects{"t/p": "soft=3d", "t/p/c": ""})
	changes[1].Block = &Block{} // its parent is a literal id
	f := reviewAll(t, node.node(), `fail_on = ["hard-ttl-lost"]`, changes...).Findings[0]
	if f.Path != at("t/p") || !strings.HasPrefix(f.AcceptBlocks[0].String(), `accept "hard-ttl-lost" "t/p" {`) {
		t.Errorf("%s has the blocks %s", f.Path, f.AcceptBlocks)
	}
}
