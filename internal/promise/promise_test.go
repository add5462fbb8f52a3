// Package promise tests that a pass means safe. It sees the product only as a user and Terraform do, and its oracle
// shares no code with it.
package promise

import (
	"fmt"
	"maps"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/sandbox"
)

func init() { acctest.SeedProperties(150) }

func TestMain(m *testing.M) {
	debug.SetGCPercent(800) // a case makes much garbage and keeps little
	acctest.Main(m)
}

func TestAPassMeansSafe(t *testing.T) {
	site := newSite(t)
	rapid.Check(t, func(rt *rapid.T) {
		t, c := acctest.InProperty(t, rt), scenarios.Draw(rt, "case")
		site.run(t, c, func(resources []*resource) workspace { return newStandIn(t, resources, c.order) })
	})
}

func TestAPassMeansSafeWithTheRealCLI(t *testing.T) {
	site := newSite(t)
	cases := scenarios.Filter(func(c scenario) bool {
		// The CLI gets its first state from an import, which does not keep a dead token.
		dead := slices.ContainsFunc(c.oldTokens(), func(r *resource) bool { return r.team != nobody && !r.condition.live() })
		return c.paste && len(c.teams) == 2 && !dead
	})
	for seed := range 3 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c := cases.Filter(func(c scenario) bool { return seed > 0 || len(c.oldTokens()) > 2 }).Example(seed)
			t.Logf("%#v", c)
			site.run(t, c, func(resources []*resource) workspace {
				w := acctest.NewCLI(t, acctest.StartSandbox(t, c.behavior))
				w.Connect(site.server.URL, "admin", "admin") // the node that the oracle watches
				return terraform{w, t, resources}
			})
		})
	}
}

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
	pasted []acceptBlock
}

// run follows the pipeline of the guides: plan without the policy, review, apply with the policy, and watch for drift.
func (s *site) run(t testing.TB, c scenario, open func([]*resource) workspace) {
	r := &run{scenario: c, t: t, site: s, node: s.start(t, c)}
	var teams []workspace
	var plans, states []string
	for i, team := range c.teams {
		teams = append(teams, open(c.of(team)))
		plans = append(plans, r.file(fmt.Sprintf("plan%d.json", i), teams[i].plan()))
	}
	policyFile := r.file("policy.hcl", []byte(c.policy.hcl()))
	r.review = r.command("review", policyFile, plans...)
	r.checkNoFalseRevocation()
	gateFile := policyFile
	if c.paste && r.review.status != 0 {
		gateFile = r.pasteBlocks(plans)
	}
	r.checkPlannedRevocations(gateFile)
	for i, team := range teams {
		r.apply(team, c.of(c.teams[i]), gateFile)
		r.checkTokens()
		states = append(states, r.file(fmt.Sprintf("state%d.json", i), team.state()))
	}
	r.checkDestroys()
	end := r.node.readWorld()
	ring, held := r.node.readKeyring(end), r.held(teams)
	r.checkFindings("drift", r.command("drift", policyFile, states...),
		slices.Concat(end.breaches(c.policy), end.undeclared(held), ring.tooLong(c.policy, root), ring.drift(held)))
	levels := slices.Concat(end.ids(tenant), end.ids(product), end.ids(component))
	scope := levels[c.reported%len(levels)]
	r.checkReport(r.command("report", policyFile, scope), scope, end, ring)
	for _, harm := range r.node.Harm() {
		t.Errorf("the node was harmed: %s", harm)
	}
}

func (r *run) pasteBlocks(plans []string) (policyFile string) {
	text := r.policy.hcl()
	for _, f := range r.review.Findings {
		for _, b := range f.Blocks {
			r.pasted, text = append(r.pasted, b), text+b.withReason()
		}
	}
	policyFile = r.file("accepted.hcl", []byte(text))
	// No block can name an object whose id is unknown.
	again := r.execute("review", policyFile, plans)
	if again.status == 1 || slices.ContainsFunc(again.Findings, func(f finding) bool { return f.Fails && f.ID != "" }) {
		r.t.Fatalf("review does not pass with its own blocks:\n%s\n%s", text, again)
	}
	return policyFile
}

// apply applies one team's plan, and judges every moment of it.
func (r *run) apply(team workspace, resources []*resource, policyFile string) {
	first, begun := r.node.worlds()[0], len(r.node.worlds())
	start := r.node.now()
	var settled []world
	refused := team.apply(policyFile, func() { settled = append(settled, r.node.now()) })
	harmsSince := func(before world) (harms []harm) {
		for _, w := range r.node.worlds()[begun:] {
			harms = append(harms, w.losses(before)...)
		}
		for _, w := range append(settled, r.node.now()) {
			harms = append(harms, w.lapses(before, r.policy)...)
		}
		return harms
	}
	for _, h := range harmsSince(first) {
		if !r.foretold(h) && !r.warnedOfUnknown(h.id) {
			r.t.Fatalf("review missed or understated %+v: %s", h, r.review)
		}
	}
	for _, h := range harmsSince(r.withoutReplaced(start, resources)) {
		if r.policy.fails(h.rule) && !h.namedIn(r.pasted) {
			r.t.Fatalf("the gate let %+v through, with the blocks %s", h, r.pasted)
		}
	}
	for _, stop := range refused {
		if !namesRule.MatchString(stop.summary) {
			r.t.Fatalf("the apply of %s failed: %s\n%s", stop.address(), stop.summary, stop.detail)
		}
		id := stop.oldID
		if stop.after != nil {
			id = stop.newID
		}
		passed := r.paste || r.review.status == 0
		// An unknown active that concerns no topic gets no finding, and the apply can still find that it needs a restart.
		restarts := stop.after != nil && stop.after.unknown == "active" && strings.HasSuffix(stop.summary, "[needs-restart]")
		if passed && !restarts && !r.warnedOfUnknown(id()) && !changedAround(id(), first, start) {
			r.t.Fatalf("the gate stopped %s, which review had passed: %s\n%s\n%s", stop.address(), stop.summary, stop.detail, r.review)
		}
	}
}

