package review

import (
	"cmp"
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/inheritance"
	"terraform-provider-andyx/internal/policy"
)

var unknownUntilApply = &finding.Rule{
	Name: "unknown-until-apply", Severity: finding.Danger, Arguments: []finding.Argument{finding.Settings},
	Doc: finding.Doc{
		Meaning: "A value, name or parent is not known in the plan, and could harm an existing topic or stop the apply. Offline, that includes the settings of a level that no plan holds. In the provider's plan this is only a warning, because the apply checks the real value.",
		Example: "`hard_ttl` comes from a resource that the same plan creates.",
		Fix:     "First apply what the value depends on, with `-target`. For a level that no plan holds, add its plan or review against the node. Or accept the finding, and apply with the policy.",
	},
}

const unknownDetail = "It depends on a value that the plan does not have. To review it, first apply what that value depends on, with -target."

// needPlaces is for placesIn.
func needPlaces(p *pass) (n needs) {
	if slices.ContainsFunc(p.writes(), func(w write) bool { return !w.place.IsObject() }) {
		n.children = []andyx.Path{{}}
	}
	return n
}

func needAdoptableTopics(p *pass) (n needs) {
	for _, c := range p.objects {
		if c.UnknownID != "" && c.Kind.IsLevel() && c.Adopts != No {
			n.topics = append(n.topics, c.Parent)
		}
	}
	return n
}

func findUnknown(p *pass) (findings []finding.Finding) {
	limited := map[andyx.Path][]andyx.Path{} // by parent, which many changes share
	for _, c := range p.writing() {
		findings = append(findings, p.unknownEffects(c, finding.Retention, "retention")...)
		findings = append(findings, p.unknownEffects(c, finding.Access, "authorization")...)
		findings = append(findings, p.unknownAdoption(c)...)
		findings = append(findings, p.unknownPlace(c, limited)...)
		findings = append(findings, p.unknownTenant(c)...)
		findings = append(findings, p.unknownArguments(c)...)
	}
	for _, c := range p.tokens {
		findings = append(findings, p.unknownLife(c)...)
	}
	return findings
}

// matters reports whether a rule is a danger, or fails under the policy.
func (p *pass) matters(rule *finding.Rule) bool {
	return rule.Severity >= finding.Danger || p.policy.FailOn.Includes(rule, rule.Severity)
}

// unknownEffects finds the levels that a change harms for some value of what is not known.
func (p *pass) unknownEffects(c *Change, aspect finding.Aspect, name string) []finding.Finding {
	if !c.affects(aspect) {
		return nil
	}
	rules := slices.DeleteFunc(inheritance.All(), func(rule *inheritance.Rule) bool { return rule.Aspect != aspect || !p.matters(rule.Rule) })
	possible := func(lineage harm.Lineage, check harm.Check) []harm.Effect { return lineage.Possible(c.level, check) }
	var details []string
	f, found := finding.ForEffects(finding.Object(c.Resource, c.target), aspect, p.inheritors(c.target), func(in finding.Inheritor) ([]harm.Effect, bool) {
		for _, rule := range rules {
			if effects := rule.Effects(p.policy, in, possible); len(effects) > 0 {
				details = append(details, fmt.Sprintf("With the real values, this change can break the rule %s.", rule.Name))
				details = append(details, p.explainUnknown(in.Lineage)...)
				details = append(details, p.otherPlans(c, aspect, effects[:1])...)
				h := harm.Harm{Setting: aspect.Settings()[0], RevertsDrift: p.revertsAny(effects[0].Mix, aspect.Settings())}
				return []harm.Effect{{Mix: effects[0].Mix, Harms: []harm.Harm{h}}}, true
			}
		}
		return nil, false
	})
	if !found {
		return nil
	}
	summary := fmt.Sprintf("The %s of the topics in %s is not known in the plan", name, c.target)
	if len(f.Topics) == 0 {
		summary = fmt.Sprintf("The %s of %s is not known in the plan", name, c.target)
	}
	f.Describe(summary, group.Distinct(details)...)
	return []finding.Finding{f}
}

