package inheritance

import (
	"fmt"

	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
)

// TopicsOpened is the rule topics-opened.
var TopicsOpened = &Rule{
	Rule: &finding.Rule{
		Name: "topics-opened", Severity: finding.Danger,
		Doc: finding.Doc{
			Meaning: "An existing topic no longer needs any token, so anyone who reaches the node can use it.",
			Example: "The only level with `authorization_enabled = true` turns it off.",
			Fix:     "Keep authorization on at one level. To move it to a lower level, turn it on there in an earlier apply. Without a policy file, this fails the provider's plan unless `warn_only` is set.",
		},
	},
	Aspect: finding.Access,
	check:  onTopics(harm.Opens),
	worse:  []harm.Check{harm.Opens},
	describe: func(f *finding.Finding, c Context) {
		// Two changes can open a component together. Naming the place, not the change, reads the same for both.
		f.Describe(fmt.Sprintf("Topics in %s %s open to any client", f.Place(), c.tense("will be", "are")),
			"No level above these topics requires a token any more, so anyone who reaches the node can produce and consume. "+
				"To keep them closed, keep authorization_enabled on at one level at least.")
	},
}
