package drift

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/review"
)

// differs blames nobody on a node that has peers, which may simply have missed the change.
func (p *pass) differs() string {
	if len(p.info.Peers) > 0 {
		return "differs from the state on this node"
	}
	return "was changed outside Terraform"
}

// repair is reapply, and says whether the gate would stop that apply.
func (p *pass) repair(o object) string {
	if !o.touches(finding.Retention) && !o.touches(finding.Access) {
		return p.reapply(o.Resource)
	}
	inheritors := p.inheritors(o.level())
	for i := range inheritors {
		inheritors[i].Lineage = reversed(inheritors[i].Lineage)
	}
	var stopping []string
	for _, rule := range review.InheritanceRules() {
		if rule.Severity < finding.Danger && !slices.Contains(p.Policy.FailOn.Rules, rule.Rule) {
			continue
		}
		if slices.ContainsFunc(inheritors, func(in finding.Inheritor) bool {
			check, undo := rule.CheckFor(in), in.Lineage[o.path.Kind().Depth()-1].Changes[0]
			return check != nil && len(in.Lineage.Certain(undo, check)) > 0
		}) {
			stopping = append(stopping, rule.Name)
		}
	}
	if stopping == nil {
		return p.reapply(o.Resource)
	}
	slices.Sort(stopping)
	return fmt.Sprintf("%s That plan will need an accept block for %s.", p.reapply(o.Resource), strings.Join(stopping, " and for "))
}

// reversed is the run that brings the node back to the states.
func reversed(lineage harm.Lineage) harm.Lineage {
	lineage = slices.Clone(lineage)
	for i, level := range lineage {
		if len(level.Changes) > 0 {
			lineage[i].Before, lineage[i].Changes = level.Changes[0].After, []*harm.Change{{After: level.Before}}
		}
	}
	return lineage
}

// reapply says which state undoes a difference.
func (p *pass) reapply(r finding.Resource) string {
	state := fmt.Sprintf("the state %q", r.File)
	if r.File == "-" {
		state = "this state"
	}
	if len(p.info.Peers) > 0 {
		return fmt.Sprintf("This node may have missed a change that was applied to a peer. To bring it in line, apply the "+
			"configuration of %s with endpoint = %q.", state, p.info.Endpoint)
	}
	return fmt.Sprintf("To restore it, apply the configuration of %s.", state)
}
