package provider

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
)

// predecessor is the resource in state. Terraform plans a replacement twice: first as a change, then as a
// create without a prior state, whose warnings it drops. With -replace the first call sees no change at
// all. Only private state goes from one call to the other, so it carries this.
type predecessor struct {
	ID        string `json:"id"`
	Protected bool   `json:"protected"`
}

const predecessorKey = "predecessor"

// ModifyPlan makes the id known, refuses what cannot work, and says what a change will cost.
func (r *objectResource[M, P]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.State.Raw.IsNull() {
		if !req.Plan.Raw.IsNull() {
			r.planCreate(ctx, req, resp)
		}
		return
	}
	var prior predecessor
	resp.Diagnostics.Append(req.State.GetAttribute(ctx, path.Root("id"), &prior.ID)...)
	resp.Diagnostics.Append(req.State.GetAttribute(ctx, path.Root(protectionName), &prior.Protected)...)
	p, ok := r.parseID(prior.ID, &resp.Diagnostics)
	if !ok {
		return
	}
	warnTokensTopic(p, &resp.Diagnostics)
	if !req.Plan.Raw.IsNull() {
		marker, _ := json.Marshal(prior) // a string and a flag always marshal
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, predecessorKey, marker)...)
		if prior.Protected && r.planned.above(p, isEndangered) {
			resp.Diagnostics.AddWarning(sentence(p.String())+" may be deleted despite its protection", "A level above it is "+
				"planned as new and exists already. If that resource is tainted, the apply deletes it with all that it holds, "+
				"and deletion_protection here cannot stop that. Run `terraform untaint` on it first.")
		}
		// Most of a large plan is unchanged topics, which need not even be decoded.
		if r.kind.IsLevel() || r.planned.above(p, isEmptied) || !req.Plan.Raw.Equal(req.State.Raw) {
			r.planChange(ctx, req, resp)
		}
	} else if prior.Protected {
		resp.Diagnostics.Append(protected(p))
	} else if v, ok := r.review(ctx, p, &resp.Diagnostics); ok {
		v.destroy(p)
	}
}

// planID fills in the id, and returns the planned model. Its path is the node's while it is unknown.
func (r *objectResource[M, P]) planID(ctx context.Context, resp *resource.ModifyPlanResponse) (P, andyx.Path) {
	m := P(new(M))
	resp.Diagnostics.Append(resp.Plan.Get(ctx, m)...)
	p, known := declaredPath(r.kind, m.parent(), m.common().Name)
	if known && m.common().ID.ValueString() != p.ID() {
		m.common().setPath(p)
		resp.Diagnostics.Append(resp.Plan.Set(ctx, m)...)
	}
	return m, p
}

func (r *objectResource[M, P]) planCreate(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	m, p := r.planID(ctx, resp)
	marker, diags := req.Private.GetKey(ctx, predecessorKey)
	resp.Diagnostics.Append(diags...)
	var prior predecessor
	replacing := json.Unmarshal(marker, &prior) == nil
	if prior.Protected {
		resp.Diagnostics.Append(protected(p))
	}
	v, ok := r.review(ctx, p, &resp.Diagnostics)
	switch {
	case !ok:
	case !replacing:
		v.refuseDropped(r.kind, settingsOf(r.kind, m))
		v.create(ctx, p, configure(m), false)
	case prior.ID == p.ID() && p.IsTokensTopic() && !v.limits.KeepsDeleted:
		resp.Diagnostics.Append(invalid(path.Root("name"), p.ValidateNew()))
	case prior.ID == p.ID():
		r.planned.Store(p, plannedObject{Settings: settingsOf(r.kind, m), emptied: !v.limits.KeepsDeleted})
	}
}

func (r *objectResource[M, P]) planChange(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	prior, from, ok := r.decode(ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	m, to := r.planID(ctx, resp)
	before := andyx.Object{Path: from, Settings: settingsOf(r.kind, prior)}
	after := configure(m).Over(before.Settings)
	unknown := r.unknownSettings(resp.Plan)
	remake := r.kind.IsLeaf() && (after != before.Settings || len(unknown) > 0)
	emptied := r.planned.above(from, isEmptied)
	if to == from && after == before.Settings && len(unknown) == 0 && !emptied {
		if r.kind.IsLevel() && r.planned.above(from, isChanged) {
			r.inheritance(&resp.Diagnostics).change(ctx, before, plannedObject{Settings: after})
		}
		return
	}
	if to.Kind() == andyx.Node {
		why := unknownID("name", from.Name())
		if !m.common().Name.IsUnknown() {
			why = unknownID(string(r.parentName()), from.Parent().ID())
		}
		if prior.protection().ValueBool() {
			resp.Diagnostics.AddError(sentence(from.String())+" is protected, and would be replaced", why)
			return
		}
		resp.Diagnostics.AddWarning(sentence(from.String())+" will be replaced, because its id is not known", why)
	}
	// Only the version says whether this is an error or a replacement, and an apply may not turn one into the other.
	if remake && to == from && !r.connected(&resp.Diagnostics) {
		return
	}
	v, ok := r.review(ctx, from, &resp.Diagnostics)
	remake = remake && !v.limits.KeepsDeleted
	switch {
	case (to != from || remake || emptied) && prior.protection().ValueBool():
		resp.Diagnostics.Append(protected(from))
	case !ok:
	case to != from:
		v.refuseDropped(r.kind, after)
		v.rename(ctx, from, to, r.configureAfresh(ctx, req, resp, m))
	case remake || emptied:
		v.replace(from)
		r.requireReplacement(ctx, resp, emptied)
	default:
		v.refuseDropped(r.kind, after)
		v.update(ctx, before, plannedObject{Settings: after, unknown: unknown})
	}
}

// unknownSettings lists the arguments that are unknown, in whole or in part.
func (r *objectResource[M, P]) unknownSettings(plan tfsdk.Plan) (unknown []andyx.Setting) {
	var attributes map[string]tftypes.Value
	if plan.Raw.As(&attributes) != nil {
		return nil
	}
	for _, a := range r.arguments() {
		if !attributes[string(a.name)].IsFullyKnown() {
			unknown = append(unknown, a.name)
		}
	}
	return unknown
}

// requireReplacement names attributes, of which Terraform heeds those that change. An object that goes
// with its ancestor has none, but for its time of creation.
func (r *objectResource[M, P]) requireReplacement(ctx context.Context, resp *resource.ModifyPlanResponse, emptied bool) {
	if !emptied {
		for _, a := range r.arguments() {
			resp.RequiresReplace.Append(attributePath(a.name))
		}
		return
	}
	resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("created_at"), types.StringUnknown())...)
	resp.RequiresReplace.Append(path.Root("created_at"))
}

// configureAfresh is the plan as it will be for a new id. This call's plan still has the old object's
// values for the fixed arguments that are left out.
func (r *objectResource[M, P]) configureAfresh(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse, plan P) client.Configure {
	config := P(new(M))
	resp.Diagnostics.Append(req.Config.Get(ctx, config)...)
	return func(s *andyx.Settings) {
		*s = configure(config).Over(configure(plan).Over(*s).KeepingFixed(r.kind, *s))
	}
}
