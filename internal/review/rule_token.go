package review

import (
	"context"
	"fmt"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/parallel"
)

// A token is expiring in the last fifth of its life, but for no longer than a week.
const (
	expiringShare  = 5
	expiringAtMost = 7 * 24 * time.Hour
)

var _ = register(Rule{
	Name: "token-expiring", Severity: Danger,
	Doc: Doc{
		Meaning: "A declared token is in the last 7 days or the last fifth of its life, whichever is shorter, and the plan does not replace it. `review` reports it only for a token that the plan updates.",
		Example: "A token with `valid_for = \"90d\"` and no `rotate_before` has three days left.",
		Fix:     "Set `rotate_before`, and apply more often than that.",
	},
}, TokenCheck(func(ctx context.Context, in *tokenInput) ([]Finding, error) {
	// A provider plans every token that stays as an update. In a saved plan, only those that the apply checks again are.
	if in.Action != Update {
		return nil, nil
	}
	token := in.Prior
	token.ValidFor = in.Planned.ValidFor
	return findExpiring(ctx, in.Options, in.Resource, token)
}), DriftCheck(func(ctx context.Context, c *comparison) ([]Finding, error) {
	return parallel.FlatMap(ctx, c.tokens, func(ctx context.Context, token Stored[Token]) ([]Finding, error) {
		if !c.held[token.Value.TokenID].Live(c.Now()) { // a dead one is missing
			return nil, nil
		}
		return findExpiring(ctx, c.Options, token.Resource, token.Value)
	})
}))

func findExpiring(ctx context.Context, o Options, resource Resource, token Token) ([]Finding, error) {
	left, life := token.ExpiresAt.Sub(o.Now()), token.ValidFor.Duration()
	expiry := andyx.FormatInstant(token.ExpiresAt)
	remedy := "To replace it now, use -replace. To have an apply replace it in time, set or lengthen rotate_before."
	if life == 0 {
		remedy = "To get a new one, set expires_at to a later time, or use valid_for with rotate_before."
	}
	switch {
	case left > expiringAtMost:
		return nil, nil
	case left <= 0:
		return one(tokenFinding(resource, token.TokenID, "has expired", fmt.Sprintf("It expired at %s, so the node refuses its clients. %s", expiry, remedy)))
	case life == 0:
		stored, err := o.Node.Token(ctx, token.TokenID)
		if err != nil {
			return nil, unlessMissing(err)
		}
		life = token.ExpiresAt.Sub(stored.IssuedAt)
	}
	if left > life/expiringShare {
		return nil, nil
	}
	return one(tokenFinding(resource, token.TokenID, fmt.Sprintf("expires in %s", roundUp(left)),
		fmt.Sprintf("From %s on, the node refuses a client that connects with it. %s", expiry, remedy)))
}
