package review

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-andyx/internal/access"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/prose"
	"terraform-provider-andyx/internal/tfstate"
)

var tokenRevoked = &finding.Rule{
	Name: "token-revoked", Severity: finding.Danger, Approval: finding.ByHolder,
	Doc: finding.Doc{
		Meaning: "A live token is revoked, for any reason, while its level has topics and needs a token at some moment of the apply.",
		Example: "A token's `description` changes. Each of its clients fails when it next connects, perhaps hours later.",
		Fix:     "Add the new token beside the old one, deploy it, and remove the old one in a later change. An `accept` block that names the one token counts in any of the policy's files.",
	},
}

func needRevokingLevels(p *pass) (n needs) {
	for _, c := range p.tokens {
		if len(c.revoked()) > 0 {
			n.lineages = append(n.lineages, c.Prior.Scope)
		}
	}
	return n
}

func needTheirTokens(p *pass) needs {
	return needs{tokens: slices.DeleteFunc(needRevokingLevels(p).lineages, func(level andyx.Path) bool { return !p.mayNeedToken(level) })}
}

func needTheirClients(p *pass) (n needs) {
	for _, r := range p.revocations() {
		n.clientsIn = append(n.clientsIn, r.token.Scope)
	}
	return n
}

type revocation struct {
	*TokenChange
	token andyx.Token
}

// revocations lists the live tokens that the changes revoke on a level that needs one.
func (p *pass) revocations() (all []revocation) {
	liveIn := group.Memoize(func(level andyx.Path) map[string]andyx.Token {
		live := map[string]andyx.Token{}
		for _, token := range lookUp(p.facts, p.liveTokens, level) {
			live[token.Key] = token
		}
		return live
	})
	for _, c := range p.tokens {
		for _, id := range c.revoked() {
			if !p.mayNeedToken(id.Scope) {
				continue
			}
			if token, isLive := liveIn(id.Scope)[id.Key]; isLive {
				all = append(all, revocation{c, token})
			}
		}
	}
	return all
}

func findTokenRevoked(p *pass) (findings []finding.Finding) {
	left, relabelled := p.tokensAfter(), p.createdByGrant()
	for _, ofLevel := range group.By(p.revocations(), func(r revocation) andyx.Path { return r.token.Scope }) {
		level := ofLevel[0].token.Scope
		topics, unlisted := p.topicsIn(level), p.unlistedIn(level)
		if len(topics)+len(unlisted) == 0 {
			continue
		}
		var harms []harm.Harm
		for _, scope := range group.Distinct(slices.Concat([]andyx.Path{level}, unlisted, topics)) {
			harms = append(harms, harm.Harm{Scope: scope})
		}
		holdersOf := access.Holders(access.Check(p.clientsOf(topics), []andyx.Path{level}, left))
		for _, r := range ofLevel {
			f := finding.New(finding.TokenOf(r.Resource, r.token.TokenID), fmt.Sprintf("%s will be revoked, and its clients cut off", r.token.TokenID),
				r.cause(r.token.TokenID)+" "+describeUse(r.token, len(topics), unlisted != nil))
			f.Topics, f.Harms, f.Clients = topics, harms, holdersOf(r.token)
			findings = append(findings, f.With(
				prose.List("The live tokens of this level afterwards:", left(level).Lines()...), r.howToMove(relabelled), r.howToKeepImported(),
				prose.New("To make this change without an outage, add the new token beside the old one, deploy it to the clients, and remove the old one in a later change.")))
		}
	}
	return findings
}

// unlistedIn lists the levels at and below one that may hold topics which their lists do not lead to.
func (f *facts) unlistedIn(level andyx.Path) (levels []andyx.Path) {
	if f.hasUnlisted(level) {
		levels = append(levels, level)
	}
	if level.Kind() == andyx.Component {
		return levels
	}
	for _, child := range f.children(level) {
		levels = append(levels, f.unlistedIn(child)...)
	}
	return levels
}

func describeUse(token andyx.Token, topics int, mayBeMore bool) string {
	if !token.Works() {
		return "It " + token.WhyUnusable() + "."
	}
	count := andyx.Count(topics, "topic")
	if mayBeMore {
		count = "every topic"
	}
	return fmt.Sprintf("It lets clients %s, on %s in %s. The node checks a token only when a client connects, so each client fails "+
		"later, at its next restart or reconnection.", andyx.Grant{Roles: token.Opens()}.Purpose(), count, token.Scope)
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

func grantOf(t tfstate.Token, file string) grantIn {
	return grantIn{file, andyx.QuoteAll(t.Roles), t.Description, t.Scope}
}

// createdByGrant finds the address of a new token.
func (p *pass) createdByGrant() map[grantIn]string {
	addresses := map[grantIn]string{}
	for _, c := range slices.Backward(p.tokens) {
		if c.Action == Create {
			addresses[grantOf(c.Planned, c.File)] = c.Address
		}
	}
	return addresses
}

func (c *TokenChange) howToMove(created map[grantIn]string) prose.Text {
	address, found := created[grantOf(c.Prior, c.File)]
	if c.Action != Delete || !found {
		return nil
	}
	return prose.List("If you only gave its block a new label, keep the token with this:", movedBlock(c.Address, address)...)
}

func (c *TokenChange) howToKeepImported() prose.Text {
	if !c.Prior.Imported || c.Action != Replace || c.rotates() {
		return nil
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
	var lines []string
	for _, argument := range c.Differences() {
		lines = append(lines, fmt.Sprintf("%s = %s", argument, values[argument]))
	}
	return prose.List("It was imported, so only its clients have its secret. To keep it, give its block the node's values:", lines...)
}

func hclString(text string) string {
	return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes())
}
