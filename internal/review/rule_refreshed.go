package review

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/inheritance"
)

// Refresh is a level that a plan's refresh has found changed outside Terraform.
type Refresh struct {
	finding.Resource
	Path          andyx.Path
	Before, After andyx.Settings
}

// refreshChecks find what has been done outside Terraform, and what the plans would take into the state without undoing
// it. That is a warning, because the apply adds nothing to it.
func refreshChecks() []check {
	checks := []check{
		{Destroyed, nil, findForgotten(func(s finding.Subject) bool { return s.Kind != andyx.TokenKind })},
		{tokenRevoked, nil, findForgotten(func(s finding.Subject) bool { return s.Kind == andyx.TokenKind })},
	}
	for _, rule := range inheritance.Harms {
		checks = append(checks, check{rule.Rule, need(needRefreshedLevels), func(p *pass) []finding.Finding { return p.findRefreshed(rule) }})
	}
	return checks
}

func needRefreshedLevels(p *pass) (n needs) {
	for _, level := range p.refreshed {
		n.inheritors = append(n.inheritors, level.Path)
	}
	return n
}

func (p *pass) findRefreshed(rule *inheritance.Rule) (findings []finding.Finding) {
	levels := map[andyx.Path]harm.Level{}
	for _, r := range p.refreshed {
		levels[r.Path] = harm.Level{Path: r.Path, Before: r.Before, Changes: []*harm.Change{{After: r.After}}}
	}
	for _, r := range p.refreshed {
		if slices.ContainsFunc(p.levels[r.Path].Changes, func(c *harm.Change) bool { return p.causes[c].touches(rule.Aspect) }) {
			continue
		}
		f, found := rule.Find(p.policy, finding.Object(r.Resource, r.Path), p.inheritorsUnder(levels, r.Path), func(lineage harm.Lineage, check harm.Check) []harm.Effect {
			return lineage.AtEnd(levels[r.Path].Changes[0], check)
		})
		if found {
			f.Severity = finding.Warning
			f.Describe(fmt.Sprintf("The state will take in a harmful change to %s that was made outside Terraform", r.Path),
				fmt.Sprintf("The node has this change already, and the plan does not undo it. After this apply, drift no longer reports it as %s. "+
					"Find out who made it. To undo it, apply a configuration with the old value instead.", rule.Name))
			findings = append(findings, f)
		}
	}
	return findings
}

// inheritorsUnder is inheritors with other changes in place of the plans'.
func (p *pass) inheritorsUnder(changed map[andyx.Path]harm.Level, top andyx.Path) []finding.Inheritor {
	inheritors := p.inheritors(top)
	for _, in := range inheritors {
		for i, level := range in.Lineage {
			in.Lineage[i] = harm.Level{Path: level.Path, Before: level.Before}
			if other, found := changed[level.Path]; found {
				in.Lineage[i] = other
			}
		}
	}
	return inheritors
}

// addLost sorts what a plan's refresh has found gone by whether the plan creates it again.
func (p *pass) addLost(plan *Plan) {
	planned := map[string]bool{}
	for _, c := range plan.Objects {
		planned[c.Address] = true
	}
	for _, c := range plan.Tokens {
		planned[c.Address] = true
	}
	for _, s := range plan.Lost {
		if !planned[s.Address] {
			p.forgotten = append(p.forgotten, s)
		} else if !s.IsElsewhere(p.fingerprint) { // a restore undoes nobody's change
			p.recreated[address{s.File, s.Address}] = true
		}
	}
}

// findForgotten finds what is gone or revoked.
func findForgotten(wanted func(finding.Subject) bool) func(*pass) []finding.Finding {
	return func(p *pass) (findings []finding.Finding) {
		for _, s := range p.forgotten {
			if wanted(s) {
				f := finding.New(s, fmt.Sprintf("The state will forget %s %q, which was removed outside Terraform", s.Kind, s.ID()),
					"The plan does not create it again. After this apply, drift no longer reports it as missing. Find out who removed it.")
				f.Severity = finding.Warning
				findings = append(findings, f)
			}
		}
		return findings
	}
}
