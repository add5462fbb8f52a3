package policy_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/review"
	. "terraform-provider-andyx/internal/reviewtest"
	"terraform-provider-andyx/internal/rules"
)

// policyFiles loads policy.hcl from a working directory that holds these files.
func policyFiles(t *testing.T, files map[string]string) (*policy.Policy, error) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return policy.Load("policy.hcl", rules.All(), finding.Danger)
}

func ownerHCL(id, name, file string) string {
	if file != "" {
		file = fmt.Sprintf("accept_file = %q\n", file)
	}
	return fmt.Sprintf("owner %q {\nname = %q\n%s}\n", id, name, file)
}

func TestABadAcceptFileIsRefused(t *testing.T) {
	billing := ownerHCL("t/p", "billing", "billing.hcl")
	for name, c := range map[string]struct {
		policy, accepts string
		says            Says
	}{
		"missing":           {ownerHCL("t/p", "billing", "none.hcl"), "", Says{"policy.hcl line 1", `owner "t/p"`, "none.hcl"}},
		"above its id":      {billing, `accept "renamed" "t" {}`, Says{"billing.hcl line 1", "only that id or one below"}},
		"beside its id":     {billing, `accept "renamed" "t/pp" {}`, Says{"only that id or one below"}},
		"a token beside it": {billing, `accept "missing" "t/q/` + Held.Key + `" {}`, Says{"a token of a level above"}},
		"fail_on":           {billing, "fail_on = []", Says{"only accept blocks"}},
		"an owner":          {billing, ownerHCL("t/p/c", "me", ""), Says{"only accept blocks"}},
		"two owners":        {billing + billing, "", Says{"has an owner already, on line 1"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := policyFiles(t, map[string]string{"policy.hcl": c.policy, "billing.hcl": c.accepts})
			Holds(t, fmt.Sprint(err), c.says...)
		})
	}
}

func TestOnlyTheOwnersFileAcceptsItsLoss(t *testing.T) {
	node := Objects{"t": "hard=90d", "t/p/d/x": "", "t/p/e/x": "", "t/q/c/x": "", "t/r/c/x": ""}
	owners := ownerHCL("t", "platform", "") + ownerHCL("t/p", "billing", "billing.hcl") + ownerHCL("t/q", "billing", "billing.hcl") +
		ownerHCL("t/p/d", "ledger", "ledger.hcl") + ownerHCL("t/p/e", "audit", "")
	accept := func(id string) string { return fmt.Sprintf("accept \"retention-shortened\" %q { ttl = \"7d\" }\n", id) }
	for name, c := range map[string]struct {
		policy, billing string
		asked, files    string
		says            string
	}{
		"nobody accepts":   {"", "", "audit billing ledger platform", "billing.hcl ledger.hcl policy.hcl", "!does not count"},
		"the platform":     {accept("t"), "", "audit billing ledger", "billing.hcl ledger.hcl", `accepts findings only in "billing.hcl"`},
		"the owner above":  {accept("t"), accept("t/p") + accept("t/q"), "ledger", "ledger.hcl", `"billing.hcl" line 1 does not count for component "t/p/d"`},
		"one id of a team": {"", accept("t/p"), "billing ledger platform", "billing.hcl ledger.hcl policy.hcl", "only 2 of the affected topics"},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"policy.hcl": owners + c.policy, "billing.hcl": c.billing, "ledger.hcl": ""}
			check := func() policy.Verdict {
				loaded, err := policyFiles(t, files)
				if err != nil {
					t.Fatal(err)
				}
				return GateUnder(node.Node(), loaded).Plan(t, node.Updates(Objects{"t": "hard=7d"})...)[0]
			}
			v := check()
			Holds(t, Explanation(v), c.says, `"t/p/d": 1 topic, owned by "ledger"`)
			var named []string
			for _, b := range v.Proposals {
				named = append(named, b.File)
				files[b.File] += WithReason(b)
			}
			named = slices.Compact(slices.Sorted(slices.Values(named)))
			if slices.Sort(v.Asked); !v.Fails || strings.Join(v.Asked, " ") != c.asked || strings.Join(named, " ") != c.files {
				t.Errorf("it fails (%t), asks %q, and has blocks for %q", v.Fails, v.Asked, named)
			}
			if pasted := check(); !pasted.Accepted() {
				t.Errorf("the pasted blocks leave this open:\n%s", BlocksOf(pasted))
			}
		})
	}
}

func TestABlockThatNamesOneRevokedTokenCountsInAnyFile(t *testing.T) {
	node := Objects{"t/p": "auth", "t/p/d/x": "", "t/q/c/x": ""}.Node().Holding(Held)
	for _, file := range []string{"policy.hcl", "billing.hcl", "shipping.hcl"} {
		files := map[string]string{"policy.hcl": twoTeams, "billing.hcl": "", "shipping.hcl": ""}
		check := func() policy.Verdict {
			return GateUnder(node, mustLoad(t, files)).PlanToken(t, HeldChange(review.Delete))[0]
		}
		v := check()
		if !v.Fails || len(v.Proposals) != 1 || !strings.Contains(v.Proposals[0].String(), strconv.Quote(Held.ID())) {
			t.Fatalf("got %v, want one block for %q", v.Proposals, Held.ID())
		}
		if files[file] += WithReason(v.Proposals[0]); !check().Accepted() {
			t.Errorf("the block does not count in %s", file)
		}
	}
}

func TestATokensOwnBlockMayCoverNoneOfItsTopics(t *testing.T) {
	loaded, err := policyFiles(t, map[string]string{"policy.hcl": ownerHCL("t/p/c", "billing", "billing.hcl") + `accept "token-revoked" "t" {}`, "billing.hcl": ""})
	if err != nil {
		t.Fatal(err)
	}
	v := GateUnder(Closed.Node().Holding(Held), loaded).PlanToken(t, HeldChange(review.Replace, "roles"))[0]
	Holds(t, Acceptance(v), "only the token itself", `only in "billing.hcl"`)
}

func TestDriftAsksTheOwnersOfTheTopicsBehindAToken(t *testing.T) {
	for _, c := range []struct {
		levels Objects
		asked  string
	}{{Closed, "billing"}, {Objects{}, ""}} {
		node := c.levels.Node().Holding(Revoked(Held), Token("t/p", 2, Day))
		verdicts := VerdictsOf(Drift(t, node, node.Snapshot(), ownerHCL("t/p/c", "billing", ""), c.levels.State(Held)))
		Expect(t, verdicts, "missing t/p, undeclared-token t/p")
		for _, v := range verdicts {
			if asked := strings.Join(v.Asked, " "); asked != c.asked {
				t.Errorf("with %v, %s asks %q, want %q", c.levels, v.Rule.Name, asked, c.asked)
			}
		}
	}
}
