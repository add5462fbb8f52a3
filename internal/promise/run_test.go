package promise

import (
	"fmt"
	"slices"
	"testing"
)

// workspace is one team's Terraform. A plan and a state are the output of `show -json`.
type workspace interface {
	plan() []byte
	// apply calls settled at moments when no resource is half written.
	apply(policyFile string, settled func()) []refusal
	state() []byte
}

// refusal is an error of the provider.
type refusal struct {
	*resource
	summary, detail string
}

// run is one case on its way from the plans to the last report.
type run struct {
	scenario
	t      testing.TB
	site   *site
	node   *node
	review result
	blocks []acceptBlock // those in the policy of the applies
	passed bool          // whether review exits with 0 under that policy
}

// run follows the pipeline of the guides: plan without the policy, review, apply, and watch for drift.
func (s *site) run(t testing.TB, c scenario, open func(team int) workspace) {
	r := &run{scenario: c, t: t, site: s, node: s.start(t, c), blocks: slices.Clone(c.policy.accepts)}
	var teams []workspace
	var plans []string
	for i, team := range c.teams {
		teams = append(teams, open(team))
		plans = append(plans, r.file(fmt.Sprintf("plan%d.json", i), teams[i].plan()))
	}
	policyFile := r.file("policy.hcl", []byte(c.policy.hcl()))
	r.review = r.command("review", policyFile, plans...)
	r.passed = r.review.status == 0
	r.checkNoFalseRevocation()
	gateFile := policyFile
	if c.paste && !r.passed {
		gateFile = r.pasteBlocks(plans)
	}
	r.checkPlannedRevocations(gateFile)
	if !c.gated {
		gateFile = ""
	}

	c.outage.begin(r.node)
	for i, team := range teams {
		r.apply(team, c.of(c.teams[i]), gateFile)
		r.checkTokens()
	}
	r.node.ClearFaults()
	r.checkDestroys()

	if !r.disturbed() { // a write whose answer was lost can leave a state behind the node
		r.checkDrift(policyFile, teams)
	}
	r.checkReport(policyFile)
	for _, harm := range r.node.Harm() {
		t.Errorf("the node was harmed: %s", harm)
	}
}

// disturbed reports whether the outage has hit a request.
func (r *run) disturbed() bool { return r.node.failures.Load() > 0 }

func (r *run) pasteBlocks(plans []string) (policyFile string) {
	for _, f := range r.review.Findings {
		r.blocks = append(r.blocks, f.Blocks...)
	}
	pasted := r.policy
	pasted.accepts = r.blocks
	text := pasted.hcl()
	policyFile = r.file("accepted.hcl", []byte(text))
	// No block can name an object whose id is unknown.
	again := r.execute("review", policyFile, plans)
	if again.status == 1 || slices.ContainsFunc(again.Findings, func(f finding) bool { return f.Fails && f.ID != "" }) {
		r.t.Fatalf("review does not pass with its own blocks:\n%s\n%s", text, again)
	}
	r.passed = again.status == 0
	return policyFile
}
