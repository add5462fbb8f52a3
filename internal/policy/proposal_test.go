package policy_test

import (
	"strings"
	"testing"

	"terraform-provider-andyx/internal/policy"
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
		if v.Path == At("t/p/c") && v.Rule.Name == "retention-shortened" && strings.Contains(v.Proposals[0].String(), `"2d"`) {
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
	v := Review(t, node.Node(), `fail_on = ["hard-ttl-lost"]`, changes...).Verdicts[0]
	if v.Path != At("t/p") || !strings.HasPrefix(v.Proposals[0].String(), `accept "hard-ttl-lost" "t/p" {`) {
		t.Errorf("%s has the blocks %s", v.Path, v.Proposals)
	}
}
