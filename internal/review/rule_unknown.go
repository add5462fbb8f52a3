package review

import (
	"fmt"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/harm"
)

var unknownUntilApply = &finding.Rule{
	Name: "unknown-until-apply", Severity: finding.Warning,
	Doc: finding.Doc{
		Meaning: "Whether the change does harm depends on a value that the plan does not have.",
		Example: "`hard_ttl` comes from a resource that the same plan creates.",
		Fix:     "First apply what the value depends on, with `-target`.",
	},
}

const unknownDetail = "It depends on a value that the plan does not have. To review it, first apply what that value depends on, with -target."

func findUnknown(p *pass) (findings []finding.Finding) {
	for _, c := range p.writing() {
		findings = append(findings, p.unknownEffects(c, finding.Retention, "retention")...)
		findings = append(findings, p.unknownEffects(c, finding.Access, "authorization")...)
		findings = append(findings, p.unknownID(c)...)
	}
	for _, c := range p.tokens {
		findings = append(findings, p.unknownLife(c)...)
	}
	return findings
}

// checksThatMatter lists the checks of an aspect whose rule is a danger, or fails under the policy.
func (p *pass) checksThatMatter(aspect finding.Aspect) (checks []CheckFor) {
	rules := InheritanceRules()
	for _, l := range limits {
		rules = append(rules, InheritanceRule{l.Rule, l.aspect, l.checkFor(p.policy)})
	}
	for _, rule := range rules {
		if rule.Aspect == aspect && (rule.Severity >= finding.Danger || p.policy.FailOn.Includes(rule.Rule, rule.Severity)) {
			checks = append(checks, rule.CheckFor)
		}
	}
	return checks
}

// unknownEffects finds the levels that a change harms for some value of what is not known.
func (p *pass) unknownEffects(c *Change, aspect finding.Aspect, name string) []finding.Finding {
	if !c.touches(aspect) && !c.createsComponent() {
		return nil
	}
	checks := p.checksThatMatter(aspect)
	var others []string
	f, found := finding.ForEffects(finding.Object(c.Resource, c.target), aspect, p.inheritors(c.target), func(in finding.Inheritor) []harm.Effect {
		for _, pick := range checks {
			if check := pick(in); check != nil {
				if effects := in.Lineage.Possible(c.level, check); len(effects) > 0 {
					others = append(others, p.otherPlans(c, aspect, effects[:1])...)
					return []harm.Effect{{Mix: effects[0].Mix, Harms: []harm.Harm{{}}}}
				}
			}
		}
		return nil
	})
	switch {
	case found && len(f.Topics) == 0:
		f.Describe(fmt.Sprintf("The policy cannot be checked for %s until apply", c.target), unknownDetail)
	case found:
		f.Describe(fmt.Sprintf("The %s of the topics in %s is not known until apply", name, c.target), unknownDetail)
	case p.offline && !c.isNew:
		return []finding.Finding{finding.New(c.subject(), fmt.Sprintf("The %s of %s changes, and not all of its topics are known", name, c.target),
			"An offline review cannot see the topics that no plan holds. Review this change against the node before you approve it.")}
	default:
		return nil
	}
	f.Detail = andyx.Paragraphs(f.Detail, andyx.Paragraphs(group.Distinct(others)...))
	if p.offline {
		f.Detail = andyx.Paragraphs(f.Detail, "It may also depend on a level that no plan holds, which an offline review cannot see.")
	}
	return []finding.Finding{f}
}

func (p *pass) unknownID(c *Change) []finding.Finding {
	switch {
	case c.UnknownID == "" || !c.Kind.IsLevel():
	case c.Adopts != No:
		return []finding.Finding{finding.New(c.subject(), fmt.Sprintf("It is not known until apply which %s this resource adopts", c.Kind), "With adopt_existing, "+
			"it takes over one that has the same id, and overwrites its retention and authorization. To review that, first apply "+
			"what the id depends on, with -target.")}
	case len(p.policy.RequiresWithin(andyx.Path{})) > 0 || p.policy.FailOn.Includes(HardTTLLost, HardTTLLost.Severity):
		return []finding.Finding{finding.New(c.subject(), fmt.Sprintf("The policy cannot be checked for a new %s until apply", c.Kind),
			"Its id is not known in the plan. The apply checks the policy, and may stop there.")}
	}
	return nil
}

func (p *pass) unknownLife(c *TokenChange) []finding.Finding {
	if !c.issues() {
		return nil
	}
	limit, life := strictestTokenLimit(p.policy, c.Planned.Scope).MaxTokenLife, c.life(p.now)
	if !limit.Set || life != 0 && (c.Planned.Scope.IsObject() || life <= limit.TTL.Duration()) {
		return nil
	}
	return []finding.Finding{finding.New(c.newToken(), "The policy cannot be checked for a new token until apply",
		"Its scope or its expiry is not known in the plan. The apply checks max_token_life, and may stop there.")}
}
