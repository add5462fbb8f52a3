package review

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/inheritance"
	"terraform-provider-andyx/internal/prose"
)

// inheritanceChecks has a check for each rule about what topics inherit.
func inheritanceChecks() (checks []check) {
	for _, rule := range inheritance.All() {
		c := check{Rule: rule.Rule, Needs: need(needInheritors), Find: func(p *pass) []finding.Finding { return p.findHarm(rule) }}
		if rule == inheritance.ClientsLockedOut {
			c.Needs = need(needInheritors, needLockedOutClients)
		}
		checks = append(checks, c)
	}
	return checks
}

func needInheritors(p *pass) (n needs) {
	for _, c := range p.objects {
		if c.affects(finding.Retention) || c.affects(finding.Access) {
			n.inheritors = append(n.inheritors, c.target)
		}
	}
	return n
}

func needLockedOutClients(p *pass) (n needs) {
	for _, c := range p.objects {
		asksForToken := c.after.Authorization && !c.before.Authorization
		if c.level != nil && !c.isNew && asksForToken {
			n.tokens = append(n.tokens, c.target)
		}
		if c.touches(finding.Access) && (asksForToken || c.Kind == andyx.Tenant && !c.after.Active) {
			n.clientsIn = append(n.clientsIn, c.target)
		}
	}
	return n
}

// affects reports whether a change sets an aspect for topics. A new component takes the levels' settings as its own.
func (c *Change) affects(a finding.Aspect) bool {
	return c.touches(a) || c.isNew && c.Kind == andyx.Component
}

// findHarm makes a finding for each change to a level that has a part in a harm, in any mix.
func (p *pass) findHarm(rule *inheritance.Rule) (findings []finding.Finding) {
	wording := inheritance.Context{Policy: p.policy, Clients: p.clientsOf, Tokens: p.tokensAfter()}
	for _, c := range p.objects {
		if !c.affects(rule.Aspect) {
			continue
		}
		var advice []string
		f, found := rule.Find(p.policy, finding.Object(c.Resource, c.target), p.inheritors(c.target), func(lineage harm.Lineage, check harm.Check) []harm.Effect {
			effects := lineage.Certain(c.level, check)
			if len(effects) > 0 {
				advice = append(advice, p.orderAdvice(lineage, rule.Aspect, check, effects), noteUnseen(lineage))
				advice = append(advice, p.otherPlans(c, rule.Aspect, effects)...)
			}
			return p.markReverts(lineage, check, effects)
		})
		if found {
			rule.Describe(&f, wording)
			findings = append(findings, f.With(prose.New(group.Distinct(advice)...)))
		}
	}
	return findings
}

// orderAdvice is for a harm that is gone, or less bad, once all the changes are in place.
func (p *pass) orderAdvice(lineage harm.Lineage, aspect finding.Aspect, check harm.Check, effects []harm.Effect) string {
	atEnd := check(lineage.Before().Chain(), lineage.After().Chain())
	for _, e := range effects {
		if !slices.ContainsFunc(e.Harms, func(h harm.Harm) bool { return !h.CoveredBy(atEnd) }) {
			continue
		}
		for _, change := range lineage.After().Changes() {
			if other := p.causes[change]; other != nil && other.touches(aspect) && !slices.Contains(e.Mix.Changes(), change) {
				return fmt.Sprintf("This is a moment during the apply. The change to %s would improve it, but can be written later, or not "+
					"at all. Use two applies, with that change first.", other.target)
			}
		}
	}
	return ""
}

func noteUnseen(lineage harm.Lineage) string {
	for _, level := range lineage {
		if level.Unseen {
			return fmt.Sprintf("No plan has read %s, so an offline review takes its settings at their worst. Add a plan that holds it, "+
				"or review against the node.", level.Path)
		}
	}
	return ""
}

// otherPlans names the changes of other plans that the effects depend on, or may.
func (p *pass) otherPlans(c *Change, aspect finding.Aspect, effects []harm.Effect) (texts []string) {
	for _, e := range effects {
		for _, change := range e.Mix.Changes() {
			other := p.causes[change]
			if other == nil || other.File == c.File || !other.touches(aspect) {
				continue
			}
			if aspect.IsUnknown(e.Mix) || aspect.Describe(e.Mix.Chain()) != aspect.Describe(e.Mix.Without(change).Chain()) {
				texts = append(texts, fmt.Sprintf("This takes into account another plan's change to %s.", other.Where()))
			}
		}
	}
	return texts
}
