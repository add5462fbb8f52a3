package review

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
)

// EffectCheck looks at one component's effective values, before and after a change to one of its levels.
type EffectCheck struct {
	aspect Aspect
	worse  worseFunc
	// also matches further effects than those which make existing topics worse off. It may be nil.
	also func(Effect) bool
	// describe writes the finding, which holds the effects that match.
	describe func(impact, *Finding) error
	// override is what keeps a lower level unaffected, if something does.
	override string
}

// adviceFunc is what a caller adds to the finding of an EffectCheck.
type adviceFunc func(EffectCheck, *Finding) string

// checkEffects runs every EffectCheck whose aspect the change touches.
func checkEffects(i impact, advice adviceFunc, into *outcome) {
	for rule, check := range checks[EffectCheck]() {
		if !i.touches(check.aspect) {
			continue
		}
		effects, err := i.effects()
		if err != nil {
			into.add(rule, nil, err)
			continue
		}
		// The added components are only for the require blocks: review has none here, and could not foretell a stop.
		effects = slices.DeleteFunc(slices.Clone(effects), func(e Effect) bool { return e.Path != i.path && slices.Contains(i.added, e.Path) })
		findings := collect(i.path, check.aspect, effects, check.worse, func(e Effect) bool {
			return len(e.Topics) > 0 && e.worsens(check.aspect, check.worse) || check.also != nil && check.also(e)
		})
		for j := range findings {
			f := &findings[j]
			err = check.describe(i, f)
			f.Detail = andyx.Paragraphs(f.Detail, i.noteUndo(check.aspect), advice(check, f))
		}
		into.add(rule, findings, err)
	}
}

// collect makes one finding of the effects that match, or none. Of one level's effects it keeps the worst. There can be
// two, because neither of a short soft TTL and a longer hard one is worse than the other in every way.
func collect(p andyx.Path, a Aspect, effects []Effect, worse worseFunc, match func(Effect) bool) []Finding {
	f, seen := Finding{Path: p, Aspect: a, Setting: a.settings()[0], worse: worse}, map[andyx.Path]bool{}
	first := 0 // of the current level's effects
	for _, e := range effects {
		if !match(e) {
			continue
		}
		if !seen[e.Path] {
			seen[e.Path], first, f.Topics = true, len(f.Effects), append(f.Topics, e.Topics...)
		}
		if kept := f.Effects[first:]; !slices.ContainsFunc(kept, func(k Effect) bool { return !worse(k.After, e.After) }) {
			kept = slices.DeleteFunc(kept, func(k Effect) bool { return !worse(e.After, k.After) })
			f.Effects = append(f.Effects[:first+len(kept)], e)
		}
	}
	if f.Effects == nil {
		return nil
	}
	for _, e := range effects {
		if seen[e.Path] || len(e.Topics) == 0 {
			continue
		}
		seen[e.Path], f.unaffected = true, append(f.unaffected, e.Path)
		own := e.After.Retention()
		if a == Retention && own.Source.Kind() > p.Kind() && !slices.Contains(f.Overrides, own) {
			f.Overrides = append(f.Overrides, own)
		}
	}
	return []Finding{f}
}

// RequireCheck looks at one component's effective values, and at one argument of the policy's require blocks.
type RequireCheck struct {
	aspect Aspect
	// argument is the requirement as the file has it, or empty if the block does not set it.
	argument func(requirement) string
	broken   func(requirement, andyx.Chain) bool
	worse    worseFunc
	remedy   string
}

// find reports the effects that break a requirement, among those that count.
func (q RequireCheck) find(policy *Policy, p andyx.Path, effects []Effect, counts func(Effect) bool) []Finding {
	var texts []string
	findings := collect(p, q.aspect, effects, q.worse, func(e Effect) (broken bool) {
		if e.Path.Kind() != andyx.Component || e.unknown[q.aspect] || !counts(e) {
			return false
		}
		for _, r := range policy.requires {
			if !r.scope.Contains(e.Path) || q.argument(r) == "" || !q.broken(r, e.After) {
				continue
			}
			broken = true
			if text := fmt.Sprintf("The policy requires %s in %s.", q.argument(r), r.scope); !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
		return broken
	})
	for i := range findings {
		findings[i].write(fmt.Sprintf("%s breaks the policy", p), append(texts, q.remedy)...)
	}
	return findings
}

// checkChangedComponents looks only at the components that a change creates or makes worse, so that one which breaks
// the policy already blocks neither other work nor its own repair.
func (t *tree) checkChangedComponents(policy *Policy, i impact, into *outcome) {
	creates := i.created && i.path.Kind() == andyx.Component
	for rule, check := range checks[RequireCheck]() {
		if !creates && !i.touches(check.aspect) || !slices.ContainsFunc(policy.requires, func(r requirement) bool {
			return check.argument(r) != "" && (r.scope.Contains(i.path) || i.path.Contains(r.scope))
		}) {
			continue
		}
		effects, err := i.effects()
		into.add(rule, check.find(policy, i.path, effects, func(e Effect) bool {
			return creates || check.worse(e.without, e.After) && (t.isNew(e.Path) || check.worse(e.Before, e.After))
		}), err)
	}
}

// checkComponent looks at a component as it stands.
func checkComponent(policy *Policy, e Effect, into *outcome) {
	for rule, check := range checks[RequireCheck]() {
		into.add(rule, lasting(check.find(policy, e.Path, []Effect{e}, func(Effect) bool { return true })), nil)
	}
}
