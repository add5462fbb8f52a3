package review

import (
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/tfstate"
)

func findDeclaredTwice(p *pass) (findings []finding.Finding) {
	for _, c := range p.objects {
		first := p.declaredBy[c.object()]
		if first == nil || first == c {
			continue
		}
		// Within one plan, a destroy beside a resource with the same id is a deposed object, or an error of its own.
		if !c.To.IsObject() && (first.File == c.File || first.creates()) {
			continue
		}
		findings = append(findings, tfstate.ManagedTwice(c.subject(), first.Resource))
	}
	return findings
}
