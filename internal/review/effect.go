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

	without andyx.Chain // After, less this change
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
			}
			without := after
			if c == in.Change {
				without = level
			}
			unknown := func(s andyx.Setting) bool { return isApplied && slices.Contains(c.Unknown, s) }
			next.After, next.without = append(slices.Clip(e.After), after), append(slices.Clip(e.without), without)
			next.unknown[Retention] = unknown(andyx.SettingRetention) || e.unknown[Retention] && !after.Retention.IsSet()
			next.unknown[Access] = unknown(andyx.SettingAuthorization) || unknown(andyx.SettingActive) || e.unknown[Access]
			extended = append(extended, next)
		}
	}
	return extended
}

// canBeApplied says whether another change on the same path can be in place when this one is applied: no, yes or both.
// Terraform applies a parent first. A child that is known before its parent does not refer to it, and may come at any time.
func (in *input) canBeApplied(other *Change) []bool {
	if other.Kind < in.Kind {
		return []bool{true}
	}
	return []bool{false, true}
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

var aspectSettings = map[Aspect][]andyx.Setting{
	Retention: {andyx.SettingRetention},
	Access:    {andyx.SettingAuthorization, andyx.SettingActive},
}

// inherited starts a finding from the effects that match, if this change touches the aspect. It returns nil if none does.
func (in *input) inherited(a Aspect, match func(Effect) bool) (*Finding, error) {
	if !known(in.To) || !in.Kind.IsLevel() || !in.touches(aspectSettings[a]...) {
		return nil, nil
	}
	return in.collect(a, match)
}

// collect keeps one matching effect for each level: the one that deletes soonest.
func (in *input) collect(a Aspect, match func(Effect) bool) (*Finding, error) {
	effects, err := in.effects()
	f := &Finding{Aspect: a, Setting: aspectSettings[a][0]}
	for _, e := range effects {
		switch last := len(f.Effects) - 1; {
		case err != nil || !match(e):
		case last < 0 || f.Effects[last].Path != e.Path:
			f.Effects, f.Topics = append(f.Effects, e), append(f.Topics, e.Topics...)
		case deletesSooner(f.Effects[last].After, e.After):
			f.Effects[last] = e
		}
	}
	if f.Effects == nil {
		return nil, err
	}
	return f, nil
}

// worsensTopics matches the components whose existing topics this change makes worse off.
func worsensTopics(a Aspect, test worseFunc) func(Effect) bool {
	return func(e Effect) bool { return len(e.Topics) > 0 && e.worsens(a, test) }
}

// withText completes a finding, and returns it as a rule's result.
func (f *Finding) withText(summary string, detail ...string) ([]Finding, error) {
	f.Summary, f.Detail = andyx.Sentence(summary), andyx.Paragraphs(detail...)
	return []Finding{*f}, nil
}

func (f *Finding) anyEffect(match func(Effect) bool) bool {
	return slices.ContainsFunc(f.Effects, match)
}

// orderAdvice says that an override lower down comes too late, unless this plan turns one off.
func (in *input) orderAdvice(f *Finding, test worseFunc, remedy string) string {
	if in.Kind == andyx.Component || f.anyEffect(func(e Effect) bool { return test(e.Before[in.Kind:], e.After[in.Kind:]) }) {
		return ""
	}
	return "Terraform applies this " + in.Kind.String() + " before the levels below it, so an override in the same plan " +
		"comes too late. To spare a product or component, " + remedy + " in an earlier apply."
}
