package review_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/format"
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

func TestAnUnknownValueIsADangerInAReviewAndAWarningInTheGate(t *testing.T) {
	node := Objects{"t": "hard=90d", "t/empty": ""}
	unknownName := func(parent string, adopts review.Answer) func() *review.Change {
		return func() *review.Change {
			return With(Create(parent+"/n", "hard=1h"), func(c *review.Change) {
				c.To, c.UnknownID, c.Parent, c.Adopts = andyx.Path{}, "name", At(parent), adopts
			})
		}
	}
	unknown := func(id string, setting andyx.Setting) func() *review.Change {
		return func() *review.Change { return Unknown(node.Updates(Objects{id: node[id]})[0], setting) }
	}
	for name, c := range map[string]struct {
		change func() *review.Change
		policy string
		danger bool
	}{
		"a TTL":                        {unknown("t", andyx.SettingRetention), "", true},
		"authorization":                {unknown("t/p", andyx.SettingAuthorization), "", true},
		"active":                       {unknown("t", andyx.SettingActive), "", true},
		"a fixed argument":             {unknown("t/p/c", andyx.SettingDescription), "", true},
		"a level without topics":       {unknown("t/empty", andyx.SettingRetention), "", false},
		"a new name":                   {unknownName("t/p", review.No), "", false},
		"a name that may be adopted":   {unknownName("t/p", review.Maybe), "", true},
		"with nothing there to adopt":  {unknownName("t/empty", review.Yes), "", false},
		"a name under a require block": {unknownName("t/empty", review.No), `require "t" { min_ttl = "1d" }`, true},
	} {
		t.Run(name, func(t *testing.T) {
			verdicts := Review(t, node.Node(), c.policy, c.change()).Verdicts
			if policy.AnyFails(verdicts) != c.danger || c.danger && verdicts[0].Rule.Name != "unknown-until-apply" {
				t.Fatalf("want a danger: %t, got %v", c.danger, verdicts)
			}
			accepted := c.policy + "\n" + BlocksOf(verdicts...)
			if policy.AnyFails(Review(t, node.Node(), accepted, c.change()).Verdicts) || policy.AnyFails(NewGate(t, node.Node(), c.policy).Plan(t, c.change())) {
				t.Errorf("the gate fails, or the review with:\n%s", accepted)
			}
		})
	}
}

func TestAnUnknownIDNeedsTheWordOfEachOwnerInWhosePartItCanLie(t *testing.T) {
	component := With(Create("t/p/d", ""), func(c *review.Change) { c.To, c.UnknownID = andyx.Path{}, "product_id" })
	subscription := With(Create("t/p/c/x/s", ""), func(c *review.Change) {
		Unnamed(c)
		c.Adopts = review.Yes
	})
	for name, c := range map[string]struct {
		change *review.Change
		owned  string
		asked  bool
	}{
		"a possible parent":     {component, "t/p", true},
		"an id below its depth": {component, "t/p/c/x", false},
		"a possible adoption":   {subscription, "t/p/c/x/s", true},
	} {
		t.Run(name, func(t *testing.T) {
			file, node := filepath.Join(t.TempDir(), "team.hcl"), Objects{"t/p/c/x/s": ""}.Node()
			node.NodeVersion = "v3.1.0"
			reviewWith := func(ownersBlocks string) []policy.Verdict {
				if err := os.WriteFile(file, []byte(ownersBlocks), 0o600); err != nil {
					t.Fatal(err)
				}
				return Review(t, node, fmt.Sprintf(`require "t" { token = true }
					accept "unknown-until-apply" "t" {}
					owner %q {
						name        = "team"
						accept_file = %q
					}`, c.owned, file), c.change).Verdicts
			}
			verdicts := reviewWith("")
			if policy.AnyFails(verdicts) != c.asked || policy.AnyFails(reviewWith(BlocksOf(verdicts...))) {
				t.Errorf("want fails = %t, and a pass with these blocks in the owner's file:\n%s", c.asked, BlocksOf(verdicts...))
			}
		})
	}
}

