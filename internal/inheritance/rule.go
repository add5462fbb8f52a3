// Package inheritance holds the rules about what topics inherit. The provider, review, drift and report use the same values.
package inheritance

import (
	"slices"

	"terraform-provider-andyx/internal/access"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/policy"
)

// Rule is a harm to look for, its wording, and how it can get worse.
type Rule struct {
	*finding.Rule
	Aspect finding.Aspect

	// check gives nil for a level on which there is nothing to look for.
	check    func(*policy.Policy, finding.Inheritor) harm.Check
	worse    []harm.Check
	describe func(*finding.Finding, Context)
}

// Harms lists the rules about a change for the worse.
var Harms = []*Rule{RetentionShortened, HardTTLLost, TopicsOpened, ClientsLockedOut, TokenDropped}

// All lists Harms and the rules of Limits.
func All() []*Rule {
	all := slices.Clone(Harms)
	for _, l := range Limits {
		all = append(all, l.Rule)
	}
	return all
}

// Context is what the wording of a finding depends on.
type Context struct {
	Policy   *policy.Policy
	Happened bool // the harm is on the node already, and not in a plan
	// Only ClientsLockedOut asks for the clients of topics, and the tokens of a level.
	Clients func(topics []andyx.Path) []finding.Client
	Tokens  func(level andyx.Path) access.TokenSet
}

func (c Context) tense(planned, happened string) string {
	if c.Happened {
		return happened
	}
	return planned
}

// Judge finds what a level's change does to one lineage, as the methods of harm.Lineage do.
type Judge func(harm.Lineage, harm.Check) []harm.Effect

// Effects judges one level below a change.
func (r *Rule) Effects(under *policy.Policy, in finding.Inheritor, judge Judge) []harm.Effect {
	if check := r.check(under, in); check != nil {
		return judge(in.Lineage, check)
	}
	return nil
}

// Find makes a finding, as yet without text, if a level's change harms one of its inheritors.
func (r *Rule) Find(under *policy.Policy, level finding.Subject, inheritors []finding.Inheritor, judge Judge) (_ finding.Finding, found bool) {
	return finding.ForEffects(level, r.Aspect, inheritors, func(in finding.Inheritor) ([]harm.Effect, bool) {
		return r.Effects(under, in, judge), r.check(under, in) != nil
	})
}

// Describe writes the text of a finding.
func (r *Rule) Describe(f *finding.Finding, c Context) { r.describe(f, c) }

// Covers reports whether a finding about what a component inherited once still says all about what it inherits now.
func (r *Rule) Covers(was, now andyx.Chain) bool {
	return !slices.ContainsFunc(r.worse, func(check harm.Check) bool { return len(check(was, now)) > 0 })
}

// onTopics looks for a harm on each level that has topics.
func onTopics(check harm.Check) func(*policy.Policy, finding.Inheritor) harm.Check {
	return func(_ *policy.Policy, in finding.Inheritor) harm.Check {
		if !in.HasTopics() {
			return nil
		}
		return check
	}
}
