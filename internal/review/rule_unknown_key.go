package review

import (
	"fmt"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
)

var unknownKey = &finding.Rule{
	Name: "unknown-key", Severity: finding.Error,
	Doc: finding.Doc{
		Meaning: "`retention` or `storage` holds a misspelt key, which Terraform drops without an error. `review` sees this only in a constant, and not through a variable.",
		Example: "`retention = { soft_ttl = \"1d\", hard_tll = \"30d\" }` sets no hard TTL.",
		Fix:     "Correct the key.",
	},
}

func findUnknownKeys(p *pass) (findings []finding.Finding) {
	for _, c := range p.objects {
		for _, key := range c.UnknownKeys {
			outer, name := andyx.Setting(key).Split()
			var allowed []string
			for _, setting := range c.Kind.Settings() {
				if argument, inner := setting.Split(); argument == outer {
					allowed = append(allowed, inner)
				}
			}
			findings = append(findings, finding.New(c.subject(), fmt.Sprintf("The %s of this %s has the unknown key %s", outer, c.Kind, andyx.Quote(name)),
				fmt.Sprintf("Terraform drops that key without an error, so it sets nothing. Correct it to one of %s.", strings.Join(allowed, ", "))))
		}
	}
	return findings
}
