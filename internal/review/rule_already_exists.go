package review

import (
	"fmt"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/prose"
)

// AlreadyExists is the rule already-exists.
var AlreadyExists = &finding.Rule{
	Name: "already-exists", Severity: finding.Warning, Arguments: []finding.Argument{finding.Settings},
	Doc: finding.Doc{
		Meaning: "An object to be created exists already, or its name differs from a sibling's only in letter case. A taken name is an error, unless the resource adopts the object. `review` reports `create_before_destroy` under the same name as one too. On a node that really deletes, an adoption that has to create a producer or subscription again is a danger.",
		Example: "A client created the topic by connecting, before you declared it.",
		Fix:     "Import it, set `ANDYX_ADOPT_EXISTING=true` for one run, or use another name. If only its address changes, use a `moved` block.",
	},
}

func findAlreadyExists(p *pass) (findings []finding.Finding) {
	for _, c := range p.writing() {
		switch {
		case c.replacesInPlace() && c.CreatesFirst:
			findings = append(findings, createdBeforeDestroyed(c))
		case !c.creates() || c.Recreates == Yes:
		case c.caseTwin != "":
			findings = append(findings, finding.New(c.subject(), fmt.Sprintf("%s differs from %s only in letter case", c.To, andyx.Quote(c.caseTwin)),
				"They are two objects. On a disk that ignores letter case, as on Windows and macOS, the node gives both the same folder. If you "+
					"meant the other one, correct the name. Otherwise choose a name that differs in more than case.").Concerning(andyx.SettingName))
		case c.isNew:
		case p.destroyedBy[c.To] != nil && p.destroyedBy[c.To].File == c.File: // an error of declared-twice
		case c.Adopts == Yes:
			findings = append(findings, p.adopted(c))
		default:
			findings = append(findings, p.taken(c))
		}
	}
	return findings
}

func createdBeforeDestroyed(c *Change) finding.Finding {
	outcome := "With adopt_existing, the apply keeps the object as it is instead."
	if c.Adopts != Yes {
		outcome = "The apply will fail."
	}
	f := finding.New(c.subject(), fmt.Sprintf("%s cannot be created before it is destroyed", c.To), "create_before_destroy applies to "+
		"this resource, perhaps through one that depends on it, and the replacement has the same name. "+outcome+
		" Use a new name, or run `terraform untaint` if it is tainted.")
	if c.Adopts != Yes {
		f.Severity = finding.Error
	}
	return f
}

func (p *pass) adopted(c *Change) finding.Finding {
	f := finding.New(c.subject(), fmt.Sprintf("%s exists already and will be adopted", c.To), p.adoption(c), p.ifTainted(c)).Concerning(c.written()...)
	if c.Kind.IsLeaf() && len(c.changes()) > 0 && !p.limits.KeepsDeleted {
		f.Severity = finding.Danger
	}
	return f
}

func howToAdopt(outcome string) prose.Text {
	return prose.List(outcome+" To take it over, as when you undo a rename or a destroy, turn adopt_existing on for one plan and its apply. "+
		"Unless the provider block sets it, this does that:", "ANDYX_ADOPT_EXISTING=true terraform apply")
}

// taken is an error, unless the resource may be tainted. The apply would destroy what the plan destroys, and then fail.
func (p *pass) taken(c *Change) finding.Finding {
	f := finding.New(c.subject(), fmt.Sprintf("%s exists already", c.To))
	f.Severity = finding.Error
	switch destroyer := p.destroyedBy[c.To]; {
	case destroyer != nil:
		f.Detail = prose.New(fmt.Sprintf("Another plan destroys it, as %s. The apply can fail. To hand the object over, remove it from that "+
			"state with a `removed` block, and import it here.", destroyer.Where()))
	case c.Adopts == Maybe:
		f.Detail = prose.New("The apply will fail unless adopt_existing is true, and the plan does not show that it is. To adopt the object, set " +
			"that argument to true, or to a variable of the root module that is true. Or leave it out, and set ANDYX_ADOPT_EXISTING.")
	case c.Recreates == Maybe:
		f.Detail = prose.New("Unless this resource is tainted, the apply will fail. To avoid that, import the object or set adopt_existing.")
		f.Severity = finding.Warning
	case c.Action == Replace:
		f.Detail = howToAdopt("The apply will fail after it has destroyed the one with the old name.").
			Then("If another resource has the object now, as when a list under count shifts, use `moved` blocks instead.")
	default:
		f.Detail = howToAdopt("The apply will fail.")
	}
	return f.With(prose.New(p.adoption(c), p.ifTainted(c))).Concerning(c.written()...)
}

// NameIsTaken reports whether a change that has been checked creates an object which exists, and does not adopt it.
func (c *Change) NameIsTaken() bool { return c.creates() && !c.isNew && c.Adopts != Yes }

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
	const opening = "If this resource is tainted, the object belongs to it, and the apply deletes the object first. " +
		"With create_before_destroy it fails instead, so run `terraform untaint`. "
	switch {
	case c.Recreates != Maybe || c.Action != Create:
		return ""
	case p.limits.KeepsDeleted:
		return opening + "This node keeps deleted objects, so the provider then reuses it, and nothing in it is lost."
	}
	return opening + loss(c.Kind) + " To prevent that, run `terraform untaint`."
}
