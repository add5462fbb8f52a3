package review

import (
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/policy"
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

// forProvider makes up for what a provider cannot see: the changes that it has not been told of yet. An unknown value
// is no danger here, because the apply will check it.
func forProvider(p *pass, findings []finding.Finding) {
	for i := range findings {
		f := &findings[i]
		var hint string
		switch {
		case f.Rule == unknownUntilApply:
			f.Severity = finding.Warning
		case f.Rule == RetentionShortened:
			hint = orderHint(f, p.objects[0].after.Retention.IsSet(), "give it a retention of its own")
		case f.Rule == TopicsOpened:
			hint = orderHint(f, true, "turn its own authorization on")
		case (f.Rule == Destroyed || f.Rule == Renamed) && f.Path.Kind() == andyx.Topic && len(p.children(f.Path)) > 0:
			hint = "It has these producers and subscriptions, which other states may manage:\n" + listed(p.children(f.Path))
		}
		f.Detail = andyx.Paragraphs(f.Detail, hint)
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
