package review

import (
	"context"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/syncmap"
)

// Gate checks the changes of one plan or apply in a provider, which learns of them one at a time.
// It is safe for concurrent use.
type Gate struct {
	*run
	policies         []*Policy
	levels           syncmap.Map[andyx.Path, step]
	recorded         syncmap.Map[andyx.Path, *andyx.Settings]
	written, deleted syncmap.Map[andyx.Path, bool]
}

// NewGate starts a run that must pass each policy on its own, in place of o.Policy. With none, no finding fails.
func NewGate(o Options, policies ...*Policy) *Gate {
	if policies == nil {
		policies = []*Policy{{}}
	}
	return &Gate{run: newRun(o), policies: policies}
}

// Check runs the rules on an object's change. Its error is a failed read of the object itself or of the node's
// version. Any other failed read is a finding, which names the rules that could not be checked.
func (g *Gate) Check(ctx context.Context, c *Change) ([]Finding, error) {
	c.Recorded, _ = g.recorded.Load(c.From)
	s, err := g.add(ctx, c)
	if err != nil {
		return nil, err
	}
	s.recreated, _ = g.deleted.Load(c.To)
	if c.To.Kind().IsLevel() && s.writes() {
		g.levels.Store(c.To, s)
	}
	return g.checkIn(ctx, g.run, s), nil
}

// CheckToken is Check for a token.
func (g *Gate) CheckToken(ctx context.Context, c *TokenChange) []Finding {
	return g.judge(g.run, c.scope(), andyx.TokenKind, func(r *run) outcome { return r.checkToken(ctx, c) })
}

// Recheck runs the rules on a level once more, just before its write, and returns the findings that fail. Unlike a
// plan, it does not count on another level's change that is planned and not written: that one may come later, or fail.
func (g *Gate) Recheck(ctx context.Context, p andyx.Path) []Finding {
	s, planned := g.levels.Load(p)
	others := p.Parent().Lineage()
	if p.Kind() == andyx.Tenant { // Check has counted on these for the new components in them
		for below := range g.levels.All {
			if below.Parent() == p {
				others = append(others, below)
			}
		}
	}
	pending := slices.DeleteFunc(others, func(level andyx.Path) bool {
		other, changed := g.levels.Load(level)
		_, written := g.written.Load(level)
		return !changed || written || other.created
	})
	if !planned || len(pending) == 0 {
		return nil
	}
	now := newRun(g.Options)
	now.tokens = g.tokens
	for other, d := range g.deltas.All {
		if slices.Contains(pending, other) {
			d = &delta{path: other, before: d.before, after: d.before}
		}
		now.deltas.Store(other, d)
	}
	return slices.DeleteFunc(g.checkIn(ctx, now, s), func(f Finding) bool { return !f.Fails })
}

func (g *Gate) checkIn(ctx context.Context, r *run, s step) []Finding {
	var added []andyx.Path // a component that names its parent by a literal id can come before the change to that parent
	if s.touches(Retention) || s.touches(Access) {
		for p, other := range g.levels.All {
			if other.created && p.Kind() == andyx.Component && s.To.Contains(p) {
				added = append(added, p)
			}
		}
		slices.SortFunc(added, andyx.Path.Compare)
	}
	// Terraform applies a parent before a child that refers to it. So a child that is known by now does not.
	i := r.impactOf(ctx, s.delta, func(other *delta) order {
		if other.path.Kind() < s.Kind {
			return earlier
		}
		return eitherOrder
	}, added...)
	return g.judge(r, s.subject(), s.Kind.String(), func(r *run) (o outcome) {
		runChecks[GateCheck](ctx, r.check(ctx, s, i, overrideAdvice, &o), &o)
		return o
	})
}

// judge runs the checks under each policy. A finding is given once for each policy that it fails, or else once.
func (g *Gate) judge(r *run, p andyx.Path, kind string, check func(*run) outcome) (findings []Finding) {
	for _, policy := range g.policies {
		under := *r
		under.Policy = policy
		o := check(&under)
		if o.err != nil {
			o.findings = append(o.findings, readFailure(p, o.unchecked, o.err))
		}
		o.about(Resource{}, p, kind)
		policy.decideAll(o.findings, g.Now())
		for _, f := range o.findings {
			switch i := slices.IndexFunc(findings, func(other Finding) bool { return other.Rule == f.Rule && other.Summary == f.Summary }); {
			case i < 0 || f.Fails && findings[i].Fails:
				findings = append(findings, f)
			case f.Fails:
				findings[i] = f
			}
		}
	}
	return findings
}

// overrideAdvice says that an override in the same plan comes too late. A provider cannot see whether there is one,
// so it always says so, unless this plan takes an override away.
func overrideAdvice(check EffectCheck, f *Finding) string {
	kind := f.Path.Kind()
	if check.override == "" || kind == andyx.Component || f.anyEffect(func(e Effect) bool { return check.worse(e.Before[kind:], e.After[kind:]) }) {
		return ""
	}
	return "Terraform applies this " + kind.String() + " before the levels below it, so an override in the same plan " +
		"comes too late. To keep a lower level unaffected, " + check.override + " in an earlier apply."
}

// IsNew reports whether this run creates an object that the node did not have.
func (g *Gate) IsNew(p andyx.Path) bool { return g.isNew(p) }

// Replanning says that the next change of this object comes from the same resource as the last.
func (g *Gate) Replanning(p andyx.Path) { g.owners.Delete(p) }

// Refreshed records what the state held of an object that has changed outside Terraform.
func (g *Gate) Refreshed(p andyx.Path, recorded andyx.Settings) { g.recorded.Store(p, &recorded) }

// Written records that the apply has made the planned change to an object.
func (g *Gate) Written(p andyx.Path) { g.written.Store(p, true) }

// Deleted records that the apply has deleted an object.
func (g *Gate) Deleted(p andyx.Path) { g.deleted.Store(p, true) }
