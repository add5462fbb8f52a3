package review

import (
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/inheritance"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/prose"
)

// orAsRename lets a block for renamed count too, because a delete does not say whether it is half of a rename.
func orAsRename(p *pass, v policy.Verdict) policy.Verdict {
	if v.Rule != Destroyed || !v.Fails || len(p.objects) == 0 || p.objects[0].Action != Delete {
		return v
	}
	f := v.Finding
	f.Rule = Renamed
	if asRename := p.policy.Decide([]finding.Finding{f}, p.fingerprint, p.now)[0]; asRename.Accepted() {
		return asRename
	}
	return v
}

// needHints is for forProvider.
func needHints(p *pass) (n needs) {
	for _, c := range p.objects {
		if c.destroys() && c.Kind == andyx.Topic {
			n.children = append(n.children, c.From)
		}
	}
	return n
}

// forProvider makes up for what a provider cannot see: the changes that it has not been told of yet. An unknown value
// is no danger here, because the apply will check it.
func forProvider(p *pass, findings []finding.Finding) {
	for i := range findings {
		f := &findings[i]
		var hint prose.Text
		switch {
		case f.Rule == unknownUntilApply:
			f.Severity = finding.Warning
		case f.Rule == inheritance.RetentionShortened.Rule:
			hint = prose.New(orderHint(f, p.objects[0].after.Retention.IsSet(), "give it a retention of its own"))
		case f.Rule == inheritance.TopicsOpened.Rule:
			hint = prose.New(orderHint(f, true, "turn its own authorization on"))
		case (f.Rule == Destroyed || f.Rule == Renamed) && f.Path.Kind() == andyx.Topic:
			hint = prose.List("It has these producers and subscriptions, which other states may manage:", andyx.Strings(p.children(f.Path))...)
		}
		f.Detail = f.Detail.And(hint)
	}
}

// orderHint says what to apply first. A level that keeps no value of its own depends on those above it.
func orderHint(f *finding.Finding, keepsOwn bool, override string) string {
	switch {
	case !keepsOwn && f.Path.Kind() != andyx.Tenant:
		return "If this plan also lengthens the retention of a level above, apply that change first."
	case f.Path.Kind() != andyx.Component:
		return "To keep a lower level unaffected, " + override + " in an earlier apply."
	}
	return ""
}
