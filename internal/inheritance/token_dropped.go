package inheritance

import (
	"fmt"

	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
)

// TokenDropped is the rule token-dropped.
var TokenDropped = &Rule{
	Rule: &finding.Rule{
		Name: "token-dropped", Severity: finding.Warning, Arguments: []finding.Argument{finding.Token},
		Doc: finding.Doc{
			Meaning: "A topic needs one token fewer, and still needs at least one.",
			Example: "A product turns authorization off, and its components keep theirs on.",
			Fix:     "Nothing, if you intend it. Destroy the tokens that are no longer needed.",
		},
	},
	Aspect: finding.Access,
	check:  onTopics(harm.DropsToken),
	worse:  []harm.Check{harm.DropsToken},
	describe: func(f *finding.Finding, c Context) {
		f.Describe(fmt.Sprintf("Clients %s a token of %s", c.tense("will no longer need", "no longer need"), f.Path),
			"After this change alone, another level still requires a token. If that one is turned off too, topics-opened reports it.")
	},
}
