package promise

import (
	"fmt"
	"net/http"
	"path"
	"slices"
)

func (g *generator) drawPolicy() {
	g.policy.failOn = pick(g, "", "", "danger", "hard-ttl-lost", "warning")
	if g.has[limits] {
		g.drawLimits()
	}
	if g.has[owners] {
		g.drawOwners()
	}
	if g.has[earlierBlocks] {
		for range pick(g, 1, 2, 4) {
			b := g.drawBlock()
			g.accept(pick(g, b, b, b, b, b.forOtherNode()))
		}
	}
}

func (g *generator) drawLimits() {
	scopes := append(g.existing(tenant, product, component), root, root)
	for range pick(g, 1, 1, 2) {
		r := requirement{scope: pick(g, scopes...), token: g.oneIn(3)}
		if g.oneIn(2) {
			r.minTTL = 2 + g.number(2)
		}
		if g.oneIn(2) || r.minTTL == 0 && !r.token {
			r.maxHard = 3 + g.number(3)
		}
		if g.oneIn(16) {
			r.scope = root + "/misspelt"
		}
		g.policy.requires = append(g.policy.requires, r)
	}
	if slices.ContainsFunc(g.resources, func(r *resource) bool { return r.kind == token }) {
		for range 1 + g.number(2) {
			g.policy.requires = append(g.policy.requires, requirement{scope: pick(g, scopes...), maxTokenLife: pick(g, 30, 40, 60)})
		}
	}
}

func (g *generator) drawOwners() {
	for _, id := range g.existing(tenant, product, component, producer, subscription) {
		if g.oneIn(3) {
			g.policy.owners = append(g.policy.owners, owner{id, !g.oneIn(4)})
		}
	}
}

// accept puts a block into its owner's file, or into one above that, where it must not count.
func (g *generator) accept(b acceptBlock) {
	b.file = g.policy.fileFor(pick(g, b.id(), b.id(), path.Dir(b.id()), ""))
	g.policy.blocks = append(g.policy.blocks, b)
}

// drawBlock knows nothing of the edits, so its block often covers only some topics of a harm, or a milder one.
func (g *generator) drawBlock() acceptBlock {
	level := pick(g, g.existing(tenant, product, component)...)
	id := pick(g, level, pick(g, g.existing(tenant, product, component, topic)...))
	switch g.number(6) {
	case 0, 1, 2:
		return newBlock("retention-shortened", id, fmt.Sprintf(`ttl = "%dd"`, 1+g.number(longest)))
	case 3:
		return newBlock("clients-locked-out", level, pick(g, "", "active = false", fmt.Sprintf("token = %q", level), fmt.Sprintf("token = %q", root)))
	case 4:
		return newBlock(pick(g, "topics-opened", "topics-opened", "token-revoked"), id)
	}
	if g.oneIn(2) {
		return newBlock(pick(g, "min-ttl", "max-hard-ttl"), level, pick(g, "", fmt.Sprintf(`ttl = "%dd"`, 1+g.number(longest))))
	}
	return newBlock(pick(g, "hard-ttl-lost", "token-required", "destroyed"), level)
}

func (g *generator) drawHoldout() {
	components := g.existing(component)
	if len(components) == 0 {
		return
	}
	unwilling := pick(g, components...)
	g.policy = policy{}
	for _, id := range components {
		if id != unwilling {
			g.accept(newBlock("retention-shortened", id, `ttl = "1d"`))
			g.accept(newBlock("topics-opened", id))
			g.accept(newBlock("clients-locked-out", id))
		}
	}
	g.paste, g.gate = false, withPolicy
	g.outage = outage{
		method: http.MethodGet, fault: g.readFault(), level: pick(g, unwilling, path.Dir(unwilling)),
		routes: pick(g, listRoute, listRoute, settingRoute), times: g.number(2),
	}
}
