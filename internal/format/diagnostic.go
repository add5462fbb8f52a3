package format

import (
	"fmt"

	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/prose"
)

// Diagnostic words a verdict for Terraform. The advice follows its detail.
func Diagnostic(v policy.Verdict, advice string) (summary, detail string) {
	text := shortenLists(newEntry(v).plainDetail(), "review lists all").Then(advice).And(acceptance(v))
	switch {
	case !v.Fails || v.Severity == finding.Error:
	case v.Policy.File == "":
		text = text.And(prose.List("If you intend this, repeat your command with this setting:", "ANDYX_WARN_ONLY=true terraform apply")).
			Then("A team accepts it in a policy file instead. Set policy_file, and the plan prints the block to add.")
	default:
		text = text.Then(fmt.Sprintf("The policy file %q stops this change.", v.Policy.File))
		for _, f := range blocksByFile(v) {
			text = text.And(f.text())
		}
	}
	return fmt.Sprintf("%s [%s]", v.Summary, v.Rule.Name), text.String()
}
