package review

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
)

// HardTTLLost is the rule hard-ttl-lost.
var HardTTLLost = &finding.Rule{
	Name: "hard-ttl-lost", Severity: finding.Warning,
	Doc: finding.Doc{
		Meaning: "Topics lose their hard TTL, or a level's own retention overrides the hard TTL above it. Only the nearest level with a retention applies.",
		Example: "A component sets only `soft_ttl`, so its product's `hard_ttl` no longer applies to it.",
		Fix:     "Set `hard_ttl` on the nearest level that has a retention.",
	},
}

func findHardTTLLost(p *pass) []finding.Finding {
	return p.findHarm(finding.Retention, CheckHardTTL, func(c *Change, f *finding.Finding) {
		DescribeHardTTLLost(f, fmt.Sprintf("Topics in %s lose their hard TTL", c.target))
	})
}

// CheckHardTTL looks for topics that lose their hard TTL, and also for a level without topics whose own retention
// escapes one.
func CheckHardTTL(in finding.Inheritor) harm.Check {
	return func(before, after andyx.Chain) []harm.Harm {
		switch {
		case in.HasTopics():
			return harm.Worst(append(harm.LosesHardTTL(before, after), harm.EscapesHardTTL(before, after)...))
		case after.Retention().Source == in.Path():
			return harm.EscapesHardTTL(before, after)
		}
		return nil
	}
}

// DescribeHardTTLLost writes a finding's text. It uses the summary unless a level escapes a hard TTL.
func DescribeHardTTLLost(f *finding.Finding, summary string) {
	advice := "To keep a limit, set hard_ttl."
	if above, escapes := f.Effects[0].After.Escaped(); escapes {
		own := f.Effects[0].After.Retention()
		summary = fmt.Sprintf("%s escapes the hard TTL of %s", own.Source, above.Source)
		advice = fmt.Sprintf("Only the nearest level that has a retention applies. To keep the limit, set hard_ttl = %q on %s", above.Hard, own.Source)
		if above.Hard.ShorterThan(own.Soft) {
			advice += ", and shorten its soft_ttl to no more than that"
		}
		advice += "."
	}
	if slices.ContainsFunc(f.Effects, func(e finding.Effect) bool { return e.After.Retention().IsSet() }) {
		advice = "With only a soft TTL, a message stays until every subscription has consumed it, so one idle subscription can fill the disk. " + advice
	}
	if slices.ContainsFunc(f.Effects, func(e finding.Effect) bool { return !e.After.Retention().IsSet() }) {
		advice = "With no TTL at all, messages are kept for ever. " + advice
	}
	f.Describe(summary, advice)
}
