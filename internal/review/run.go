package review

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/syncmap"
)

// Options is what every caller needs.
type Options struct {
	Node       Node
	Policy     *Policy
	Now        func() time.Time
	OtherNodes OtherNodes
	Adopts     bool // adopt_existing is known to be on
}

// run is the planned changes that are known so far, laid over the node. It is safe for concurrent use.
type run struct {
	Options
	*tree
	owners   *syncmap.Map[andyx.Path, *Change] // the first resource that declares each object
	givenUp  *syncmap.Map[andyx.Path, bool]    // destroyed, or replaced under another id
	newNames *syncmap.Map[andyx.Path, string]  // by the path with the name in lower case
}

func newRun(o Options) *run {
	return &run{o, &tree{node: o.Node, tokens: &tokenReader{node: o.Node, now: o.Now}}, &syncmap.Map[andyx.Path, *Change]{}, &syncmap.Map[andyx.Path, bool]{}, &syncmap.Map[andyx.Path, string]{}}
}

// step is a planned change, with what the node holds of its object.
type step struct {
	*Change
	*delta
	version   andyx.Version // empty unless the change writes, so that a plan without changes makes no further request
	caseTwin  string        // a sibling whose name differs from a new one only in letter case
	recreated bool          // the apply that plans this create again has just deleted the same object
}

// writes reports whether the apply sends anything to the node.
func (s step) writes() bool {
	return s.Action != NoOp && (s.Action != Update || len(s.changes())+len(s.Unknown) > 0)
}

// objectInput is what a ChangeCheck gets.
type objectInput struct {
	*run
	step
	limits  andyx.Limits
	effects func() ([]Effect, error)
}

func (in *objectInput) adopts() bool { return in.Adopts || in.Block != nil && in.Block.Adopts }

// tokenInput is what a TokenCheck gets.
type tokenInput struct {
	*run
	*TokenChange
}

// add reads what the node holds of the change's object, and makes the change known to the checks of the others.
//
// An apply plans each resource again, after it has applied the ones above it. add keeps what the node held before
// that, so the apply compares the same two things as the plan did.
func (r *run) add(ctx context.Context, c *Change) (s step, err error) {
	s = step{Change: c, delta: &delta{resource: c.Resource, path: c.To, before: c.Prior, after: c.Prior, unknown: c.Unknown, recorded: c.Recorded}}
	if known(c.To) {
		r.owners.LoadOrStore(c.To, c)
		s.after, s.replaced = c.Patch.Apply(c.Prior), c.Action == Replace && c.From == c.To
	}
	if !s.writes() {
		return s, nil
	}
	if c.destroys() && c.From != c.To && c.UnknownID == "" {
		r.givenUp.Store(c.From, true)
	}
	s.version, err = r.node.Version(ctx)
	switch {
	case err != nil:
		return s, err
	case c.UnknownID != "" && c.Action == Replace && c.Kind.IsLevel():
		// The id can turn out to be the same, and a node that keeps what is deleted then serves the old topics under the new settings.
		s.path = c.From
		s.before, err = r.level(ctx, c.From)
		s.after = c.Patch.Apply(s.before)
	case !known(c.To):
		return s, nil
	case c.creates():
		err = r.lookUp(ctx, &s)
		s.after = c.Patch.Apply(s.before)
	case c.Kind.IsLevel():
		s.before, err = r.level(ctx, c.To)
		if c.Action == Update {
			s.after, _ = andyx.Merge(c.Kind, c.Prior, s.after, s.before)
		} else if errors.Is(err, andyx.ErrDamaged) { // a replacement is the way out, where the node deletes
			s.before, err = c.Prior, nil
		}
	}
	if err == nil {
		r.deltas.Store(s.path, s.delta)
	}
	return s, err
}

// lookUp finds out from one list whether a new name is taken, so that a thousand new topics cost one request.
func (r *run) lookUp(ctx context.Context, s *step) (err error) {
	name, names := s.To.Name(), map[string]int(nil)
	if !r.isNew(s.To.Parent()) && !r.GoesWithAncestor(ctx, s.To) {
		names, err = r.node.Names(ctx, s.To.Parent(), s.Kind)
		if unlessMissing(err) != nil {
			return err
		}
	}
	if names[name] > 0 {
		existing, err := r.node.Get(ctx, s.To)
		s.before = existing.Settings
		return err
	}
	s.created, s.before = true, andyx.Defaults(s.Kind)
	folded, _ := s.To.Parent().Child(s.Kind, strings.ToLower(name))
	if first := r.newNames.LoadOrStore(folded, name); first != name {
		s.caseTwin = first
	}
	for sibling := range names {
		if strings.EqualFold(sibling, name) {
			s.caseTwin = max(s.caseTwin, sibling)
		}
	}
	return nil
}

// GoesWithAncestor reports whether a level above p is replaced under its own name, on a node that carries deletes out.
func (r *run) GoesWithAncestor(ctx context.Context, p andyx.Path) bool {
	return slices.ContainsFunc(p.Parent().Lineage(), func(level andyx.Path) bool {
		d, ok := r.deltas.Load(level)
		return ok && d.replaced && r.deletes(ctx)
	})
}

// isGivenUp reports whether the changes destroy an object, and none declares it again. The destroy of a level above it
// counts only on a node that carries deletes out.
func (r *run) isGivenUp(ctx context.Context, p andyx.Path) bool {
	return slices.ContainsFunc(p.Lineage(), func(level andyx.Path) bool {
		_, destroyed := r.givenUp.Load(level)
		_, declared := r.owners.Load(level)
		return destroyed && !declared && (level == p || r.deletes(ctx))
	})
}

// deletes reports whether the node is known to carry deletes out.
func (r *run) deletes(ctx context.Context) bool {
	version, err := r.node.Version(ctx)
	return err == nil && !version.Limits().KeepsDeleted
}

// check runs what a provider and a review both run on a planned change.
func (r *run) check(ctx context.Context, s step, i impact, advice adviceFunc, into *outcome) *objectInput {
	in := &objectInput{run: r, step: s, effects: i.effects, limits: s.version.Limits()}
	checkEffects(i, advice, into)
	r.checkChangedComponents(r.Policy, i, into)
	runChecks[ChangeCheck](ctx, in, into)
	return in
}

func (r *run) checkToken(ctx context.Context, c *TokenChange) (o outcome) {
	runChecks[TokenCheck](ctx, &tokenInput{r, c}, &o)
	o.about(c.Resource, c.scope(), andyx.TokenKind)
	return o
}
