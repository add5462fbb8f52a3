package review_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/format"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/review"
	. "terraform-provider-andyx/internal/reviewtest"
)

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

func TestTwoUnknownAspectsOfOneLevelAreBothPrinted(t *testing.T) {
	c := Unknown(Objects{}.Updates(Objects{"t/p/c": ""})[0], andyx.SettingRetention, andyx.SettingAuthorization)
	Holds(t, string(format.Review(Review(t, Objects{}.Node(), "", c), format.Style{Width: 100})), "The retention of the topics", "The authorization of the topics")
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

func TestAnOmittedPositionIsReportedAlsoWhileTheNameIsUnknown(t *testing.T) {
	verdicts := Review(t, Objects{}.Node(), "", With(Create("t/p/c/x/s", ""), Unnamed)).Verdicts
	Expect(t, verdicts, "client-mismatch t/p/c/x", "A new subscription will refuse")
}

func TestAKnownValueThatStopsTheApplyIsFoundWhileTheIDIsUnknown(t *testing.T) {
	for name, c := range map[string]struct {
		id      string
		setting andyx.Setting
		value   andyx.Flag
		policy  string
		stops   bool
	}{
		"a flag without effect":                {"t/p/n", andyx.SettingSchemaValidation, true, `fail_on = ["no-effect"]`, true},
		"one that the policy lets pass":        {"t/p/n", andyx.SettingSchemaValidation, true, "", false},
		"a flag that the create carries":       {"t/p/n", andyx.SettingTopicAutoCreation, false, `fail_on = ["warning"]`, false},
		"a tenant that is active on its peers": {"n", andyx.SettingActive, false, "", true},
	} {
		t.Run(name, func(t *testing.T) {
			cluster := Objects{}.Node().Named("second")
			create := func() *review.Change {
				return With(Create(c.id, ""), func(change *review.Change) { change.Patch[c.setting] = c.value })
			}
			stops := policy.AnyFails(NewGate(t, cluster, c.policy).Plan(t, create()))
			verdicts := Review(t, cluster, c.policy, With(create(), Unnamed)).Verdicts
			if stops != c.stops || policy.AnyFails(verdicts) != c.stops {
				t.Errorf("want both to fail: %t; the gate does: %t, and review finds %v", c.stops, stops, verdicts)
			}
		})
	}
}

func TestABlockForAPeerThatIsDownNamesWhatAnUnknownIDMayChange(t *testing.T) {
	const topic = "t/p/c/x"
	node := Objects{topic: "text"}.Node()
	node.NodeInfo.Peers, node.NodeInfo.OfflinePeers = []string{"second"}, []string{"second"}
	for setting, c := range map[string]*review.Change{
		`"authorization_enabled"`: Create("t/n", "auth"),
		`"description"`:           With(replacedInPlace(topic), func(c *review.Change) { c.Prior = SettingsOf(topic, "text") }),
	} {
		Holds(t, BlocksOf(Review(t, node, "", With(c, Unnamed)).Verdicts...), `accept "peer-offline" "t"`, setting)
	}
}

func TestAnUnknownArgumentPutsOnlyAnAdoptionInDoubt(t *testing.T) {
	const id = "t/p/c/x/s"
	for name, c := range map[string]struct {
		recreates review.Answer
		want      string
		says      Says
	}{
		"an adoption":                    {review.No, "already-exists " + id + ", unknown-until-apply " + id, Says{"whether adopting"}},
		"a resource that may be tainted": {review.Maybe, "already-exists " + id, Says{"If this resource is tainted"}},
	} {
		t.Run(name, func(t *testing.T) {
			node := Objects{id: ""}.Node()
			node.NodeVersion = "v3.1.0"
			change := With(Unknown(Create(id, ""), andyx.SettingType), func(change *review.Change) { change.Adopts, change.Recreates = review.Yes, c.recreates })
			Expect(t, NewGate(t, node, "").Plan(t, change), c.want, c.says...)
		})
	}
}
