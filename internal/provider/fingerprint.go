package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
)

const fingerprintName andyx.Setting = "node_fingerprint"

var fingerprintAttribute = schema.StringAttribute{
	MarkdownDescription: "Identifies the node that holds this resource, at whichever address. A saved plan applies only to that node.",
	Computed:            true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
}

func storedFingerprint(ctx context.Context, state tfsdk.State, diags *diag.Diagnostics) andyx.Fingerprint {
	var stored types.String
	if !state.Raw.IsNull() {
		diags.Append(state.GetAttribute(ctx, attributePath(fingerprintName), &stored)...)
	}
	return andyx.Fingerprint(stored.ValueString())
}

func fingerprintValue(f andyx.Fingerprint) types.String {
	if f == "" {
		return types.StringNull()
	}
	return types.StringValue(string(f))
}

// refreshFingerprint writes the node's fingerprint to the state. Another one is no error, because a lost node is restored that way.
func (d *providerData) refreshFingerprint(ctx context.Context, stored types.String, what fmt.Stringer, resp *resource.ReadResponse) types.String {
	current, err := d.client.Fingerprint(ctx)
	if err != nil {
		resp.Diagnostics.Append(failure("read", what, err))
	}
	if err != nil || fingerprintValue(current).Equal(stored) {
		return stored
	}
	if !stored.IsNull() && d.warnedOfNode.CompareAndSwap(false, true) {
		resp.Diagnostics.AddWarning("The state is from another Andy X node", fmt.Sprintf("The state has %s, and the node at %q has %s. "+
			"Check that endpoint is right before you apply. If the node was rebuilt, or you are applying to a peer in the same "+
			"cluster, this is expected, and the apply records the new fingerprint.", andyx.Fingerprint(stored.ValueString()), d.client.Endpoint(), current))
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, attributePath(fingerprintName), fingerprintValue(current))...)
	return fingerprintValue(current)
}

// onPlannedNode adds an error if the node is not the one that the plan's refresh has read.
func (d *providerData) onPlannedNode(ctx context.Context, state tfsdk.State, diags *diag.Diagnostics) bool {
	planned := storedFingerprint(ctx, state, diags)
	switch current, err := d.client.Fingerprint(ctx); {
	case err != nil:
		diags.Append(failure("identify", andyx.Path{}, err))
	case planned != "" && planned != current:
		diags.AddError("The plan was made for another Andy X node", fmt.Sprintf("It was made for the node with %s, and the node at %q has %s. "+
			"Nothing was written. Set endpoint or ANDYX_ENDPOINT to the right node. If this node is the right one, plan again, "+
			"without -refresh=false.", planned, d.client.Endpoint(), current))
	}
	return !diags.HasError()
}

// planFingerprint ties a change to this node. An apply plans each change again, and is told nothing of a create's first
// plan. So for a create it is Terraform that refuses another node, because node_fingerprint then differs.
func (d *providerData) planFingerprint(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if resp.Diagnostics.HasError() || resp.Plan.Raw.Equal(req.State.Raw) {
		return
	}
	planned := types.StringUnknown()
	if d.client != nil && d.onPlannedNode(ctx, req.State, &resp.Diagnostics) {
		if current, _ := d.client.Fingerprint(ctx); current != "" { // it has just been read
			planned = fingerprintValue(current)
		}
	}
	if !resp.Plan.Raw.IsNull() && storedFingerprint(ctx, req.State, &resp.Diagnostics) == "" {
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, attributePath(fingerprintName), planned)...)
	}
}

// appliedFingerprint is null if the node had no tenant yet. The next refresh then fills it in.
func appliedFingerprint(planned types.String) types.String {
	return fingerprintValue(andyx.Fingerprint(planned.ValueString()))
}