func TestTheBlockForARenameToAnUnknownNameGoesNoHigherThanTheParent(t *testing.T) {
	const id = "t/p/c/x/s"
	node := Objects{id: ""}.Node()
	node.NodeVersion = "v3.1.0"
	c := With(replacedInPlace(id), func(c *review.Change) {
		Unnamed(c)
		c.Adopts = review.Yes
	})
	Holds(t, BlocksOf(Review(t, node, "", c).Verdicts...), `accept "unknown-until-apply" "t/p/c/x" {`)
}

func TestAnUnknownAdoptionIsADangerWhereThePolicyFailsAnyAdoption(t *testing.T) {
	for _, id := range []string{"t/empty/c", "t/p/c/y", "t/p/c/x/s"} {
		for policyText, fails := range map[string]bool{"": false, `fail_on = ["already-exists"]`: true} {
			c := With(Create(id, ""), func(c *review.Change) {
				Unnamed(c)
				c.Adopts = review.Yes
			})
			node := Objects{"t/empty": ""}.Node()
			verdicts := Review(t, node, policyText, c).Verdicts
			if policy.AnyFails(verdicts) != fails || policy.AnyFails(Review(t, node, policyText+"\n"+BlocksOf(verdicts...), c).Verdicts) {
				t.Errorf("%s under %q: want fails = %t, and a pass with the blocks:\n%s", id, policyText, fails, BlocksOf(verdicts...))
			}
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

func TestTwoUnknownAspectsOfOneLevelAreBothPrinted(t *testing.T) {
	c := Unknown(Objects{}.Updates(Objects{"t/p/c": ""})[0], andyx.SettingRetention, andyx.SettingAuthorization)
	Holds(t, string(format.Review(Review(t, Objects{}.Node(), "", c), format.Style{Width: 100})), "The retention of the topics", "The authorization of the topics")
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

func TestWhatIsKnownOfAnUnknownIDIsChecked(t *testing.T) {
	Expect(t, Review(t, Objects{}.Node(), "", With(Create("t/misspelt/d", ""), Unnamed)).Verdicts, "missing-parent ")

	Expect(t, Review(t, Objects{}.Node(), "", With(replacedInPlace("t/p/c/x"), Unnamed)).Verdicts, "destroyed t/p/c/x")

	const id = "t/p/c/x/s"
	for words, want := range map[string]string{"": "destroyed " + id, "latest": "destroyed " + id + ", unknown-until-apply " + id} {
		replaced := With(replacedInPlace(id), func(c *review.Change) { c.Prior, c.Patch = SettingsOf(id, ""), Create(id, words).Patch })
		verdicts := Review(t, Objects{id: ""}.Node(), "", With(replaced, Unnamed)).Verdicts
		Expect(t, slices.DeleteFunc(verdicts, func(v policy.Verdict) bool { return v.Rule.Name == "client-mismatch" }), want)
	}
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

func TestAnOmittedPositionIsReportedAlsoWhileTheNameIsUnknown(t *testing.T) {
	verdicts := Review(t, Objects{}.Node(), "", With(Create("t/p/c/x/s", ""), Unnamed)).Verdicts
	Expect(t, verdicts, "client-mismatch t/p/c/x", "A new subscription will refuse")
}

func TestABlockForAPeerThatIsDownNamesTheSettingsOfAnObjectWithAnUnknownName(t *testing.T) {
	node := Objects{}.Node()
	node.NodeInfo.Peers, node.NodeInfo.OfflinePeers = []string{"second"}, []string{"second"}
	Holds(t, BlocksOf(Review(t, node, "", With(Create("t/n", "auth"), Unnamed)).Verdicts...), `accept "peer-offline" "t"`, `"authorization_enabled"`)
}
