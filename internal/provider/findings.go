package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/format"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/review"
	"terraform-provider-andyx/internal/tfstate"
)

// review runs the rules on one resource's change. While the node is not known, only protection can be checked.
// With explained, another resource has had the warning about a destroy.
func (d *providerData) review(ctx context.Context, c *review.Change, explained bool, diags *diag.Diagnostics) {
	verdicts := review.CheckProtection(c)
	skipped := c.Action == review.Delete && d.client != nil && d.client.JustCreated(c.From) // no delete will be sent
	if len(verdicts) == 0 && !skipped && !diags.HasError() && d.canCheck(c.Action, diags) {
		if d.client.Adopts() {
			c.Adopts = review.Yes
		}
		var err error
		verdicts, err = d.gate.Check(ctx, c)
		diags.Append(checkFailure(cmp.Or(c.To, c.From), err))
	}
	for _, v := range d.shown(c.Action, verdicts) {
		if explained && !isError(v) && (v.Rule == review.Destroyed || v.Rule == review.Renamed) {
			continue
		}
		var advice string
		if v.Rule == review.AlreadyExists && c.NameIsTaken() && c.Action == review.Create {
			advice = importAdvice(c.To)
		}
		diags.Append(diagnostic(v, advice))
	}
}

func (d *providerData) reviewToken(ctx context.Context, c *review.TokenChange, diags *diag.Diagnostics) {
	if diags.HasError() || !d.canCheck(c.Action, diags) {
		return
	}
	verdicts, err := d.gate.CheckToken(ctx, c)
	appendVerdicts(diags, cmp.Or(c.Planned.Scope, c.Prior.Scope), d.shown(c.Action, verdicts), err)
}

func (d *providerData) shown(action review.Action, verdicts []policy.Verdict) []policy.Verdict {
	if d.quietDestroy && action == review.Delete {
		return slices.DeleteFunc(verdicts, func(v policy.Verdict) bool { return !isError(v) })
	}
	return verdicts
}

func isError(v policy.Verdict) bool { return v.Fails || v.Severity == finding.Error }

func appendVerdicts(diags *diag.Diagnostics, changed andyx.Path, verdicts []policy.Verdict, err error) {
	diags.Append(checkFailure(changed, err))
	for _, v := range verdicts {
		diags.Append(diagnostic(v, ""))
	}
}

// canCheck adds a warning when a change cannot be checked, because the node cannot be asked yet.
func (d *providerData) canCheck(action review.Action, diags *diag.Diagnostics) bool {
	if d.client == nil && action != review.NoOp && d.warnedUnchecked.CompareAndSwap(false, true) {
		diags.AddWarning("No Andy X rule was checked", notKnownYet+" So this plan does not say whether it deletes messages sooner, "+
			"opens topics or cuts clients off. The apply checks each change before it writes, and may stop there.")
	}
	return d.client != nil
}

// mayDelete asks the gate about a delete, which an apply does not plan again. It repeats no warning.
func (d *providerData) mayDelete(ctx context.Context, c *review.Change, diags *diag.Diagnostics) bool {
	if d.gate.Enforces() {
		var found diag.Diagnostics
		d.review(ctx, c, false, &found)
		diags.Append(found.Errors()...)
	}
	return !diags.HasError()
}

// refusedError is the gate's refusal of a write.
type refusedError struct{ diags diag.Diagnostics }

func (refusedError) Error() string { return "the gate refused the write" }

// guard asks the gate under the write lock. It repeats no warning.
func (d *providerData) guard(ctx context.Context, p andyx.Path) error {
	verdicts, err := d.gate.CheckWrite(ctx, p)
	var diags diag.Diagnostics
	appendVerdicts(&diags, p, verdicts, err)
	return refusal(diags)
}

// guardRevocation is guard for the tokens that a resource gives up. The write before it may turn authorization on.
func (d *providerData) guardRevocation(token tfstate.Token) func(context.Context) error {
	return func(ctx context.Context) error {
		if !d.gate.HasPolicyFile() {
			return nil
		}
		var diags diag.Diagnostics
		d.reviewToken(ctx, &review.TokenChange{Action: review.Delete, Prior: token}, &diags)
		return refusal(diags)
	}
}

func refusal(diags diag.Diagnostics) error {
	if diags.HasError() {
		return refusedError{diags.Errors()}
	}
	return nil
}

// orRefusal gives the gate's own diagnostics if the error is its refusal.
func orRefusal(err error, otherwise diag.Diagnostic) diag.Diagnostics {
	if refused, ok := errors.AsType[refusedError](err); ok {
		return refused.diags
	}
	return diag.Diagnostics{otherwise}
}

// checkFailure is nil without an error.
func checkFailure(changed andyx.Path, err error) diag.Diagnostic {
	if err == nil {
		return nil
	}
	unchecked, ok := errors.AsType[*review.UncheckedError](err)
	if !ok {
		return failure("plan a change to", changed, err)
	}
	const summary = "The rules could not be checked" // without an id, so that the CLI folds a thousand into one
	detail := andyx.Paragraphs(fmt.Sprintf("A read failed, so the change to %s may do something that this plan does not show.", changed), explain(err))
	if unchecked.Stops {
		return diag.NewErrorDiagnostic(summary, detail)
	}
	return diag.NewWarningDiagnostic(summary, detail)
}

// diagnostic is the one place where a finding becomes a diagnostic.
func diagnostic(v policy.Verdict, advice string) diag.Diagnostic {
	summary, detail := format.Diagnostic(v, advice)
	var d diag.Diagnostic = diag.NewWarningDiagnostic(summary, detail)
	if isError(v) {
		d = diag.NewErrorDiagnostic(summary, detail)
	}
	if v.Setting != "" {
		d = diag.WithPath(outermost(attributePath(v.Setting)), d)
	}
	return d
}
