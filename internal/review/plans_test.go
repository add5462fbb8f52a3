package review_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/review"
	. "terraform-provider-andyx/internal/reviewtest"
)

var split = Objects{"t": "hard=90d", "t/p": "hard=30d"}

var wholePlans = map[string]example{
	"two harmless plans": {split, slices.Concat(InFile("a", split.Updates(Objects{"t": "hard=7d"})...), InFile("b", split.Updates(Objects{"t/p": ""})...)),
		"retention-shortened t, retention-shortened t/p", Says{`After: hard 7d`, `another plan's change to "the.t" in "a"`}},
	"a late override": {Objects{"t": "hard=90d"}, Objects{"t": "hard=90d"}.Updates(Objects{"t": "hard=7d", "t/p": "hard=90d"}), "retention-shortened t", Says{"two applies"}},
	"a topic is left": {Objects{"t/p/c/y": ""}, []*review.Change{Destroy("t/p/c"), Destroy("t/p/c/y")},
		"dependents-left t/p/c, destroyed t/p/c, destroyed t/p/c/y", Says{`  topic "t/p/c/x"`, "holds 1 object"}},
	"a subscription is left": {Objects{"t/p/c/x/s": ""}, []*review.Change{ReplaceTopic("t/p/c/y")}, "dependents-left t/p/c/x, renamed t/p/c/x", nil},
	"another plan destroys it": {Objects{"t/p/c/x/s": ""}, slices.Concat(InFile("a", Destroy("t/p/c/x")), InFile("b", Destroy("t/p/c/x/s"))),
		"destroyed t/p/c/x, destroyed t/p/c/x/s", nil},
	"a new key in for_each": {nil, []*review.Change{Destroy("t/p/c/x"), Create("t/p/c/y", "")}, "destroyed t/p/c/x, renamed t/p/c/x", Says{`such as "y"`}},
	"created first": {nil, []*review.Change{With(ReplaceTopic("t/p/c/x"), func(c *review.Change) { c.CreatesFirst = true })},
		"already-exists t/p/c/x, destroyed t/p/c/x", Says{"create_before_destroy"}},
	"two states": {nil, slices.Concat(InFile("a", Objects{}.Updates(Objects{"t/p": ""})...), InFile("b", Objects{}.Updates(Objects{"t/p": ""})...)),
		"declared-twice t/p", Says{`"the.p" in "a"`}},
	"one of two states destroys": {nil, slices.Concat(InFile("a", Objects{}.Updates(Objects{"t/p/c/x": ""})...), InFile("b", Destroy("t/p/c/x"))),
		"declared-twice t/p/c/x, destroyed t/p/c/x", nil},
	"a known TTL beside an unknown one": {split, []*review.Change{With(split.Updates(Objects{"t/p": "soft=1h"})[0], func(c *review.Change) {
		c.Unknown = []andyx.Setting{andyx.SettingRetention}
		delete(c.Patch, andyx.SettingHardTTL)
	})},
		"retention-shortened t/p, unknown-until-apply t/p", nil},
	"a lock-out beside an unknown authorization": {nil, append(Objects{}.Updates(Objects{"t/p/c": "auth"}), Unknown(Objects{}.Updates(Objects{"t": ""})[0], andyx.SettingAuthorization)),
		"clients-locked-out t/p/c, unknown-until-apply t", nil},
	"a level replaced under an unknown id": {split, []*review.Change{With(split.Updates(Objects{"t/p": "hard=1d"})[0], func(c *review.Change) {
		c.Action, c.To, c.UnknownID = review.Replace, andyx.Path{}, "tenant_id"
	})}, "dependents-left t/p, destroyed t/p, retention-shortened t/p", nil},
	"undoing a change made outside": {split, []*review.Change{With(split.Updates(Objects{"t/p": "hard=7d"})[0], func(c *review.Change) { c.Drift.Found = []andyx.Setting{andyx.SettingHardTTL} })},
		"retention-shortened t/p", Says{"outside Terraform"}},
	"another setting was changed outside": {split, []*review.Change{With(split.Updates(Objects{"t/p": "hard=1d"})[0], func(c *review.Change) { c.Drift.Found = []andyx.Setting{andyx.SettingAuthorization} })},
		"retention-shortened t/p", Says{"!outside Terraform"}},
	"a misspelt key": {nil, []*review.Change{With(Create("t/n", ""), func(c *review.Change) { c.UnknownKeys = []string{"retention.hard_tll"} })},
		"unknown-key t/n", Says{`"hard_tll"`, "soft_ttl, hard_ttl"}},
}

func TestAWholePlanShowsWhatOneResourceCannot(t *testing.T) {
	for name, c := range wholePlans {
		t.Run(name, func(t *testing.T) {
			Expect(t, Review(t, c.node.Node(), "", c.changes...).Verdicts, c.want, c.says...)
		})
	}
}

