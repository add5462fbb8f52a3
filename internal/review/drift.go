package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
)

// DriftOptions says how the node was read, and what to make of a state that it does not know.
type DriftOptions struct {
	Options
	Quick        bool // no single topic was read, and no producer or subscription listed
	AllowMissing bool // a state of which the node has nothing is no error
}

// comparison is what a DriftCheck gets: the states beside a snapshot of the node.
type comparison struct {
	DriftOptions
	*Declared
	*tree
	found   *andyx.Snapshot
	info    andyx.NodeInfo
	objects []*pair         // the declared ones in scope, or above a scope, but none that is deposed
	tokens  []Stored[Token] // likewise
	managed map[andyx.Path]Resource
	listed  map[andyx.TokenID]andyx.Token
}

// pair is a declared object, and what has happened to it on the node.
type pair struct {
	*Stored[andyx.Object]
	impact
}

// Drift compares the states with a snapshot of their scopes. Any failed read fails it.
func Drift(ctx context.Context, o DriftOptions, declared *Declared, found *andyx.Snapshot) (*Result, error) {
	c, err := compare(ctx, o, declared, found)
	if err != nil {
		return nil, err
	}
	result := newResult(o.Policy, len(declared.states))
	result.Node, result.declared = &c.info, c.managed
	var all outcome
	runChecks[DriftCheck](ctx, c, &all)
	for _, p := range c.objects {
		var effects outcome
		checkEffects(p.impact, func(EffectCheck, *Finding) string {
			return fmt.Sprintf("This %s was changed outside Terraform. %s", p.path.Kind(), reapply(p.Resource))
		}, &effects)
		effects.about(p.Resource, p.path, "")
		all.findings, all.err = append(all.findings, effects.findings...), cmp.Or(all.err, effects.err)
		if p.path.Kind() == andyx.Topic && !c.has(p.path) {
			all.err = cmp.Or(all.err, result.addTopic(ctx, c.tree, p.path, true, false))
		}
	}
	for _, component := range found.Of(andyx.Component) {
		e, err := c.standing(ctx, component)
		var broken outcome
		checkComponent(o.Policy, e, &broken)
		broken.about(c.managed[component], component, "")
		all.findings, all.err = append(all.findings, broken.findings...), cmp.Or(all.err, err)
	}
	if err := cmp.Or(all.err, result.addInheriting(ctx, c.tree), c.addNotes(ctx, result)); err != nil {
		return nil, err
	}
	return result, result.finish(ctx, o.Node, all.findings)
}

func compare(ctx context.Context, o DriftOptions, declared *Declared, found *andyx.Snapshot) (*comparison, error) {
	for _, scope := range declared.Scopes {
		if err := found.Require(scope); err != nil && !declared.covered[scope] {
			return nil, fmt.Errorf("%w, and no state holds anything in it; check --scope", err)
		}
	}
	info, err := o.Node.Info(ctx)
	if err != nil {
		return nil, err
	}
	c := &comparison{
		DriftOptions: o, Declared: declared, tree: treeOf(found), found: found, info: info,
		managed: map[andyx.Path]Resource{}, listed: map[andyx.TokenID]andyx.Token{},
	}
	for _, token := range found.Tokens {
		c.listed[token.TokenID] = token
	}
	for _, state := range declared.states {
		compared, onThisNode := false, false
		for i := range state.Objects {
			stored := &state.Objects[i]
			// The settings of a level above a scope reach into it.
			if p := stored.Value.Path; !stored.Deposed && (c.inScope(p) || p.Kind().IsLevel() && slices.ContainsFunc(c.Scopes, p.Contains)) {
				c.objects, compared, onThisNode = append(c.objects, c.pair(ctx, stored)), true, onThisNode || c.has(p)
				c.managed[p] = stored.Resource
			}
		}
		for _, token := range state.Tokens {
			if _, listed := c.listed[token.Value.TokenID]; !token.Deposed && c.inScope(token.Value.Scope) {
				c.tokens, compared, onThisNode = append(c.tokens, token), true, onThisNode || listed
			}
		}
		if compared && !onThisNode && !o.AllowMissing {
			return nil, fmt.Errorf("none of the objects in the state %q exists on this node, so it may belong to another one; "+
				"check ANDYX_ENDPOINT, or add --allow-missing to report them all as missing", state.File)
		}
	}
	return c, nil
}

// treeOf holds a snapshot's levels and topics.
func treeOf(found *andyx.Snapshot) *tree {
	node := newMemory()
	for _, p := range found.Paths {
		if o, whole := found.Objects[p]; whole && p.Kind().IsLevel() {
			node.put(o)
		} else if !p.Kind().IsLeaf() {
			node.put(andyx.Object{Path: p, Settings: found.Partial[p].Settings})
		}
	}
	return &tree{node: node}
}

func (c *comparison) pair(ctx context.Context, stored *Stored[andyx.Object]) *pair {
	p, declared := stored.Value.Path, stored.Value.Settings
	d := &delta{resource: stored.Resource, path: p, before: declared, after: declared, happened: true}
	if o, whole := c.found.Objects[p]; whole {
		d.after = o.Settings
	} else if o, damaged := c.found.Partial[p]; damaged { // only its retention can be compared
		d.after.Retention = o.Retention
	}
	if !p.Kind().IsLevel() {
		return &pair{stored, impact{delta: d}}
	}
	if _, damaged := c.found.Partial[p]; damaged || len(d.changes()) > 0 {
		c.deltas.Store(p, d)
	}
	// Nothing says which of two changes came first. If they have the same effect, the lower one counts as its cause.
	return &pair{stored, c.impactOf(ctx, d, func(other *delta) order {
		if other.path.Kind() < p.Kind() {
			return together
		}
		return earlier
	})}
}

// has reports whether the node has a declared object. A quick run takes a topic's word for what is in it.
func (c *comparison) has(p andyx.Path) bool {
	return c.found.Has(p) || c.Quick && p.Kind().IsLeaf() && c.found.Has(p.Parent())
}

// reapply says which state undoes a change that was made outside Terraform.
func reapply(r Resource) string {
	state := fmt.Sprintf("the state %q", r.File)
	if r.File == "-" {
		state = "this state"
	}
	return fmt.Sprintf("To restore it, apply the configuration of %s.", state)
}
