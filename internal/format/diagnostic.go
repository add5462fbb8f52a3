package format

import (
	"fmt"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/policy"
)

// Diagnostic words a verdict for Terraform, which does not rewrap indented lines. The advice follows its detail.
func Diagnostic(v policy.Verdict, advice string) (summary, detail string) {
	texts := []string{newEntry(v).plainDetail(), advice, acceptance(v)}
	if v.Fails && v.Severity != finding.Error {
		texts = append(texts, fmt.Sprintf("The policy file %q stops this change.", v.Policy.File))
	}
	for _, f := range blocksByFile(v) {
		texts = append(texts, f.intro(), f.indented())
	}
	return fmt.Sprintf("%s [%s]", v.Summary, v.Rule.Name), andyx.Paragraphs(texts...)
}
