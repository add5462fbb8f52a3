package promise

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// workspace is one team's Terraform. A plan and a state are the output of `show -json`.
type workspace interface {
	// plan only warns, so that review gets a plan to explain.
	plan() ([]byte, []refusal)
	// apply calls settled at moments when no resource is half written.
	apply(p providerBlock, settled func()) []refusal
	state() []byte
}

// providerBlock is what decides how strict a run of the provider is.
type providerBlock struct {
	policyFile string
	warnOnly   bool
}

// refusal is an error of the provider.
type refusal struct {
	*resource
	summary, detail string
}

var namedRule = regexp.MustCompile(`\[([a-z-]+)\]$`)

// rule is empty for an error that is no finding.
func (r refusal) rule() string { return strings.Trim(namedRule.FindString(r.summary), "[]") }

// run is one case on its way from the plans to the last report.
type run struct {
	scenario
	t          testing.TB
	site       *site
	tally      *tally
	node       *node
	policyFile string
	review     result // before any block was pasted
	foretold   policy // the policy with every block that review printed
	passed     bool   // whether review exits with 0 under the policy as the applies find it
}

// run follows the pipeline of the guides: plan, review, apply, and watch for drift.
func (s *site) run(t testing.TB, c scenario, open func(team int) workspace) {
	r := &run{scenario: c, t: t, site: s, tally: s.tally, node: s.start(t, c)}
	r.tally.cases++
	r.usePolicy(c.policy)
	var teams []workspace
	var plans []string
	for i, team := range c.teams {
		teams = append(teams, open(team))
		plan, refused := teams[i].plan()
		if refused != nil {
			r.checkImpossible(refused)
			r.tally.addRefusals(refused)
			r.tally.endings["plan refused"]++
			return
		}
		plans = append(plans, r.file(fmt.Sprintf("plan%d.json", i), plan))
	}
	r.tally.addEdits(c.resources)
	r.checkNoNameIsTaken()
	r.reviewPlans(plans)
	r.checkNoFalseRevocation()
	r.checkStrictPlans()

	if c.peer == lost {
		r.node.connectPeer(false)
	}
	c.outage.begin(r.node)
	var refused []refusal
	for _, team := range teams {
		refused = append(refused, r.apply(team)...)
	}
	r.node.ClearFaults()
	r.tally.addRefusals(refused)
	r.tally.endings[r.reviewEnding()+", "+applyEnding(refused, r.disturbed())]++
	r.checkErrorsCameTrue(refused)
	r.checkClientsWereNamed(len(refused) == 0)

	r.watch(teams)
	r.checkPeer()
	for _, harm := range r.node.Harm() {
		t.Errorf("the node was harmed: %s", harm)
	}
}

// watch runs drift once: after changes by hand it must still find all that the applies have left.
func (r *run) watch(teams []workspace) {
	if r.audited {
		r.checkReport()
	}
	if r.meddlings != nil {
		defer r.usePolicy(r.policy)
		r.usePolicy(policy{absent: true})
	}
	for _, m := range r.meddlings {
		m.do(r.node)
		r.tally.edits[m.act]++
	}
	r.checkDrift(teams)
}

// disturbed reports whether the outage has hit a request.
func (r *run) disturbed() bool { return r.node.failures.Load() > 0 }

func (r *run) reviewPlans(plans []string) {
	if r.offline {
		plans = append([]string{"--offline"}, plans...)
	}
	r.review = r.command("review", plans...)
	r.foretold, r.passed = r.policy.with(r.review.blocks()), r.review.status == 0
	if r.passed || !r.paste {
		return
	}
	text := r.print("text", "review", plans)
	if text.status != r.review.status {
		r.t.Fatalf("review has another status with text: %s\nthan with JSON: %s", text, r.review)
	}
	r.foretold = r.policy.with(printedBlocks(text.stdout))
	r.usePolicy(r.foretold)
	again := r.print("text", "review", plans)
	if again.status == 1 || again.status != 0 && !r.review.isBeyondAccepting() {
		r.t.Fatalf("review does not pass with its own blocks:\n%s\n%s", r.policy, again)
	}
	r.passed = again.status == 0
}

// apply applies one team's plan, and judges every moment of it.
func (r *run) apply(team workspace) []refusal {
	start := len(r.node.moments()) - 1
	var settled []moment
	refused := team.apply(r.providerBlock(), func() { settled = append(settled, r.node.now()) })
	r.node.awaitDeletes()
	moments := r.node.moments()
	if settled = append(settled, r.node.now()); r.disturbed() {
		settled = nil // a resource may have stayed half written
	}
	r.checkNothingVanished(moments[start:])
	r.checkPeerKeptSafe(start)
	r.checkReview(r.harms(moments, settled))
	r.checkGate(r.harms(moments[start:], settled))
	if !r.disturbed() {
		r.checkRefusals(refused, moments[start].world)
	}
	return refused
}

// harms is all that has happened since the first of these moments.
func (r *run) harms(moments, settled []moment) []harm {
	harms := append(suffered(moments), r.node.now().keys.overlong(moments[0].keys, r.policy)...)
	for _, m := range settled {
		harms = append(harms, m.lapses(moments[0].world, survivors(moments).ids(topic), r.policy)...)
	}
	return harms
}

func (r *run) providerBlock() providerBlock {
	switch r.gate {
	case withPolicy:
		return providerBlock{policyFile: r.policyFile}
	case warnOnly:
		return providerBlock{warnOnly: true}
	}
	return providerBlock{}
}
