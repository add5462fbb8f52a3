package drift

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/inheritance"
)

// differs blames nobody where the node may simply have missed a change, or got one from a peer.
func (p *pass) differs(o object) string {
	switch {
	case o.source == defaults:
		return "is in no state, and differs from the defaults"
	case len(p.info.Peers) > 0 || o.IsElsewhere(p.info.Fingerprint):
		return "differs from the state on this node"
	}
	return "was changed outside Terraform"
}

// repair is reapply, and says whether the gate would stop that apply.
func (p *pass) repair(o object) string {
	switch {
	case o.source == defaults:
		return "If another state holds it, give drift that state too. Otherwise import it, to keep the setting or to restore the default."
	case o.source == deposedResource:
		return "Its resource is deposed, so no apply restores it. Finish the replacement, and import this one if it is still in use."
	case !o.touches(finding.Retention) && !o.touches(finding.Access):
		return p.reapply(o.Resource)
	}
	inheritors := p.inheritors(o.level())
	for i := range inheritors {
		inheritors[i].Lineage = reversed(inheritors[i].Lineage)
	}
	undo := func(lineage harm.Lineage, check harm.Check) []harm.Effect {
		return lineage.Certain(lineage[o.path.Kind().Depth()-1].Changes[0], check)
	}
	var stopping []string
	for _, rule := range inheritance.All() {
		if rule.Severity < finding.Danger && !slices.Contains(p.Policy.FailOn.Rules, rule.Rule) {
			continue
		}
		if slices.ContainsFunc(inheritors, func(in finding.Inheritor) bool {
			return len(rule.Effects(p.Policy, in, undo)) > 0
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
	if r.IsElsewhere(p.info.Fingerprint) {
		return fmt.Sprintf("To bring this node in line, apply the configuration of %s with ANDYX_ALLOW_OTHER_NODE=true and endpoint = %q. "+
			"If this node is a peer, then apply once more with that setting and the usual endpoint.", state, p.info.Endpoint)
	}
	return fmt.Sprintf("To restore it, apply the configuration of %s.", state)
}
