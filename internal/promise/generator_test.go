package promise

import (
	"fmt"
	"maps"
	"slices"

	"pgregory.net/rapid"

	"terraform-provider-andyx/internal/sandbox"
)

const (
	root    = "t"      // the estate's tenant
	public  = "public" // a tenant that every node has
	longest = 6        // days
)

// scenario is one case. It holds every choice, so that a run draws nothing.
type scenario struct {
	behavior    sandbox.Behavior
	resources   []*resource // parents first
	teams       []int       // in the order in which they apply
	policy      policy
	paste       bool   // whether the printed blocks go into the policy; without them the gate alone must prevent the harm
	gated       bool   // whether the applies have the policy; without it review alone must foretell the harm
	order       uint64 // seeds the order of the steps
	parallelism int
	failure     failure
	outage      outage

	publicToken condition // of a token outside the estate, if there is one
	reported    int       // chooses the level that report is given; 0 is the tenant
}

// GoString is how rapid shows a case that fails.
func (s scenario) GoString() string {
	text := fmt.Sprintf("a %s node, teams %v, paste %t, gated %t, %d at once, public token %q, report %d\n%+v\n%+v\n%s",
		s.behavior, s.teams, s.paste, s.gated, s.parallelism, s.publicToken, s.reported, s.failure, s.outage, s.policy.hcl())
	for _, r := range s.resources {
		text += fmt.Sprintf("%s: team %d, literal %t, replace %t, %s %+v -> %+v\n", r.label, r.team, r.literal, r.replace, r.condition, r.before, r.after)
	}
	return text
}

func (s scenario) of(team int) []*resource {
	return slices.DeleteFunc(slices.Clone(s.resources), func(r *resource) bool { return r.team != team })
}

// A theme makes the edits of a case meet. Edits that are drawn alone seldom change one value on three levels.
type theme int

const (
	anything    theme = iota
	overrides         // levels give up their own TTLs, while the tenant's change
	relay             // the tenant takes over what the levels below it give up, which is safe only once it is written
	newcomers         // components are created under levels that change
	access            // authorization moves between levels
	credentials       // tokens change, mostly on levels that need one
	holdout           // the tenant's change harms every component, all but one accept that, and that one is hard to read
)

type generator struct {
	*rapid.T
	scenario
	theme     theme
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
	g.theme, g.teamCount = pick(g, anything, anything, overrides, relay, newcomers, access, credentials, credentials, holdout), pick(g, 1, 2, 2, 3)
	if g.behavior = sandbox.Recorded; g.oneIn(12) {
		g.behavior = sandbox.Documented
	}
	if g.theme == relay {
		g.teamCount = 1
	}
	g.grow(nil, root)
	g.drawTokens()
	for _, r := range g.resources {
		if r.team != nobody && !slices.Contains(g.teams, r.team) {
			g.teams = slices.Insert(g.teams, g.number(len(g.teams)+1), r.team)
		}
	}
	g.drawPolicy()
	g.paste, g.gated = g.oneIn(2), !g.oneIn(4)
	g.order, g.parallelism = rapid.Uint64().Draw(t, "order"), pick(g, 1, 1, 10)
	g.drawFailure()
	if g.oneIn(4) {
		g.drawOutage()
	}
	if g.theme == relay {
		g.paste = false
	}
	if g.theme == holdout {
		g.drawHoldout()
	}
	if g.oneIn(2) {
		g.reported = g.number(8)
	}
	return g.scenario
})

// grow adds an object and what lies below it.
func (g *generator) grow(parent *resource, name string) {
	r := &resource{label: name, parent: parent}
	isNew := false
	if parent != nil {
		r.label, r.kind, r.team = parent.label+"_"+name, parent.kind+1, parent.team
		isNew = parent.before == nil || g.oneIn(10) || g.theme == newcomers && r.kind == component && g.oneIn(2)
		if parent.before != nil { // a parent that does not exist yet has to be referred to
			if r.team == nobody || g.oneIn(3) {
				r.team = g.number(g.teamCount)
			}
			if !isNew && g.oneIn(12) {
				r.team = nobody
			}
			r.literal = r.team != parent.team || r.team == nobody || r.kind < topic && g.oneIn(2)
		}
	}
	if !isNew {
		r.before = &block{name: name, settings: g.settings(r.kind)}
	}
	if r.team != nobody && (!r.refersToParent() || parent.after != nil) {
		g.edit(r, name)
	}
	if r.before == nil && r.after == nil {
		return
	}
	g.resources = append(g.resources, r)
	if r.kind < topic {
		counts := [][]int{tenant: {1, 1, 1, 1, 1, 2}, product: {1, 1, 2}, component: {1, 1, 1, 1, 1, 1, 0, 2}}
		count := pick(g, counts[r.kind]...)
		if g.theme == holdout && r.kind == tenant {
			count = 2
		}
		for i := range count {
			g.grow(r, string(rune('a'+i)))
		}
	}
}

func (g *generator) settings(kind int) (s settings) {
	if kind == topic || g.theme == holdout && kind > tenant {
		return s
	}
	if g.theme == relay {
		return pick(g, settings{hard: 1 + kind}, settings{hard: 1 + kind}, settings{auth: kind > tenant})
	}
	if g.theme == overrides && kind > tenant || g.theme != access && g.theme != credentials && g.oneIn(2) {
		s.soft, s.hard = g.retention()
	}
	s.auth = (g.theme == access || g.theme == holdout) && g.oneIn(2) || g.theme == anything && g.oneIn(3) || g.theme == credentials && !g.oneIn(3)
	s.inactive = kind == tenant && g.oneIn(16)
	return s
}

func (g *generator) retention() (soft, hard int) {
	a, b := 1+g.number(longest), 1+g.number(longest)
	ttls := pick(g, [2]int{0, a}, [2]int{a, 0}, [2]int{0, a}, [2]int{a, 0}, [2]int{min(a, b), max(a, b)})
	return ttls[0], ttls[1]
}

func (g *generator) edit(r *resource, name string) {
	b := &block{name: name, settings: g.settings(r.kind)}
	switch {
	case r.before == nil:
	case g.theme == relay && r.kind == tenant:
		b.settings = settings{hard: pick(g, 0, longest), auth: g.oneIn(2)}
	case g.theme == relay:
		b.settings = settings{}
	case g.theme == holdout && r.kind == tenant:
		b.soft, b.hard = 0, 1
	case g.theme == overrides && r.kind == tenant:
		b.soft, b.hard = g.retention()
	case g.theme == overrides && !g.oneIn(8):
		b.soft, b.hard = 0, 0
	case g.oneIn(4), g.theme == credentials && g.oneIn(2):
		b.settings = r.before.settings
	}
	// A node that carries deletes out would take other teams' objects with a level, and their applies would fail.
	if r.before != nil && (r.kind == topic || r.kind > tenant && g.behavior == sandbox.Recorded) && g.oneIn(8) {
		switch g.number(3) {
		case 0:
			return
		case 1:
			b.name += "2"
		case 2:
			r.replace = true
		}
	}
	if g.oneIn(12) {
		arguments := r.arguments(b)
		if r.before != nil {
			delete(arguments, "name")
		}
		b.unknown = pick(g, append(slices.Sorted(maps.Keys(arguments)), "")...)
	}
	r.after = b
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
