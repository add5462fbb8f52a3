package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
	"terraform-provider-andyx/internal/tfstate"
)

// ModifyPlan decides on a replacement, and reports what the rules find.
func (r *tokenResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	c := &review.TokenChange{Resource: declaration(ctx, req.Private), Action: review.Create, Imports: r.markedByThisRun(ctx, req.Private, importerKey)}
	var m, prior tokenResourceModel
	if !req.State.Raw.IsNull() {
		prior, _, _ = decodeToken(ctx, req.State, &resp.Diagnostics)
		c.Action, c.Prior = review.Delete, prior.token()
	}
	if !req.Plan.Raw.IsNull() {
		resp.Diagnostics.Append(req.Plan.Get(ctx, &m)...)
		c.Planned = m.token()
	}
	switch {
	case req.Plan.Raw.IsNull() || resp.Diagnostics.HasError():
	case req.State.Raw.IsNull(): // also the second call for a replacement
		m.refusePast(r.now(), &resp.Diagnostics)
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("previous_key"), types.StringNull())...)
		if replaced, ok := readTokenPredecessor(ctx, req.Private); ok {
			c.Action, c.Prior = review.Replace, c.Planned
			c.Prior.TokenID, c.Prior.PreviousKey, c.Prior.Imported = replaced.id(), replaced.PreviousKey, false
		}
	case r.planChange(ctx, req, resp, m, prior, c.Prior.TokenID):
		c.Action = review.Replace
		if len(resp.RequiresReplace) == 0 { // a rotation under keep_previous
			c.Planned.PreviousKey = c.Prior.Key
		}
	default:
		c.Action = review.Update
	}
	var marker []byte
	if !req.State.Raw.IsNull() && len(resp.RequiresReplace) == 0 {
		marker, _ = json.Marshal(tokenPredecessor{c.Prior.ID(), c.Prior.PreviousKey}) // strings always marshal
	}
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, predecessorKey, marker)...)
	r.planFingerprint(ctx, req, resp)
	r.reviewToken(ctx, c, &resp.Diagnostics)
}

// tokenPredecessor is the token in state, where the provider has asked for no replacement. If Terraform then plans
// a create, that is for -replace or replace_triggered_by.
type tokenPredecessor struct{ ID, PreviousKey string }

func readTokenPredecessor(ctx context.Context, private privateState) (replaced tokenPredecessor, ok bool) {
	marker, _ := private.GetKey(ctx, predecessorKey) // only a reserved key fails
	err := json.Unmarshal(marker, &replaced)
	return replaced, err == nil
}

func (p tokenPredecessor) id() andyx.TokenID {
	id, _ := andyx.ParseTokenID(p.ID) // it comes from one
	return id
}

// token is the model for the rules. What is null or unknown stays zero.
func (m *tokenResourceModel) token() tfstate.Token {
	token := m.tokenModel.token()
	token.PreviousKey = m.PreviousKey.ValueString()
	return token
}

