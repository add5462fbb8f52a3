package policy_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-andyx/internal/inheritance"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/review"
	. "terraform-provider-andyx/internal/reviewtest"
)

func TestTheBlockForALockOutCoversOnlyThatLevelsToken(t *testing.T) {
	var node Objects
	block := BlocksOf(Review(t, node.Node(), "", node.Updates(Objects{"t": "auth"})...).Verdicts...)
	Holds(t, block, `token   = "t"`, `expires = "2030-01-15"`)
	for policyText, failing := range map[string]string{block: "t/p auth, t inactive", `accept "clients-locked-out" "t" {}`: ""} {
		for _, to := range [][2]string{{"t", "auth"}, {"t/p", "auth"}, {"t", "inactive"}} {
			if got := policy.AnyFails(Review(t, node.Node(), policyText, node.Updates(Objects{to[0]: to[1]})...).Verdicts); got != strings.Contains(failing, to[0]+" "+to[1]) {
				t.Errorf("%q fails (%t) under:\n%s", to, got, policyText)
			}
		}
	}
}

func TestABlockAllowsTheShortestTTLInAnyOrderOfWrites(t *testing.T) {
	node := Objects{"t/p": "soft=2d", "t/p/c": "soft=4d"}
	changes := node.Updates(Objects{"t": "hard=3d", "t/p": "", "t/p/c": ""})
	for _, v := range Review(t, node.Node(), "", changes...).Verdicts {
		if v.Path == At("t/p/c") && v.Rule.Name == "retention-shortened" && strings.Contains(BlocksOf(v), `"2d"`) {
			return
		}
	}
	t.Error("no block allows the 2d that the topic passes through")
}

func TestTheBlockForDependentsCoversOnlyWhatIsLeft(t *testing.T) {
	v := Review(t, Objects{"t/p/c/y": ""}.Node(), "", Destroy("t/p/c"), Destroy("t/p/c/y")).Verdicts[0]
	if len(v.Proposals) != 1 || !strings.HasPrefix(v.Proposals[0].String(), `accept "dependents-left" "t/p/c/x"`) {
		t.Errorf("got %q", v.Proposals)
	}
}

func TestABlockCoversALevelWhoseTopicsAreAffectedOnlyInSomeOrders(t *testing.T) {
	node := Objects{"t": "hard=3d", "t/p": "hard=1d", "t/p/c": "hard=2d"}
	changes := node.Updates(Objects{"t/p": "soft=3d", "t/p/c": ""})
	verdicts := Review(t, node.Node(), `fail_on = ["hard-ttl-lost"]`, changes...).Verdicts
	v := verdicts[slices.IndexFunc(verdicts, func(v policy.Verdict) bool { return v.Rule == inheritance.HardTTLLost.Rule })]
	if v.Path != At("t/p") || !strings.HasPrefix(v.Proposals[0].String(), `accept "hard-ttl-lost" "t/p" {`) {
		t.Errorf("%s has the blocks %s", v.Path, v.Proposals)
	}
}

func TestAProposedBlockAcceptsNothingWorse(t *testing.T) {
	const limits = "require \"t\" {\nmin_ttl = \"7d\"\nmax_hard_ttl = \"30d\"\nmax_token_life = \"30d\"\n}\naccept \"retention-shortened\" \"t\" { ttl = \"1m\" }\n"
	node := Objects{"t": "hard=9d"}
	setting := func(words string) func(string) []policy.Verdict {
		return func(blocks string) []policy.Verdict {
			return Review(t, node.Node(), limits+blocks, node.Updates(Objects{"t": words})...).Verdicts
		}
	}
	token := func(days int) func(string) []policy.Verdict {
		return func(blocks string) []policy.Verdict {
			return ReviewTokens(t, node.Node(), limits+blocks, []*review.TokenChange{Issue("t", time.Duration(days)*Day)}).Verdicts
		}
	}
	for name, c := range map[string]struct{ printed, worse func(string) []policy.Verdict }{
		"min-ttl":        {setting("hard=3d"), setting("hard=2d")},
		"max-hard-ttl":   {setting("hard=40d"), setting("hard=41d")},
		"no hard TTL":    {setting("hard=40d"), setting("soft=40d")},
		"a deactivation": {setting("hard=9d inactive"), setting("hard=9d auth")},
		"max-token-life": {token(31), token(3650)},
	} {
		blocks := BlocksOf(c.printed("")...)
		if blocks == "" || policy.AnyFails(c.printed(blocks)) || !policy.AnyFails(c.worse(blocks)) {
			t.Errorf("%s: these must accept the finding, and not a worse one:\n%s", name, blocks)
		}
	}
}

func TestARuleInFailOnAddsToTheDefaultSeverity(t *testing.T) {
	node := Objects{"t": "hard=9d"}
	for failOn, fails := range map[string]bool{`["unknown-policy-id"]`: true, `["error", "hard-ttl-lost"]`: false, `[]`: false, `["none"]`: false} {
		if got := policy.AnyFails(Review(t, node.Node(), "fail_on = "+failOn, node.Updates(Objects{"t": "hard=1d"})...).Verdicts); got != fails {
			t.Errorf("fail_on = %s fails: %t", failOn, got)
		}
	}
}

func TestAMisspeltOwnerOrRequireIsADanger(t *testing.T) {
	for _, block := range []string{`owner "t/P" { name = "billing" }`, `require "t/P" { token = true }`} {
		node := Objects{}.Node()
		for _, verdicts := range [][]policy.Verdict{Review(t, node, block).Verdicts, VerdictsOf(Drift(t, node, node.Snapshot(), block, Objects{}.State()))} {
			if Expect(t, verdicts, "unknown-policy-id t/P"); !verdicts[0].Fails {
				t.Errorf("%s does not fail", block)
			}
		}
	}
}

func TestARaisedBlockKeepsTheKindOfAClientThatHasAnOwner(t *testing.T) {
	const id = "t/p/c/x/s"
	node := Objects{id: ""}.Node()
	node.NodeVersion = "v3.1.0"
	owner, _ := Owner(t, id)
	Holds(t, Review(t, node, owner, Destroy(id)).Verdicts[0].Proposals[0].RaisedTo(At("t/p/c/x")).String(), id, `["subscription"]`)
}
