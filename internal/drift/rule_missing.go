package drift

import (
	"fmt"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/tfstate"
)

// Missing is the rule missing.
var Missing = &finding.Rule{
	Name: "missing", Severity: finding.Danger, LosesMessages: true, TakesContents: true,
	Doc: finding.Doc{
		Meaning: "A declared object is not on the node, or a declared token is revoked or expired. A previous token that `keep_previous` left valid counts if it is revoked before it expires, or is not on the node.",
		Example: "The node was restored from a backup that is older than a topic.",
		Fix:     "Apply the configuration of the state that the finding names. If a token has a fixed `expires_at`, set a later date first.",
	},
}

func findMissing(p *pass) (findings []finding.Finding) {
	for _, o := range p.objects {
		if !p.has(o.path) {
			findings = append(findings, finding.About(o.subject(), fmt.Sprintf("%s is missing", o.path),
				"A state holds it, and the node does not. "+p.reapply(o.Resource)+" That creates it again, empty."))
		}
	}
	for _, declared := range p.tokens {
		if fate := p.fateOfPrevious(declared.Value); fate != "" {
			findings = append(findings, p.aboutToken(declared.Resource, declared.Value.Previous(), fate, "A rotation kept this previous token, "+
				"and a client that still has it now fails. No apply brings it back. Deploy the current token to every client, "+
				"and then accept this finding."))
		}
		if fate := p.fateOf(declared.Value.TokenID); fate != "" {
			findings = append(findings, p.aboutToken(declared.Resource, declared.Value.TokenID, fate, "A client that connects with it fails. "+
				p.reapply(declared.Resource)+" That issues a new token, which its clients then need. A fixed expires_at must be in the future for that."))
		}
	}
	return findings
}

// fateOfPrevious is empty for a previous token that is live or has expired, and for one that went with the current one.
func (p *pass) fateOfPrevious(t tfstate.Token) string {
	_, holdsCurrent := p.nodeTokens[t.TokenID]
	switch previous, held := p.nodeTokens[t.Previous()]; {
	case !held && t.PreviousKey != "" && holdsCurrent:
		return "is not on the node"
	case held && !previous.Active && !previous.Expired(p.Now):
		return "was revoked before it expired"
	}
	return ""
}

// fateOf is empty for a token that is live.
func (p *pass) fateOf(id andyx.TokenID) string {
	switch token, held := p.nodeTokens[id]; {
	case !held:
		return "is not on the node"
	case token.Expired(p.Now):
		return "has expired"
	case !token.Active:
		return "was revoked"
	}
	return ""
}
