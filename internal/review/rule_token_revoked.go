package review

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/parallel"
)

var _ = register(Rule{
	Name: "token-revoked", Severity: Danger,
	Doc: Doc{
		Meaning: "A live token is replaced, and its level needs a token afterwards. `review` also reports a destroy, a taint and `-replace`. A rotation by `rotate_before`, `rotation_triggers` or `replace_triggered_by` is no finding. Neither is a token that goes with the destroy or rename of its own level.",
		Example: "A token's `description` changes. Each of its clients is refused when it next connects, perhaps hours later.",
		Fix:     "Add the new token beside the old one, deploy it, and remove the old one in a later change.",
	},
}, TokenCheck(func(ctx context.Context, in *tokenInput) ([]Finding, error) {
	if in.Action != Replace {
		return nil, nil
	}
	return in.findRevoked(ctx)
}), PlanCheck(func(ctx context.Context, in *planInput) ([]Finding, error) {
	// A provider cannot tell a token's destroy from that of its whole level, which Terraform plans later.
	destroys := slices.DeleteFunc(slices.Clone(in.tokens.changes), func(c *TokenChange) bool { return c.Action != Delete })
	return parallel.FlatMap(ctx, destroys, func(ctx context.Context, c *TokenChange) ([]Finding, error) {
		return (&tokenInput{in.run, c}).findRevoked(ctx)
	})
}))

func (in *tokenInput) findRevoked(ctx context.Context) ([]Finding, error) {
	level := in.Prior.Scope
	// A token that is issued again on its level is still in use, and its provider may not see the level's destroy.
	if in.Rotation || in.Prior.Expired(in.Now()) || in.isGivenUp(ctx, level) && in.Planned.Scope != level {
		return nil, nil
	}
	if needed, err := in.needsToken(ctx, level); !needed || err != nil {
		return nil, err
	}
	listed, err := in.node.Tokens(ctx, level)
	if err != nil || in.Prior.PreviousKey == "" && slices.ContainsFunc(listed, func(t andyx.Token) bool { return t.Key == in.Prior.Key && !t.Active }) {
		return nil, unlessMissing(err)
	}
	left, err := in.tokens.after(ctx, level, in.TokenChange)
	if err != nil {
		return nil, err
	}
	topics, err := in.descendants(ctx, level, andyx.Topic)
	f := tokenFinding(in.Resource, in.Prior.TokenID, "will be revoked, and its clients refused",
		fmt.Sprintf("%s It lets clients %s, on %s in %s. The node checks a token only when a client connects, so each client fails "+
			"later, at its next restart or reconnection.", in.cause(), andyx.Grant{Roles: in.Prior.Roles}.Purpose(), andyx.Count(len(topics), "topic"), level),
		"The live tokens of this level afterwards:\n"+left.byRole(in.offline), in.howToKeep(),
		"To make this change without an outage, add the new token beside the old one, deploy it to the clients, and remove the old one in a later change.")
	f.Topics = topics
	return []Finding{f}, err
}

// needsToken also holds where nothing says that it does not, or where another plan, which can come later, ends the need.
func (in *tokenInput) needsToken(ctx context.Context, level andyx.Path) (bool, error) {
	if d, changed := in.deltas.Load(level); changed {
		return d.after.Authorization || slices.Contains(d.unknown, andyx.SettingAuthorization) || d.before.Authorization && d.resource.File != in.File, nil
	}
	o, err := in.node.Get(ctx, level)
	return o.Authorization || err != nil || in.unread[level], unlessMissing(err)
}

func (in *tokenInput) cause() string {
	switch {
	case in.Action == Delete:
		return "The plan destroys it."
	case len(in.Forcing) == 0:
		return "The plan replaces it, because of -replace or a taint."
	}
	return fmt.Sprintf("The plan replaces it, because of the change to its %s.", strings.Join(in.Forcing, " and "))
}

// howToKeep is for the two mistakes that revoke a token which nobody meant to change.
func (in *tokenInput) howToKeep() string {
	for _, other := range in.tokens.changes {
		if in.Action == Delete && other.Action == Create && other.File == in.File && other.Planned.Scope == in.Prior.Scope &&
			slices.Equal(other.Planned.Roles, in.Prior.Roles) && other.Planned.Description == in.Prior.Description {
			return fmt.Sprintf("If you only gave its block a new label, keep the token with this:\n  moved {\n    from = %s\n    to   = %s\n  }", in.Address, other.Address)
		}
	}
	if !in.Prior.Imported || len(in.Forcing) == 0 {
		return ""
	}
	literal := func(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }
	oldText := func(prior, planned string) string {
		if planned == "" { // the configuration leaves it out, so nothing has marked it as sensitive
			return literal(prior)
		}
		return "the text that the plan shows as its old value"
	}
	values := map[string]string{
		"scope_id": literal(in.Prior.Scope.ID()), "roles": "[" + andyx.QuoteAll(in.Prior.Roles) + "]", "issued_for": oldText(in.Prior.IssuedFor, in.Planned.IssuedFor),
		"expires_at": literal(in.Prior.ExpiresAt.Format(time.RFC3339)), "valid_for": literal(in.Prior.ValidFor.String()),
		"description": oldText(in.Prior.Description, in.Planned.Description),
	}
	text := "It was imported, so only its clients have its secret. To keep it, give its block the node's values:"
	for _, argument := range in.Forcing {
		text += fmt.Sprintf("\n  %s = %s", argument, values[argument])
	}
	return text
}
