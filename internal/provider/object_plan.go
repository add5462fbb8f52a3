package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// ModifyPlan makes the id known, and replaces a producer or subscription whose arguments change.
func (r *objectResource[M, P]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	m := P(new(M))
	if resp.Diagnostics.Append(req.Plan.Get(ctx, m)...); resp.Diagnostics.HasError() {
		return
	}
	m.common().ID, m.common().URI = types.StringUnknown(), types.StringUnknown()
	p, known := declaredPath(r.kind, m.parent(), m.common().Name)
	if known {
		m.common().setPath(p)
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, m)...)
	if !r.kind.IsLeaf() || req.State.Raw.IsNull() || resp.Plan.Raw.Equal(req.State.Raw) || r.client == nil {
		return
	}
	version, err := r.client.Version(ctx)
	if err != nil {
		resp.Diagnostics.Append(failure("plan", p, err))
	} else if !version.Limits().KeepsDeleted {
		for _, field := range settingsOf(r.kind, m).Fields(r.kind) {
			resp.RequiresReplace.Append(attributePath(field.Setting))
		}
	}
}
