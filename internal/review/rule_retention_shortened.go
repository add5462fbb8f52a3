package review

import (
	"fmt"
	"strings"

	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
)

// RetentionShortened is the rule retention-shortened.
var RetentionShortened = &finding.Rule{
	Name: "retention-shortened", Severity: finding.Danger, LosesMessages: true, Arguments: []finding.Argument{finding.ShortTTL, finding.TTLRequired},
	Doc: finding.Doc{
		Meaning: "The TTL that applies to an existing topic gets shorter, or the topic gets a TTL for the first time. The node's next sweep deletes the older messages.",
		Example: "A tenant goes from `hard_ttl = \"90d\"` to `\"7d\"`, and another team's topics inherit that.",
		Fix:     "Give the affected products or components a retention of their own in an earlier apply. Without a policy file, this fails the provider's plan unless `warn_only` is set.",
	},
}

func findRetentionShortened(p *pass) []finding.Finding {
	return p.findHarm(finding.Retention, OnTopics(harm.DeletesSooner), func(c *Change, f *finding.Finding) {
		f.Describe(fmt.Sprintf("Messages in %s will be deleted sooner", c.target), ExplainSweep(f))
	})
}

// ExplainSweep says which messages a finding of retention-shortened loses.
func ExplainSweep(f *finding.Finding) string {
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
