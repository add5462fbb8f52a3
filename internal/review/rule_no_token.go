package review

import (
	"fmt"

	"terraform-provider-andyx/internal/access"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/prose"
)

var noToken = &finding.Rule{
	Name: "no-token", Severity: finding.Warning,
	Doc: finding.Doc{
		Meaning: "A plan adds a producer or subscription that lacks a token which its topic needs. `report` marks every such client.",
		Example: "A team subscribes to a topic whose component has authorization on, and declares no token.",
		Fix:     "Add an `andyx_token` for each level that the finding names.",
	},
}

func findClientsWithoutToken(p *pass) (findings []finding.Finding) {
	tokens := p.tokensAfter()
	for _, c := range p.newClients() {
		clients := access.Check([]finding.Client{{Path: c.To}}, p.tokensRequired(c.To), tokens)
		missing := clients[0].MissingTokens
		if missing == nil {
			continue
		}
		f := finding.About(finding.Object(c.Resource, c.To), fmt.Sprintf("%s will have no token to connect with", c.To))
		f.Detail = prose.List(fmt.Sprintf("It needs a token with the role %s of each of these, issued for any client or for this one:", andyx.RoleOf(c.To)), andyx.Strings(missing)...).
			Then("Add an andyx_token for each. If another plan issues them, give review that plan too.")
		f.Clients = clients
		findings = append(findings, f)
	}
	return findings
}

func (p *pass) newClients() (changes []*Change) {
	for _, c := range p.objects {
		if c.Kind.IsLeaf() && c.creates() {
			changes = append(changes, c)
		}
	}
	return changes
}

// tokensRequired lists the levels whose tokens a client needs once the changes are applied.
func (f *facts) tokensRequired(client andyx.Path) []andyx.Path {
	return f.lineage(client).After().Chain().RequiredTokens()
}

func needLevelsOfNewClients(p *pass) (n needs) {
	for _, c := range p.newClients() {
		n.lineages = append(n.lineages, c.To)
	}
	return n
}

func needRequiredTokens(p *pass) (n needs) {
	for _, c := range p.newClients() {
		n.tokens = append(n.tokens, p.tokensRequired(c.To)...)
	}
	return n
}
