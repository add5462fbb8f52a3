package drift

import (
	"terraform-provider-andyx/internal/access"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/policy"
)

// unusedGrants finds the blocks for access-granted that cover no client and no live token.
func (p *pass) unusedGrants() map[*policy.Accept]bool {
	unused := map[*policy.Accept]bool{}
	for _, a := range p.Policy.Accepts {
		// Clients are not listed in a quick run, and most of the node's own tenant never is.
		read := p.inScope(a.Scope) && !p.onlyTokensOf(a.Scope) && (!p.Quick || a.IsOnlyForTokens())
		if a.Rule == access.Granted && read {
			unused[a] = true
		}
	}
	if len(unused) == 0 {
		return unused
	}
	for _, f := range access.Granted.Claim(p.grants()) {
		for _, a := range p.Policy.Naming(&f) {
			delete(unused, a)
		}
	}
	return unused
}

// grants has a finding for each client and live token, as review would for a new one.
func (p *pass) grants() (findings []finding.Finding) {
	for _, client := range access.ClientsIn(p.found, p.connections, p.held, p.found.Of(andyx.Topic)...) {
		if !client.Deleted {
			findings = append(findings, finding.Finding{Subject: finding.Object(finding.Resource{}, client.Path)})
		}
	}
	add := func(id andyx.TokenID, grant andyx.Grant) {
		subject := finding.TokenOf(finding.Resource{}, andyx.TokenID{Scope: id.Scope})
		findings = append(findings, finding.Finding{Subject: subject, Harms: []harm.Harm{access.GrantOf(id.Scope, grant)}})
	}
	for _, declared := range p.tokens { // one that has expired is issued again under the same block
		add(declared.Value.TokenID, declared.Value.Grant)
	}
	for _, listed := range p.undeclaredTokens() {
		add(listed.TokenID, p.nodeTokens[listed.TokenID].Grant)
	}
	return findings
}
