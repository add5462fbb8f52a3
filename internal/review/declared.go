package review

import (
	"errors"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

// Declared is what the states hold, and which part of the node to compare with them.
type Declared struct {
	Scopes []andyx.Path // none lies in another
	states []*State
	// covered has each declared object, each level that has a declared token, and their ancestors.
	covered map[andyx.Path]bool
}

// NewDeclared indexes the states. Without scopes, it takes the tenants that they touch.
func NewDeclared(states []*State, scopes []andyx.Path) (*Declared, error) {
	d := &Declared{states: states, covered: map[andyx.Path]bool{}}
	var tenants []andyx.Path
	cover := func(p andyx.Path) {
		for ; known(p) && !d.covered[p]; p = p.Parent() {
			d.covered[p] = true
			if p.Kind() == andyx.Tenant {
				tenants = append(tenants, p)
			}
		}
	}
	for _, state := range states {
		for _, o := range state.Objects {
			cover(o.Value.Path)
		}
		for _, token := range state.Tokens {
			cover(token.Value.Scope)
		}
	}
	if scopes == nil {
		scopes = tenants
	}
	if scopes == nil {
		return nil, errors.New("no state holds an Andy X resource, so there is nothing to compare; check that these are the right " +
			"states and workspaces, or name what to cover with --scope")
	}
	d.Scopes = andyx.Outermost(scopes)
	return d, nil
}

// NeedNotRead reports whether no rule looks at the object's settings.
func (d *Declared) NeedNotRead(p andyx.Path) bool {
	return p.Kind().IsLeaf() && !d.covered[p] && !d.isTopmostUndeclared(p)
}

func (d *Declared) inScope(p andyx.Path) bool {
	return slices.ContainsFunc(d.Scopes, func(scope andyx.Path) bool { return scope.Contains(p) })
}

// isTopmostUndeclared reports whether an object in scope is a finding of its own.
func (d *Declared) isTopmostUndeclared(p andyx.Path) bool {
	return !d.covered[p] && !isBuiltIn(p) && (d.covered[p.Parent()] || isBuiltIn(p.Parent()) || slices.Contains(d.Scopes, p))
}

// isBuiltIn reports whether every node starts with the object.
func isBuiltIn(p andyx.Path) bool {
	names := strings.Split(p.ID(), "/")
	if len(names) == 1 {
		return slices.Contains([]string{"default", "public", "system"}, names[0])
	}
	return names[0] == "system" && (names[1] == "logging" || names[1] == "connections")
}
