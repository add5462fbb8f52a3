package review

import (
	"fmt"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
)

// AlreadyExists is the rule already-exists.
var AlreadyExists = &finding.Rule{
	Name: "already-exists", Severity: finding.Warning,
	Doc: finding.Doc{
		Meaning: "An object to be created exists already, or its name differs from a sibling's only in letter case. `review` also reports `create_before_destroy` under the same name. On a node that really deletes, an adoption that has to create a producer or subscription again is a danger.",
		Example: "A client created the topic by connecting, before you declared it.",
		Fix:     "Import it, set `adopt_existing`, or use another name.",
	},
}

func findAlreadyExists(p *pass) (findings []finding.Finding) {
	for _, c := range p.writing() {
		switch {
		case c.replacesInPlace() && c.CreatesFirst == Yes:
			findings = append(findings, createdBeforeDestroyed(c))
		case !c.creates() || c.Recreates == Yes:
		case c.caseTwin != "":
			findings = append(findings, finding.New(c.subject(), fmt.Sprintf("%s differs from %s only in letter case", c.To, andyx.Quote(c.caseTwin)),
				"They are two objects. On a disk that ignores letter case, as on Windows and macOS, the node gives both the same folder. If you "+
					"meant the other one, correct the name. Otherwise choose a name that differs in more than case."))
		case c.isNew:
		case c.Adopts != No:
			findings = append(findings, p.adopted(c))
		default:
			findings = append(findings, p.taken(c))
		}
	}
	return findings
}

func createdBeforeDestroyed(c *Change) finding.Finding {
	f := finding.New(c.subject(), fmt.Sprintf("%s cannot be created before it is destroyed", c.To), "create_before_destroy applies to "+
		"this resource, perhaps through one that depends on it, and the replacement has the same name. The apply will fail. "+
		"With adopt_existing, it keeps the object as it is instead. Use a new name, or run `terraform untaint` if it is tainted.")
	f.StopsApply = c.Adopts == No
	return f
}

func (p *pass) adopted(c *Change) finding.Finding {
	f := finding.New(c.subject(), fmt.Sprintf("%s exists already and will be adopted", c.To), p.adoption(c), p.ifTainted(c))
	f.StopsApply = len(p.fixedChanges(c)) > 0
	if c.Kind.IsLeaf() && len(c.changes()) > 0 && !p.limits.KeepsDeleted {
		f.Severity = finding.Danger
	}
	return f
}

func (p *pass) taken(c *Change) finding.Finding {
	outcome := "The apply will fail, unless you import the object or set adopt_existing."
	if c.Recreates == Maybe {
		outcome = "Unless this resource is tainted, the apply will fail. To avoid that, import the object or set adopt_existing."
	} else if c.Action == Replace {
		outcome = "The apply will fail after it has destroyed the one with the old name, unless you set adopt_existing. " +
			"To import it instead, first run `terraform state rm` on this resource."
	}
	f := finding.New(c.subject(), fmt.Sprintf("%s exists already", c.To), outcome, p.adoption(c), p.ifTainted(c))
	f.StopsApply = true
	return f
}

// NameIsTaken reports whether a change that has been checked creates an object which exists, and does not adopt it.
func (c *Change) NameIsTaken() bool { return c.creates() && !c.isNew && c.Adopts == No }

// adoption says what managing an object that exists does to it.
func (p *pass) adoption(c *Change) string {
	switch changes := c.changes(); {
	case len(changes) == 0:
		return "It matches the configuration now. An adoption writes every argument, so it also overwrites a change that is made on the node before the apply."
	case len(p.fixedChanges(c)) > 0:
		return fmt.Sprintf("An import or adoption would fail, because Andy X %s cannot change %s. Use the node's value or a "+
			"new name.", p.version, p.fixedChanges(c))
	case c.Kind.IsLeaf():
		return fmt.Sprintf("An import or adoption changes %s. The node cannot update a %s, so it is deleted and created again. %s", changes, c.Kind, loss(c.Kind))
	default:
		return fmt.Sprintf("An import or adoption changes %s.", changes)
	}
}

// ifTainted covers what a provider cannot see: Terraform plans a tainted resource as a create.
func (p *pass) ifTainted(c *Change) string {
	const opening = "If this resource is tainted, the object belongs to it, and the apply deletes the object first. "
	switch {
	case c.Recreates != Maybe:
		return ""
	case p.limits.KeepsDeleted:
		return opening + "This node keeps deleted objects, so the provider then reuses it, and nothing in it is lost."
	}
	return opening + loss(c.Kind) + " The deletion_protection of a resource below it does not prevent that. To prevent it, run `terraform untaint`."
}
