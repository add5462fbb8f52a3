package review

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-andyx/internal/andyx"
)

// Declared is what the states hold.
type Declared struct {
	Resources []*Change
	// covered has each declared object, each level that has a declared token, and their ancestors.
	covered map[andyx.Path]bool
	tokens  map[andyx.TokenID]*Change
}

// NewDeclared indexes the resources of all states.
func NewDeclared(resources []*Change) *Declared {
	d := &Declared{resources, map[andyx.Path]bool{}, map[andyx.TokenID]*Change{}}
	for _, c := range resources {
		for p := c.To; known(p) && !d.covered[p]; p = p.Parent() {
			d.covered[p] = true
		}
		if c.Token != nil && d.tokens[c.Token.TokenID] == nil {
			d.tokens[c.Token.TokenID] = c
		}
	}
	return d
}

// Covers reports whether a state holds the object, or something below it.
func (d *Declared) Covers(p andyx.Path) bool { return d.covered[p] }

// Scan is what was read of a node for a comparison with the states.
type Scan struct {
	Scopes []andyx.Path
	// Paths is all that lies at and below the scopes, in order. A quick scan lists no producer or subscription.
	Paths       []andyx.Path
	Objects     map[andyx.Path]andyx.Object // those that were read, and the levels above the scopes
	Damaged     map[andyx.Path]error
	Unreachable map[andyx.Path][]string // by parent: what is listed under a name that cannot be read
	Tokens      []andyx.Token           // as their levels list them
	Quick       bool
	InCluster   bool // the states may have been applied to another node, which has its own times of creation
}

// comparison is a scan beside the states, indexed for the rules.
type comparison struct {
	*Scan
	*Declared
	listed      map[andyx.Path]bool
	listedToken map[andyx.TokenID]andyx.Token
}

func (s *Scan) inScope(p andyx.Path) bool {
	return slices.ContainsFunc(s.Scopes, func(scope andyx.Path) bool { return scope.Contains(p) })
}

// compares reports whether a resource is in scope. So is a level above a scope, whose settings reach into it.
func (s *Scan) compares(c *Change) bool {
	return s.inScope(c.To) || c.Token == nil && c.Kind.IsLevel() && slices.ContainsFunc(s.Scopes, c.To.Contains)
}

// has reports whether the node has a declared object. A quick scan takes a topic's word for what is in it.
func (d *comparison) has(c *Change) bool {
	if c.Token != nil {
		_, listed := d.listedToken[c.Token.TokenID]
		return listed
	}
	return d.listed[c.To] || d.Quick && c.Kind.IsLeaf() && d.listed[c.To.Parent()]
}

// CheckDrift compares the states with a scan. The Node must hold what the scan found. Unless allowMissing is set,
// a state of which the node has nothing is an error.
func (r *Reviewer) CheckDrift(ctx context.Context, declared *Declared, scan *Scan, allowMissing bool) (*Result, error) {
	r.drift = &comparison{scan, declared, map[andyx.Path]bool{}, map[andyx.TokenID]andyx.Token{}}
	for _, p := range scan.Paths {
		r.drift.listed[p] = true
	}
	for p := range scan.Objects {
		r.drift.listed[p] = true
	}
	for _, token := range scan.Tokens {
		r.drift.listedToken[token.TokenID] = token
	}
	var changes []*Change
	onThisNode := map[string]bool{}
	for _, c := range declared.Resources {
		if c.Deposed || !scan.compares(c) {
			continue
		}
		changes, onThisNode[c.File] = append(changes, c), onThisNode[c.File] || r.drift.has(c)
	}
	for _, c := range changes {
		if !onThisNode[c.File] && !allowMissing {
			return nil, fmt.Errorf("none of the objects in the state %q exists on this node, so it may belong to another one; "+
				"check ANDYX_ENDPOINT, or add --allow-missing to report them all as missing", c.File)
		}
	}
	result, err := r.checkAll(ctx, append(changes, r.drift.undeclared(changes)...))
	if err != nil {
		return nil, err
	}
	for _, p := range slices.SortedFunc(maps.Keys(scan.Objects), andyx.Path.Compare) {
		o := scan.Objects[p]
		restricts := o.Retention.IsSet() || o.Authorization || p.Kind() == andyx.Tenant && !o.Active
		if _, managed := result.Declared(p); restricts && !managed && declared.covered[p] {
			chain := andyx.Chain{{Settings: andyx.Settings{Active: o.Active || p.Kind() != andyx.Tenant}}, o}
			result.Notes = append(result.Notes, fmt.Sprintf("No state manages %s, so its settings were not compared, but declared "+
				"objects inherit them. Its retention: %s. Its access: %s. To guard them, import it or add a require block to the policy.",
				p, o.Retention, Access.Describe(chain)))
		}
	}
	result.sort()
	return result, nil
}

// undeclared stands in for each object and token that no resource manages, so that the rules see those too.
func (d *comparison) undeclared(managed []*Change) (changes []*Change) {
	isManaged, keptToken := map[andyx.Path]bool{}, map[andyx.TokenID]bool{}
	for _, c := range managed {
		isManaged[c.To] = isManaged[c.To] || c.Token == nil
	}
	for _, p := range d.Paths {
		if !isManaged[p] {
			changes = append(changes, &Change{Kind: p.Kind(), From: p, To: p, unmanaged: true})
		}
	}
	for id, c := range d.tokens {
		keptToken[id], keptToken[andyx.TokenID{Scope: id.Scope, Key: c.Token.PreviousKey}] = true, true
	}
	for _, token := range d.Tokens {
		if !keptToken[token.TokenID] {
			changes = append(changes, &Change{From: token.Scope, To: token.Scope, Token: &Token{TokenID: token.TokenID}, unmanaged: true})
		}
	}
	return changes
}

// addDrift is Add for a resource in a state: its change is what has happened to it on the node.
func (r *Reviewer) addDrift(c *Change) {
	o, read := r.drift.Objects[c.To]
	if !read || c.unmanaged {
		return
	}
	if c.after = o.Settings; r.drift.Damaged[c.To] != nil { // only its retention can be trusted
		c.after = c.before
		c.after.Retention = o.Retention
	}
	if len(c.changes()) > 0 {
		c.Action = Update
		r.planned.Store(c.To, c)
	}
}

// CheckRequirements finds the components that break a require block as they are now. The Mode must be Drift.
func (r *Reviewer) CheckRequirements(ctx context.Context, components []andyx.Path) ([]Finding, error) {
	return flatMap(ctx, components, func(ctx context.Context, p andyx.Path) ([]Finding, error) {
		return r.checkStrictly(ctx, &Change{Kind: andyx.Component, From: p, To: p, exists: true, unmanaged: true})
	})
}
