package review_test

import (
	"errors"
	"fmt"
	"testing"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/review"
	. "terraform-provider-andyx/internal/reviewtest"
)

func renameTopic(from, to string) *review.Change {
	return With(Create(to, ""), func(c *review.Change) { c.Action, c.From, c.Prior = review.Replace, At(from), SettingsOf(from, "") })
}

func unordered(c *review.Change) { c.Unordered = true }

func TestALiteralIDIsEnoughForAParentThatThisApplyDoesNotCreate(t *testing.T) {
	for name, parent := range map[string][]*review.Change{
		"it is adopted":     {With(Create("t/p/c", ""), func(c *review.Change) { c.Adopts = review.Yes })},
		"the node keeps it": {replacedInPlace("t/p/c")},
	} {
		child := With(Create(parent[0].To.ID()+"/n", ""), unordered)
		for _, v := range Review(t, Objects{}.Node(), "", parent[0], child).Verdicts {
			if v.Rule.Name == "missing-parent" {
				t.Errorf("%s: got %s", name, v.Detail)
			}
		}
	}
}

func TestAPlanWhoseApplyCanFailIsAnErrorThatNoBlockAccepts(t *testing.T) {
	protected := func(c *review.Change) { c.ProtectedBefore = true }
	untouched := With(Objects{}.Updates(Objects{"t/p/c/x": ""})[0], protected)
	for name, c := range map[string]struct {
		version andyx.Version
		changes []*review.Change
		rule    string
		says    Says
	}{
		"a taken name":                        {"v3.0.0", []*review.Change{Create("t/p/c/x", "")}, "already-exists", Says{"will fail"}},
		"a list that shifts":                  {"v3.0.0", []*review.Change{renameTopic("t/p/c/x", "t/p/c/y"), Destroy("t/p/c/y")}, "declared-twice", Says{"for_each", "moved {", "!will fail"}},
		"a misspelt parent":                   {"v3.0.0", []*review.Change{Create("t/p/C/x/s", "latest")}, "missing-parent", Says{`the nearest name is "t/p/c"`}},
		"a tainted resource":                  {"v3.0.0", []*review.Change{With(ReplaceTopic("t/p/c/x"), protected)}, "protected", nil},
		"a child that stays":                  {"v3.1.0", []*review.Change{Destroy("t/p"), untouched}, "dependents-left", Says{`component "t/p/c"`, "the apply fails"}},
		"a parent that goes":                  {"v3.1.0", []*review.Change{Destroy("t/p/c/y"), Create("t/p/c/y/s", "latest")}, "missing-parent", Says{"destroys that"}},
		"a literal id of a new parent":        {"v3.0.0", []*review.Change{Create("t/p/d", ""), With(Create("t/p/d/x", ""), unordered)}, "missing-parent", Says{`as "the.d"`, "can fail"}},
		"a literal id of a replaced parent":   {"v3.1.0", []*review.Change{replacedInPlace("t/p/c/y"), With(Create("t/p/c/y/s", "latest"), unordered)}, "missing-parent", Says{"depends_on"}},
		"a parent that another plan replaces": {"v3.1.0", append(InFile("other", replacedInPlace("t/p/c/y")), Create("t/p/c/y/s", "latest")), "missing-parent", Says{"destroys that"}},
		"a child that another plan destroys":  {"v3.1.0", append(InFile("other", Destroy("t/p/c/y")), Destroy("t/p/c/x"), Destroy("t/p/c")), "dependents-left", Says{`"t/p/c/y", as`, `!"t/p/c/x"`}},
		"a child that does not refer to its parent": {"v3.1.0", []*review.Change{With(Destroy("t/p/c/y"), func(c *review.Change) { c.OutlastsParent = true }), Destroy("t/p/c/x"), Destroy("t/p/c")},
			"dependents-left", Says{"do not refer to it"}},
		"a level that is replaced without its topics": {"v3.1.0", []*review.Change{replacedInPlace("t/p/c")}, "dependents-left", Says{"untaint", "!owners"}},
		"an adoption is refused":                      {"v3.0.0", []*review.Change{With(Create("t/p/c", "text"), func(c *review.Change) { c.Adopts = review.Yes })}, "cannot-change", nil},
	} {
		t.Run(name, func(t *testing.T) {
			node := Objects{"t/p/c/y": ""}.Node()
			node.NodeVersion = c.version
			v := Review(t, node, `accept "already-exists" "t" {}`, c.changes...).Verdicts[0]
			if v.Rule.Name != c.rule || v.Severity != finding.Error || !v.Fails {
				t.Fatalf("got the %s %s, which fails: %t", v.Severity, v.Rule.Name, v.Fails)
			}
			Holds(t, v.Summary+v.Detail.String(), c.says...)
		})
	}
}

