package provider_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"pgregory.net/rapid"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

func init() { acctest.SeedProperties(10) }

// world is a configuration, and the node that it is meant for.
type world struct {
	*acctest.Node
	adopts        bool
	authorization [3]bool
	policies      [3]acctest.TTLs
	description   string
	topicName     string
	renames       int
}

var (
	levelKinds = andyx.Kinds[:andyx.Component]

	anyPolicies = rapid.SampledFrom([]acctest.TTLs{
		{}, {acctest.Soft: 10}, {acctest.Hard: 60}, {acctest.Soft: 20, acctest.Hard: 30}, {acctest.Soft: 10, acctest.Hard: 90},
	})
	anyFault = rapid.SampledFrom([]sandbox.Fault{
		{Status: 500}, {Status: 500, Apply: true}, {Drop: true}, {Drop: true, Apply: true}, {Status: 503}, {Status: 504, Apply: true},
		{Status: 429}, {Status: 401}, {Status: 404}, {Status: 400, Body: `"refused"`}, {Status: 200, Body: "<html>"},
		{Truncate: true}, {Delay: 20 * time.Millisecond}, {Invisible: 100 * time.Millisecond},
		{Status: 500, Apply: true, Invisible: 100 * time.Millisecond},
	})
)

func (w *world) hcl() string {
	s := stack{andyx.Topic: fmt.Sprintf("name = %q\ndescription = %q", w.topicName, w.description)}
	for i, kind := range levelKinds {
		s[kind] = fmt.Sprintf("authorization_enabled = %t\n", w.authorization[i])
		if len(w.policies[i]) > 0 {
			s[kind] += "retention = {\n"
			for policy, minutes := range w.policies[i] {
				s[kind] += fmt.Sprintf("%s = \"%dm\"\n", map[acctest.TTLType]string{acctest.Soft: "soft_ttl", acctest.Hard: "hard_ttl"}[policy], minutes)
			}
			s[kind] += "}"
		}
	}
	return w.Provider(fmt.Sprintf("adopt_existing = %t", w.adopts), "max_retries = 1") + s.hcl(w.Node)
}

func (w *world) edit(t *rapid.T) {
	for i := range levelKinds {
		w.authorization[i], w.policies[i] = rapid.Bool().Draw(t, "authorization"), anyPolicies.Draw(t, "policies")
	}
	w.description = rapid.SampledFrom([]string{"", "one", "a&b"}).Draw(t, "description")
	if rapid.Bool().Draw(t, "rename") {
		// Without adoption a name that was given up stays taken, so only with it do names come round again.
		if w.renames++; w.adopts {
			w.renames %= 2
		}
	}
	w.topicName = fmt.Sprint("topic", w.renames)
}

func (w *world) changeOutOfBand(t *rapid.T, kind andyx.Kind, worst int) {
	change, policies := rapid.IntRange(0, worst).Draw(t, "change by hand"), anyPolicies.Draw(t, "policies by hand")
	if !w.Exists(stackRoute(w.Node, kind)) {
		return
	}
	switch change {
	case 1:
		w.SetTTLs(stackID(w.Node, kind), policies)
	case 2:
		w.OutOfBand(http.MethodPut, stackRoute(w.Node, kind)+"/settings", `{"isAuthorizationEnabled":true}`)
	case 3:
		w.Check(w.Remove(sandbox.Kind(kind.String()), stackID(w.Node, kind)))
	}
}

func (w *world) injectFaults(t *rapid.T) {
	for range rapid.IntRange(1, 3).Draw(t, "faults") {
		fault := anyFault.Draw(t, "fault")
		// Most requests are reads, so some faults are aimed at the writes.
		fault.Method = rapid.SampledFrom([]string{"", http.MethodPost, http.MethodPut, http.MethodDelete}).Draw(t, "method")
		requests := 8
		if fault.Method == "" {
			requests = 70
		}
		fault.Skip, fault.Times = int(rapid.Uint32().Draw(t, "skip"))%requests, rapid.IntRange(1, 3).Draw(t, "times")
		w.Inject(fault)
	}
}

