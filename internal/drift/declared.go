package drift

import (
	"errors"
	"strings"
	"sync"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/prose"
	"terraform-provider-andyx/internal/tfstate"
)

// Declared is what the states hold, and which part of the node to compare with them.
type Declared struct {
	Scopes []andyx.Path // none lies in another; the zero path is the whole node
	states []*State
	notes  prose.Text
	others tfstate.OtherNodes
	// held has each object of a state. covered also has each level that has a declared token, and their ancestors.
	held, covered       map[andyx.Path]bool
	isScope, aboveScope map[andyx.Path]bool
	holders             func() map[string][]string // built only if something is undeclared
}

// NewDeclared indexes what the states hold of a node. Without scopes, it covers the whole node.
func NewDeclared(node andyx.NodeInfo, others tfstate.OtherNodes, states []*State, scopes []andyx.Path) (*Declared, error) {
	states, copies := withoutCopies(states)
	notes, err := others.Select(node, inputsOf(states))
	if err != nil {
		return nil, err
	}
	if others == tfstate.SkipOthers {
		states = onlyFor(node.Fingerprint, states)
	}
	d := &Declared{
		states: states, notes: prose.New(copies...).And(notes), others: others,
		held: map[andyx.Path]bool{}, covered: map[andyx.Path]bool{}, isScope: map[andyx.Path]bool{}, aboveScope: map[andyx.Path]bool{},
	}
	d.holders = sync.OnceValue(d.indexHolders)
	for _, state := range states {
		for _, o := range state.Objects {
			d.held[o.Value.Path] = true
			markLineage(d.covered, o.Value.Path)
		}
		for _, token := range state.Tokens {
			markLineage(d.covered, token.Value.Scope)
		}
	}
	if scopes == nil && len(d.covered) == 0 {
		return nil, errors.New("no state holds an Andy X resource, so there is nothing to compare; check that these are the right " +
			"states and workspaces, or name what to cover with --scope")
	}
	if scopes == nil {
		scopes = []andyx.Path{{}}
	}
	d.Scopes = andyx.Outermost(scopes)
	for _, scope := range d.Scopes {
		d.isScope[scope] = true
		markLineage(d.aboveScope, scope.Parent())
	}
	return d, nil
}

func markLineage(marked map[andyx.Path]bool, p andyx.Path) {
	for ; p.IsObject() && !marked[p]; p = p.Parent() {
		marked[p] = true
	}
}

// CoverPolicy makes drift read what a policy has require blocks for, also in the node's own tenant.
func (d *Declared) CoverPolicy(rules *policy.Policy) {
	for _, b := range rules.Blocks {
		if b.Type == "require" && andyx.SystemTenant.Contains(b.Scope) {
			d.covered[andyx.SystemTenant] = true
		}
	}
}

// WholeNode reports whether no scope was given.
func (d *Declared) WholeNode() bool { return d.isScope[andyx.Path{}] }

// NeedNotRead reports whether no rule looks at the object's settings.
func (d *Declared) NeedNotRead(p andyx.Path) bool {
	return d.onlyTokensOf(p) || p.Kind().IsLeaf() && !d.covered[p] && !d.isTopmostUndeclared(p)
}

// NeedNotList reports whether no rule looks at what the object holds.
func (d *Declared) NeedNotList(p andyx.Path) bool {
	return d.onlyTokensOf(p) && p.Kind() == andyx.Component
}

// onlyTokensOf reports whether the object is the node's own, and nothing asks for it. Its tokens still open other topics.
func (d *Declared) onlyTokensOf(p andyx.Path) bool {
	return d.WholeNode() && andyx.SystemTenant.Contains(p) && !d.covered[andyx.SystemTenant]
}

func (d *Declared) inScope(p andyx.Path) bool {
	return d.isScope[p] || p.IsObject() && d.inScope(p.Parent())
}

// reachesScope also holds for a level above a scope, whose settings and tokens apply in it.
func (d *Declared) reachesScope(p andyx.Path) bool { return d.inScope(p) || d.aboveScope[p] }

// isExpected reports whether the object is no surprise: a state holds it, or the node starts with it, or it is a level
// that a declared object needs.
func (d *Declared) isExpected(p andyx.Path) bool {
	return d.held[p] || p.Kind().IsLevel() && d.covered[p] || isBuiltIn(p) || d.onlyTokensOf(p)
}

// isTopmostUndeclared reports whether an object in scope is a finding of its own.
func (d *Declared) isTopmostUndeclared(p andyx.Path) bool {
	return !d.isExpected(p) && (d.isScope[p] || !p.Parent().IsObject() || d.isExpected(p.Parent()))
}

// hasDefaults reports whether a level in scope is expected, although no state has settings for it.
func (d *Declared) hasDefaults(p andyx.Path) bool {
	return p.Kind().IsLevel() && !d.held[p] && d.isExpected(p) && d.inScope(p) && !d.onlyTokensOf(p)
}

// isBuiltIn reports whether every node starts with the object.
func isBuiltIn(p andyx.Path) bool {
	if p.Kind() == andyx.Tenant {
		return p.Name() == "default" || p.Name() == "public" || p == andyx.SystemTenant
	}
	id := p.ID() + "/"
	return strings.HasPrefix(id, "system/logging/") || strings.HasPrefix(id, "system/connections/")
}
