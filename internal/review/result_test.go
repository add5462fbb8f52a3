package review

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-andyx/internal/andyx"
)

func reviewAll(t failer, node Node, policy string, changes ...*Change) *Result {
	result, err := newReviewer(Review, node).under(mustPolicy(t, policy)).ReviewPlans(context.Background(), changes, true)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func inFile(file string, changes ...*Change) []*Change {
	for _, c := range changes {
		c.Resource = Resource{"the." + c.path().Name(), file}
	}
	return changes
}

func TestAWholePlanShowsWhatOneResourceCannot(t *testing.T) {
	split := objects{"t": "hard=90d", "t/p": "hard=30d"}
	for name, c := range map[string]struct {
		node    objects
		changes []*Change
		want    string
		says    says
	}{
		"two harmless plans": {split, slices.Concat(inFile("a", split.updates(objects{"t": "hard=7d"})...), inFile("b", split.updates(objects{"t/p": ""})...)),
			"retention-shortened t, retention-shortened t/p", says{`After: hard 7d`, `another plan's change to "the.t" in "a"`}},
		"a late override": {objects{"t": "hard=90d"}, objects{"t": "hard=90d"}.updates(objects{"t": "hard=7d", "t/p": "hard=90d"}), "retention-shortened t", says{"two applies"}},
		"a topic is left": {objects{"t/p/c/y": ""}, []*Change{destroy("t/p/c"), destroy("t/p/c/y")},
			"dependents-left t/p/c, destroyed t/p/c, destroyed t/p/c/y", says{`  topic "t/p/c/x"`, "holds 1 object"}},
		"a subscription is left": {objects{"t/p/c/x/s": ""}, []*Change{replaceTopic("t/p/c/y")}, "dependents-left t/p/c/x, renamed t/p/c/x", nil},
		"another plan destroys it": {objects{"t/p/c/x/s": ""}, slices.Concat(inFile("a", destroy("t/p/c/x")), inFile("b", destroy("t/p/c/x/s"))),
			"destroyed t/p/c/x, destroyed t/p/c/x/s", nil},
		"a new key in for_each": {nil, []*Change{destroy("t/p/c/x"), create("t/p/c/y", "")}, "destroyed t/p/c/x, renamed t/p/c/x", says{`such as "y"`}},
		"created first": {nil, []*Change{with(replaceTopic("t/p/c/x"), func(c *Change) { c.CreateBeforeDestroy = true })},
			"already-exists t/p/c/x, destroyed t/p/c/x", says{"create_before_destroy"}},
		"two states": {nil, slices.Concat(inFile("a", objects{}.updates(objects{"t/p": ""})...), inFile("b", objects{}.updates(objects{"t/p": ""})...)),
			"declared-twice t/p", says{`"the.p" in "a"`}},
		"one of two states destroys": {nil, slices.Concat(inFile("a", objects{}.updates(objects{"t/p/c/x": ""})...), inFile("b", destroy("t/p/c/x"))),
			"declared-twice t/p/c/x, destroyed t/p/c/x", nil},
		"a misspelt key": {nil, []*Change{with(create("t/n", ""), func(c *Change) { c.UnknownKeys = []string{"retention.hard_tll"} })},
			"unknown-key t/n", says{`"hard_tll"`, "soft_ttl, hard_ttl"}},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, reviewAll(t, c.node.node(), "", c.changes...).Findings, c.want, c.says...)
		})
	}
}

