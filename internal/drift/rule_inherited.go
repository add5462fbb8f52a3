package drift

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/review"
)

func findRetentionShortened(p *pass) []finding.Finding {
	return p.findHarm(finding.Retention, review.OnTopics(harm.DeletesSooner), func(f *finding.Finding) {
		f.Describe(fmt.Sprintf("Messages in %s are deleted sooner than declared", f.Path), review.ExplainSweep(f))
	})
}

func findHardTTLLost(p *pass) []finding.Finding {
	return p.findHarm(finding.Retention, review.CheckHardTTL, func(f *finding.Finding) {
		review.DescribeHardTTLLost(f, fmt.Sprintf("Topics in %s have lost their hard TTL", f.Path))
	})
}

func findTopicsOpened(p *pass) []finding.Finding {
	return p.findHarm(finding.Access, review.OnTopics(harm.Opens), func(f *finding.Finding) {
		f.Describe(fmt.Sprintf("Topics in %s are open to any client", f.Place()), review.OpenedDetail)
	})
}

func findClientsLockedOut(p *pass) []finding.Finding {
	return p.findHarm(finding.Access, review.OnTopics(harm.LocksOut), func(f *finding.Finding) {
		tokens := review.NewTokenSet(p.liveTokens[f.Path])
		var levels []andyx.Path
		if f.HasHarm(func(h harm.Harm) bool { return h.TokenOf == f.Path }) {
			levels = append(levels, f.Path)
		}
		f.Clients = review.CheckClients(review.ClientsIn(p.found, p.connections, p.held, f.Topics...), levels, map[andyx.Path]review.TokenSet{f.Path: tokens})
		if f.HasHarm(func(h harm.Harm) bool { return h.Deactivation }) {
			f.Describe(fmt.Sprintf("Clients of %s are refused", f.Path), review.DeactivatedDetail)
			return
		}
		review.DescribeLockOut(f, "need one more token", tokens, false)
	})
}

func findTokenDropped(p *pass) []finding.Finding {
	return p.findHarm(finding.Access, review.OnTopics(harm.DropsToken), func(f *finding.Finding) {
		f.Describe(fmt.Sprintf("Clients no longer need a token of %s", f.Path), review.DroppedDetail)
	})
}

// findHarm makes a finding for each level that differs from its state, and so has a part in a harm.
func (p *pass) findHarm(aspect finding.Aspect, pick review.CheckFor, describe func(*finding.Finding)) (findings []finding.Finding) {
	for _, o := range p.objects {
		if !o.touches(aspect) {
			continue
		}
		level := o.level()
		f, found := finding.ForEffects(o.subject(), aspect, p.inheritors(level), func(in finding.Inheritor) []harm.Effect {
			if check := pick(in); check != nil {
				return in.Lineage.AtEnd(level.Changes[0], check)
			}
			return nil
		})
		if found {
			describe(&f)
			f.Detail = andyx.Paragraphs(f.Detail, fmt.Sprintf("This %s %s. %s", o.path.Kind(), p.differs(o), p.repair(o)))
			if aspect == finding.Retention {
				f.Recorded = finding.RecordedIn(p.found, o.path)
			}
			findings = append(findings, f)
		}
	}
	return findings
}

// rulesBrokenBy lists the rules about inheritance that a level's difference breaks.
func (p *pass) rulesBrokenBy(o object) (broken []review.InheritanceRule) {
	if !o.touches(finding.Retention) && !o.touches(finding.Access) {
		return nil
	}
	level := o.level()
	inheritors := p.inheritors(level)
	return slices.DeleteFunc(review.InheritanceRules(p.Policy), func(rule review.InheritanceRule) bool {
		return !slices.ContainsFunc(inheritors, func(in finding.Inheritor) bool {
			check := rule.CheckFor(in)
			return check != nil && len(in.Lineage.AtEnd(level.Changes[0], check)) > 0
		})
	})
}

// findBreaches holds each component against one argument of the require blocks.
func findBreaches(limit review.Limit) func(*pass) []finding.Finding {
	return func(p *pass) (findings []finding.Finding) {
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
}
