package tfstate

import (
	"fmt"

	"terraform-provider-andyx/internal/finding"
)

// DeclaredTwice is the rule declared-twice.
var DeclaredTwice = &finding.Rule{
	Name: "declared-twice", Severity: finding.Danger,
	Doc: finding.Doc{
		Meaning: "Two resources manage one object, so each apply can undo the other. A provider sees this only within one run. It is an error if one plan keeps, imports or adopts an object or token under one address, and destroys it under another.",
		Example: "Two teams declare the same component in their states.",
		Fix:     "Remove one resource from its configuration and, with `terraform state rm`, from its state. If only its address changes, use a `moved` block.",
	},
}

// ManagedTwice is the finding for the second resource that declares an object.
func ManagedTwice(second finding.Subject, first finding.Resource) finding.Finding {
	var other string
	if first.Address != "" {
		other = fmt.Sprintf("The other one is %s. ", first.Where())
	}
	return finding.New(second, fmt.Sprintf("Two resources manage %s", second.Path), other+"Each apply can undo the other's settings, and "+
		"destroying one deletes the object for both. Keep one. Remove the other from its configuration and, with "+
		"`terraform state rm`, from its state.")
}
