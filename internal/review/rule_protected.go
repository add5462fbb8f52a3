package review

import (
	"fmt"
	"time"

	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/policy"
)

var protected = &finding.Rule{
	Name: "protected", Severity: finding.Error,
	Doc: finding.Doc{
		Meaning: "The plan destroys or replaces a resource whose state has `deletion_protection = true`. `review` also reports one that is tainted.",
		Example: "A protected topic gets a new name.",
		Fix:     "First apply only `deletion_protection = false`.",
	},
}

func findProtected(p *pass) (findings []finding.Finding) {
	for _, c := range p.objects {
		if c.ProtectedBefore && c.destroys() {
			findings = append(findings, c.protection())
		}
	}
	return findings
}

// CheckProtection runs the one rule that needs no node.
func CheckProtection(c *Change) []policy.Verdict {
	return (&policy.Policy{}).Decide(protected.Claim(findProtected(&pass{objects: []*Change{c}})), "", time.Time{})
}

func (c *Change) protection() finding.Finding {
	subject := finding.Object(c.Resource, c.From)
	if c.UnknownID != "" {
		return finding.New(subject, fmt.Sprintf("%s is protected, and would be replaced", c.From), c.explainUnknownID())
	}
	return finding.New(subject, fmt.Sprintf("%s is protected from deletion", c.From),
		"Its deletion_protection is true, and this would destroy or replace it. If you intend that, first apply only "+
			"deletion_protection = false, with the resource's block in place and its name and parent unchanged. If the "+
			"resource is tainted, run `terraform untaint` on it before that.",
		"If Terraform calls this object \"deposed\", create_before_destroy has replaced it already, and no apply can change "+
			"its protection. Then run `terraform state rm ADDRESS`, which forgets the old and the new object and deletes "+
			"neither, and `terraform import ADDRESS NEW_ID`. The old object stays on the node.")
}
