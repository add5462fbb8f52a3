package review

import (
	"context"
	"slices"
	"sync"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/parallel"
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
	Owner    string

	without andyx.Chain       // After, less this change
	with    []*delta          // the other changes that After includes
	unknown [2]bool           // by Aspect: After depends on a value that is not known until apply
	ttl     andyx.OptionalTTL // what an accept block must allow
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

// order says whether another change on the same path is in place when one is made.
type order int

const (
	eitherOrder order = iota
	earlier
	later
	together // it is in place, but does not take the blame for an effect that both changes have
)

// impact is one level's change, with its effects on that level and on each component below it.
type impact struct {
	*delta
	added []andyx.Path // the components below that the node did not have
	// effects has, for each level, one effect for each set of the other changes that can be in place by then.
	effects func() ([]Effect, error)
	// tokens is those that the level has afterwards.
	tokens  func() (tokenSet, error)
	offline bool // it can have further tokens, which no plan holds
}

// impactOf reads the effects when they are first needed.
func (t *tree) impactOf(ctx context.Context, d *delta, orderOf func(other *delta) order, added ...andyx.Path) impact {
	return impact{d, added, sync.OnceValues(func() ([]Effect, error) {
		paths, err := t.descendants(ctx, d.path, andyx.Component)
		if err != nil {
			return nil, err
		}
		if d.path.Kind() != andyx.Component {
			paths = slices.Concat([]andyx.Path{d.path}, paths, added)
		}
		return parallel.FlatMap(ctx, paths, func(ctx context.Context, p andyx.Path) ([]Effect, error) {
			before, err := t.chainBefore(ctx, p)
			effects := []Effect{{Path: p, Before: before}}
			if err == nil && p.Kind() == andyx.Component {
				effects[0].Topics, err = t.children(ctx, p)
			}
			when := orderOf
			if slices.Contains(added, p) { // it may refer to a level between the two, and then cannot exist before that one's change
				when = func(*delta) order { return earlier }
			}
			for _, level := range before {
				effects = t.extend(effects, level, d, when)
			}
			return effects, err
		})
	}), func() (tokenSet, error) { return t.tokens.after(ctx, d.path) }, t.offline}
}

// extend adds one level to the chains of each effect. Where a change to it may or may not be in place, it returns both.
func (t *tree) extend(effects []Effect, level andyx.Object, own *delta, orderOf func(*delta) order) (extended []Effect) {
	d, changed := t.deltas.Load(level.Path)
	when := later
	switch {
	case level.Path == own.path:
		d, when = own, together
	case changed && d.created: // there is no topic without it
		when = earlier
	case changed:
		when = orderOf(d)
	}
	for _, e := range effects {
		if when == later || when == eitherOrder {
			extended = append(extended, t.step(e, level, level, nil))
		}
		if when == later {
			continue
		}
		after := andyx.Object{Path: level.Path, Settings: d.after}
		without := after
		if when == together {
			without = level
		}
		if d != own {
			e.with = append(slices.Clip(e.with), d)
		}
		extended = append(extended, t.step(e, after, without, d.unknown))
	}
	return extended
}

func (t *tree) step(e Effect, after, without andyx.Object, unknown []andyx.Setting) Effect {
	isUnknown := func(s andyx.Setting) bool { return t.unread[after.Path] || slices.Contains(unknown, s) }
	e.After, e.without = append(slices.Clip(e.After), after), append(slices.Clip(e.without), without)
	e.unknown[Retention] = isUnknown(andyx.SettingRetention) || e.unknown[Retention] && !after.Retention.IsSet()
	e.unknown[Access] = isUnknown(andyx.SettingAuthorization) || e.unknown[Access]
	return e
}
