package review

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// policyFiles loads policy.hcl from a working directory that holds these files.
func policyFiles(t *testing.T, files map[string]string) (*Policy, error) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return LoadPolicy("policy.hcl", Danger)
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
		says            says
	}{
		"missing":           {ownerHCL("t/p", "billing", "none.hcl"), "", says{"policy.hcl line 1", `owner "t/p"`, "none.hcl"}},
		"above its id":      {billing, `accept "renamed" "t" {}`, says{"billing.hcl line 1", "only that id or one below"}},
		"beside its id":     {billing, `accept "renamed" "t/pp" {}`, says{"only that id or one below"}},
		"a token beside it": {billing, `accept "token-revoked" "t/q/` + held.Key + `" {}`, says{"a token of a level above"}},
		"fail_on":           {billing, "fail_on = []", says{"only accept blocks"}},
		"an owner":          {billing, ownerHCL("t/p/c", "me", ""), says{"only accept blocks"}},
		"two owners":        {billing + billing, "", says{"has an owner already, on line 1"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := policyFiles(t, map[string]string{"policy.hcl": c.policy, "billing.hcl": c.accepts})
			holds(t, fmt.Sprint(err), c.says...)
		})
	}
}

func TestOnlyTheOwnersFileAcceptsItsLoss(t *testing.T) {
	node := objects{"t": "hard=90d", "t/p/d/x": "", "t/p/e/x": "", "t/q/c/x": "", "t/r/c/x": ""}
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
			check := func() Finding {
				policy, err := policyFiles(t, files)
				if err != nil {
					t.Fatal(err)
				}
				return NewGate(options(t, node.node(), ""), policy).plan(t, node.updates(objects{"t": "hard=7d"})...)[0]
			}
			f := check()
			holds(t, f.Acceptance()+f.Explanation(), c.says, `"t/p/d": 1 topic, owned by "ledger"`)
			var named []string
			for _, group := range f.BlocksByFile() {
				named = append(named, group.File)
				files[group.File] += strings.ReplaceAll(strings.Join(group.Blocks, "\n"), `= ""`, `= "why"`)
			}
			slices.Sort(named)
			if slices.Sort(f.Asked); !f.Fails || strings.Join(f.Asked, " ") != c.asked || strings.Join(named, " ") != c.files {
				t.Errorf("it fails (%t), asks %q, and has blocks for %q", f.Fails, f.Asked, named)
			}
			if pasted := check(); !pasted.Accepted {
				t.Errorf("the pasted blocks leave this open:\n%s", blocksOf(pasted))
			}
		})
	}
}

func TestTheOwnerOfATopicAcceptsTheRevocationOfItsToken(t *testing.T) {
	node := objects{"t/p": "auth", "t/p/d/x": "", "t/p/e/x": ""}.node().holding(held)
	files := map[string]string{"policy.hcl": ownerHCL("t/p/c", "billing", "billing.hcl") + ownerHCL("t/p/d", "audit", ""), "billing.hcl": ""}
	for _, step := range []struct{ asked, file string }{{"billing audit", "policy.hcl"}, {"billing", "billing.hcl"}, {}} {
		policy, err := policyFiles(t, files)
		if err != nil {
			t.Fatal(err)
		}
		f := NewGate(options(t, node, ""), policy).CheckToken(t.Context(), heldChange(Replace, "roles"))[0]
		if asked := strings.Join(f.Asked, " "); asked != step.asked || f.Fails != (step.file != "") {
			t.Fatalf("with %v it fails (%t) and asks %q, want %q", files, f.Fails, asked, step.asked)
		}
		if !f.Fails {
			break
		}
		first := f.BlocksByFile()[0]
		if first.File != step.file || len(first.Blocks) != 1 || !strings.Contains(first.Blocks[0], strconv.Quote(held.ID())) {
			t.Fatalf("got %v, want one block for %q in %s", first, held.ID(), step.file)
		}
		files[first.File] += strings.Replace(first.Blocks[0], `= ""`, `= "why"`, 1)
	}
}

func TestATokensOwnBlockMayCoverNoneOfItsTopics(t *testing.T) {
	policy, err := policyFiles(t, map[string]string{"policy.hcl": ownerHCL("t/p/c", "billing", "billing.hcl") + `accept "token-revoked" "t" {}`, "billing.hcl": ""})
	if err != nil {
		t.Fatal(err)
	}
	f := NewGate(options(t, closed.node().holding(held), ""), policy).CheckToken(t.Context(), heldChange(Replace, "roles"))[0]
	holds(t, f.Acceptance(), "only the token itself", `only in "billing.hcl"`)
}

func TestDriftAsksTheOwnersOfTheTopicsBehindAToken(t *testing.T) {
	for _, c := range []struct {
		levels objects
		asked  string
	}{{closed, "billing"}, {objects{}, ""}} {
		node := c.levels.node().holding(revoked(held), token("t/p", 2, day))
		findings := driftOf(t, node, node.snapshot(), ownerHCL("t/p/c", "billing", ""), c.levels.state(held)).Findings
		expect(t, findings, "missing t/p, undeclared-token t/p")
		for _, f := range findings {
			if asked := strings.Join(f.Asked, " "); asked != c.asked {
				t.Errorf("with %v, %s asks %q, want %q", c.levels, f.Rule.Name, asked, c.asked)
			}
		}
	}
}
