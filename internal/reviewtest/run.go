package reviewtest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/drift"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/inspect"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/report"
	"terraform-provider-andyx/internal/review"
	"terraform-provider-andyx/internal/rules"
	"terraform-provider-andyx/internal/tfstate"
)

// Clock stands still at Now.
func Clock() time.Time { return Now }

// ParsePolicy reads a policy under which dangers fail, unless it has its own fail_on.
func ParsePolicy(name, text string) (*policy.Policy, error) {
	return policy.Parse(name, []byte(text), rules.All(), finding.Danger)
}

// MustPolicy reads the text as policy.hcl.
func MustPolicy(t *testing.T, text string) *policy.Policy {
	t.Helper()
	parsed, err := ParsePolicy("policy.hcl", text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// Gate is a review.Gate whose errors end the test.
type Gate struct{ *review.Gate }

// NewGate starts a run under the text of one policy.
func NewGate(t *testing.T, node inspect.Node, policyText string) Gate {
	t.Helper()
	return GateUnder(node, MustPolicy(t, policyText))
}

// GateUnder starts a run under the policies.
func GateUnder(node inspect.Node, policies ...*policy.Policy) Gate {
	return Gate{review.NewGate(node, Clock, policies...)}
}

// Plan checks each change as a provider does: without knowing of those that follow.
func (g Gate) Plan(t *testing.T, changes ...*review.Change) (all []policy.Verdict) {
	t.Helper()
	for _, c := range changes {
		verdicts, err := g.Check(t.Context(), c)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, verdicts...)
	}
	return all
}

// PlanToken is Plan for a token.
func (g Gate) PlanToken(t *testing.T, c *review.TokenChange) []policy.Verdict {
	t.Helper()
	verdicts, err := g.CheckToken(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return verdicts
}

// Options reviews under the text of a policy.
func Options(t *testing.T, policyText string) review.Options {
	t.Helper()
	return review.Options{Policy: MustPolicy(t, policyText), Now: Now}
}

// Review reviews the changes together.
func Review(t *testing.T, node inspect.Node, policyText string, changes ...*review.Change) *review.Result {
	t.Helper()
	return ReviewTokens(t, node, policyText, nil, changes...)
}

// ReviewTokens is Review with changes to tokens.
func ReviewTokens(t *testing.T, node inspect.Node, policyText string, tokens []*review.TokenChange, changes ...*review.Change) *review.Result {
	t.Helper()
	plans := PlanOf(changes...)
	plans[0].Tokens = tokens
	result, err := review.Plans(t.Context(), node, Options(t, policyText), plans)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// Drift compares the states with what was found on the node.
func Drift(t *testing.T, node *Node, found *andyx.Snapshot, policyText string, states ...*drift.State) *drift.Result {
	t.Helper()
	return compare(t, node, found, policyText, tfstate.FailOthers, nil, states)
}

func compare(t *testing.T, node *Node, found *andyx.Snapshot, policyText string, others tfstate.OtherNodes, scopes []andyx.Path, states []*drift.State) *drift.Result {
	t.Helper()
	declared, err := drift.NewDeclared(node.NodeInfo, others, states, scopes)
	if err != nil {
		t.Fatal(err)
	}
	rules := MustPolicy(t, policyText)
	declared.CoverPolicy(rules)
	result, err := drift.Compare(t.Context(), node, drift.Options{Policy: rules, PlanRules: review.PlanRules(), Now: Now}, declared, found)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// VerdictsOf is the policy's part of each of drift's verdicts.
func VerdictsOf(result *drift.Result) (verdicts []policy.Verdict) {
	for _, v := range result.Verdicts {
		verdicts = append(verdicts, v.Verdict)
	}
	return verdicts
}

// Audit reports on the whole node.
func Audit(t *testing.T, node *Node, policyText string) *report.Report {
	t.Helper()
	result, err := report.Audit(t.Context(), node, MustPolicy(t, policyText), Now, node.Snapshot())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// DriftWith is Drift with a choice for other nodes, and scopes.
func DriftWith(t *testing.T, node *Node, others tfstate.OtherNodes, scopes []andyx.Path, states ...*drift.State) *drift.Result {
	t.Helper()
	return compare(t, node, node.Snapshot(), "", others, scopes, states)
}

// Owner is an owner block for the team "billing", with an empty accept file.
func Owner(t *testing.T, id string) (block, acceptFile string) {
	t.Helper()
	acceptFile = filepath.Join(t.TempDir(), "billing.hcl")
	if err := os.WriteFile(acceptFile, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("owner %q {\nname = \"billing\"\naccept_file = %q\n}\n", id, acceptFile), acceptFile
}
