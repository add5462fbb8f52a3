package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
)

const walkScopeDoc = "Look only at and below this id. If you leave it out, the scope is the whole node, the `system` tenant included."

// walk reads what a scope_id names. It returns nil with an error, and warns of names that are out of reach.
func (d *providerData) walk(ctx context.Context, scopeID types.String, walk client.WalkOptions, diags *diag.Diagnostics) *andyx.Snapshot {
	var scope andyx.Path
	var err error
	if !scopeID.IsNull() {
		scope, err = andyx.ParsePathWithin(andyx.Tenant, andyx.Producer, scopeID.ValueString())
		if err != nil {
			diags.Append(invalid(path.Root("scope_id"), err))
		}
	}
	if diags.HasError() || !d.connected(diags) {
		return nil
	}
	found, err := d.client.Walk(ctx, []andyx.Path{scope}, walk)
	if err != nil {
		diags.Append(failure("list what is in", scope, err))
		return nil
	}
	for _, skipped := range found.Skipped {
		diags.AddWarning(fmt.Sprintf("Skipped %s", skipped), andyx.Sentence(skipped.Reason())+
			", so it cannot be read or managed, and neither can anything in it.")
	}
	return found
}