func (w *world) checkNode() {
	for i, kind := range levelKinds {
		w.Check(nodeKeeps(w.Node, kind, w.policies[i])())
		w.Check(w.Holds(stackRoute(w.Node, kind)+"/settings", fmt.Sprintf(`{"isAuthorizationEnabled":%t}`, w.authorization[i])))
	}
	route := harness.Route(stackID(w.Node, andyx.Component) + "/" + w.topicName)
	if got := acctest.Read[struct{ Description string }](w.Node, route).Description; got != w.description {
		w.Check(fmt.Errorf("the topic's description is %q, want %q", got, w.description))
	}
	w.Check(w.Holds(route+"/producers/checkout", `{"instanceType":"Single"}`))
	w.Check(w.Holds(route+"/subscriptions/billing", `{"subscriptionType":"Unique"}`))
}

// level is what a configuration and a change by hand can both set: authorization (0 or 1), and the two TTLs (0 for none).
type level [3]int64

func newLevel(authorization bool, policies acctest.TTLs) level {
	l := level{0, policies[acctest.Soft], policies[acctest.Hard]}
	if authorization {
		l[0] = 1
	}
	return l
}

func (l level) inherits() bool { return l[1] == 0 && l[2] == 0 }

func (w *world) readLevels() (levels [3]level) {
	for i, kind := range levelKinds {
		settings := acctest.Read[struct{ IsAuthorizationEnabled bool }](w.Node, stackRoute(w.Node, kind)+"/settings")
		levels[i] = newLevel(settings.IsAuthorizationEnabled, w.TTLs(stackID(w.Node, kind)))
	}
	return levels
}

// applySavedPlan changes the node by hand between a plan and its apply, and checks that the apply overwrites none of that.
func (w *world) applySavedPlan(t *rapid.T, cli *acctest.CLI) {
	prior := w.readLevels()
	w.edit(t)
	cli.Configure(w.hcl()).Plan("-out=saved").OK()
	for _, kind := range levelKinds {
		w.changeOutOfBand(t, kind, 2)
	}
	byHand := w.readLevels()
	result := cli.Apply("saved")
	conflict := false
	for i, got := range w.readLevels() {
		want, planned := byHand[i], newLevel(w.authorization[i], w.policies[i])
		ownConflict := false
		for j := range want {
			if planned[j] != prior[i][j] {
				ownConflict = ownConflict || want[j] != prior[i][j] && want[j] != planned[j]
				want[j] = planned[j]
			}
		}
		if ownConflict || want.inherits() && !planned.inherits() && !byHand[i].inherits() {
			want, conflict = byHand[i], true
		}
		if got != want && (!conflict || got != byHand[i]) { // Terraform may skip what lies below a failure
			t.Fatalf("the %s holds %v, want %v (prior %v, by hand %v, planned %v)", levelKinds[i], got, want, prior[i], byHand[i], planned)
		}
	}
	if conflict {
		result.Fails("Plan again")
	} else {
		result.OK()
	}
	cli.Apply().OK()
	w.checkNode()
}

func TestTwoAppliesConvergeOnceTheFaultsStop(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(rt *rapid.T) {
		tb := acctest.InProperty(t, rt)
		behavior := rapid.SampledFrom([]sandbox.Behavior{sandbox.Recorded, sandbox.Documented}).Draw(rt, "behavior")
		w := &world{Node: acctest.StartSandbox(tb, behavior), adopts: rapid.Bool().Draw(rt, "adopt_existing")}
		cli := warningOnly(acctest.NewCLI(tb, w.Node))
		for range rapid.IntRange(1, 2).Draw(rt, "rounds") {
			// Terraform deletes a tainted resource first. If a second fault then stops it short of the create,
			// the object is in no state and its name is taken: only adoption recovers from that on v3.0.x.
			faultyApplies := 1
			if w.adopts || behavior == sandbox.Documented {
				faultyApplies = rapid.IntRange(1, 3).Draw(rt, "faulty applies")
			}
			for range faultyApplies {
				w.edit(rt)
				w.changeOutOfBand(rt, rapid.SampledFrom(levelKinds).Draw(rt, "level"), 3)
				w.injectFaults(rt)
				for _, failure := range cli.Configure(w.hcl()).Apply().Errors {
					rt.Log(failure.Summary)
				}
				w.ClearFaults()
				w.Restart() // the way out after an empty 500
			}
			if cli.Apply().Code != 0 {
				cli.Apply().OK()
			}
			cli.Plan().Empty()
			w.checkNode()
			w.applySavedPlan(rt, cli)
		}
	})
}
