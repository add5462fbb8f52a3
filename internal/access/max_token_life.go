package access

import (
	"fmt"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/policy"
)

// MaxTokenLife is the rule max-token-life.
var MaxTokenLife = &finding.Rule{
	Name: "max-token-life", Severity: finding.Danger, Arguments: []finding.Argument{finding.LongTTL, finding.Token},
	Doc: finding.Doc{
		Meaning: "A token has longer to live than a `require` block allows. A plan reports only the tokens that it issues, and the provider checks ephemeral ones too.",
		Example: "The policy has `max_token_life = \"90d\"`, and a new token has `valid_for = \"365d\"`.",
		Fix:     "Shorten `valid_for`, and set `rotate_before`.",
	},
}

// LongLived holds a token on the node against the require blocks.
func LongLived(rules *policy.Policy, resource finding.Resource, token andyx.Token, now time.Time) []finding.Finding {
	if !token.Live(now) {
		return nil
	}
	findings := LivesTooLong(rules, finding.TokenOf(resource, token.TokenID), andyx.RoundUp(token.ExpiresAt.Sub(now)),
		fmt.Sprintf("%s is valid until %s", token.TokenID, token.ExpiresAt.UTC().Format(time.DateOnly)),
		"Add a token with a shorter life beside it, deploy that one, and then revoke this one.")
	for i := range findings {
		findings[i].Lasting = true
	}
	return findings
}

// LivesTooLong has a finding if a require block forbids this life for a token.
func LivesTooLong(rules *policy.Policy, token finding.Subject, life andyx.TTL, summary, remedy string) []finding.Finding {
	r := strictestTokenLimit(rules, token.Path)
	if !r.MaxTokenLife.ShorterThan(andyx.Keep(life)) {
		return nil
	}
	f := finding.New(token, summary, fmt.Sprintf("The policy requires max_token_life = %q in %s.", r.MaxTokenLife, r.Scope), remedy)
	f.Harms = []harm.Harm{{LongTTL: andyx.Keep(life), TokenOf: token.Path}}
	return []finding.Finding{f}
}

// strictestTokenLimit is the require block with the shortest max_token_life at or above a level.
func strictestTokenLimit(rules *policy.Policy, level andyx.Path) (strictest policy.Require) {
	for _, r := range rules.Requires(level) {
		if r.MaxTokenLife.ShorterThan(strictest.MaxTokenLife) {
			strictest = r
		}
	}
	return strictest
}
