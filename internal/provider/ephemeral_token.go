package provider

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/syncmap"
)

// issuedKey holds the token's id from Open to Close.
const issuedKey = "issued"

type ephemeralToken struct{ *providerData }

var (
	_ ephemeral.EphemeralResourceWithConfigure      = (*ephemeralToken)(nil)
	_ ephemeral.EphemeralResourceWithValidateConfig = (*ephemeralToken)(nil)
	_ ephemeral.EphemeralResourceWithClose          = (*ephemeralToken)(nil)
)

func (e *ephemeralToken) Configure(_ context.Context, req ephemeral.ConfigureRequest, _ *ephemeral.ConfigureResponse) {
	e.providerData, _ = req.ProviderData.(*providerData)
}

func (e *ephemeralToken) Metadata(_ context.Context, _ ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = tokenTypeName
}

func (e *ephemeralToken) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A token for one run. **It is revoked when the run ends, so it cannot fill a secret store.** For a client's token, use the " +
			"`andyx_token` resource. This one is not written to the state or to plan files. It needs Terraform 1.10 or OpenTofu 1.11.\n\n" +
			"~> Issuing a token is a write, so this needs the `admin` role even in a plan. Each use, a plan too, leaves a " +
			"revoked entry on the node for ever. A run that is killed, or that fails while the node is busy, may not revoke its token, so keep `valid_for` short.",
		Attributes: map[string]schema.Attribute{
			"scope_id": schema.StringAttribute{MarkdownDescription: scopeDoc, Required: true, Validators: []validator.String{normalizeScope}},
			"roles":    schema.SetAttribute{MarkdownDescription: rolesDoc, Required: true, ElementType: types.StringType},
			"expires_at": schema.StringAttribute{
				MarkdownDescription: expiresAtDoc, Optional: true, Computed: true, Validators: []validator.String{normalizeInstant},
			},
			"valid_for":   schema.StringAttribute{MarkdownDescription: validForDoc, Optional: true, Validators: []validator.String{normalizeTTL}},
			"description": schema.StringAttribute{MarkdownDescription: purposeDoc, Optional: true},
			"issued_for":  schema.StringAttribute{MarkdownDescription: issuedForDoc, Optional: true},
			"id":          schema.StringAttribute{MarkdownDescription: tokenIDDoc, Computed: true},
			"key":         schema.StringAttribute{MarkdownDescription: keyDoc, Computed: true},
			"secret":      schema.StringAttribute{MarkdownDescription: secretDoc, Computed: true, Sensitive: true},
		},
	}
}

func (e *ephemeralToken) ValidateConfig(ctx context.Context, req ephemeral.ValidateConfigRequest, resp *ephemeral.ValidateConfigResponse) {
	var m tokenModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &m)...)
	if !resp.Diagnostics.HasError() {
		m.validate(&resp.Diagnostics)
	}
}

func (e *ephemeralToken) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	var m tokenModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &m)...)
	m.refusePast(e.now(), &resp.Diagnostics)
	if e.client != nil {
		verdicts, err := e.gate.CheckEphemeralToken(ctx, m.token())
		appendVerdicts(&resp.Diagnostics, m.token().Scope, verdicts, err)
	}
	if resp.Diagnostics.HasError() {
		return
	}
	if e.client == nil {
		resp.Diagnostics.Append(resp.Result.Set(ctx, m.notYetIssued())...)
		return
	}
	id, err := m.issue(ctx, e.providerData)
	// A scope's id is known in the plan that is yet to create it, so Terraform does not wait.
	if e.gate.IsNew(id.Scope) && errors.Is(err, andyx.ErrMissing) {
		resp.Diagnostics.Append(resp.Result.Set(ctx, m.notYetIssued())...)
		return
	}
	if err != nil {
		resp.Diagnostics.Append(issueFailure(id, err))
		if id.Key != "" { // Terraform closes only what has opened
			e.revoke(ctx, id, &resp.Diagnostics)
		}
		return
	}
	e.open.Store(id, e.providerData)
	issued, _ := json.Marshal(id.ID()) // a string always marshals
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, issuedKey, issued)...)
	resp.Diagnostics.Append(resp.Result.Set(ctx, m)...)
}

func (m *tokenModel) notYetIssued() *tokenModel {
	m.ID, m.Key, m.Secret = types.StringUnknown(), types.StringUnknown(), types.StringUnknown()
	if m.ExpiresAt.IsNull() {
		m.ExpiresAt = types.StringUnknown()
	}
	return m
}

func (e *ephemeralToken) Close(ctx context.Context, req ephemeral.CloseRequest, resp *ephemeral.CloseResponse) {
	issued, diags := req.Private.GetKey(ctx, issuedKey)
	resp.Diagnostics.Append(diags...)
	var text string
	if json.Unmarshal(issued, &text) != nil {
		return // none was issued
	}
	if id, err := andyx.ParseTokenID(text); err == nil {
		e.revoke(ctx, id, &resp.Diagnostics)
		if !resp.Diagnostics.HasError() {
			e.open.Delete(id)
		}
	}
}

// openTokens is the ephemeral tokens of this process that are not revoked yet, each with the provider configuration that issued it.
type openTokens struct {
	syncmap.Map[andyx.TokenID, *providerData]
}

func (o *openTokens) revokeAll(timeout time.Duration) (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	for id, data := range o.All {
		err = errors.Join(err, data.client.Revoke(ctx, id, data.now))
	}
	return err
}
