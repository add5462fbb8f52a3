package review

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"terraform-provider-andyx/internal/andyx"
)

// A token is expiring in the last fifth of its life, but for no longer than a week.
const (
	expiringShare  = 5
	expiringAtMost = 7 * 24 * time.Hour
)

var _ = register(Rule{
	Name: "token-expiring", Severity: Danger, Modes: Plan | Review | Drift,
	Doc: Doc{
		Meaning: "A declared token is in the last 7 days or the last fifth of its life, whichever is shorter, and the plan does not replace it. `review` reports it only for a token that the plan updates.",
		Example: "A token with `valid_for = \"90d\"` and no `rotate_before` has three days left.",
		Fix:     "Set `rotate_before`, and apply more often than that.",
	},
	check: func(ctx context.Context, in *input) ([]Finding, error) {
		// review speaks only of a token that the plan updates, because the apply checks that one again.
		if in.Token == nil || in.unmanaged || in.Action != Update && (in.Action != NoOp || in.Mode == Review) {
			return nil, nil
		}
		left, life := in.Token.ExpiresAt.Sub(in.Now()), in.Token.ValidFor.Duration()
		expiry := in.Token.ExpiresAt.UTC().Format(time.RFC3339)
		remedy := "To replace it now, use -replace. To have an apply replace it in time, set or lengthen rotate_before."
		if life == 0 {
			remedy = "To get a new one, set expires_at to a later time, or use valid_for with rotate_before."
		}
		switch {
		case left > expiringAtMost, in.drift != nil && !in.drift.listedToken[in.Token.TokenID].Live(in.Now()): // a dead one is missing
			return nil, nil
		case left <= 0:
			return in.tokenFinding("has expired", fmt.Sprintf("It expired at %s, so the node refuses its clients. %s", expiry, remedy)), nil
		case life == 0:
			token, err := in.Node.Token(ctx, in.Token.TokenID)
			if errors.Is(err, andyx.ErrMissing) {
				return nil, nil
			}
			if err != nil {
				return nil, err
			}
			life = in.Token.ExpiresAt.Sub(token.IssuedAt)
		}
		if left > life/expiringShare {
			return nil, nil
		}
		return in.tokenFinding(fmt.Sprintf("expires in %s", andyx.TTL(math.Ceil(left.Minutes()))),
			fmt.Sprintf("From %s on, the node refuses a client that connects with it. %s", expiry, remedy)), nil
	},
})

func (in *input) tokenFinding(predicate, detail string) []Finding {
	findings := newFinding(fmt.Sprintf("%s %s", in.Token, predicate), detail)
	findings[0].TokenKey = in.Token.Key
	return findings
}
