package provider

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
)

// review runs the rules on one resource's change. While the node is not known, only protection can be checked.
func (d *providerData) review(ctx context.Context, c *review.Change, diags *diag.Diagnostics) {
	findings := c.CheckProtection()
	if len(findings) == 0 && d.client != nil && !diags.HasError() {
		var err error
		findings, err = d.gate.Check(ctx, c)
		if err != nil {
			diags.Append(failure("plan a change to", cmp.Or(c.To, c.From), err))
		}
	}
	diags.Append(diagnostics(findings)...)
}

func (d *providerData) reviewToken(ctx context.Context, c *review.TokenChange, diags *diag.Diagnostics) {
	if d.client != nil && !diags.HasError() {
		diags.Append(diagnostics(d.gate.CheckToken(ctx, c))...)
	}
}

// mayWrite asks the gate once more, just before an object's write.
func (d *providerData) mayWrite(ctx context.Context, p andyx.Path, diags *diag.Diagnostics) bool {
	diags.Append(diagnostics(d.gate.Recheck(ctx, p))...)
	return !diags.HasError()
}

// diagnostics is the one place where findings become diagnostics.
func diagnostics(findings []review.Finding) (diags diag.Diagnostics) {
	for _, f := range findings {
		summary, detail := fmt.Sprintf("%s [%s]", f.Summary, f.Rule.Name), f.Explanation()
		if f.Importable {
			detail = andyx.Paragraphs(detail, importAdvice(f.Path))
		}
		if f.Err != nil {
			detail = andyx.Paragraphs(detail, explain(f.Err))
		}
		detail = andyx.Paragraphs(detail, f.Acceptance())
		if f.Fails && f.Severity != review.Error {
			detail = andyx.Paragraphs(detail, fmt.Sprintf("The policy file %q stops this change.", f.PolicyFile))
		}
		for _, group := range f.BlocksByFile() { // the CLI does not rewrap indented lines
			detail = andyx.Paragraphs(detail, group.Intro(), "  "+strings.ReplaceAll(strings.Join(group.Blocks, "\n"), "\n", "\n  "))
		}
		var d diag.Diagnostic = diag.NewWarningDiagnostic(summary, detail)
		if f.Fails || f.Severity == review.Error {
			d = diag.NewErrorDiagnostic(summary, detail)
		}
		if f.Setting != "" {
			d = diag.WithPath(outermost(attributePath(f.Setting)), d)
		}
		diags.Append(d)
	}
	return diags
}