// withoutReplaced leaves out the topics that a node really deletes before the apply creates them again. The gate can find
// them gone, and what comes back is a new topic. review must still report the destroy and every harm to them.
func (r *run) withoutReplaced(w world, resources []*resource) world {
	w = maps.Clone(w)
	for _, other := range resources {
		if other.replace && other.kind == topic && r.behavior == sandbox.Documented {
			delete(w, other.oldID())
		}
	}
	return w
}

var namesRule = regexp.MustCompile(`\[[a-z-]+\]$`)

// foretold reports whether a finding states the harm, at least as bad as it turned out.
func (r *run) foretold(h harm) bool {
	return slices.ContainsFunc(r.review.Findings, func(f finding) bool {
		return f.Rule == h.rule && (kindOf(h.id) != topic || slices.Contains(f.Topics, h.id)) && (h.namedIn(f.Blocks) || !r.policy.fails(h.rule))
	})
}

// warnedOfUnknown reports whether an unknown value lies above or below an object, and review said that it cannot tell.
func (r *run) warnedOfUnknown(id string) bool {
	return slices.ContainsFunc(r.resources, func(other *resource) bool {
		return other.after != nil && other.after.unknown != "" && onOnePath(other.newID(), id)
	}) && slices.ContainsFunc(r.review.Findings, func(f finding) bool { return f.Rule == "unknown-until-apply" })
}

// changedAround reports whether an earlier team has changed the node above or below an object. The gate compares with
// the node as it finds it: after one team lengthens 2d to 5d, another's 3d is a loss that review did not have to see.
func changedAround(id string, reviewed, found world) bool {
	for other, now := range found {
		if old, existed := reviewed[other]; onOnePath(other, id) && (!existed || old != now) {
			return true
		}
	}
	return false
}

func (r *run) checkDestroys() {
	for _, id := range r.node.worlds()[0].ids(topic) {
		gone := slices.ContainsFunc(r.node.worlds(), func(w world) bool { _, exists := w[id]; return !exists })
		if (gone || r.node.Deleted(sandbox.Topic, id)) && !slices.ContainsFunc(r.review.Findings, func(f finding) bool {
			return (f.Rule == "destroyed" || f.Rule == "renamed") && slices.Contains(f.Topics, id)
		}) {
			r.t.Fatalf("review missed the destroy of %s: %s", id, r.review)
		}
	}
}

// heldValues is a resource in a state. Only a token has more than an ID.
type heldValues struct {
	ID, Key     string
	PreviousKey string `json:"previous_key"`
	Level       string `json:"scope_id"`
}

func (r *run) held(teams []workspace) (all []heldValues) {
	type state struct {
		Values struct {
			Module struct {
				Resources []struct{ Values heldValues }
			} `json:"root_module"`
		}
	}
	for _, team := range teams {
		for _, held := range decode[state](r.t, team.state()).Values.Module.Resources {
			all = append(all, held.Values)
		}
	}
	return all
}

func (r *run) checkFindings(command string, got result, harms []harm) {
	var found, want []string
	for _, f := range got.Findings {
		found = append(found, f.Rule+" "+f.ID)
	}
	for _, h := range harms {
		want = append(want, h.rule+" "+h.id)
	}
	if found, want := joinSorted(found, ", "), joinSorted(want, ", "); found != want {
		r.t.Fatalf("%s finds [%s], and the oracle [%s]: %s", command, found, want, got)
	}
	fails := command == "drift" && slices.ContainsFunc(harms, func(h harm) bool { return h.rule != "undeclared" || r.policy.failOn == "warning" })
	if fails != (got.status == 2) {
		r.t.Fatalf("%s has the wrong status: %s", command, got)
	}
}

func (r *run) checkReport(report result, scope string, end world, ring keyring) {
	breaches := slices.DeleteFunc(end.breaches(r.policy), func(h harm) bool { return !within(h.id, scope) })
	r.checkFindings("report", report, append(breaches, ring.tooLong(r.policy, scope)...))
	r.checkReportedTokens(report, scope, end, ring)
	var found, want []string
	for _, shown := range report.Topics {
		if e := shown.Effective; e != nil {
			found = append(found, fmt.Sprint(shown.ID, effective{e.Retention.Soft, e.Retention.Hard, e.Tokens, !e.Active}))
		}
	}
	for _, id := range end.ids(topic) {
		if e := end.effective(id); within(id, scope) {
			want = append(want, fmt.Sprint(id, effective{e.soft * day, e.hard * day, e.tokens, e.inactive}))
		}
	}
	if found, want := joinSorted(found, ", "), joinSorted(want, ", "); found != want {
		r.t.Fatalf("report shows [%s], and the oracle [%s]", found, want)
	}
}