// planChange decides whether a new token is issued, and says why where the diff does not.
func (r *tokenResource) planChange(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse, m, prior tokenResourceModel, id andyx.TokenID) (reissues bool) {
	var config tokenResourceModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	m.ID, m.Key, m.Secret, m.Roles = prior.ID, prior.Key, prior.Secret, keepRoles(prior.Roles, m.Roles)
	m.PreviousKey = prior.PreviousKey
	fixed := config.ValidFor.IsNull() // ignore_changes can put an expires_at beside it
	if !fixed {
		m.ExpiresAt = prior.ExpiresAt
	}
	refreshed, _ := r.refreshedTokens.Load(id) // in a plan, and not in its apply
	importing := r.markedByThisRun(ctx, req.Private, importerKey) || !refreshed && hasFlag(ctx, req.Private, unappliedKey)
	// After `terraform import`, no apply has recorded the configuration yet if it has a valid_for that the state lacks.
	firstApply := importing || prior.firstAfterImport(prior.ValidFor) && !fixed
	recordsTriggers := firstApply && prior.firstAfterImport(prior.RotationTriggers)
	resp.RequiresReplace = m.reissued(prior, recordsTriggers)
	if recordsTriggers && len(resp.RequiresReplace) == 0 && len(m.RotationTriggers.Elements()) > 0 {
		resp.Diagnostics.AddWarning(andyx.Sentence(id.String())+" will not be rotated", "It was imported, so this apply only records "+
			"its rotation_triggers, and the token stays valid. To rotate it, change the triggers after this apply.")
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, m)...)

	if resp.RequiresReplace.Contains(path.Root("scope_id")) {
		r.checkNewScope(ctx, &m, &resp.Diagnostics)
	}

	var why string
	outcome := " Its clients need the new key and secret."
	switch now := r.now(); {
	case resp.RequiresReplace.Contains(path.Root("rotation_triggers")):
		why = "Its rotation_triggers changed."
	case len(resp.RequiresReplace) > 0:
	// An apply plans an update again, and may not turn it into a rotation because time has passed. So it goes by what the
	// plan's refresh found, unless the update itself can have caused a rotation in place, which the apply must find again.
	case refreshed || resp.Plan.Raw.Equal(req.State.Raw) || hasFlag(ctx, req.Private, dueKey) || m.keepsPrevious() && m.lead() > prior.lead():
		why = m.due(prior, now)
		if why != "" && m.KeepPrevious.IsUnknown() {
			resp.Diagnostics.Append(invalid(path.Root("keep_previous"), errors.New("keep_previous must be known in the plan that "+
				"rotates the token; set it to a constant, or first apply what it depends on, with -target")))
		} else if why != "" && m.keepsPrevious() {
			outcome = m.planRotation(prior, now)
			resp.Diagnostics.Append(resp.Plan.Set(ctx, m)...)
		} else if why != "" {
			// Terraform heeds only an attribute that changes.
			resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("key"), types.StringUnknown())...)
			resp.RequiresReplace.Append(path.Root("key"))
		}
	}
	if why != "" {
		resp.Diagnostics.AddWarning(andyx.Sentence(id.String())+" will be rotated", why+outcome)
	}
	return why != "" || len(resp.RequiresReplace) > 0
}

// checkNewScope catches a typo before a working token is revoked for it.
func (r *tokenResource) checkNewScope(ctx context.Context, m *tokenResourceModel, diags *diag.Diagnostics) {
	scope, err := m.scope()
	if err != nil || r.gate.IsNew(scope) || r.client == nil {
		return
	}
	if _, err := r.client.Get(ctx, scope); errors.Is(err, andyx.ErrMissing) {
		diags.AddAttributeWarning(path.Root("scope_id"), andyx.Sentence(scope.String())+" does not exist", "Unless this run creates "+
			"it, the new token cannot be issued, and without create_before_destroy the old one is revoked first. Check scope_id.")
	}
}

// firstAfterImport reports whether a value that only state holds is being recorded for an imported token.
func (m *tokenResourceModel) firstAfterImport(value attr.Value) bool {
	return m.Secret.IsNull() && value.IsNull()
}

// reissued lists the attributes whose change needs a new token.
func (m *tokenResourceModel) reissued(prior tokenResourceModel, recordsTriggers bool) (changed path.Paths) {
	c := review.TokenChange{Prior: prior.token(), Planned: m.token(), Unknown: m.unknown()}
	for _, argument := range c.Differences() {
		changed.Append(attributePath(argument))
	}
	isEmpty := func(triggers types.Map) bool { return !triggers.IsUnknown() && len(triggers.Elements()) == 0 }
	if !m.RotationTriggers.Equal(prior.RotationTriggers) && !recordsTriggers && (!isEmpty(m.RotationTriggers) || !isEmpty(prior.RotationTriggers)) {
		changed.Append(path.Root("rotation_triggers"))
	}
	return changed
}

// due says why a token under valid_for is to be rotated now, if it is.
func (m *tokenResourceModel) due(prior tokenResourceModel, now time.Time) string {
	switch lead := m.lead(); {
	case m.ValidFor.IsNull():
	case m.expiresWithin(0, now):
		return fmt.Sprintf("It expired at %s.", m.ExpiresAt.ValueString())
	case m.expiresWithin(lead.Duration(), now) && !prior.firstAfterImport(prior.ValidFor):
		return fmt.Sprintf("It expires at %s, which is within rotate_before (%s).", m.ExpiresAt.ValueString(), lead)
	}
	return ""
}

// lead is rotate_before, or zero without one.
func (m *tokenResourceModel) lead() andyx.TTL {
	lead, _ := andyx.ParseTTL(m.RotateBefore.ValueString())
	return lead
}
