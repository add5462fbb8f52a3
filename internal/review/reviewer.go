package review

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/syncmap"
)

// Reviewer checks the changes of one run. Add each change before Check, and a parent before its children.
// It is safe for concurrent use.
type Reviewer struct {
	Mode   Mode
	Node   Node
	Policy *Policy // nil for none, when no finding fails
	Now    func() time.Time
	// Unread reports whether a level's settings are unknown to the Node. It may be nil.
	Unread func(andyx.Path) bool
	Adopts bool // adopt_existing is known to be on

	planned  syncmap.Map[andyx.Path, *Change] // by To, less those that change nothing
	owners   syncmap.Map[andyx.Path, *Change] // the first resource that declares each object
	written  syncmap.Map[andyx.Path, bool]
	newNames syncmap.Map[andyx.Path, string] // by the path with the name in lower case

	// These are filled only when all changes are known before the first check.
	destroyed map[andyx.Path]*Change
	created   map[siblings][]*Change
	drift     *comparison
}

// input is what a rule's check gets.
type input struct {
	*Reviewer
	*Change
	version andyx.Version
	limits  andyx.Limits
	effects func() ([]Effect, error)
}

// Add reads what the node holds of the change's object, and makes the change known to the checks of the others.
//
// An apply plans each resource again, after it has applied the ones above it. Add keeps what the node held before
// that, so the apply compares the same two things as the plan did.
func (r *Reviewer) Add(ctx context.Context, c *Change) error {
	c.exists, c.before, c.after = true, c.Prior, c.Prior
	if c.Token != nil || !known(c.To) {
		return nil
	}
	c.after = c.Patch.Apply(c.Prior)
	if r.Mode == Drift {
		r.owners.LoadOrStore(c.To, c)
		r.addDrift(c)
		return nil
	}
	if c.Replanned {
		r.owners.Store(c.To, c)
	}
	if r.owners.LoadOrStore(c.To, c); !c.writes() {
		return nil
	}
	switch {
	case c.creates():
		if err := r.lookUp(ctx, c); err != nil {
			return err
		}
		c.after = c.Patch.Apply(c.before)
	case c.Kind.IsLevel():
		current, err := readLevel(ctx, r.Node, c.To)
		if err != nil {
			return err
		}
		if c.before = current.Settings; c.Action == Update {
			c.after, _ = andyx.Merge(c.Kind, c.Prior, c.after, c.before)
		}
	}
	r.planned.Store(c.To, c)
	return nil
}

// lookUp finds out from one list whether a new name is taken, so that a thousand new topics cost one request.
func (r *Reviewer) lookUp(ctx context.Context, c *Change) (err error) {
	name, names := c.To.Name(), map[string]int(nil)
	if !r.IsNew(c.To.Parent()) && !r.GoesWithAncestor(ctx, c.To) {
		if names, err = r.Node.Names(ctx, c.To.Parent(), c.Kind); err != nil && !errors.Is(err, andyx.ErrMissing) {
			return err
		}
	}
	if c.exists = names[name] > 0; c.exists {
		existing, err := r.Node.Get(ctx, c.To)
		c.before = existing.Settings
		return err
	}
	c.before = andyx.Defaults(c.Kind)
	folded, _ := c.To.Parent().Child(c.Kind, strings.ToLower(name))
	if first := r.newNames.LoadOrStore(folded, name); first != name {
		c.caseTwin = first
	}
	for sibling := range names {
		if strings.EqualFold(sibling, name) {
			c.caseTwin = max(c.caseTwin, sibling)
		}
	}
	return nil
}

// IsNew reports whether this run creates an object that the node did not have.
func (r *Reviewer) IsNew(p andyx.Path) bool {
	c, ok := r.planned.Load(p)
	return ok && !c.exists
}

// GoesWithAncestor reports whether a level above p is replaced under its own name, on a node that carries deletes out.
func (r *Reviewer) GoesWithAncestor(ctx context.Context, p andyx.Path) bool {
	return slices.ContainsFunc(p.Parent().Lineage(), func(level andyx.Path) bool {
		if c, ok := r.planned.Load(level); !ok || c.Action != Replace || c.From != c.To {
			return false
		}
		version, err := r.Node.Version(ctx)
		return err == nil && !version.Limits().KeepsDeleted
	})
}

// Check runs the rules on a change that was added. Its error is a node that does not say its version. Any other
// failed read is a finding, which names the rules that could not be checked.
func (r *Reviewer) Check(ctx context.Context, c *Change) (findings []Finding, err error) {
	in := &input{Reviewer: r, Change: c}
	in.effects = sync.OnceValues(func() ([]Effect, error) { return in.readEffects(ctx) })
	if c.writes() { // so that a plan without changes makes no further request
		if in.version, err = r.Node.Version(ctx); err != nil {
			return nil, err
		}
		in.limits = in.version.Limits()
	}
	var unchecked []*Rule
	for _, rule := range rules {
		if rule.Modes&r.Mode == 0 || rule.check == nil {
			continue
		}
		results, failure := rule.check(ctx, in)
		if failure != nil {
			unchecked, err = append(unchecked, rule), failure
		}
		findings = append(findings, c.attribute(rule, results)...)
	}
	if err != nil {
		findings = append(findings, c.attribute(unknownUntilApply, readFailure(c, unchecked, err))...)
	}
	for i := range findings {
		r.Policy.decide(&findings[i])
	}
	return findings, nil
}

// checkStrictly is Check for the commands, which print nothing on partial knowledge.
func (r *Reviewer) checkStrictly(ctx context.Context, c *Change) ([]Finding, error) {
	findings, err := r.Check(ctx, c)
	for _, f := range findings {
		err = cmp.Or(err, f.Err)
	}
	return findings, err
}

// attribute fills in what all findings about this change share.
func (c *Change) attribute(rule *Rule, findings []Finding) []Finding {
	for i := range findings {
		f := &findings[i]
		if f.Rule, f.Resource, f.kind = rule, c.Resource, c.Kind.String(); !known(f.Path) {
			f.Path = c.path()
		}
	}
	return findings
}

// Recheck runs the rules on an update once more, just before its write. Unlike a plan, it does not count on a change
// above that is planned and not written: that one may come later, or fail.
func (r *Reviewer) Recheck(ctx context.Context, p andyx.Path) ([]Finding, error) {
	c, ok := r.planned.Load(p)
	if !ok || r.Policy == nil || !c.Kind.IsLevel() {
		return nil, nil
	}
	now := &Reviewer{Mode: r.Mode, Node: r.Node, Policy: r.Policy, Now: r.Now, Adopts: r.Adopts}
	pending := false
	for level, other := range r.planned.All {
		if _, written := r.written.Load(level); !written && level != p && level.Contains(p) {
			pending = true
		} else {
			now.planned.Store(level, other)
		}
	}
	if !pending {
		return nil, nil
	}
	findings, err := now.Check(ctx, c)
	return slices.DeleteFunc(findings, func(f Finding) bool { return !f.Fails }), err
}

// Written records that the apply has made the planned change to an object.
func (r *Reviewer) Written(p andyx.Path) { r.written.Store(p, true) }
