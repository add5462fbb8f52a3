package review

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
)

// Refresh is a level that a plan's refresh has found changed outside Terraform.
type Refresh struct {
	finding.Resource
	Path          andyx.Path
	Before, After andyx.Settings
}

// findRefreshed finds the harm that has been done outside Terraform, and that the plans would take into the state
// without undoing it. It is a warning, because the apply adds nothing to it.
func findRefreshed(rule *finding.Rule, aspect finding.Aspect, pick CheckFor) func(*pass) []finding.Finding {
	return func(p *pass) (findings []finding.Finding) {
		levels := map[andyx.Path]harm.Level{}
		for _, r := range p.refreshed {
			levels[r.Path] = harm.Level{Path: r.Path, Before: r.Before, Changes: []*harm.Change{{After: r.After}}}
		}
		for _, r := range p.refreshed {
			if slices.ContainsFunc(p.levels[r.Path].Changes, func(c *harm.Change) bool { return p.causes[c].touches(aspect) }) {
				continue
			}
			inheritors := p.inheritors(r.Path)
			for _, in := range inheritors {
				for i, level := range in.Lineage {
					in.Lineage[i] = harm.Level{Path: level.Path, Before: level.Before}
					if refreshed, found := levels[level.Path]; found {
						in.Lineage[i] = refreshed
					}
				}
			}
			f, found := finding.ForEffects(finding.Object(r.Resource, r.Path), aspect, inheritors, func(in finding.Inheritor) []harm.Effect {
				if check := pick(in); check != nil {
					return in.Lineage.AtEnd(levels[r.Path].Changes[0], check)
				}
				return nil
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
}

// forgotten lists what the refresh has found gone, and the plan does not create again.
func (plan *Plan) forgotten() []finding.Subject {
	planned := map[string]bool{}
	for _, c := range plan.Objects {
		planned[c.Address] = true
	}
	for _, c := range plan.Tokens {
		planned[c.Address] = true
	}
	return slices.DeleteFunc(slices.Clone(plan.Lost), func(s finding.Subject) bool { return planned[s.Address] })
}

// findForgotten is findRefreshed for what is gone or revoked.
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
