package review

import (
	"fmt"

	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
)

// TopicsOpened is the rule topics-opened.
var TopicsOpened = &finding.Rule{
	Name: "topics-opened", Severity: finding.Danger,
	Doc: finding.Doc{
		Meaning: "An existing topic no longer needs any token, so anyone who reaches the node can use it.",
		Example: "The only level with `authorization_enabled = true` turns it off.",
		Fix:     "Keep authorization on at one level. To move it to a lower level, turn it on there in an earlier apply. Without a policy file, this fails the provider's plan unless `warn_only` is set.",
	},
}

// OpenedDetail explains a finding of topics-opened.
const OpenedDetail = "No level above these topics requires a token any more, so anyone who reaches the node can produce and consume. " +
	"To keep them closed, keep authorization_enabled on at one level at least."

func findTopicsOpened(p *pass) []finding.Finding {
	return p.findHarm(finding.Access, OnTopics(harm.Opens), func(_ *Change, f *finding.Finding) {
		// Two changes can open a component together. Naming the place, not the change, reads the same for both.
		f.Describe(fmt.Sprintf("Topics in %s will be open to any client", f.Place()), OpenedDetail)
	})
}

// TokenDropped is the rule token-dropped.
var TokenDropped = &finding.Rule{
	Name: "token-dropped", Severity: finding.Warning,
	Doc: finding.Doc{
		Meaning: "A topic needs one token fewer, and still needs at least one.",
		Example: "A product turns authorization off, and its components keep theirs on.",
		Fix:     "Nothing, if you intend it. Destroy the tokens that are no longer needed.",
	},
}

// DroppedDetail explains a finding of token-dropped.
const DroppedDetail = "After this change alone, another level still requires a token. If that one is turned off too, topics-opened reports it."

func findTokenDropped(p *pass) []finding.Finding {
	return p.findHarm(finding.Access, OnTopics(harm.DropsToken), func(c *Change, f *finding.Finding) {
		f.Describe(fmt.Sprintf("Clients will no longer need a token of %s", c.target), DroppedDetail)
	})
}