// explainUnknown says why the settings of a lineage are not known, and how to make them known.
func (p *pass) explainUnknown(lineage harm.Lineage) (texts []string) {
	for _, level := range lineage {
		switch {
		case level.New && !p.created[level.Path]:
			return append(texts, fmt.Sprintf("It depends on %s, which is not on the node. Unless this run creates that, the apply will fail.", level.Path))
		case level.Unseen:
			texts = append(texts, noteUnseen(lineage)+" The provider reads the node, so it can still refuse the change after you accept this finding.")
		case slices.ContainsFunc(level.Changes, func(c *harm.Change) bool { return len(c.Unknown) > 0 }):
			texts = append(texts, unknownDetail)
		}
	}
	return texts
}

// unknownAdoption finds a create that may take over an object, although it is not known which, or whether there is one.
func (p *pass) unknownAdoption(c *Change) []finding.Finding {
	harmless := c.Kind == andyx.Topic || c.Kind.IsLeaf() && p.limits.KeepsDeleted
	mayStop := c.UnknownID != "" && p.matters(AlreadyExists) // the apply reports the adoption
	if c.Adopts == No || harmless && !mayStop {
		return nil
	}
	f := finding.New(c.subject(), fmt.Sprintf("It is not known until apply which %s this resource adopts", c.Kind),
		"With adopt_existing, it takes over one that has the same id, and overwrites its settings. "+unknownDetail)
	switch {
	case p.offline && c.creates():
		f.Describe(fmt.Sprintf("An offline review cannot see whether this resource adopts %s", c.To),
			"With adopt_existing, it takes over one that exists, and overwrites its settings. Review this plan against the node.")
	case c.Kind.IsLeaf() && c.creates() && !c.isNew && c.Recreates == No && len(c.Unknown) > 0:
		f.Describe(fmt.Sprintf("It is not known until apply whether adopting %s deletes it", c.To), unknownDetail)
	case c.UnknownID == "":
		return nil
	case p.offline || !c.Kind.IsLevel():
		f.Harms = p.anywhereIn(c.Parent, c.Kind)
	default:
		f.Topics = slices.DeleteFunc(slices.Clone(p.topicsIn(c.Parent)), func(topic andyx.Path) bool {
			return c.Name != "" && topic.Lineage()[c.Kind.Depth()-1].Name() != c.Name
		})
		if len(f.Topics) == 0 {
			if !mayStop {
				return nil
			}
			f.Harms = p.anywhereIn(c.Parent, c.Kind)
		}
	}
	return []finding.Finding{f.Concerning(andyx.SettingName)}
}

// anywhereIn is the harms of an object that can turn out to be anywhere in a parent.
func (p *pass) anywhereIn(parent andyx.Path, kind andyx.Kind) []harm.Harm {
	return p.harmsIn(p.placesIn(parent), kind)
}

// placesIn is the parent, or every tenant if that is not known.
func (p *pass) placesIn(parent andyx.Path) []andyx.Path {
	if parent.IsObject() {
		return []andyx.Path{parent}
	}
	return slices.Concat(p.children(parent), p.newIn[parent])
}

// harmsIn is a harm on each scope, and on each owner's part of it in which an object of this kind can lie.
func (p *pass) harmsIn(scopes []andyx.Path, kind andyx.Kind) (harms []harm.Harm) {
	for _, scope := range scopes {
		harms = append(harms, harm.Harm{Scope: scope})
		for _, owned := range p.policy.ApproversBelow(scope, kind) {
			harms = append(harms, harm.Harm{Scope: owned})
		}
	}
	return harms
}

// unknownPlace finds a level whose id is not known, although the policy may have a limit for it.
func (p *pass) unknownPlace(c *Change, limited map[andyx.Path][]andyx.Path) []finding.Finding {
	if c.UnknownID == "" || !c.Kind.IsLevel() {
		return nil
	}
	f := finding.New(c.subject(), fmt.Sprintf("The policy cannot be checked for a new %s until apply", c.Kind),
		"Its id is not known in the plan. The apply checks the policy, and may stop there.")
	if c.Kind == andyx.Component || c.Adopts != No {
		if _, known := limited[c.Parent]; !known {
			limited[c.Parent] = p.underLimits(c.Parent, func(r policy.Require) bool { return r.MaxHardTTL.Set || r.MinTTL.Set || r.Token })
		}
		f.Harms = p.harmsIn(limited[c.Parent], c.Kind)
	}
	own := c.Patch.Apply(andyx.Settings{}).Retention
	mayEscape := !own.Hard.Set && (own.Soft.Set || andyx.SettingRetention.Among(c.Unknown))
	if mayEscape && c.Kind != andyx.Tenant && p.matters(inheritance.HardTTLLost.Rule) {
		f.Harms = append(f.Harms, p.anywhereIn(c.Parent, c.Kind)...)
	}
	if f.Harms == nil {
		return nil
	}
	return []finding.Finding{f.Concerning(andyx.SettingName)}
}

