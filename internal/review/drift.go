package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/parallel"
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
	found          *andyx.Snapshot
	info           andyx.NodeInfo
	version        andyx.Version
	objects        []*pair         // the declared ones in scope, or above a scope, but none that is deposed
	tokens         []Stored[Token] // likewise
	managed        map[andyx.Path]Resource
	held           map[andyx.TokenID]andyx.Token // the declared tokens that the node has
	tokenResources map[string]Resource           // by key, also of a previous token
	misfiled       int                           // how many of those are live, and not listed by their owner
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
	result := newResult(o.Policy, declared.states, declared.notes)
	result.Node, result.declared = &c.info, c.managed
	var all outcome
	runChecks[DriftCheck](ctx, c, &all)
	for _, p := range c.objects {
		var effects outcome
		checkEffects(p.impact, func(EffectCheck, *Finding) string {
			return fmt.Sprintf("This %s %s. %s", p.path.Kind(), c.differs(), c.repair(p))
		}, &effects)
		effects.about(p.Resource, p.path, "")
		all.findings, all.err = append(all.findings, effects.findings...), cmp.Or(all.err, effects.err)
		if p.path.Kind() == andyx.Topic && !c.has(p.path) {
			all.err = cmp.Or(all.err, result.addTopic(ctx, c.tree, p.path, true, false))
		}
	}
	checkLiveTokens(o.Options, found.Tokens, &all)
	for _, component := range found.Of(andyx.Component) {
		e, err := c.standing(ctx, component)
		var broken outcome
		checkComponent(o.Policy, e, &broken)
		broken.about(c.managed[component], component, "")
		all.findings, all.err = append(all.findings, broken.findings...), cmp.Or(all.err, err)
	}
	for i, f := range all.findings {
		if resource, declared := c.tokenResources[f.TokenKey]; declared && f.Address == "" {
			all.findings[i].Resource = resource
		}
	}
	if err := cmp.Or(all.err, result.addInheriting(ctx, c.tree), c.addNotes(ctx, result)); err != nil {
		return nil, err
	}
	err = result.finish(ctx, o.Options, all.findings)
	result.Notes, result.wasRead = append(result.Notes, c.noteDeadBlocks(result.Findings)...), c.wasRead
	return result, err
}

func compare(ctx context.Context, o DriftOptions, declared *Declared, found *andyx.Snapshot) (*comparison, error) {
	for _, scope := range declared.Scopes {
		if err := found.Require(scope); err != nil && !declared.covered[scope] {
			return nil, fmt.Errorf("%w, and no state holds anything in it; check --scope", err)
		}
	}
	info, infoErr := o.Node.Info(ctx)
	version, versionErr := o.Node.Version(ctx)
	if err := cmp.Or(infoErr, versionErr); err != nil {
		return nil, err
	}
	c := &comparison{
		DriftOptions: o, Declared: declared, tree: treeOf(found), found: found, info: info, version: version,
		managed: map[andyx.Path]Resource{}, held: map[andyx.TokenID]andyx.Token{}, tokenResources: map[string]Resource{},
	}
	c.tree.tokens = &tokenReader{node: o.Node, now: o.Now}
	if err := c.findTokens(ctx); err != nil {
		return nil, err
	}
	for _, state := range declared.states {
		compared, onThisNode := false, false
		for i := range state.Objects {
			stored := &state.Objects[i]
			if p := stored.Value.Path; !stored.Deposed && c.reachesScope(p) {
				c.objects, compared, onThisNode = append(c.objects, c.pair(ctx, stored)), true, onThisNode || c.has(p)
				c.managed[p] = stored.Resource
			}
		}
		for _, token := range state.Tokens {
			if _, held := c.held[token.Value.TokenID]; !token.Deposed && c.reachesScope(token.Value.Scope) {
				c.tokens, compared, onThisNode = append(c.tokens, token), true, onThisNode || held
			}
		}
		if compared && !onThisNode && !o.AllowMissing {
			return nil, fmt.Errorf("none of the objects in the state %q exists on this node, so it may belong to another one; "+
				"check ANDYX_ENDPOINT, or add --allow-missing to report them all as missing", state.File)
		}
	}
	return c, nil
}

// findTokens reads a declared token by its key if its owner does not list it: a peer can file it under another owner,
// and the lists above a scope are not read.
func (c *comparison) findTokens(ctx context.Context) error {
	for _, token := range c.found.Tokens {
		c.held[token.TokenID] = token
	}
	var unlisted []andyx.TokenID
	for _, state := range c.states {
		for _, token := range state.Tokens {
			for _, id := range token.Value.ids() {
				c.tokenResources[id.Key] = token.Resource
				if _, listed := c.held[id]; !listed && c.reachesScope(id.Scope) && c.found.Has(id.Scope) {
					unlisted = append(unlisted, id)
				}
			}
		}
	}
	tokens, err := parallel.FlatMap(ctx, unlisted, func(ctx context.Context, id andyx.TokenID) ([]andyx.Token, error) {
		token, err := c.Node.Token(ctx, id)
		if err != nil {
			return nil, unlessMissing(err)
		}
		return []andyx.Token{token}, nil
	})
	for _, token := range tokens {
		c.held[token.TokenID] = token
		if token.Live(c.Now()) && c.inScope(token.Scope) {
			c.misfiled++
		}
	}
	return err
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

// withTopicsBehind adds to a token's finding the topics that need a token of its level, so that their owners are asked.
func (c *comparison) withTopicsBehind(f Finding) Finding {
	if c.found.Objects[f.Path].Authorization {
		f.Topics = topicsAmong(c.found.Below(f.Path))
	}
	return f
}

// differs blames nobody on a node that has peers, which may simply have missed the change.
func (c *comparison) differs() string {
	if len(c.info.Peers) > 0 {
		return "differs from the state on this node"
	}
	return "was changed outside Terraform"
}

// repair is reapply, and says whether a policy would stop that apply.
func (c *comparison) repair(p *pair) string {
	var stopping []string
	for rule, check := range checks[EffectCheck]() {
		if !p.touches(check.aspect) || rule.Severity < Danger && !slices.Contains(c.Policy.FailOn.Rules, rule) {
			continue
		}
		effects, _ := p.effects() // from memory
		if slices.ContainsFunc(effects, func(e Effect) bool {
			own, from := p.path.Kind()-1, slices.Clone(e.without) // Terraform restores the levels above first
			from[own] = e.After[own]
			return len(e.Topics) > 0 && check.worse(from, e.without)
		}) {
			stopping = append(stopping, rule.Name)
		}
	}
	if stopping == nil {
		return c.reapply(p.Resource)
	}
	return fmt.Sprintf("%s That plan will need an accept block for %s.", c.reapply(p.Resource), strings.Join(stopping, " and for "))
}

// reapply says which state undoes a difference.
func (c *comparison) reapply(r Resource) string {
	state := fmt.Sprintf("the state %q", r.File)
	if r.File == "-" {
		state = "this state"
	}
	if len(c.info.Peers) > 0 {
		return fmt.Sprintf("This node may have missed a change that was applied to a peer. To bring it in line, apply the "+
			"configuration of %s with endpoint = %q.", state, c.info.Endpoint)
	}
	return fmt.Sprintf("To restore it, apply the configuration of %s.", state)
}
