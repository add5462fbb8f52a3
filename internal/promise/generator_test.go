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
	behavior  sandbox.Behavior
	resources []*resource // parents first
	teams     []int       // in the order in which they apply
	policy    policy
	paste     bool   // whether the printed blocks go into the policy; without them the gate alone must prevent the harm
	order     uint64 // seeds Terraform's choices
	failure   failure

	publicToken condition // of a token outside the estate, if there is one
	reported    int       // chooses the level that report is given; 0 is the tenant
}

// GoString is how rapid shows a case that fails.
func (s scenario) GoString() string {
	text := fmt.Sprintf("a %s node, teams %v, paste %t, %+v, public token %q, report %d\n%s", s.behavior, s.teams, s.paste, s.failure, s.publicToken, s.reported, s.policy.hcl())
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
	newcomers         // components are created under levels that change
	access            // authorization moves between levels
	credentials       // tokens change, mostly on levels that need one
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
	g.theme, g.teamCount = pick(g, anything, anything, overrides, newcomers, access, credentials, credentials), pick(g, 1, 2, 2, 3)
	if g.behavior = sandbox.Recorded; g.oneIn(12) {
		g.behavior = sandbox.Documented
	}
	g.grow(nil, root)
	g.drawTokens()
	for _, r := range g.resources {
		if r.team != nobody && !slices.Contains(g.teams, r.team) {
			g.teams = slices.Insert(g.teams, g.number(len(g.teams)+1), r.team)
		}
	}
	g.drawPolicy()
	g.paste = !g.oneIn(4) && (g.theme != newcomers || g.oneIn(2))
	g.order = rapid.Uint64().Draw(t, "order")
	g.failure = failure{pick(g, "review", "review", "drift", "report"), pick(g, faultNames...), pick(g, anyRoute, listRoute), g.number(64)}
	if g.theme == credentials && g.oneIn(2) {
		g.failure.routes = tokenRoute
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
		for i := range pick(g, counts[r.kind]...) {
			g.grow(r, string(rune('a'+i)))
		}
	}
}

func (g *generator) settings(kind int) (s settings) {
	if kind == topic {
		return s
	}
	if g.theme == overrides && kind > tenant || g.theme != access && g.theme != credentials && g.oneIn(2) {
		s.soft, s.hard = g.retention()
	}
	s.auth = g.theme == access && g.oneIn(2) || g.theme == anything && g.oneIn(3) || g.theme == credentials && !g.oneIn(3)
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

func (g *generator) drawPolicy() {
	g.policy.failOn = pick(g, "danger", "danger", "danger", "hard-ttl-lost", "warning")
	scopes := []string{root, root}
	for _, r := range g.resources {
		if r.before != nil && r.kind < topic {
			scopes = append(scopes, r.oldID())
		}
	}
	count := g.number(2)
	if g.theme == newcomers {
		count++
	}
	for range count {
		r := requirement{scope: pick(g, scopes...), token: g.oneIn(3)}
		if g.oneIn(2) {
			r.minTTL = 2 + g.number(2)
		}
		if g.oneIn(2) || r.minTTL == 0 && !r.token {
			r.maxHard = 3 + g.number(3)
		}
		g.policy.requires = append(g.policy.requires, r)
	}
	if slices.ContainsFunc(g.resources, func(r *resource) bool { return r.kind == token }) {
		for range g.number(3) {
			g.policy.requires = append(g.policy.requires, requirement{scope: pick(g, scopes...), maxTokenLife: pick(g, 30, 40, 60)})
		}
	}
}
