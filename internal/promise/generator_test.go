package promise

import (
	"maps"
	"slices"

	"pgregory.net/rapid"

	"terraform-provider-andyx/internal/sandbox"
)

const longest = 6 // days

// A theme makes the edits of a case meet. Edits that are drawn alone seldom change one value on three levels.
type theme int

const (
	anything    theme = iota
	overrides         // levels give up their own TTLs, while the tenant's change
	relay             // the tenant takes over what the levels below it give up, which is safe only once it is written
	newcomers         // components are created under levels that change
	access            // authorization moves between levels
	credentials       // tokens change, mostly on levels that need one
	handovers         // objects change hands: they are imported, adopted, tainted, renamed and destroyed
	holdout           // the tenant's change harms every component, all but one accept that, and that one is hard to read
	parting           // as relay, but on a cluster, and the levels give up their settings in a second plan
)

type generator struct {
	*rapid.T
	scenario
	theme     theme
	has       [featureCount]bool
	teamCount int
}

// number is even, while rapid's own ranges favour their ends. It shrinks to 0.
func (g *generator) number(below int) (n int) {
	for 1<<n < below {
		n++
	}
	value := 0
	for range n + 2 {
		if value *= 2; rapid.Bool().Draw(g.T, "bit") {
			value++
		}
	}
	return value * below >> (n + 2)
}

func (g *generator) oneIn(n int) bool { return g.number(n) == n-1 }

func pick[T any](g *generator, from ...T) T { return from[g.number(len(from))] }

var scenarios = rapid.Custom(func(t *rapid.T) scenario {
	g := &generator{T: t}
	g.theme = pick(g, anything, anything, overrides, relay, newcomers, access, credentials, credentials, handovers, handovers, holdout, parting)
	g.drawFeatures()
	if g.teamCount = 1; g.has[severalTeams] && g.theme != relay {
		g.teamCount = pick(g, 2, 2, 3)
	}
	g.drawEstate()
	g.drawPolicy()
	g.drawPipeline()
	g.drawCluster()
	g.drawAftermath()
	return g.scenario
})

func (g *generator) drawEstate() {
	if g.behavior = sandbox.Recorded; g.oneIn(16) || g.theme == handovers && g.oneIn(4) {
		g.behavior = sandbox.Documented
	}
	g.adopts = g.oneIn(4) || g.theme == handovers && g.oneIn(2)
	g.grow(nil, root)
	g.drawTokens()
	g.drawStrangers()
	for _, r := range g.resources {
		if r.team != nobody && !slices.Contains(g.teams, r.team) {
			g.teams = slices.Insert(g.teams, g.number(len(g.teams)+1), r.team)
		}
	}
}

// drawPipeline chooses how the plans are reviewed and applied, and what fails meanwhile.
func (g *generator) drawPipeline() {
	g.paste, g.gate = g.oneIn(2), pick(g, withPolicy, withPolicy, withPolicy, noSetting, warnOnly)
	if g.oneIn(6) {
		g.policy, g.paste, g.gate = policy{absent: true}, false, pick(g, noSetting, noSetting, warnOnly)
	}
	g.offline, g.replan = g.oneIn(12), g.oneIn(3)
	g.order, g.parallelism = rapid.Uint64().Draw(g.T, "order"), pick(g, 1, 1, 10)
	if g.sometimes(outages, 2) {
		g.drawOutage()
	}
	if g.theme == relay {
		g.paste, g.gate = false, pick(g, g.gate, noSetting)
	}
	if g.theme == holdout {
		g.drawHoldout()
	}
}

func (g *generator) drawAftermath() {
	if g.audited = g.has[audits]; g.sometimes(audits, 2) {
		g.reported = g.number(8)
	}
	if g.has[failedReads] {
		g.drawFailure()
	}
	if !g.has[changesByHand] || g.sequel.peer != noPeer {
		return
	}
	for range pick(g, 1, 1, 2, 3) {
		g.meddlings = append(g.meddlings, meddling{
			act: pick(g, slices.Sorted(maps.Keys(acts))...), tenant: pick(g, root, root, root, root, defaultTenant, public, system),
			target: g.number(16), days: g.number(longest),
		})
	}
}

// existing lists the ids of the objects of these kinds that the node has before the edits.
func (g *generator) existing(kinds ...int) (ids []string) {
	for _, r := range g.resources {
		if r.before != nil && slices.Contains(kinds, r.kind) {
			ids = append(ids, r.oldID())
		}
	}
	return ids
}
