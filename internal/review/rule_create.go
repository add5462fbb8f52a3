package review

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"terraform-provider-andyx/internal/andyx"
)

var _ = register(Rule{
	Name: "already-exists", Severity: Warning,
	Doc: Doc{
		Meaning: "An object to be created exists already, or its name differs from a sibling's only in letter case. `review` also reports `create_before_destroy` under the same name. On a node that really deletes, an adoption that has to create a producer or subscription again is a danger.",
		Example: "A client created the topic by connecting, before you declared it.",
		Fix:     "Import it, set `adopt_existing`, or use another name.",
	},
}, ChangeCheck(func(_ context.Context, in *objectInput) ([]Finding, error) {
	switch {
	case in.Block != nil && in.Block.CreateBeforeDestroy && in.To == in.From:
		f := newFinding(fmt.Sprintf("%s cannot be created before it is destroyed", in.To), "create_before_destroy applies to "+
			"this resource, perhaps through one that depends on it, and the replacement has the same name. The apply will fail. "+
			"With adopt_existing, it keeps the object as it is instead. Use a new name, or run `terraform untaint` if it is tainted.")
		f.StopsApply = !in.adopts()
		return one(f)
	case !in.creates() || in.recreated:
		return nil, nil
	case in.caseTwin != "":
		return one(newFinding(fmt.Sprintf("%s differs from %s only in letter case", in.To, andyx.Quote(in.caseTwin)), "They are two "+
			"objects. On a disk that ignores letter case, as on Windows and macOS, the node gives both the same folder. If you "+
			"meant the other one, correct the name. Otherwise choose a name that differs in more than case."))
	case in.created:
		return nil, nil
	case in.adopts():
		f := newFinding(fmt.Sprintf("%s exists already and will be adopted", in.To), in.adoption(), in.ifTainted())
		f.StopsApply = len(in.fixedChanges()) > 0
		if in.Kind.IsLeaf() && len(in.changes()) > 0 && !in.limits.KeepsDeleted {
			f.Severity = Danger
		}
		return one(f)
	}
	outcome := "The apply will fail, unless you import the object or set adopt_existing."
	if in.ifTainted() != "" {
		outcome = "Unless this resource is tainted, the apply will fail. To avoid that, import the object or set adopt_existing."
	} else if in.Action == Replace {
		outcome = "The apply will fail after it has destroyed the one with the old name, unless you set adopt_existing. " +
			"To import it instead, first run `terraform state rm` on this resource."
	}
	f := newFinding(fmt.Sprintf("%s exists already", in.To), outcome, in.adoption(), in.ifTainted())
	f.Importable, f.StopsApply = true, true
	return one(f)
}))

// adoption says what managing an object that exists does to it.
func (in *objectInput) adoption() string {
	switch changes := in.changes(); {
	case len(changes) == 0:
		return "It matches the configuration now. An adoption writes every argument, so it also overwrites a change that is made on the node before the apply."
	case len(in.fixedChanges()) > 0:
		return fmt.Sprintf("An import or adoption would fail, because Andy X %s cannot change %s. Use the node's value or a "+
			"new name.", in.version, in.fixedChanges())
	case in.Kind.IsLeaf():
		return fmt.Sprintf("An import or adoption changes %s. The node cannot update a %s, so it is deleted and created again. %s", changes, in.Kind, loss(in.Kind))
	default:
		return fmt.Sprintf("An import or adoption changes %s.", changes)
	}
}

// ifTainted covers what a provider cannot see: Terraform plans a tainted resource as a create.
func (in *objectInput) ifTainted() string {
	const opening = "If this resource is tainted, the object belongs to it, and the apply deletes the object first. "
	switch {
	case in.Block != nil || in.Action != Create:
		return ""
	case in.limits.KeepsDeleted:
		return opening + "This node keeps deleted objects, so the provider then reuses it, and nothing in it is lost."
	}
	return opening + loss(in.Kind) + " The deletion_protection of a resource below it does not prevent that. To prevent it, run `terraform untaint`."
}

var _ = register(Rule{
	Name: "client-mismatch", Severity: Warning,
	Doc: Doc{
		Meaning: "A new object has a name or setting that the .NET client may be unable to use. It cannot be changed later.",
		Example: "A topic is named `zürich`, or a subscription leaves out `initial_position`.",
		Fix:     "Use an ASCII name. Set `initial_position` to what the consumer asks for, which is `latest` by default.",
	},
}, ChangeCheck(func(_ context.Context, in *objectInput) (findings []Finding, _ error) {
	if !in.created || in.recreated {
		return nil, nil
	}
	if strings.ContainsFunc(in.To.Name(), func(r rune) bool { return r > unicode.MaxASCII }) {
		findings = append(findings, newFinding(fmt.Sprintf("The .NET client cannot connect to %s", in.To), "That client sends names in HTTP headers, "+
			"which take only ASCII. A name cannot be changed later, so choose one with only ASCII characters."))
	}
	if in.Kind == andyx.Subscription && in.Patch[andyx.SettingPosition] == nil && !slices.Contains(in.Unknown, andyx.SettingPosition) {
		findings = append(findings, newFinding(fmt.Sprintf("%s will refuse a .NET consumer with default settings", in.To),
			`It leaves out initial_position, so it gets "earliest", which cannot be changed later. The node refuses a consumer `+
				`that asks for another position, and the .NET client asks for Latest by default. Set initial_position = "latest". `+
				`Or set initial_position = "earliest", and set the consumer's InitialPosition to Earliest.`))
	}
	return findings, nil
}))
