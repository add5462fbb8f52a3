package drift

import (
	"fmt"

	"terraform-provider-andyx/internal/access"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/inheritance"
	"terraform-provider-andyx/internal/prose"
)

// inheritanceChecks has a check for each rule about what topics inherit.
func inheritanceChecks() (checks []check) {
	for _, rule := range inheritance.Harms {
		checks = append(checks, check{Rule: rule.Rule, Find: func(p *pass) []finding.Finding { return p.findHarm(rule) }})
	}
	for _, limit := range inheritance.Limits {
		checks = append(checks, check{Rule: limit.Rule.Rule, Find: func(p *pass) []finding.Finding { return p.findBreaches(limit) }})
	}
	return checks
}

// findHarm makes a finding for each level that differs from its state, and so has a part in a harm.
func (p *pass) findHarm(rule *inheritance.Rule) (findings []finding.Finding) {
	wording := inheritance.Context{
		Policy: p.Policy, Happened: true,
		Clients: func(topics []andyx.Path) []finding.Client {
			return access.ClientsIn(p.found, p.connections, p.held, topics...)
		},
		Tokens: group.Memoize(func(level andyx.Path) access.TokenSet { return access.NewTokenSet(p.liveTokens[level]) }),
	}
	for _, o := range p.objects {
		f, found := p.harmBy(o, rule)
		if !found {
			continue
		}
		rule.Describe(&f, wording)
		if rule.Aspect == finding.Retention {
			f.Recorded = finding.RecordedIn(p.found, o.path)
		}
		findings = append(findings, f.With(prose.New(fmt.Sprintf("This %s %s. %s", o.path.Kind(), p.differs(o), p.repair(o)))))
	}
	return findings
}

// harmBy is the finding, as yet without text, for a level whose difference breaks a rule.
func (p *pass) harmBy(o object, rule *inheritance.Rule) (_ finding.Finding, found bool) {
	if !o.touches(rule.Aspect) {
		return finding.Finding{}, false
	}
	level := o.level()
	return rule.Find(p.Policy, o.subject(), p.inheritors(level), func(lineage harm.Lineage, check harm.Check) []harm.Effect {
		return lineage.AtEnd(level.Changes[0], check)
	})
}

// dangersOf lists the rules about inheritance that are a danger, and that a level's difference breaks.
func (p *pass) dangersOf(o object) (broken []*inheritance.Rule) {
	for _, rule := range inheritance.All() {
		if _, found := p.harmBy(o, rule); found && rule.Severity >= finding.Danger {
			broken = append(broken, rule)
		}
	}
	return broken
}

// findBreaches holds each component against one argument of the require blocks.
func (p *pass) findBreaches(limit *inheritance.Limit) (findings []finding.Finding) {
	for _, component := range p.found.Of(andyx.Component) {
		if len(p.Policy.Requires(component)) == 0 || p.onlyTokensOf(component) {
			continue
		}
		lineage := p.lineage(component)
		effect := finding.Effect{Path: component, Topics: p.topicsIn(component), Before: lineage.Before().Chain(), After: lineage.After().Chain()}
		findings = append(findings, limit.Breach(p.Policy, p.found, p.managed[component], effect)...)
	}
	return findings
}
