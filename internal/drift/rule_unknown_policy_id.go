package drift

import (
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/inspect"
)

func findUnknownPolicyIDs(p *pass) (findings []finding.Finding) {
	for _, b := range p.unknownIDs {
		if !p.covered[b.Scope] { // one that a state holds is missing
			findings = append(findings, inspect.AboutUnknownID(b, "Neither the node nor a state has that id"))
		}
	}
	return findings
}