// unknownTenant finds a tenant that no peer-offline finding can name, because it may be a new one.
func (p *pass) unknownTenant(c *Change) []finding.Finding {
	if c.UnknownID == "" || c.Kind != andyx.Tenant || len(p.info().OfflinePeers) == 0 {
		return nil
	}
	f := finding.New(c.subject(), "The apply may stop at this tenant, because a node of the cluster is disconnected",
		"The apply needs a peer-offline block for the tenant's name. "+unknownDetail)
	f.Harms = p.anywhereIn(c.Parent, c.Kind)
	return []finding.Finding{f.Concerning(andyx.SettingName)}
}

// underLimits is a parent in which a matching require block applies, or each such tenant if the parent is not known.
func (p *pass) underLimits(parent andyx.Path, match func(policy.Require) bool) (scopes []andyx.Path) {
	for _, r := range p.policy.RequiresWithin(parent) {
		if match(r) {
			scopes = append(scopes, cmp.Or(parent, r.Scope.Lineage()[0]))
		}
	}
	return group.Distinct(scopes)
}

// unknownArguments finds the arguments that, for some value, break a rule about the node's version.
func (p *pass) unknownArguments(c *Change) []finding.Finding {
	exists := c.target.IsObject() && !c.isNew || c.Action == Replace && c.UnknownID != ""
	var risky []andyx.Setting
	add := func(rule *finding.Rule, applies bool, settings ...andyx.Setting) {
		if applies && p.matters(rule) {
			risky = append(risky, settings...)
		}
	}
	add(cannotChange, true, p.limits.Dropped...)
	add(cannotChange, exists, p.limits.Fixed[c.Kind]...)
	add(needsRestart, true, p.limits.NeedsRestart...)
	add(noEffect, true, p.limits.Inert...)
	add(notReplicated, c.Kind == andyx.Tenant && p.keepsFromPeers(), andyx.SettingActive)
	add(notReplicated, c.Kind == andyx.Tenant && p.keepsFromPeers() && c.before.Retention.IsSet(), andyx.SettingRetention)
	unknown := slices.DeleteFunc(slices.Clone(c.Unknown), func(s andyx.Setting) bool { return !slices.Contains(risky, s) })
	if c.UnknownID != "" { // what a known value does depends on whether the apply finds the old object, or none
		ifSame := c.changes().Among(p.limits.Fixed[c.Kind])
		ifNew := c.changesIfNew().Among(slices.Concat(p.limits.Inert, []andyx.Setting{andyx.SettingActive})).Among(risky)
		unknown = slices.Concat(unknown, ifSame.Settings(), ifNew.Settings())
	}
	if len(unknown) == 0 {
		return nil
	}
	f := aboutSetting(c, unknown[0], fmt.Sprintf("The apply may stop at this %s, because of its %s", c.Kind, andyx.QuoteAll(group.Distinct(unknown))),
		fmt.Sprintf("Andy X %s does not carry out every change to it. %s", p.version, unknownDetail))
	f.Harms = nil
	if !c.object().IsObject() {
		f.Harms = p.anywhereIn(c.Parent, c.Kind)
	}
	return []finding.Finding{f.Concerning(unknown...)}
}

func (p *pass) unknownLife(c *TokenChange) []finding.Finding {
	life, scope := c.life(p.now), c.Planned.Scope
	if !c.issues() || life != 0 && scope.IsObject() {
		return nil
	}
	f := finding.New(c.newToken(), "The policy cannot be checked for a new token until apply",
		"Its scope or its expiry is not known in the plan. The apply checks max_token_life, and may stop there.")
	limited := p.underLimits(scope, func(r policy.Require) bool {
		applies := !scope.IsObject() || r.Scope.Contains(scope)
		return applies && r.MaxTokenLife.Set && (life == 0 || life > r.MaxTokenLife.TTL.Duration())
	})
	f.Harms = p.harmsIn(limited, cmp.Or(scope.Kind(), andyx.Component))
	if f.Harms == nil {
		return nil
	}
	return []finding.Finding{f.Concerning(andyx.SettingValidFor)}
}
