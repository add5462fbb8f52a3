package review

import (
	"context"
	"slices"

	"terraform-provider-andyx/internal/andyx"
)

// Effect is what a change does to what one level inherits. All the topics of a component inherit the same.
type Effect struct {
	Path   andyx.Path
	Topics []andyx.Path // the existing ones, of a component
	// Before is the node before the run. After is the node at a moment just after this change, which need not be
	// the end of the run: a sweep or a client can come between two writes.
	Before, After andyx.Chain
	// Accepted says that the policy accepts this part of a finding which it does not accept as a whole.
	Accepted bool

	without andyx.Chain // After, less this change
	others  []*Change   // the changes of other plans that After includes
	unknown [2]bool     // by Aspect: After depends on a value that is not known until apply
}

// DescribeAfter says what applies after the change.
func (e Effect) DescribeAfter(a Aspect) string {
	if e.unknown[a] {
		return "not known until apply"
	}
	return a.Describe(e.After)
}

// worseFunc reports whether the second chain is worse than the first, in the way that a rule is about.
type worseFunc func(old, next andyx.Chain) bool

// worsens reports whether things are worse than before the run, and this change has a part in it.
func (e Effect) worsens(a Aspect, test worseFunc) bool {
	return !e.unknown[a] && test(e.Before, e.After) && test(e.without, e.After)
}

// readEffects lists the effects on the changed level and on each component below it. A component has one for
// each set of the run's other changes that can be in place by then.
func (in *input) readEffects(ctx context.Context) ([]Effect, error) {
	paths, err := in.descendants(ctx, in.To, andyx.Component)
	if err != nil {
		return nil, err
	}
	if in.Kind != andyx.Component {
		paths = slices.Insert(paths, 0, in.To)
	}
	return flatMap(ctx, paths, func(ctx context.Context, p andyx.Path) ([]Effect, error) {
		before, err := in.chainBefore(ctx, p)
		e := Effect{Path: p, Before: before}
		if err == nil && p.Kind() == andyx.Component {
			e.Topics, err = in.children(ctx, p)
		}
		effects := []Effect{e}
		for _, level := range before {
			effects = in.extend(effects, level)
		}
		return effects, err
	})
}

// extend adds one level to the chains of each effect. Where another change to it may or may not be in place, it
// returns both.
func (in *input) extend(effects []Effect, level andyx.Object) (extended []Effect) {
	c, changed := in.planned.Load(level.Path)
	applied := []bool{false}
	switch own := level.Path == in.To; {
	case own:
		c, applied = in.Change, []bool{true}
	case changed:
		applied = in.canBeApplied(c)
	}
	for _, e := range effects {
		for _, isApplied := range applied {
			next, after := e, level
			if isApplied {
				after.Settings = c.after
				if c.File != in.File && in.Mode == Review {
					next.others = append(slices.Clip(e.others), c)
				}
			}
			without := after
			// In drift there is no order. Of two changes with the same effect, the lower one counts as its cause.
			if c == in.Change || in.Mode == Drift && level.Path.Kind() < in.Kind {
				without = level
			}
			unread := in.Unread != nil && in.Unread(level.Path)
			unknown := func(s andyx.Setting) bool { return unread || isApplied && slices.Contains(c.Unknown, s) }
			next.After, next.without = append(slices.Clip(e.After), after), append(slices.Clip(e.without), without)
			next.unknown[Retention] = unknown(andyx.SettingRetention) || e.unknown[Retention] && !after.Retention.IsSet()
			next.unknown[Access] = unknown(andyx.SettingAuthorization) || e.unknown[Access]
			extended = append(extended, next)
		}
	}
	return extended
}

// canBeApplied says whether another change on the same path can be in place when this one is applied: no, yes or both.
// Terraform applies a parent before a child that refers to it. A provider that knows of a child before its parent
// has one that does not.
func (in *input) canBeApplied(other *Change) []bool {
	switch above := other.Kind < in.Kind; {
	case in.Mode == Drift, above && (in.Mode == Plan || !other.exists || in.refersTo(in.Change, other)):
		return []bool{true}
	case !above && in.Mode == Review && in.refersTo(other, in.Change):
		return []bool{false}
	}
	return []bool{false, true}
}

// refersTo reports whether each resource from a child up to its ancestor refers to the next, in one plan.
func (r *Reviewer) refersTo(child, ancestor *Change) bool {
	for child != nil && child.Kind > ancestor.Kind && child.File == ancestor.File && !child.LiteralParent {
		child, _ = r.owners.Load(child.To.Parent())
	}
	return child == ancestor
}

// chainBefore reads the levels of a path as they were before this run.
func (r *Reviewer) chainBefore(ctx context.Context, p andyx.Path) (chain andyx.Chain, err error) {
	for _, level := range p.Lineage()[:min(p.Kind(), andyx.Component)] {
		o := andyx.Object{Path: level}
		if c, ok := r.planned.Load(level); ok {
			o.Settings = c.before
		} else if o, err = readLevel(ctx, r.Node, level); err != nil {
			return nil, err
		}
		chain = append(chain, o)
	}
	return chain, nil
}

// chainAfter returns a chain as the changes that are known leave it.
func (r *Reviewer) chainAfter(before andyx.Chain) andyx.Chain {
	chain := slices.Clone(before)
	for i, level := range chain {
		if c, ok := r.planned.Load(level.Path); ok {
			chain[i].Settings = c.after
		}
	}
	return chain
}
