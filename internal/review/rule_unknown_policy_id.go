package review

import (
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/inspect"
)

// needPolicyIDs asks for none while a node is restored, because other teams may not have restored their objects yet.
func needPolicyIDs(p *pass) (n needs) {
	if p.offline || p.restoring {
		return n
	}
	declared := func(path andyx.Path) bool { return p.declaredBy[path] != nil }
	for _, b := range p.policy.Blocks {
		if b.IsFor(p.fingerprint) && (b.TokenKey != "" || !slices.ContainsFunc(b.Paths(), declared)) {
			n.blocks = append(n.blocks, b)
		}
	}
	return n
}

func findUnknownPolicyIDs(p *pass) (findings []finding.Finding) {
	for _, b := range p.unknownIDs {
		findings = append(findings, inspect.AboutUnknownID(b, "Neither the node nor a plan has that id"))
	}
	return findings
}
