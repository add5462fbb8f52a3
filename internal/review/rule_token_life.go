package review

import (
	"context"
	"fmt"
	"math"
	"time"

	"terraform-provider-andyx/internal/andyx"
)

var _ = register(Rule{
	Name: "max-token-life", Severity: Danger,
	Doc: Doc{
		Meaning: "A token has longer to live than a `require` block allows. A plan reports only the tokens that it issues.",
		Example: "The policy has `max_token_life = \"90d\"`, and a new token has `valid_for = \"365d\"`.",
		Fix:     "Shorten `valid_for`, and set `rotate_before`.",
	},
}, TokenCheck(func(_ context.Context, in *tokenInput) ([]Finding, error) {
	r, life := in.Policy.tokenLimit(in.Planned.Scope), in.life(in.Now())
	if !in.issues() || !known(in.Planned.Scope) || !r.maxTokenLife.Set || life <= r.maxTokenLife.TTL.Duration() {
		return nil, nil
	}
	f := newFinding(fmt.Sprintf("A new token of %s will be valid for %s", in.Planned.Scope, roundUp(life)), r.describeTokenLimit(),
		"Shorten its valid_for or expires_at. To renew it in time, set rotate_before.")
	f.newToken = true
	return one(f)
}), LiveTokenCheck(func(o Options, token andyx.Token) []Finding {
	r, left := o.Policy.tokenLimit(token.Scope), token.ExpiresAt.Sub(o.Now())
	if !r.maxTokenLife.Set || left <= r.maxTokenLife.TTL.Duration() {
		return nil
	}
	return []Finding{tokenFinding(Resource{}, token.TokenID, "is valid until "+token.ExpiresAt.UTC().Format(time.DateOnly), r.describeTokenLimit(),
		"Add a token with a shorter life beside it, deploy that one, and then revoke this one.")}
}))

func roundUp(d time.Duration) andyx.TTL { return andyx.TTL(math.Ceil(d.Minutes())) }

// tokenLimit is the require block with the shortest max_token_life at or above a level, or anywhere if the level is not known.
func (p *Policy) tokenLimit(level andyx.Path) (strictest requirement) {
	for _, r := range p.requires {
		if (!known(level) || r.scope.Contains(level)) && r.maxTokenLife.ShorterThan(strictest.maxTokenLife) {
			strictest = r
		}
	}
	return strictest
}

func (r requirement) describeTokenLimit() string {
	return fmt.Sprintf("The policy requires %s in %s.", ttlArgument("max_token_life", r.maxTokenLife), r.scope)
}
