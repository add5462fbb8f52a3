package inheritance

import (
	"fmt"
	"strings"

	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
)

// RetentionShortened is the rule retention-shortened.
var RetentionShortened = &Rule{
	Rule: &finding.Rule{
		Name: "retention-shortened", Severity: finding.Danger, LosesMessages: true, Arguments: []finding.Argument{finding.ShortTTL, finding.TTLRequired},
		Doc: finding.Doc{
			Meaning: "The TTL that applies to an existing topic gets shorter, or the topic gets a TTL for the first time. The node's next sweep deletes the older messages.",
			Example: "A tenant goes from `hard_ttl = \"90d\"` to `\"7d\"`, and another team's topics inherit that.",
			Fix:     "Give the affected products or components a retention of their own in an earlier apply. Without a policy file, this fails the provider's plan unless `warn_only` is set.",
		},
	},
	Aspect: finding.Retention,
	check:  onTopics(harm.DeletesSooner),
	worse:  []harm.Check{harm.DeletesSooner},
	describe: func(f *finding.Finding, c Context) {
		f.Describe(fmt.Sprintf("Messages in %s %s", f.Path, c.tense("will be deleted sooner", "are deleted sooner than declared")), explainSweep(f))
	},
}

// explainSweep says which messages a finding of retention-shortened loses.
func explainSweep(f *finding.Finding) string {
	var sentences []string
	if f.HasHarm(func(h harm.Harm) bool { return !h.OnlyConsumed }) {
		sentences = append(sentences, "The node's next sweep deletes the messages that are older than the hard TTL, consumed or not.")
	}
	if f.HasHarm(func(h harm.Harm) bool { return h.OnlyConsumed }) {
		sentences = append(sentences, "Under a soft TTL, the next sweep deletes the older messages that every subscription has "+
			"consumed. On a topic without subscriptions, that is all the older ones.")
	}
	return strings.Join(append(sentences, "They cannot be restored."), " ")
}
