package review

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
)

var tokenRevoked = &finding.Rule{
	Name: "token-revoked", Severity: finding.Danger,
	Doc: finding.Doc{
		Meaning: "A live token is replaced, and its level needs a token afterwards. `review` also reports a destroy, a taint and `-replace`. A rotation by `rotate_before`, `rotation_triggers` or `replace_triggered_by` is no finding. Neither is a token that goes with the destroy or rename of its own level.",
		Example: "A token's `description` changes. Each of its clients is refused when it next connects, perhaps hours later.",
		Fix:     "Add the new token beside the old one, deploy it, and remove the old one in a later change.",
	},
}

func findReplacedTokens(p *pass) []finding.Finding { return p.findRevoked(Replace) }

// A provider cannot tell a token's destroy from that of its whole level, which Terraform plans later.
func findDestroyedTokens(p *pass) []finding.Finding { return p.findRevoked(Delete) }

func (p *pass) findRevoked(action Action) (findings []finding.Finding) {
	live, left, relabelled := p.liveKeys(), p.tokensAfter(), p.createdByGrant()
	for _, c := range p.tokens {
		level := c.Prior.Scope
		if c.Action != action || c.Rotation || !live[c.Prior.Key] && !live[c.Prior.PreviousKey] || !p.needsToken(c) {
			continue
		}
		// A token that is issued again on its level is still in use, and its provider may not see the level's destroy.
		if p.isGone(level) && c.Planned.Scope != level {
			continue
		}
		topics := p.topicsIn(level)
		f := finding.New(finding.TokenOf(c.Resource, c.Prior.TokenID), fmt.Sprintf("%s will be revoked, and its clients refused", c.Prior.TokenID),
			fmt.Sprintf("%s It lets clients %s, on %s in %s. The node checks a token only when a client connects, so each client fails "+
				"later, at its next restart or reconnection.", c.cause(), andyx.Grant{Roles: c.Prior.Roles}.Purpose(), andyx.Count(len(topics), "topic"), level),
			"The live tokens of this level afterwards:\n"+left[level].byRole(p.offline), c.howToMove(relabelled), c.howToKeepImported(),
			"To make this change without an outage, add the new token beside the old one, deploy it to the clients, and remove the old one in a later change.")
		f.Topics = topics
		findings = append(findings, f)
	}
	return findings
}

func (p *pass) liveKeys() map[string]bool {
	live := map[string]bool{}
	for _, tokens := range p.liveTokens {
		for _, token := range tokens {
			live[token.Key] = true
		}
	}
	return live
}

// isGone reports whether the changes remove a level. One above it counts only on a node that carries deletes out.
func (p *pass) isGone(level andyx.Path) bool {
	return p.isRemoved(level) || !p.limits.KeepsDeleted && slices.ContainsFunc(level.Lineage(), p.isRemoved)
}

// needsToken also holds where nothing says that it does not, or where another plan, which can come later, ends the need.
func (p *pass) needsToken(c *TokenChange) bool {
	lineage := p.lineage(c.Prior.Scope)
	level := lineage[len(lineage)-1]
	if len(level.Changes) == 0 {
		return level.Before.Authorization
	}
	return slices.ContainsFunc(level.Changes, func(change *harm.Change) bool {
		return change.After.Authorization || slices.Contains(change.Unknown, andyx.SettingAuthorization) ||
			level.Before.Authorization && p.causes[change].File != c.File
	})
}

func (c *TokenChange) cause() string {
	switch {
	case c.Action == Delete:
		return "The plan destroys it."
	case len(c.Forcing) == 0:
		return "The plan replaces it, because of -replace or a taint."
	}
	return fmt.Sprintf("The plan replaces it, because of the change to its %s.", strings.Join(c.Forcing, " and "))
}

// grantIn is what two resources of one plan share if one is only the other under a new label.
type grantIn struct {
	file, roles, description string
	scope                    andyx.Path
}

func (t Token) grantIn(file string) grantIn {
	return grantIn{file, andyx.QuoteAll(t.Roles), t.Description, t.Scope}
}

// createdByGrant finds the address of a new token.
func (p *pass) createdByGrant() map[grantIn]string {
	addresses := map[grantIn]string{}
	for _, c := range slices.Backward(p.tokens) {
		if c.Action == Create {
			addresses[c.Planned.grantIn(c.File)] = c.Address
		}
	}
	return addresses
}

func (c *TokenChange) howToMove(created map[grantIn]string) string {
	address, found := created[c.Prior.grantIn(c.File)]
	if c.Action != Delete || !found {
		return ""
	}
	return fmt.Sprintf("If you only gave its block a new label, keep the token with this:\n  moved {\n    from = %s\n    to   = %s\n  }", c.Address, address)
}

func (c *TokenChange) howToKeepImported() string {
	if !c.Prior.Imported || len(c.Forcing) == 0 {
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
		"scope_id": literal(c.Prior.Scope.ID()), "roles": "[" + andyx.QuoteAll(c.Prior.Roles) + "]", "issued_for": oldText(c.Prior.IssuedFor, c.Planned.IssuedFor),
		"expires_at": literal(c.Prior.ExpiresAt.Format(time.RFC3339)), "valid_for": literal(c.Prior.ValidFor.String()),
		"description": oldText(c.Prior.Description, c.Planned.Description),
	}
	text := "It was imported, so only its clients have its secret. To keep it, give its block the node's values:"
	for _, argument := range c.Forcing {
		text += fmt.Sprintf("\n  %s = %s", argument, values[argument])
	}
	return text
}
