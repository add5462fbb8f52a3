package drift

import (
	"slices"

	"terraform-provider-andyx/internal/access"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/prose"
)

var undeclaredToken = &finding.Rule{
	Name: "undeclared-token", Severity: finding.Danger,
	Doc: finding.Doc{
		Meaning: "A token on the node is still valid, but is in no state.",
		Example: "Someone issued a token by hand for a test.",
		Fix:     "Import it into an `andyx_token` resource, or revoke it with the commands that the finding prints.",
	},
}

func findUndeclaredTokens(p *pass) (findings []finding.Finding) {
	for _, listed := range p.undeclaredTokens() {
		token := p.nodeTokens[listed.TokenID]
		use := "Anyone who has its secret can connect"
		if !token.Works() {
			use = "It " + token.WhyUnusable()
		}
		facts := []string{"description: " + andyx.Quote(token.Description), "roles:       " + andyx.QuoteAll(token.Roles), "expires at:  " + andyx.FormatInstant(token.ExpiresAt)}
		if token.IssuedFor != "" {
			facts = append(facts, "issued for:  "+andyx.Quote(token.IssuedFor))
		}
		findings = append(findings, p.aboutToken(finding.Resource{}, token.TokenID, "is valid, and no state holds it").
			With(prose.List(use+":", facts...), prose.New("To manage it, import it into an andyx_token resource by that id."), token.HowToRevoke()))
	}
	return lasting(findings)
}

// undeclaredTokens goes by the key, because a peer can list a token under another owner.
func (p *pass) undeclaredTokens() []andyx.Token {
	return slices.DeleteFunc(slices.Clone(p.found.Tokens), func(token andyx.Token) bool {
		_, declared := p.tokenResources[token.Key]
		return declared || !token.Live(p.Now)
	})
}

func findTokenExpiring(p *pass) (findings []finding.Finding) {
	for _, declared := range p.tokens {
		if token := p.nodeTokens[declared.Value.TokenID]; token.Live(p.Now) { // a dead one is missing
			findings = append(findings, access.Expiring(declared.Resource, declared.Value, token.IssuedAt, p.Now)...)
		}
	}
	return findings
}

func findLongLivedTokens(p *pass) (findings []finding.Finding) {
	for _, token := range p.found.Tokens {
		findings = append(findings, access.LongLived(p.Policy, p.tokenResources[token.Key], token, p.Now)...)
	}
	return findings
}
