package review

import (
	"terraform-provider-andyx/internal/access"
	"terraform-provider-andyx/internal/finding"
)

func needIssueDates(p *pass) (n needs) {
	for _, c := range p.tokens {
		if c.Action == Update && access.NeedsIssueDate(c.staying(), p.now) {
			n.tokenIDs = append(n.tokenIDs, c.Prior.TokenID)
		}
	}
	return n
}

func findTokenExpiring(p *pass) (findings []finding.Finding) {
	for _, c := range p.tokens {
		// A provider plans every token that stays as an update. In a saved plan, only those that the apply checks again are.
		if c.Action == Update {
			findings = append(findings, access.Expiring(c.Resource, c.staying(), p.storedTokens[c.Prior.TokenID].IssuedAt, p.now)...)
		}
	}
	return findings
}