func TestADeletedSubscriptionIsNoDependent(t *testing.T) {
	node := objects{}.node()
	node.Put(andyx.Object{Path: at("t/p/c/x/s"), Deleted: true})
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
	if want := "t/p/c/old 3 0 none, t/p/c/x 3 3 1d, t/q/c/new 0 3 none"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

const anyPolicy = "fail_on = [\"warning\"]\nrequire \"t\" {\nmax_hard_ttl = \"2d\"\nmin_ttl = \"2d\"\ntoken = true\n}\n"

// anyPlan draws a plan in which some resources name their parent by a literal id. It returns a function that
// gives the plan's changes in an order that Terraform could choose.
func anyPlan(t *rapid.T, node, to objects) func() []*Change {
	all, literal := maps.Clone(node), map[andyx.Path]bool{}
	maps.Copy(all, to)
	for _, id := range allLevels {
		literal[at(id)] = rapid.Bool().Draw(t, id+" is literal")
	}
	return func() (ordered []*Change) {
		waiting, done := node.updates(all), map[andyx.Path]bool{{}: true}
		for len(waiting) > 0 {
			i := rapid.IntRange(0, len(waiting)-1).Draw(t, "next")
			for !literal[waiting[i].To] && !done[waiting[i].To.Parent()] {
				i--
			}
			c := waiting[i]
			c.LiteralParent, done[c.To] = literal[c.To], true
			ordered, waiting = append(ordered, c), slices.Delete(waiting, i, i+1)
		}
		return ordered
	}
}

func TestReviewFindsWhateverTheProviderFinds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		node, to := anyNode(t)
		plan := anyPlan(t, node, to)
		reviewed := reviewAll(t, node.node(), anyPolicy, plan()...).Findings
		for _, f := range newReviewer(Plan, node.node()).under(mustPolicy(t, anyPolicy)).plan(t, plan()...) {
			if !slices.ContainsFunc(reviewed, func(r Finding) bool {
				return r.Rule == f.Rule && r.Path == f.Path && subset(andyx.IDs(f.Topics), andyx.IDs(r.Topics))
			}) {
				t.Fatalf("review misses %s: %s\n%s", f.Rule.Name, f.Summary, f.Explanation())
			}
		}
	})
}

func TestAPlanThatPassesReviewWithThePastedBlocksIsNotStoppedInItsApply(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		node, to := anyNode(t)
		plan, policy := anyPlan(t, node, to), anyPolicy
		for _, f := range reviewAll(t, node.node(), policy, plan()...).Findings {
			policy += strings.Join(f.AcceptBlocks, "\n") + "\n"
		}
		if reviewAll(t, node.node(), policy, plan()...).Fails() {
			t.Fatalf("review still fails under:\n%s", policy)
		}
		live := node.node()
		apply := newReviewer(Plan, live).under(mustPolicy(t, policy))
		for _, c := range plan() {
			if findings := apply.plan(t, c); fails(findings) {
				t.Fatalf("the apply stops at %s: %+v\nunder:\n%s", c.To, findings, policy)
			}
			live.Put(andyx.Object{Path: c.To, Settings: c.after})
		}
	})
}

func TestAPlanForAnotherNodeIsRefused(t *testing.T) {
	_, err := newReviewer(Review, objects{}.node()).ReviewPlans(t.Context(), objects{}.updates(objects{"other": "hard=1d"}), false)
	if err == nil || !strings.Contains(err.Error(), "this node does not have") {
		t.Errorf("got %v", err)
	}
}

func TestWhatAnOfflineReviewCannotSeeIsUnknown(t *testing.T) {
	own := objects{"t/p": "hard=30d", "t/p/c": ""}
	prior := own.node()
	r := newReviewer(Review, prior)
	r.Unread = prior.Implied
	result, err := r.ReviewPlans(t.Context(), own.updates(objects{"t/p": ""}), false)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, result.Findings, "unknown-until-apply t/p", "offline", "!for ever")

	platform := &Snapshot{}
	platform.Put(andyx.Object{Path: at("t")})
	r = newReviewer(Review, platform)
	r.Unread = platform.Implied
	expect(t, r.plan(t, objects{}.updates(objects{"t": "hard=7d"})...), "unknown-until-apply t", "not all of its topics are known")
}

func TestTheBlockForDependentsCoversOnlyWhatIsLeft(t *testing.T) {
	f := reviewAll(t, objects{"t/p/c/y": ""}.node(), "", destroy("t/p/c"), destroy("t/p/c/y")).Findings[0]
	if len(f.AcceptBlocks) != 1 || !strings.HasPrefix(f.AcceptBlocks[0], `accept "dependents-left" "t/p/c/x"`) {
		t.Errorf("got %q", f.AcceptBlocks)
	}
}
