package provider

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/tfstate"
)

// With keep_previous, a scheduled rotation is an update in place. A replacement could not hand the old key on to
// the new instance, and its delete could not tell a rotation from a destroy.

func (m *tokenResourceModel) keepsPrevious() bool {
	if m.KeepPrevious.IsNull() {
		return !m.RotateBefore.IsNull()
	}
	return m.KeepPrevious.ValueBool()
}

// previous is the token that the last rotation left valid. It may have expired since.
func (m *tokenResourceModel) previous(current andyx.TokenID) (andyx.TokenID, bool) {
	return andyx.TokenID{Scope: current.Scope, Key: m.PreviousKey.ValueString()}, isSet(m.PreviousKey)
}

// planRotation plans a new token beside the prior one, and says what becomes of the older ones.
func (m *tokenResourceModel) planRotation(prior tokenResourceModel, now time.Time) string {
	m.ID, m.Key, m.Secret, m.ExpiresAt = types.StringUnknown(), types.StringUnknown(), types.StringUnknown(), types.StringUnknown()
	m.PreviousKey = prior.Key
	text := " The old token stays valid until it expires, so deploy the new key and secret before then."
	life, _ := andyx.ParseTTL(m.ValidFor.ValueString())
	switch next := life - m.lead(); {
	case prior.expiresWithin(0, now):
		text = " Its clients fail until they have the new key and secret."
	case next > 0 && !prior.expiresWithin(next.Duration(), now):
		text = fmt.Sprintf(" The next rotation is due %s after this one, and revokes the old token before it expires. Deploy the "+
			"new key and secret before then. To avoid this, make rotate_before at most half of valid_for.", next)
	}
	if isSet(prior.PreviousKey) {
		text += " The token before that one is revoked, if it is still valid."
	}
	return text
}

// rotate first revokes the token that is about to leave the state, so that no failure can lose track of it.
func (r *tokenResource) rotate(ctx context.Context, m tokenResourceModel, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior, current, ok := decodeToken(ctx, req.State, &resp.Diagnostics)
	if !ok || !r.connected(&resp.Diagnostics) {
		return
	}
	resp.Diagnostics.Append(identify(ctx, resp.Identity, current.ID())...)
	if older, ok := prior.previous(current); ok {
		r.revoke(ctx, older, &resp.Diagnostics, r.guardRevocation(tfstate.Token{TokenID: older}))
		if resp.Diagnostics.HasError() {
			return
		}
	}
	r.issueAndSave(ctx, m, &resp.State, resp.Identity, &resp.Diagnostics)
}

// warnOfPrevious is for a resource that leaves the state without a destroy. A refresh may not revoke anything.
func (r *tokenResource) warnOfPrevious(ctx context.Context, m tokenResourceModel, current andyx.TokenID, diags *diag.Diagnostics) {
	previous, ok := m.previous(current)
	if !ok {
		return
	}
	switch token, err := r.client.Token(ctx, previous); {
	case err != nil && !errors.Is(err, andyx.ErrMissing):
		diags.Append(failure("read", previous, err))
	case err == nil && token.Live(r.now()):
		diags.AddWarning(fmt.Sprintf("The previous %s is still valid, and is removed from the state", previous), fmt.Sprintf("The token that "+
			"replaced it is revoked or missing, so Terraform stops managing both. It stays valid until %s. %s",
			instant(token.ExpiresAt).ValueString(), previous.HowToRevoke()))
	}
}
