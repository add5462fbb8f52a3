package provider

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
)

// predecessor is the resource in state. Terraform plans a replacement twice: first as a change, then as a
// create without a prior state, whose warnings it drops. With -replace the first call sees no change at
// all. Only private state goes from one call to the other, so it carries this.
type predecessor struct {
	ID        string `json:"id"`
	Protected bool   `json:"protected"`
}

// ModifyPlan makes the id known, decides on a replacement, and reports what the rules find.
func (r *objectResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	c := &review.Change{Resource: declaration(ctx, req.Private), Kind: r.kind, Action: review.Create}
	if !req.State.Raw.IsNull() {
		prior, from, ok := r.decode(ctx, req.State, &resp.Diagnostics)
		if !ok {
			return
		}
		c.Action, c.From, c.Prior, c.ProtectedBefore = review.Delete, from, prior.settings(), prior.protected()
		c.Imports = r.markedByThisRun(ctx, req.Private, importerKey)
		refreshed, _ := r.drifts.Load(from)
		c.Drift = review.Drift{Found: refreshed.Found, Applied: prior.drift().Applied}
		warnTokensTopic(from, &resp.Diagnostics)
		marker, _ := json.Marshal(predecessor{from.ID(), c.ProtectedBefore}) // a string and a flag always marshal
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, predecessorKey, marker)...)
	}
	switch {
	case req.Plan.Raw.IsNull():
	case req.Plan.Raw.Equal(req.State.Raw): // most of a large plan, which need not be decoded again
		c.Action, c.To = review.NoOp, c.From
	default:
		r.describePlan(ctx, req, resp, c)
		r.planDrifted(ctx, resp, c)
	}
	r.planFingerprint(ctx, req, resp)
	if c.Action == review.Create {
		r.planCreate(ctx, req, resp, c)
		r.planOmitted(ctx, resp, c)
	} else {
		explained := r.isExplained(ctx, c)
		resp.Diagnostics.Append(setFlag(ctx, resp.Private, explainedKey, explained)...)
		r.review(ctx, c, explained, &resp.Diagnostics)
	}
	r.planned.record(c, &resp.Diagnostics)
	if c.To != c.From && r.client != nil && !resp.Diagnostics.HasError() {
		warnTokensTopic(c.To, &resp.Diagnostics) // a new one is an error, so this one exists
	}
}

// describePlan fills in the id of the plan, and what the change needs to know of the plan.
func (r *objectResource) describePlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse, c *review.Change) {
	plan, config := r.model(ctx, req.Plan, &resp.Diagnostics), r.model(ctx, req.Config, &resp.Diagnostics)
	var known bool
	c.To, known = plan.declaredPath()
	if known {
		plan.setPath(c.To)
		resp.Diagnostics.Append(resp.Plan.Set(ctx, plan.object())...)
	} else if plan.get(nameName).IsUnknown() {
		c.UnknownID = string(nameName)
	} else {
		c.UnknownID = r.kind.ParentArgument()
	}
	if !known {
		c.Parent, _ = andyx.ParsePath(r.kind.Parent(), plan.text(parentName(r.kind)).ValueString()) // zero if it is not known
		c.Name = plan.text(nameName).ValueString()
	}
	var configured andyx.Patch
	c.Patch, _ = plan.patch()
	configured, c.Unknown = config.patch()
	switch {
	case c.Action == review.Create:
	case c.To == c.From:
		c.Action = review.Update
		r.planReplacement(ctx, resp, c)
	default:
		c.Action = review.Replace
	}
	if c.Action == review.Replace {
		// This call's plan still has the old object's values for the create-only arguments that are left out.
		for setting := range c.Patch {
			if configured[setting] == nil && setting.Among(r.kind.CreateOnly()) {
				delete(c.Patch, setting)
			}
		}
	}
}

func (r *objectResource) planCreate(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse, c *review.Change) {
	marker, diags := req.Private.GetKey(ctx, predecessorKey)
	resp.Diagnostics.Append(diags...)
	var prior predecessor
	if json.Unmarshal(marker, &prior) == nil {
		if prior.ID != c.To.ID() {
			return // the first call saw the new id, and has reviewed it
		}
		c.Action, c.From, c.Prior, c.ProtectedBefore = review.Replace, c.To, c.Patch.Apply(andyx.Defaults(r.kind)), prior.Protected
		r.gate.Replanning(c.To)
	}
	if held, _ := r.held.Load(c.To); held && c.Action == review.Create { // Terraform plans a tainted resource as a create
		c.Recreates = review.Maybe
		c.Drift, _ = r.drifts.Load(c.To)
	}
	if r.client != nil && r.client.JustDeleted(c.To) {
		c.Recreates = review.Yes
	}
	r.review(ctx, c, false, &resp.Diagnostics)
}

// planOmitted plans the value that each create-only argument gets if it is left out, so that none is unknown.
func (r *objectResource) planOmitted(ctx context.Context, resp *resource.ModifyPlanResponse, c *review.Change) {
	if r.kind.CreateOnly() == nil || !c.To.IsObject() || r.client == nil || resp.Diagnostics.HasError() {
		return
	}
	base, known := r.startingPoint(ctx, c)
	if !known {
		return
	}
	plan, filled := r.model(ctx, resp.Plan, &resp.Diagnostics), r.model(ctx, resp.Plan, &resp.Diagnostics)
	filled.load(andyx.Object{Path: c.To, Settings: c.Patch.Apply(base)})
	for _, argument := range r.kind.CreateOnly() {
		if !slices.Contains(c.Unknown, argument) {
			plan.set(argument, filled.get(argument))
		}
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, plan.object())...)
}

// startingPoint is the settings of the object that a create takes over, or else the defaults.
func (r *objectResource) startingPoint(ctx context.Context, c *review.Change) (_ andyx.Settings, known bool) {
	defaults := andyx.Defaults(r.kind)
	if r.gate.IsNew(c.To) {
		return defaults, true
	}
	existing, err := r.client.Get(ctx, c.To)
	switch {
	case err != nil:
		return defaults, errors.Is(err, andyx.ErrMissing)
	case r.keepsDeleted(ctx) || c.Action == review.Create && c.Recreates == review.No:
		return existing.Settings, true
	}
	return defaults, c.Recreates != review.Maybe // it is deleted first, or may be
}

// planReplacement replaces a producer or subscription, which has no update, on a node that carries deletes out. Only the
// version says whether the change is an error or a replacement, and an apply may not turn one into the other.
func (r *objectResource) planReplacement(ctx context.Context, resp *resource.ModifyPlanResponse, c *review.Change) {
	changes := c.Patch.Apply(c.Prior) != c.Prior || len(c.Unknown) > 0
	if !r.kind.IsLeaf() || !changes || !r.connected(&resp.Diagnostics) {
		return
	}
	version, err := r.client.Version(ctx)
	if err != nil {
		resp.Diagnostics.Append(failure("plan a change to", c.From, err))
	} else if !version.Limits().KeepsDeleted {
		c.Action = review.Replace
		for _, a := range r.arguments {
			resp.RequiresReplace.Append(attributePath(a.name))
		}
	}
}