func TestATakenNamePassesOnlyIfThePlanShowsThatItAdopts(t *testing.T) {
	for _, adopts := range []review.Answer{review.Yes, review.Maybe} {
		c := With(Create("t/p/c/x", ""), func(c *review.Change) { c.Adopts = adopts })
		if verdicts := Review(t, Objects{}.Node(), "", c).Verdicts; policy.AnyFails(verdicts) != (adopts == review.Maybe) || len(verdicts) != 1 {
			t.Errorf("with the answer %d, got %v", adopts, verdicts)
		}
	}
}

func TestAListThatLacksAnObjectOfThePlanGivesNoReview(t *testing.T) {
	node := Objects{"t": "hard=90d"}
	held := &review.Change{Action: review.NoOp, Kind: andyx.Topic, From: At("t/p/c/hidden"), To: At("t/p/c/hidden")}
	_, err := review.Plans(t.Context(), node.Node(), Options(t, ""), PlanOf(append(node.Updates(Objects{"t": "hard=7d"}), held)...))
	Holds(t, fmt.Sprint(err), `does not list topic "t/p/c/hidden"`)
}

func TestTheDefaultPolicyStopsOnlyALossOrAnOpening(t *testing.T) {
	node := Objects{"t": "hard=30d", "t/p": "auth"}
	for words, fails := range map[[2]string]bool{
		{"t", "hard=1h"}: true, {"t/p", ""}: true, {"t", "hard=90d"}: false, {"t", ""}: false, {"t/p/c", "auth"}: false, {"t", "hard=30d inactive"}: false,
	} {
		verdicts := GateUnder(node.Node(), review.DefaultPolicy()).Plan(t, node.Updates(Objects{words[0]: words[1]})...)
		if policy.AnyFails(verdicts) != fails {
			t.Errorf("%q: want fails = %t, got %v", words, fails, verdicts)
		}
	}
}

func TestTheDeleteOfAnAcceptedRenamePassesTheGate(t *testing.T) {
	node := Objects{}.Node()
	node.NodeVersion = "v3.1.0"
	blocks := BlocksOf(Review(t, node, "", ReplaceTopic("t/p/c/y")).Verdicts...)
	for policyText, fails := range map[string]bool{"": true, blocks: false} {
		if got := policy.AnyFails(NewGate(t, node, policyText).Plan(t, Destroy("t/p/c/x"))); got != fails {
			t.Errorf("fails: %t, under:\n%s", got, policyText)
		}
	}
}

func TestTheGateRefusesAListThatLacksAnObjectOfTheStateInEitherOrder(t *testing.T) {
	node := Objects{"t": "hard=90d"}
	for first := range 2 {
		changes := append(node.Updates(Objects{"t": "hard=7d"}), &review.Change{Kind: andyx.Topic, From: At("t/p/c/hidden"), To: At("t/p/c/hidden")})
		gate := GateUnder(node.Node(), review.DefaultPolicy())
		gate.Plan(t, changes[first])
		_, err := gate.Check(t.Context(), changes[1-first])
		if unchecked, ok := errors.AsType[*review.UncheckedError](err); !ok || !unchecked.Stops {
			t.Errorf("with change %d first, got %v", first, err)
		}
	}
}

func TestAnUpdateThatConflictsWithTheNodeGivesNoReview(t *testing.T) {
	_, err := review.Plans(t.Context(), Objects{"t": "hard=100d"}.Node(), Options(t, ""), PlanOf(Objects{"t": "hard=90d"}.Updates(Objects{"t": "hard=120d"})...))
	Holds(t, fmt.Sprint(err), "from 90d to 100d", "plan again")
}

func replacedInPlace(id string) *review.Change {
	return With(Create(id, ""), func(c *review.Change) { c.Action, c.From = review.Replace, c.To })
}

func TestAnApplyDoesNotTakeAReplacedComponentForANewOne(t *testing.T) {
	const limit = `require "t" { max_hard_ttl = "3d" }`
	emptied := Objects{}.Node() // t/p/d is not there, as after its delete
	emptied.NodeVersion = "v3.1.0"
	Expect(t, NewGate(t, emptied, limit).Plan(t, Create("t/p/d", "")), "max-hard-ttl t/p/d")
	Expect(t, NewGate(t, emptied, limit).Plan(t, Destroy("t/p/d"), Create("t/p/d", "")), "destroyed t/p/d")
}

func TestWhereTheNodeDeletesADestroyPassesOnlyWithAllThatItHolds(t *testing.T) {
	node := Objects{}.Node()
	node.NodeVersion = "v3.1.0"
	const accepting = `accept "dependents-left" "t" {}
		accept "destroyed" "t" {}`
	if !policy.AnyFails(Review(t, node, accepting, Destroy("t/p/c")).Verdicts) {
		t.Error("a component with a topic passes")
	}
	if verdicts := Review(t, node, accepting, Destroy("t/p/c"), Destroy("t/p/c/x")).Verdicts; policy.AnyFails(verdicts) {
		t.Errorf("%s fails", verdicts[0].Summary)
	}
}
