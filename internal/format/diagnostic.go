package format

import (
	"fmt"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/policy"
)

// Diagnostic words a verdict for Terraform, which does not rewrap indented lines. The advice follows its detail.
func Diagnostic(v policy.Verdict, advice string) (summary, detail string) {
	texts := []string{shortenLists(newEntry(v).plainDetail(), "review lists all"), advice, acceptance(v)}
	switch {
	case !v.Fails || v.Severity == finding.Error:
	case v.Policy.File == "":
		texts = append(texts, "If you intend this, repeat your command with this setting:\n  ANDYX_WARN_ONLY=true terraform apply",
			"A team accepts it in a policy file instead. Set policy_file, and the plan prints the block to add.")
	default:
		texts = append(texts, fmt.Sprintf("The policy file %q stops this change.", v.Policy.File))
		for _, f := range blocksByFile(v) {
			texts = append(texts, f.intro(), f.indented())
		}
	}
	return fmt.Sprintf("%s [%s]", v.Summary, v.Rule.Name), andyx.Paragraphs(texts...)
}
