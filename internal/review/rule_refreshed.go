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
func findRefreshed(rule *finding.Rule, aspect finding.Aspect, check harm.Check) func(*pass) []finding.Finding {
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
				if !in.HasTopics() {
					return nil
				}
				return in.Lineage.AtEnd(levels[r.Path].Changes[0], check)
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
