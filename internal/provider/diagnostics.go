package provider

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
)

func invalid(at path.Path, err error) diag.Diagnostic {
	return diag.NewAttributeErrorDiagnostic(outermost(at), "Invalid "+at.String(), andyx.Sentence(err.Error())+".")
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
	case errors.Is(err, client.ErrNotEmpty):
		advice = "This node would delete all that is in it, so no delete was sent. Destroy those objects first; if no state holds one, " +
			"import it for that. If this apply has destroyed them meanwhile, apply again. To keep a tainted object, run `terraform untaint`."
	case errors.Is(err, andyx.ErrMissing):
		advice = "Check the id for a typing mistake; letter case matters. If this configuration creates the missing object, " +
			"refer to its resource's id, so that Terraform creates it first. If the object has just been removed, plan again."
	}
	return andyx.Paragraphs(advice, andyx.Paragraphs(notes...), "Cause: "+err.Error()+".")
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
		diags.AddWarning(andyx.Sentence(p.String())+" can stop the node from starting", fmt.Sprintf("Every component has a folder "+
			"named \"tokens\", so the node never made this topic's own folders, and crashes at its next start. In another letter "+
			"case, the name does this only on a disk that ignores case. Destroying the topic does not help.\n\n"+
			"Unless you have done so already, go to the node's folder %q and run this before the next restart:\n\n"+
			"  mkdir -p logs messages producers subscriptions temp/store temp/unacked", "data/store/"+p.ID()))
	}
}

func damaged(p andyx.Path, err error, consequence string) diag.Diagnostic {
	return diag.NewWarningDiagnostic(andyx.Sentence(p.String())+" is damaged", explain(err, consequence))
}

func createFailure(p andyx.Path, origin client.Origin, err error) diag.Diagnostic {
	switch {
	case errors.Is(err, client.ErrExists):
		return diag.NewErrorDiagnostic(andyx.Sentence(p.String())+" exists already", andyx.Paragraphs(
			"The provider did not change it. A client may have created it by connecting. Or it was deleted, and Andy X v3.0.x "+
				"never frees the name of a deleted object. To manage it, set adopt_existing = true in the provider block.", importAdvice(p),
			"If Terraform is replacing this resource with create_before_destroy, the existing object belongs to this resource. "+
				"That setting also applies when a resource that depends on this one has it. In that case, run `terraform untaint` "+
				"if the resource is tainted, or else give it a new name."))
	case origin != client.NotCreated:
		return failure("finish creating", p, err, "It is kept in state as tainted. After you have fixed the cause, the next apply finishes it.")
	}
	return failure("create", p, err)
}

var notInLabel = regexp.MustCompile(`^[^A-Za-z_]+|[^A-Za-z0-9_-]+`)

// likelyAddress guesses the address of an object's resource, which a provider is never told.
func likelyAddress(p andyx.Path) string {
	return p.Kind().ResourceType() + "." + notInLabel.ReplaceAllString(p.Name(), "_")
}

// importAdvice indents its block, because the CLI does not rewrap indented lines.
func importAdvice(p andyx.Path) string {
	return fmt.Sprintf("To import it, paste this block with the resource's address after \"to\":\n\n  import {\n    to = %s\n    id = %s\n  }",
		likelyAddress(p), hclwrite.TokensForValue(cty.StringVal(p.ID())).Bytes())
}
