package inheritance

import (
	"fmt"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/policy"
)

// Limit is an argument of a require block, with the rule that enforces it.
type Limit struct {
	*Rule
	remedy string
	// in reads the argument as the file has it, and the harm of breaking it. That is nil if the block does not set it.
	in func(policy.Require) (string, harm.Condition)
}

func newLimit(l *Limit) *Limit {
	l.check, l.describe = l.checkFor, func(f *finding.Finding, c Context) { l.explain(c.Policy, f) }
	return l
}

// Limits lists the arguments of a require block that are about components.
var Limits = []*Limit{MaxHardTTL, MinTTL, TokenRequired}

// MaxHardTTL is the limit max_hard_ttl.
var MaxHardTTL = newLimit(&Limit{
	Rule: &Rule{
		Rule: &finding.Rule{
			Name: "max-hard-ttl", Severity: finding.Danger, Arguments: []finding.Argument{finding.LongTTL},
			Doc: finding.Doc{
				Meaning: "A component has no hard TTL, or a longer one than a `require` block allows. A plan reports only the components that it creates or makes worse.",
				Example: "The policy has `max_hard_ttl = \"90d\"`, and a new component sets only `soft_ttl`.",
				Fix:     "Set a `hard_ttl` within the limit on the nearest level that has a retention.",
			},
		},
		Aspect: finding.Retention, worse: []harm.Check{harm.DeletesSooner, harm.KeepsLongerThan(0).Worsens},
	},
	remedy: "Set a hard_ttl within that limit on the nearest level that has a retention.",
	in: func(r policy.Require) (string, harm.Condition) {
		if !r.MaxHardTTL.Set {
			return "", nil
		}
		return fmt.Sprintf("max_hard_ttl = %q", r.MaxHardTTL), harm.KeepsLongerThan(r.MaxHardTTL.TTL)
	},
})

// MinTTL is the limit min_ttl.
var MinTTL = newLimit(&Limit{
	Rule: &Rule{
		Rule: &finding.Rule{
			Name: "min-ttl", Severity: finding.Danger, Arguments: []finding.Argument{finding.ShortTTL},
			Doc: finding.Doc{
				Meaning: "A component has a shorter TTL than a `require` block allows. A plan reports only the components that it creates or makes worse.",
				Example: "The policy has `min_ttl = \"1d\"`, and someone writes `\"3m\"` for three months.",
				Fix:     "Lengthen the TTL.",
			},
		},
		Aspect: finding.Retention, worse: []harm.Check{harm.DeletesSooner},
	},
	remedy: "Lengthen each TTL that is shorter.",
	in: func(r policy.Require) (string, harm.Condition) {
		if !r.MinTTL.Set {
			return "", nil
		}
		return fmt.Sprintf("min_ttl = %q", r.MinTTL), harm.DeletesWithin(r.MinTTL.TTL)
	},
})

// TokenRequired is the limit token.
var TokenRequired = newLimit(&Limit{
	Rule: &Rule{
		Rule: &finding.Rule{
			Name: "token-required", Severity: finding.Danger,
			Doc: finding.Doc{
				Meaning: "A component needs no token, although a `require` block asks for one. A plan reports only the components that it creates or opens.",
				Example: "The policy has `token = true`, and a new component has authorization on at no level.",
				Fix:     "Turn `authorization_enabled` on for the tenant, the product or the component.",
			},
		},
		Aspect: finding.Access, worse: []harm.Check{harm.Opens},
	},
	remedy: "Turn authorization_enabled on for the tenant, the product or the component.",
	in: func(r policy.Require) (string, harm.Condition) {
		if !r.Token {
			return "", nil
		}
		return "token = true", harm.IsOpen
	},
})

// checkFor looks only at the components that are new or get worse, so that one which breaks the policy already blocks
// neither other work nor its own repair.
func (l *Limit) checkFor(rules *policy.Policy, in finding.Inheritor) harm.Check {
	switch broken := l.broken(rules, in.Path()); {
	case broken == nil, in.Path().Kind() != andyx.Component && !in.Unlisted: // such a level stands for its unseen components
		return nil
	case in.Lineage[len(in.Lineage)-1].New:
		return broken.Holds
	default:
		return broken.Worsens
	}
}

// broken is the harm of breaking any block that applies to a level. It is nil if none does.
func (l *Limit) broken(rules *policy.Policy, level andyx.Path) harm.Condition {
	var conditions []harm.Condition
	for _, r := range rules.Requires(level) {
		if _, condition := l.in(r); condition != nil {
			conditions = append(conditions, condition)
		}
	}
	if conditions == nil {
		return nil
	}
	return func(chain andyx.Chain) (harms []harm.Harm) {
		for _, condition := range conditions {
			harms = append(harms, condition(chain)...)
		}
		return harm.Worst(harms)
	}
}

func (l *Limit) explain(rules *policy.Policy, f *finding.Finding) {
	var texts []string
	for _, e := range f.Effects {
		for _, r := range rules.Requires(e.Path) {
			if argument, condition := l.in(r); condition != nil && len(condition(e.After)) > 0 {
				texts = append(texts, fmt.Sprintf("The policy requires %s in %s.", argument, r.Scope))
			}
		}
	}
	f.Describe(fmt.Sprintf("%s breaks the policy", f.Path), append(group.Distinct(texts), l.remedy)...)
}

// Breach has a finding if a component, as an effect leaves it, breaks the limit.
func (l *Limit) Breach(rules *policy.Policy, found *andyx.Snapshot, resource finding.Resource, component finding.Effect) []finding.Finding {
	if broken := l.broken(rules, component.Path); broken != nil {
		component.Harms = broken(component.After)
	}
	if len(component.Harms) == 0 {
		return nil
	}
	f := finding.Finding{
		Subject: finding.Object(resource, component.Path), Lasting: true,
		Topics: component.Topics, Effects: []finding.Effect{component}, Aspect: l.Aspect,
	}
	if l.Aspect == finding.Retention {
		f.Recorded = finding.RecordedIn(found, component.After.Retention().Source)
	}
	l.explain(rules, &f)
	return []finding.Finding{f}
}
