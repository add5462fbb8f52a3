package review

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/policy"
)

// CheckFor picks the harm to look for on a level. It gives nil if there is none.
type CheckFor func(finding.Inheritor) harm.Check

// OnTopics looks for a harm on each level that has topics.
func OnTopics(check harm.Check) CheckFor {
	return func(in finding.Inheritor) harm.Check {
		if !in.HasTopics() {
			return nil
		}
		return check
	}
}

// InheritanceRule is a rule about what topics inherit, with the harm that it looks for.
type InheritanceRule struct {
	*finding.Rule
	Aspect   finding.Aspect
	CheckFor CheckFor
}

// InheritanceRules lists them, for the code that asks which of them a change could break.
func InheritanceRules(under *policy.Policy) []InheritanceRule {
	rules := []InheritanceRule{
		{RetentionShortened, finding.Retention, OnTopics(harm.DeletesSooner)},
		{HardTTLLost, finding.Retention, CheckHardTTL},
		{TopicsOpened, finding.Access, OnTopics(harm.Opens)},
		{ClientsLockedOut, finding.Access, OnTopics(harm.LocksOut)},
		{TokenDropped, finding.Access, OnTopics(harm.DropsToken)},
	}
	for _, l := range limits {
		rules = append(rules, InheritanceRule{l.Rule, l.aspect, l.checkFor(under)})
	}
	return rules
}

// findHarm makes a finding for each change to a level that has a part in a harm, in any mix. describe writes its text.
func (p *pass) findHarm(aspect finding.Aspect, pick CheckFor, describe func(*Change, *finding.Finding)) (findings []finding.Finding) {
	for _, c := range p.objects {
		if !c.touches(aspect) && !c.createsComponent() {
			continue
		}
		var advice []string
		f, found := finding.ForEffects(finding.Object(c.Resource, c.target), aspect, p.inheritors(c.target), func(in finding.Inheritor) []harm.Effect {
			check := pick(in)
			if check == nil {
				return nil
			}
			effects := in.Lineage.Certain(c.level, check)
			if len(effects) > 0 {
				advice = append(advice, p.orderAdvice(in.Lineage, aspect, check, effects), p.noteUnseen(in.Lineage))
				advice = append(advice, p.otherPlans(c, aspect, effects)...)
			}
			return effects
		})
		if found {
			describe(c, &f)
			f.Detail = andyx.Paragraphs(f.Detail, c.noteUndo(aspect), andyx.Paragraphs(group.Distinct(advice)...))
			findings = append(findings, f)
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

func (p *pass) noteUnseen(lineage harm.Lineage) string {
	for _, level := range lineage {
		if p.isUnseen(level.Path) {
			return fmt.Sprintf("No plan holds %s, so an offline review takes it to have no retention, and authorization off.", level.Path)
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

// noteUndo is empty unless the change only puts back what the state held before the refresh.
func (c *Change) noteUndo(a finding.Aspect) string {
	if c.Recorded == nil || len(andyx.Diff(c.Kind, *c.Recorded, c.after).Among(a.Settings())) > 0 {
		return ""
	}
	return "This plan only undoes a change that was made outside Terraform. That change may have been an emergency fix, so " +
		"find out who made it. To keep it, put the node's value into the configuration."
}
