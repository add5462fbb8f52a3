package access

import (
	"fmt"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/tfstate"
)

// A token is expiring in the last fifth of its life, but for no longer than a week.
const (
	expiringShare  = 5
	expiringAtMost = 7 * 24 * time.Hour
)

// TokenExpiring is the rule token-expiring.
var TokenExpiring = &finding.Rule{
	Name: "token-expiring", Severity: finding.Danger,
	Doc: finding.Doc{
		Meaning: "A declared token is in the last 7 days or the last fifth of its life, whichever is shorter, and the plan does not replace it. `review` reports it only for a token that the plan updates.",
		Example: "A token with `valid_for = \"90d\"` and no `rotate_before` has three days left.",
		Fix:     "Set `rotate_before`, and apply more often than that.",
	},
}

// NeedsIssueDate reports whether Expiring will need to know when the token was issued.
func NeedsIssueDate(token tfstate.Token, now time.Time) bool {
	return token.ValidFor == 0 && !token.Expired(now) && token.ExpiresAt.Sub(now) <= expiringAtMost
}

// Expiring has a finding if the token has expired, or soon will.
func Expiring(resource finding.Resource, token tfstate.Token, issuedAt, now time.Time) []finding.Finding {
	left, life := token.ExpiresAt.Sub(now), token.ValidFor.Duration()
	remedy := "To replace it now, use -replace. To have an apply replace it in time, set or lengthen rotate_before."
	if life == 0 {
		life, remedy = token.ExpiresAt.Sub(issuedAt), "To get a new one, set expires_at to a later time, or use valid_for with rotate_before."
	}
	subject, expiry := finding.TokenOf(resource, token.TokenID), andyx.FormatInstant(token.ExpiresAt)
	switch {
	case left <= 0:
		return []finding.Finding{finding.New(subject, fmt.Sprintf("%s has expired", token.TokenID),
			fmt.Sprintf("It expired at %s, so its clients fail when they connect. %s", expiry, remedy))}
	case left <= min(expiringAtMost, life/expiringShare):
		return []finding.Finding{finding.New(subject, fmt.Sprintf("%s expires in %s", token.TokenID, andyx.RoundUp(left)),
			fmt.Sprintf("From %s on, a client that connects with it fails. %s", expiry, remedy))}
	}
	return nil
}
