package inheritance

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/policy"
)

// HardTTLLost is the rule hard-ttl-lost.
var HardTTLLost = &Rule{
	Rule: &finding.Rule{
		Name: "hard-ttl-lost", Severity: finding.Warning,
		Doc: finding.Doc{
			Meaning: "Topics lose their hard TTL, or a level's own retention overrides the hard TTL above it. Only the nearest level with a retention applies.",
			Example: "A component sets only `soft_ttl`, so its product's `hard_ttl` no longer applies to it.",
			Fix:     "Set `hard_ttl` on the nearest level that has a retention.",
		},
	},
	Aspect:   finding.Retention,
	check:    checkHardTTL,
	worse:    []harm.Check{harm.DeletesSooner},
	describe: describeHardTTLLost,
}

// checkHardTTL looks for topics that lose their hard TTL, and also for a level without topics whose own retention
// escapes one.
func checkHardTTL(_ *policy.Policy, in finding.Inheritor) harm.Check {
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

func describeHardTTLLost(f *finding.Finding, c Context) {
	summary := fmt.Sprintf("Topics in %s %s their hard TTL", f.Path, c.tense("lose", "have lost"))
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
