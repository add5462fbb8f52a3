package promise

import (
	"fmt"
	"slices"
)

var (
	roleSets = []string{"produce", "consume", "consume,produce", "consume,produce"}
	lives    = []int{20, 40, 80}
)

func (g *generator) grant(level *resource) grant {
	drawn := grant{description: pick(g, "app", "job"), roles: pick(g, roleSets...), validFor: pick(g, lives...)}
	if level.kind == component && g.oneIn(3) {
		drawn.issuedFor = pick(g, "writer", "reader", "auditor")
	}
	return drawn
}

func (g *generator) drawTokens() {
	if !g.has[tokens] || !g.aboutAccess() && !g.oneIn(3) {
		return
	}
	holders := slices.DeleteFunc(slices.Clone(g.resources), func(r *resource) bool { return r.kind >= topic })
	counts := []int{0, 1, 1, 2}
	if !g.has[tokensOnEveryLevel] {
		holders, counts = []*resource{pick(g, holders...)}, []int{1, 2}
	}
	for _, level := range holders {
		for i := range pick(g, counts...) {
			g.addToken(level, fmt.Sprintf("%s_token%d", level.label, i))
		}
	}
	if g.oneIn(2) {
		g.publicToken = pick(g, fresh, fresh, expired, revoked)
	}
}

func (g *generator) addToken(level *resource, label string) {
	r := &resource{label: label, kind: token, parent: level, team: level.team}
	b := block{grant: g.grant(level), renewal: renewal{"1", g.oneIn(2), pick(g, "", "true", "false")}}
	isNew := level.before == nil || g.oneIn(6)
	if g.assign(r, isNew, g.has[literalIDs] && !g.oneIn(3)); !isNew {
		r.before, r.condition = &b, pick(g, fresh, fresh, fresh, fresh, due, due, expired, revoked)
		r.rotated = r.team != nobody && r.condition.live() && b.scheduled && b.keepPrevious != "false" && g.oneIn(3)
	}
	r.createsFirst = r.literal && g.oneIn(2) // Terraform would pass it on to a level that the token refers to
	if r.team != nobody && (r.literal || level.after != nil) {
		g.editToken(r, b)
	}
	// A refresh drops a revoked token, so without a block nothing is left of it in Terraform.
	if r.condition == revoked && r.after == nil {
		r.team = nobody
	}
	if r.before != nil || r.after != nil {
		g.resources = append(g.resources, r)
	}
}

func (g *generator) editToken(r *resource, b block) {
	if r.after = &b; r.before == nil {
		return
	}
	if g.oneIn(4) {
		b.trigger = "2"
	}
	switch g.number(10) {
	case 4:
		r.after = nil
	case 5: // a new label
		g.resources = append(g.resources, &resource{label: r.label + "_new", kind: token, parent: r.parent, team: r.team, literal: r.literal, after: &b})
		r.after = nil
	case 6:
		b.description += " 2"
	case 7:
		b.roles = pick(g, roleSets...)
	case 8:
		b.validFor = pick(g, lives...)
	case 9:
		r.replace = true
	}
}
