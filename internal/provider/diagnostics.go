package provider

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
)

// sentence capitalises text, unless it starts with an attribute's name.
func sentence(text string) string {
	if word, _, _ := strings.Cut(text, " "); strings.Contains(word, "_") {
		return text
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}

func invalid(at path.Path, err error) diag.Diagnostic {
	return diag.NewAttributeErrorDiagnostic(outermost(at), "Invalid "+at.String(), sentence(err.Error())+".")
}

// outermost is the argument that holds a nested attribute. Given the nested one, the CLI points at the whole block.
func outermost(at path.Path) path.Path {
	for len(at.Steps()) > 1 {
		at = at.ParentPath()
	}
	return at
}

// explain translates an error of the client: what to do next, then the cause.
func explain(err error, notes ...string) string {
	if errors.Is(err, client.ErrHalted) {
		return strings.Join(append([]string{"Skipped: " + client.ErrHalted.Error() + "."}, notes...), " ")
	}
	advice := client.Advice(err)
	switch {
	case advice != "":
	case errors.Is(err, client.ErrFixed):
		advice = "Set the argument to the node's value, or give the object a new name."
	case errors.Is(err, client.ErrMissing):
		advice = "Check the id for a typing mistake; letter case matters. If this configuration creates the missing object, " +
			"refer to its resource's id, so that Terraform creates it first. If the object has just been removed, plan again."
	}
	return paragraphs(advice, paragraphs(notes...), "Cause: "+err.Error()+".")
}

// failure is the diagnostic for any error of the client. Its summary says what was tried.
func failure(verb string, what fmt.Stringer, err error, notes ...string) diag.Diagnostic {
	return diag.NewErrorDiagnostic(fmt.Sprintf("Could not %s %s", verb, what), explain(err, notes...))
}

// warnIfCompleted turns the error of a write that was stored despite its 500 into a warning. It returns any other.
func warnIfCompleted(what fmt.Stringer, err error, diags *diag.Diagnostics) error {
	if crash, ok := errors.AsType[*client.CrashError](err); ok && crash.Completed {
		diags.AddWarning(fmt.Sprintf("The node answered 500, but stored the change to %s", what), explain(err))
		return nil
	}
	return err
}

// warnTokensTopic is for a topic that exists. Nothing shows whether it has been repaired.
func warnTokensTopic(p andyx.Path, diags *diag.Diagnostics) {
	if p.IsTokensTopic() {
		diags.AddWarning(sentence(p.String())+" can stop the node from starting", fmt.Sprintf("Every component has a folder "+
			"named \"tokens\", so the node never made this topic's own folders, and crashes at its next start. In another letter "+
			"case, the name does this only on a disk that ignores case. Destroying the topic does not help.\n\n"+
			"Unless you have done so already, go to the node's folder %q and run this before the next restart:\n\n"+
			"  mkdir -p logs messages producers subscriptions temp/store temp/unacked", "data/store/"+p.ID()))
	}
}

// unknownID explains a replacement that is planned only because a part of the id is not known yet.
func unknownID(argument string, current string) string {
	return fmt.Sprintf("Its %s is %q now and is not known until apply, so Terraform must plan a replacement. If the value "+
		"comes from a data source that is read during the apply, use that data source's .id, which is known in the plan, "+
		"in place of .uri or .name. Otherwise first apply what the value depends on, with -target.", argument, current)
}

func damaged(p andyx.Path, err error, consequence string) diag.Diagnostic {
	return diag.NewWarningDiagnostic(sentence(p.String())+" is damaged", explain(err, consequence))
}

func createFailure(p andyx.Path, origin client.Origin, err error) diag.Diagnostic {
	switch {
	case errors.Is(err, client.ErrExists):
		return diag.NewErrorDiagnostic(sentence(p.String())+" exists already", paragraphs(
			"It was left as it is. A client may have created it by connecting, or it was deleted on a node that keeps "+
				"deleted names taken. "+takeOver(p),
			"If this resource is being replaced under create_before_destroy, which spreads from whatever depends on it, the "+
				"object in the way is its own. If it is tainted, run `terraform untaint` on it and apply again; otherwise "+
				"give it a new name."))
	case origin != client.NotOurs:
		return failure("finish creating", p, err, "It is kept in state as tainted. When you have done the above, the next apply finishes it.")
	}
	return failure("create", p, err)
}

var notInLabel = regexp.MustCompile(`^[^A-Za-z_]+|[^A-Za-z0-9_-]+`)

// takeOver gives the two ways to manage an object that exists. A provider is never told a resource's
// address, so the import block can only guess it. The CLI does not rewrap indented lines.
func takeOver(p andyx.Path) string {
	return fmt.Sprintf("To manage it, set adopt_existing = true in the provider block, or paste this block with the "+
		"resource's address after \"to\":\n\n  import {\n    to = %s.%s\n    id = %s\n  }",
		resourceType(p.Kind()), notInLabel.ReplaceAllString(p.Name(), "_"), hclwrite.TokensForValue(cty.StringVal(p.ID())).Bytes())
}

func takenBack(p andyx.Path) diag.Diagnostic {
	kept := "Its messages are still there"
	if p.Kind().IsLeaf() {
		kept = "Its topic's messages are still there, and its clients carry on where they were"
	}
	return diag.NewWarningDiagnostic(sentence(p.String())+" was taken back, not made anew", fmt.Sprintf(
		"This run deleted the %s, but the node does not free a deleted name. So the provider took the same %[1]s back and "+
			"brought it to the configuration. %s. For a fresh one, use a new name.", p.Kind(), kept))
}

func stillServed(kind andyx.Kind) string {
	text := fmt.Sprintf("Andy X v3.0.x never removes what is deleted: the %s is still served to clients, and its name "+
		"stays taken. To manage it again, import it or set adopt_existing.", kind)
	if kind == andyx.Subscription {
		text += " It also goes on blocking the soft TTL, so only a hard TTL deletes the messages that it has not consumed."
	}
	return text
}

func protected(p andyx.Path) diag.Diagnostic {
	return diag.NewErrorDiagnostic(sentence(p.String())+" is protected from deletion",
		"Its deletion_protection is true, and this would destroy or replace it. If that is meant, first apply "+
			"deletion_protection = false alone, with the resource's block in place and its name and parent unchanged. "+
			"If the resource is tainted, run `terraform untaint` on it before that.\n\n"+
			"If Terraform calls this object \"deposed\", create_before_destroy has replaced it already, and no apply can change "+
			"its protection. Then run `terraform state rm ADDRESS`, which forgets the old and the new object and deletes "+
			"neither, and `terraform import ADDRESS NEW_ID`. The old object stays on the node.")
}
