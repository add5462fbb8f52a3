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
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/harm"
)

var tokenRevoked = &finding.Rule{
	Name: "token-revoked", Severity: finding.Danger, Approval: finding.ByHolder,
	Doc: finding.Doc{
		Meaning: "A live token is revoked, for any reason, while its level has topics and needs a token at some moment of the apply.",
		Example: "A token's `description` changes. Each of its clients fails when it next connects, perhaps hours later.",
		Fix:     "Add the new token beside the old one, deploy it, and remove the old one in a later change. An `accept` block that names the one token counts in any of the policy's files.",
	},
}

func findTokenRevoked(p *pass) (findings []finding.Finding) {
	live, left, relabelled := p.liveByKey(), p.tokensAfter(), p.createdByGrant()
	for _, c := range p.tokens {
		for _, id := range c.revoked() {
			level := id.Scope
			token, isLive := live[id.Key]
			if !isLive || !p.mayNeedToken(level) || !p.mayHoldTopics(level) {
				continue
			}
			topics := p.topicsIn(level)
			f := finding.New(finding.TokenOf(c.Resource, id), fmt.Sprintf("%s will be revoked, and its clients cut off", id),
				c.cause(id)+" "+describeUse(token, len(topics)),
				"The live tokens of this level afterwards:\n"+left[level].byRole(p.offline), c.howToMove(relabelled), c.howToKeepImported(),
				"To make this change without an outage, add the new token beside the old one, deploy it to the clients, and remove the old one in a later change.")
			holders := slices.DeleteFunc(p.clientsOf(topics), func(client finding.Client) bool { return !token.Admits(client.Path) })
			f.Topics, f.Clients = topics, CheckClients(holders, []andyx.Path{level}, left)
			f.Harms = group.Distinct(append([]harm.Harm{{Scope: level}}, p.harmsOnTopics(level)...))
			findings = append(findings, f)
		}
	}
	return findings
}

// readRevocations reads tokens only where a level needs one, and clients only where a live one is revoked there.
func (r *reader) readRevocations(ctx context.Context, revoked []andyx.TokenID) error {
	var levels, losing []andyx.Path
	for _, id := range revoked {
		levels = append(levels, id.Scope)
	}
	if err := r.readLineages(ctx, levels); err != nil {
		return err
	}
	if err := r.readLiveTokens(ctx, slices.DeleteFunc(levels, func(level andyx.Path) bool { return !r.mayNeedToken(level) })); err != nil {
		return err
	}
	live := r.liveByKey()
	for _, id := range revoked {
		if _, isLive := live[id.Key]; isLive && r.mayNeedToken(id.Scope) {
			losing = append(losing, id.Scope)
		}
	}
	return r.readClientsIn(ctx, losing)
}

func describeUse(token andyx.Token, topics int) string {
	if !token.Works() {
		return "It " + token.WhyUnusable() + "."
	}
	return fmt.Sprintf("It lets clients %s, on %s in %s. The node checks a token only when a client connects, so each client fails "+
		"later, at its next restart or reconnection.", andyx.Grant{Roles: token.Opens()}.Purpose(), andyx.Count(topics, "topic"), token.Scope)
}

// mayNeedToken reports whether a level has authorization on in any mix.
func (f *facts) mayNeedToken(path andyx.Path) bool {
	level := f.level(path)
	return level.Before.Authorization || slices.ContainsFunc(level.Changes, func(change *harm.Change) bool {
		return change.After.Authorization || slices.Contains(change.Unknown, andyx.SettingAuthorization)
	})
}

func (c *TokenChange) cause(revoked andyx.TokenID) string {
	switch {
	case revoked != c.Prior.TokenID:
		return "It is the previous token of this resource, which an earlier rotation left valid."
	case c.Action == Delete:
		return "The plan destroys it."
	case c.rotates():
		return "The plan replaces it."
	}
	var arguments []string
	for _, argument := range c.Differences() {
		arguments = append(arguments, string(argument))
	}
	return fmt.Sprintf("The plan replaces it, with a change to its %s.", strings.Join(arguments, " and "))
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
	return "If you only gave its block a new label, keep the token with this:\n" + movedBlock(c.Address, address)
}

func (c *TokenChange) howToKeepImported() string {
	if !c.Prior.Imported || c.Action != Replace || c.rotates() {
		return ""
	}
	oldText := func(argument andyx.Setting, prior, planned string) string {
		if planned == "" && !c.hides(argument) { // the configuration leaves it out, so nothing has marked it as sensitive
			return hclString(prior)
		}
		return "the text that the plan shows as its old value"
	}
	values := map[andyx.Setting]string{
		"scope_id": hclString(c.Prior.Scope.ID()), "roles": "[" + andyx.QuoteAll(c.Prior.Roles) + "]", "issued_for": oldText("issued_for", c.Prior.IssuedFor, c.Planned.IssuedFor),
		"expires_at": hclString(c.Prior.ExpiresAt.Format(time.RFC3339)), "valid_for": hclString(c.Prior.ValidFor.String()),
		"description": oldText("description", c.Prior.Description, c.Planned.Description),
	}
	text := "It was imported, so only its clients have its secret. To keep it, give its block the node's values:"
	for _, argument := range c.Differences() {
		text += fmt.Sprintf("\n  %s = %s", argument, values[argument])
	}
	return text
}

func hclString(text string) string {
	return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes())
}
