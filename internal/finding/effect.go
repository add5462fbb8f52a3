package finding

import (
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/harm"
)

// Aspect is a part of what a topic inherits.
type Aspect int

// The aspects.
const (
	Retention Aspect = iota
	Access
)

func (a Aspect) String() string { return [...]string{"Retention", "Access"}[a] }

// Settings lists the arguments of a level that decide the aspect.
func (a Aspect) Settings() []andyx.Setting {
	if a == Retention {
		return []andyx.Setting{andyx.SettingRetention}
	}
	return []andyx.Setting{andyx.SettingAuthorization, andyx.SettingActive}
}

// Describe says what applies at the end of a chain.
func (a Aspect) Describe(chain andyx.Chain) string {
	if a == Retention {
		return chain.Retention().String()
	}
	if !chain[0].Active {
		return "tenant inactive"
	}
	var levels []string
	for _, level := range chain.RequiredTokens() {
		levels = append(levels, andyx.Quote(level.ID()))
	}
	if levels == nil {
		return "open to any client"
	}
	return "a token of " + strings.Join(levels, " and of ")
}

// IsUnknown reports whether the aspect depends on a value of the mix that is not known.
func (a Aspect) IsUnknown(mix harm.Mix) bool {
	if !mix.HasUnknown() {
		return false
	}
	outcomes := mix.Outcomes()
	return slices.ContainsFunc(outcomes, func(other andyx.Chain) bool { return a.Describe(other) != a.Describe(outcomes[0]) })
}

// Effect is what one level inherits. All the topics of a component inherit the same.
type Effect struct {
	Path     andyx.Path
	Topics   []andyx.Path // the existing ones, of a component
	Unlisted bool         // it may hold further topics, which could not be listed
	// Before is the node before the run. After is the node at some moment of it, which need not be the end: a sweep or
	// a client can come between two writes.
	Before, After               andyx.Chain
	BeforeUnknown, AfterUnknown bool
	Harms                       []harm.Harm // without a rule or a scope
}

// Scopes is where the effect does its harm: on its topics, or else on the level itself.
func (e Effect) Scopes() []andyx.Path {
	if len(e.Topics) == 0 || e.Unlisted {
		return slices.Concat([]andyx.Path{e.Path}, e.Topics)
	}
	return e.Topics
}

// Inheritor is a level at or below one that changes.
type Inheritor struct {
	Lineage  harm.Lineage
	Topics   []andyx.Path // the existing ones, of a component
	Unlisted bool         // it may hold further topics, which could not be listed
}

// HasTopics reports whether the level holds topics itself, or may.
func (in Inheritor) HasTopics() bool { return len(in.Topics) > 0 || in.Unlisted }

// Path is the level itself.
func (in Inheritor) Path() andyx.Path { return in.Lineage[len(in.Lineage)-1].Path }

// ForEffects makes a finding, as yet without text, of the harm that judge finds for the inheritors of a level.
func ForEffects(level Subject, aspect Aspect, inheritors []Inheritor, judge func(Inheritor) (_ []harm.Effect, judged bool)) (f Finding, found bool) {
	f = Finding{Subject: level, Aspect: aspect, Setting: aspect.Settings()[0]}
	var spared []Inheritor
	for _, in := range inheritors {
		effects, judged := judge(in)
		if len(effects) == 0 {
			if in.HasTopics() || judged && in.Path().Kind() == andyx.Component {
				spared = append(spared, in)
			}
			continue
		}
		f.Topics = append(f.Topics, in.Topics...)
		for _, e := range effects {
			f.Effects = append(f.Effects, Effect{
				Path: in.Path(), Topics: in.Topics, Unlisted: in.Unlisted, Harms: e.Harms,
				Before: in.Lineage.Before().Chain(), BeforeUnknown: aspect.IsUnknown(e.Mix.Start()),
				After: e.Mix.Chain(), AfterUnknown: aspect.IsUnknown(e.Mix),
			})
		}
	}
	if f.Effects == nil {
		return Finding{}, false
	}
	for _, in := range spared {
		f.Unaffected = append(f.Unaffected, Effect{Path: in.Path(), Before: in.Lineage.Before().Chain(), After: in.Lineage.After().Chain()})
	}
	return f, true
}

// HasHarm reports whether one of the finding's effects has a harm that matches.
func (f *Finding) HasHarm(match func(harm.Harm) bool) bool {
	return slices.ContainsFunc(f.Effects, func(e Effect) bool { return slices.ContainsFunc(e.Harms, match) })
}

// Place is the lowest level that holds all of the finding's effects.
func (f *Finding) Place() andyx.Path {
	paths := make([]andyx.Path, len(f.Effects))
	for i, e := range f.Effects {
		paths[i] = e.Path
	}
	return andyx.CommonAncestor(paths)
}

// Overrides lists the levels below the subject whose own retention, which stays as it is, keeps their topics unaffected.
func (f *Finding) Overrides() []andyx.LevelRetention {
	var overrides []andyx.LevelRetention
	for _, e := range f.Unaffected {
		if own := e.After.Retention(); f.Aspect == Retention && own.Source.Kind() > f.Path.Kind() && own == e.Before.Retention() {
			overrides = append(overrides, own)
		}
	}
	return group.Distinct(overrides)
}