func TestDestroyingATopicOrItsClientIsADangerOnlyOnANodeThatDeletes(t *testing.T) {
	for version, want := range map[andyx.Version]bool{"v3.0.0": false, "v3.1.0": true} {
		node := Objects{"t/q/c/x/s": ""}.Node()
		node.NodeVersion = version
		adoption := With(Create("t/q/c/x/s", "latest"), func(c *review.Change) { c.Adopts = review.Yes })
		changes := []*review.Change{Destroy("t/p/c/x"), ReplaceTopic("t/p/c/x"), ReplaceTopic("t/p/c/y"), Destroy("t/q/c/x/s")}
		if want { // v3.0.x cannot make that change at all
			changes = append(changes, adoption)
		}
		for _, c := range changes {
			if got := policy.AnyFails(Review(t, node, "", c).Verdicts); got != want {
				t.Errorf("on %s, %+v fails: %t", version, c, got)
			}
		}
	}
}

func TestASubscriptionThatIsMarkedAsDeletedIsADangerOnlyIfAPlanHoldsIt(t *testing.T) {
	node := Objects{}.Node()
	node.Put(andyx.Object{Path: At("t/p/c/x/s"), Deleted: true})
	held := With(Destroy("t/p/c/x/s"), func(c *review.Change) { c.Action, c.To, c.File = review.NoOp, c.From, "other" })
	for says, others := range map[string][]*review.Change{"(marked as deleted)": nil, "!marked as deleted": {held}} {
		verdicts := Review(t, node, "", append(others, Destroy("t/p/c/x"))...).Verdicts
		Expect(t, verdicts, "dependents-left t/p/c/x, destroyed t/p/c/x", says)
		if policy.AnyFails(verdicts) != (others != nil) {
			t.Errorf("fails is %t with %d other changes", policy.AnyFails(verdicts), len(others))
		}
	}
}

func TestAPolicyIDThatMatchesNothingIsAWarning(t *testing.T) {
	const policyText = "require \"t/new\" {}\naccept \"renamed\" \"t/p/c/x/s\" {}\naccept \"renamed\" \"t/P\" {}"
	Expect(t, Review(t, Objects{"t/p/c/x/s": ""}.Node(), policyText, Create("t/new", "")).Verdicts, "unknown-policy-id t/P", "line 3")
}

func TestTopicsListsWhatIsCreatedDestroyedOrInheritsSomethingElse(t *testing.T) {
	node := Objects{"t/p/c/old": "", "t/q/c/same": ""}
	var got []string
	for _, topic := range Review(t, node.Node(), "", append(node.Updates(Objects{"t/p": "hard=1d", "t/q": "text"}), Create("t/q/c/new", ""), Destroy("t/p/c/old"))...).Topics {
		got = append(got, fmt.Sprint(topic.Path.ID(), " ", len(topic.Before), len(topic.After), " ", topic.After.Retention().Hard))
	}
	slices.Sort(got)
	if want := "t/p/c/old 3 0 none, t/p/c/x 3 3 1d, t/q/c/new 0 3 none"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAPlanForAnotherNodeIsRefused(t *testing.T) {
	_, err := review.Plans(t.Context(), Objects{}.Node(), Options(t, ""), PlanOf(Objects{}.Updates(Objects{"other": "hard=1d"})...))
	if err == nil || !strings.Contains(err.Error(), "this node does not list") {
		t.Errorf("got %v", err)
	}
}

func TestAFailedReadGivesNoReview(t *testing.T) {
	node := Objects{"t": "hard=90d", "t/q/c/x": ""}
	result, err := review.Plans(t.Context(), node.Node().Failing("t/q/c"), Options(t, ""), PlanOf(node.Updates(Objects{"t": "hard=7d"})...))
	if result != nil || !errors.Is(err, ErrNoAnswer) {
		t.Errorf("got %v and %v", result, err)
	}
}

func TestAPlanThatKeepsAndDestroysOneObjectIsAnError(t *testing.T) {
	const id = "t/p/c/x"
	keep := func(address string, imports bool) *review.Change {
		return With(Destroy(id), func(c *review.Change) {
			c.Action, c.To, c.Imports, c.Resource = review.NoOp, c.From, imports, finding.Resource{Address: address, File: "plan"}
		})
	}
	for name, c := range map[string]struct {
		keeper *review.Change
		want   string
		says   Says
	}{
		"imported":         {keep("the.new", true), "declared-twice t/p/c/x, destroyed t/p/c/x", Says{"from = the.x\n    to   = the.new"}},
		"imported earlier": {keep("the.new", false), "declared-twice t/p/c/x, destroyed t/p/c/x", Says{"terraform state rm", "!moved {"}},
		"deposed":          {keep("the.x", false), "destroyed t/p/c/x", nil},
	} {
		t.Run(name, func(t *testing.T) {
			plan := &review.Plan{Objects: append(InFile("plan", Destroy(id)), c.keeper)}
			result, err := review.Plans(t.Context(), Objects{}.Node(), Options(t, ""), []*review.Plan{plan})
			if err != nil {
				t.Fatal(err)
			}
			Expect(t, result.Verdicts, c.want, c.says...)
			if policy.AnyFails(result.Verdicts) != (c.says != nil) {
				t.Errorf("fails is %t", policy.AnyFails(result.Verdicts))
			}
		})
	}
	imported := With(HeldChange(review.NoOp), func(c *review.TokenChange) { c.Imports, c.Address = true, "the.new" })
	verdicts := ReviewTokens(t, Objects{}.Node().Holding(Held), "", []*review.TokenChange{HeldChange(review.Delete), imported}).Verdicts
	Expect(t, verdicts, "declared-twice t/p", "from = the.token\n    to   = the.new")
}
