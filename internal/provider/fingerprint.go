package provider

import (
	"context"
	"fmt"
	"sync/atomic"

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

// refreshFingerprint writes the node's fingerprint to the state. With ok false, the resource must not be refreshed.
func (d *providerData) refreshFingerprint(ctx context.Context, stored types.String, what fmt.Stringer, resp *resource.ReadResponse) (_ types.String, ok bool) {
	current, err := d.client.Fingerprint(ctx)
	if err != nil {
		resp.Diagnostics.Append(failure("read", what, err))
		return stored, false
	}
	if fingerprintValue(current).Equal(stored) {
		return stored, true
	}
	if other := andyx.Fingerprint(stored.ValueString()); other != "" {
		if d.firstToCompare(other) {
			resp.Diagnostics.Append(d.otherNode(other, current))
		}
		if !d.allowOtherNode {
			return stored, false
		}
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, attributePath(fingerprintName), fingerprintValue(current))...)
	return fingerprintValue(current), true
}

func (d *providerData) firstToCompare(stored andyx.Fingerprint) bool {
	return d.comparedNodes.LoadOrStore(stored, new(atomic.Bool)).CompareAndSwap(false, true)
}

func (d *providerData) otherNode(stored, current andyx.Fingerprint) diag.Diagnostic {
	const summary = "The state is from another Andy X node"
	both := fmt.Sprintf("The state has %s, and the node at %q has %s.", stored, d.client.Endpoint(), current)
	if d.allowOtherNode {
		return diag.NewWarningDiagnostic(summary, both+" allow_other_node is set, so the plan is for this node, and the apply records its fingerprint.")
	}
	return diag.NewErrorDiagnostic(summary, andyx.Paragraphs(
		both+" Check endpoint or ANDYX_ENDPOINT, and the workspace. A team keeps one state for each node.",
		"To restore a lost node, or to repair a peer in a cluster, run:\n  ANDYX_ALLOW_OTHER_NODE=true terraform apply",
		"Do the same if this node's oldest tenant was deleted, because that changes its fingerprint. If this is a sandbox that "+
			"was restarted, nothing in the state exists any more, so delete the state file."))
}

// checkUnchanged finds another node in a plan without a refresh, where nothing else keeps a create from it.
// If the node cannot be read, the plan of each change says so.
func (d *providerData) checkUnchanged(ctx context.Context, state tfsdk.State, diags *diag.Diagnostics) {
	stored := storedFingerprint(ctx, state, diags)
	if d.client == nil || stored == "" || !d.firstToCompare(stored) {
		return
	}
	if current, err := d.client.Fingerprint(ctx); err == nil && current != stored {
		diags.Append(d.otherNode(stored, current))
	}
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
			"with ANDYX_ALLOW_OTHER_NODE=true and without -refresh=false.", planned, d.client.Endpoint(), current))
	}
	return !diags.HasError()
}

// planFingerprint ties a change to this node. An apply plans each change again, and is told nothing of a create's first
// plan. So for a create it is Terraform that refuses another node, because node_fingerprint then differs.
func (d *providerData) planFingerprint(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if resp.Diagnostics.HasError() {
		return
	}
	if resp.Plan.Raw.Equal(req.State.Raw) {
		d.checkUnchanged(ctx, req.State, &resp.Diagnostics)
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
