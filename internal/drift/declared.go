package drift

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
)

// Declared is what the states hold, and which part of the node to compare with them.
type Declared struct {
	Scopes []andyx.Path // none lies in another
	states []*State
	notes  []string
	// covered has each declared object, each level that has a declared token, and their ancestors.
	covered             map[andyx.Path]bool
	isScope, aboveScope map[andyx.Path]bool
}

// NewDeclared indexes what the states hold of a node. Without scopes, it takes the tenants that they touch.
func NewDeclared(node andyx.NodeInfo, others review.OtherNodes, states []*State, scopes []andyx.Path) (*Declared, error) {
	states, copies := withoutCopies(states)
	selection, err := others.Select(node, inputsOf(states))
	if err != nil {
		return nil, err
	}
	if others == review.SkipOthers {
		states = onlyFor(node.Fingerprint, states)
	}
	d := &Declared{
		states: states, notes: append(copies, selection.Notes...),
		covered: map[andyx.Path]bool{}, isScope: map[andyx.Path]bool{}, aboveScope: map[andyx.Path]bool{},
	}
	for _, state := range states {
		for _, o := range state.Objects {
			markLineage(d.covered, o.Value.Path)
		}
		for _, token := range state.Tokens {
			markLineage(d.covered, token.Value.Scope)
		}
	}
	if scopes == nil {
		scopes = andyx.OfKind(slices.Collect(maps.Keys(d.covered)), andyx.Tenant)
	}
	if scopes == nil {
		return nil, errors.New("no state holds an Andy X resource, so there is nothing to compare; check that these are the right " +
			"states and workspaces, or name what to cover with --scope")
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

// NeedNotRead reports whether no rule looks at the object's settings.
func (d *Declared) NeedNotRead(p andyx.Path) bool {
	return p.Kind().IsLeaf() && !d.covered[p] && !d.isTopmostUndeclared(p)
}

func (d *Declared) inScope(p andyx.Path) bool {
	return d.isScope[p] || p.IsObject() && d.inScope(p.Parent())
}

// reachesScope also holds for a level above a scope, whose settings and tokens apply in it.
func (d *Declared) reachesScope(p andyx.Path) bool { return d.inScope(p) || d.aboveScope[p] }

// isTopmostUndeclared reports whether an object in scope is a finding of its own.
func (d *Declared) isTopmostUndeclared(p andyx.Path) bool {
	return !d.covered[p] && !isBuiltIn(p) && (d.covered[p.Parent()] || isBuiltIn(p.Parent()) || d.isScope[p])
}

// isBuiltIn reports whether every node starts with the object.
func isBuiltIn(p andyx.Path) bool {
	names := strings.Split(p.ID(), "/")
	if len(names) == 1 {
		return slices.Contains([]string{"default", "public", "system"}, names[0])
	}
	return names[0] == "system" && (names[1] == "logging" || names[1] == "connections")
}
