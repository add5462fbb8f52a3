package drift

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/tfstate"
)

func findDeclaredTwice(p *pass) (findings []finding.Finding) {
	declared := slices.DeleteFunc(slices.Clone(p.objects), func(o object) bool { return o.source != resource })
	for _, same := range group.By(declared, func(o object) andyx.Path { return o.path }) {
		for _, again := range same[1:] {
			findings = append(findings, tfstate.ManagedTwice(again.subject(), same[0].Resource))
		}
	}
	for _, same := range group.By(p.tokens, func(token tfstate.Stored[tfstate.Token]) andyx.TokenID { return token.Value.TokenID }) {
		for _, again := range same[1:] {
			id := again.Value.TokenID
			findings = append(findings, finding.New(finding.TokenOf(again.Resource, id), fmt.Sprintf("%s is managed by two resources", id), fmt.Sprintf(
				"The other one is %s. Destroying or rotating one revokes the token for both. Remove one with `terraform state rm`.", same[0].Where())))
		}
	}
	return lasting(findings)
}
