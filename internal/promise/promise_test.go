// Package promise tests that a pass means safe. It sees the product only as a user and Terraform do, and its oracle
// shares no code with it.
package promise

import (
	"flag"
	"fmt"
	"runtime/debug"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-andyx/internal/acctest"
)

const (
	defaultCases = 800  // enough to reach everything on the fixed seed
	soakCases    = 8000 // enough to reach everything on any seed
)

func init() { acctest.SeedProperties(defaultCases) }

func TestMain(m *testing.M) {
	debug.SetGCPercent(800) // a case makes much garbage and keeps little
	acctest.Main(m)
}

func TestAPassMeansSafe(t *testing.T) {
	site := newSite(t)
	rapid.Check(t, func(rt *rapid.T) {
		t, c := acctest.InProperty(t, rt), scenarios.Draw(rt, "case")
		site.run(t, c, func(team int) workspace { return newStandIn(t, c, team) })
	})
	if t.Failed() {
		return // shrinking has run cases too
	}
	t.Log(site.tally)
	if fixedSeed := flag.Lookup("rapid.seed").Value.String() == "1"; site.tally.cases >= soakCases || fixedSeed && site.tally.cases >= defaultCases {
		site.tally.checkReach(t)
	}
}

func TestAPassMeansSafeWithTheRealCLI(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the real CLI")
	}
	site := newSite(t)
	cases := scenarios.Filter(func(c scenario) bool {
		// The CLI gets its first state from an import, which keeps no dead or previous token.
		dead := slices.ContainsFunc(c.oldTokens(), func(r *resource) bool { return r.team != nobody && (!r.condition.live() || r.rotated) })
		return c.paste && c.gate == withPolicy && c.outage.fault == "" && len(c.teams) == 2 && !dead
	})
	for seed := range 3 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c := cases.Filter(func(c scenario) bool { return seed > 0 || len(c.oldTokens()) > 2 }).Example(seed)
			t.Logf("%#v", c)
			site.run(t, c, func(team int) workspace {
				w := acctest.NewCLI(t, acctest.StartSandbox(t, c.behavior))
				w.Connect(site.server.URL, "admin", "admin") // the node that the oracle watches
				return terraform{w, t, c.of(team), c.adopts}
			})
		})
	}
}
