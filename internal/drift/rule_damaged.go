package drift

import (
	"fmt"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
)

var damaged = &finding.Rule{
	Name: "damaged", Severity: finding.Error,
	Doc: finding.Doc{
		Meaning: "The node lists the object twice, or has lost its settings. A node with a damaged topic does not start again.",
		Example: "Two machines applied at the same moment.",
		Fix:     "Do not restart the node before you have followed [the repair](faults.md#repair-a-damaged-topic).",
	},
}

func findDamaged(p *pass) (findings []finding.Finding) {
	for path, err := range p.found.Damaged {
		findings = append(findings, finding.About(finding.Object(p.managed[path], path), fmt.Sprintf("%s is damaged", path),
			andyx.Sentence(err.Error())+".").With(andyx.DamageRepair))
	}
	return findings
}
