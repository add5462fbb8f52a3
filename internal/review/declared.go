package review

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

// Declared is what the states hold, and which part of the node to compare with them.
type Declared struct {
	Scopes []andyx.Path // none lies in another
	states []*State
	notes  []string
	// covered has each declared object, each level that has a declared token, and their ancestors.
	covered map[andyx.Path]bool
}

// NewDeclared indexes what the states hold of a node. Without scopes, it takes the tenants that they touch.
func NewDeclared(node andyx.NodeInfo, others OtherNodes, states []*State, scopes []andyx.Path) (*Declared, error) {
	states, copies := withoutCopies(states)
	selected, err := selectFor(node, others, states)
	if err != nil {
		return nil, err
	}
	d := &Declared{states: selected.inputs, notes: append(copies, selected.notes...), covered: map[andyx.Path]bool{}}
	var tenants []andyx.Path
	cover := func(p andyx.Path) {
		for ; known(p) && !d.covered[p]; p = p.Parent() {
			d.covered[p] = true
			if p.Kind() == andyx.Tenant {
				tenants = append(tenants, p)
			}
		}
	}
	for _, state := range d.states {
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

// withoutCopies keeps one of the states that hold the same, unless their lineages say that they are two.
func withoutCopies(states []*State) (distinct []*State, notes []string) {
	for _, state := range states {
		i := slices.IndexFunc(distinct, func(first *State) bool {
			return (first.Lineage == state.Lineage || first.Lineage == "" || state.Lineage == "") && len(state.Objects)+len(state.Tokens) > 0 &&
				holdTheSame(first.Objects, state.Objects) && holdTheSame(first.Tokens, state.Tokens)
		})
		if i < 0 {
			notes = append(notes, noteVersions(distinct, state)...)
			distinct = append(distinct, state)
		} else {
			notes = append(notes, fmt.Sprintf("%q is the same state as %q, and counts once.", state.File, distinct[i].File))
		}
	}
	return distinct, notes
}

// noteVersions does not choose between them: a state that was split by copying keeps its lineage.
func noteVersions(earlier []*State, state *State) []string {
	i := slices.IndexFunc(earlier, func(other *State) bool {
		return other.Lineage == state.Lineage && state.Lineage != "" && len(state.Objects) > 0 &&
			slices.ContainsFunc(other.Objects, func(o Stored[andyx.Object]) bool { return o.Value.Path == state.Objects[0].Value.Path })
	})
	if i < 0 {
		return nil
	}
	return []string{fmt.Sprintf("%q and %q have the same lineage, so they may be two versions of one state. If so, give only the "+
		"newer one, and remove nothing from it.", earlier[i].File, state.File)}
}

func holdTheSame[T andyx.Object | Token](a, b []Stored[T]) bool {
	byAddress := func(x, y Stored[T]) int { return strings.Compare(x.Address, y.Address) }
	return len(a) == len(b) && slices.EqualFunc(slices.SortedStableFunc(slices.Values(a), byAddress), slices.SortedStableFunc(slices.Values(b), byAddress),
		func(x, y Stored[T]) bool {
			x.File = y.File
			return reflect.DeepEqual(x, y)
		})
}

// NeedNotRead reports whether no rule looks at the object's settings.
func (d *Declared) NeedNotRead(p andyx.Path) bool {
	return p.Kind().IsLeaf() && !d.covered[p] && !d.isTopmostUndeclared(p)
}

func (d *Declared) inScope(p andyx.Path) bool {
	return slices.ContainsFunc(d.Scopes, func(scope andyx.Path) bool { return scope.Contains(p) })
}

// reachesScope also holds for a level above a scope, whose settings and tokens apply in it.
func (d *Declared) reachesScope(p andyx.Path) bool {
	return d.inScope(p) || p.Kind().IsLevel() && slices.ContainsFunc(d.Scopes, p.Contains)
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
