package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/tfstate"
)

type tokenResource struct{ resourceBase }

var (
	_ resource.ResourceWithConfigure      = (*tokenResource)(nil)
	_ resource.ResourceWithValidateConfig = (*tokenResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*tokenResource)(nil)
	_ resource.ResourceWithImportState    = (*tokenResource)(nil)
	_ resource.ResourceWithIdentity       = (*tokenResource)(nil)
)

type tokenResourceModel struct {
	tokenModel
	RotateBefore     types.String `tfsdk:"rotate_before"`
	KeepPrevious     types.Bool   `tfsdk:"keep_previous"`
	PreviousKey      types.String `tfsdk:"previous_key"`
	RotationTriggers types.Map    `tfsdk:"rotation_triggers"`
	NodeFingerprint  types.String `tfsdk:"node_fingerprint"`
}

func (r *tokenResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = tokenTypeName
	resp.ResourceBehavior.MutableIdentity = true // a rotation with keep_previous gives the same instance a new id
}

func (r *tokenResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	optionalText := func(doc string) schema.StringAttribute {
		return schema.StringAttribute{MarkdownDescription: doc, Optional: true, Computed: true, Default: stringdefault.StaticString("")}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "A client's credentials for one tenant, product or component. The node cannot change a token, " +
			"so a change to its scope, roles, expiry, description or `issued_for` replaces it. With `create_before_destroy`, the new token is " +
			"issued before the old one is revoked. Destroying the resource revokes the token.",
		Attributes: map[string]schema.Attribute{
			"scope_id":    normalized(normalizeScope, schema.StringAttribute{MarkdownDescription: scopeDoc, Required: true}),
			"roles":       schema.SetAttribute{MarkdownDescription: rolesDoc, Required: true, ElementType: types.StringType},
			"expires_at":  normalized(normalizeInstant, schema.StringAttribute{MarkdownDescription: expiresAtDoc, Optional: true, Computed: true}),
			"valid_for":   normalized(normalizeTTL, schema.StringAttribute{MarkdownDescription: validForDoc, Optional: true}),
			"description": normalized(normalizeTokenDescription, optionalText(purposeDoc)),
			"issued_for":  optionalText(issuedForDoc),
			"rotate_before": normalized(normalizeTTL, schema.StringAttribute{
				MarkdownDescription: "A plan that is made this close to the expiry rotates the token. It needs `valid_for`, and must be shorter than that.",
				Optional:            true,
			}),
			// It has no default in the schema, because one would plan a change to every token in an older state.
			"keep_previous": schema.BoolAttribute{
				MarkdownDescription: "Whether a rotation that `rotate_before` starts leaves the previous token valid until it expires, or until the next rotation if that comes first. " +
					"Any other replacement, and a destroy, revoke both tokens. Needs `rotate_before`, and defaults to `true` where that is set.",
				Optional: true,
			},
			"previous_key": schema.StringAttribute{
				MarkdownDescription: "The key of the token that the last rotation with `keep_previous` left valid, also after that " +
					"token has expired. Null until then.",
				Computed: true,
			},
			"rotation_triggers": schema.MapAttribute{
				MarkdownDescription: "Any values. A change to them replaces the token.", Optional: true, ElementType: types.StringType,
			},
			string(fingerprintName): fingerprintAttribute,
			"id":                    schema.StringAttribute{MarkdownDescription: tokenIDDoc, Computed: true},
			"key":                   schema.StringAttribute{MarkdownDescription: keyDoc, Computed: true},
			"secret": schema.StringAttribute{
				MarkdownDescription: secretDoc + " It is kept in state. The node returns it only once, so it is null after an import.",
				Computed:            true, Sensitive: true,
			},
		},
	}
}

func (r *tokenResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var m tokenResourceModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	m.validate(&resp.Diagnostics)
	if m.KeepPrevious.ValueBool() && m.RotateBefore.IsNull() {
		resp.Diagnostics.Append(invalid(path.Root("keep_previous"), errors.New("keep_previous needs rotate_before, because it applies "+
			"only to the rotations that rotate_before starts; set rotate_before, or remove keep_previous")))
	}
	lead, leadErr := andyx.ParseTTL(m.RotateBefore.ValueString())
	life, lifeErr := andyx.ParseTTL(m.ValidFor.ValueString())
	switch at := path.Root("rotate_before"); {
	case isSet(m.RotateBefore) && m.ValidFor.IsNull():
		resp.Diagnostics.Append(invalid(at, errors.New("rotate_before needs valid_for, because a new token with a fixed "+
			"expires_at would expire just as soon; use valid_for, or remove rotate_before")))
	case leadErr == nil && lifeErr == nil && lead >= life:
		resp.Diagnostics.Append(invalid(at, fmt.Errorf("rotate_before (%s) is not shorter than valid_for (%s), so every "+
			"plan would replace the token; shorten it", lead, life)))
	}
}

func (r *tokenResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var m tokenResourceModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &m)...)
	m.refusePast(r.now(), &resp.Diagnostics)
	if resp.Diagnostics.HasError() || !r.connected(&resp.Diagnostics) {
		return
	}
	r.issueAndSave(ctx, m, &resp.State, resp.Identity, &resp.Diagnostics)
}

// issueAndSave also saves a token that exists despite an error, so that the state does not lose track of it.
func (r *tokenResource) issueAndSave(ctx context.Context, m tokenResourceModel, state *tfsdk.State, identity *tfsdk.ResourceIdentity, diags *diag.Diagnostics) {
	m.NodeFingerprint = appliedFingerprint(m.NodeFingerprint)
	id, err := m.issue(ctx, r.providerData)
	if err != nil {
		diags.Append(issueFailure(id, err))
	}
	if id.Key != "" {
		diags.Append(identify(ctx, identity, id.ID())...)
		diags.Append(state.Set(ctx, m)...)
	}
}

func (r *tokenResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	m, id, ok := decodeToken(ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	resp.Diagnostics.Append(identify(ctx, resp.Identity, id.ID())...)
	if !r.canRefresh(&resp.Diagnostics) {
		return
	}
	m.NodeFingerprint, ok = r.refreshFingerprint(ctx, m.NodeFingerprint, id, resp)
	if !ok {
		return
	}
	r.refreshedTokens.Store(id, true)
	now := r.now()
	token, err := r.client.Token(ctx, id)
	switch {
	case err != nil && !errors.Is(err, andyx.ErrMissing):
		resp.Diagnostics.Append(failure("read", id, err))
		return
	case m.expiresWithin(0, now):
		// It stays, whatever became of it, and the plan decides. Without it, a fixed expires_at would be an error.
	case err != nil:
		r.forget(ctx, m, id, resp)
	case !token.Active:
		r.forget(ctx, m, id, resp)
		resp.Diagnostics.AddWarning(andyx.Sentence(id.String())+" was revoked outside Terraform",
			"Its clients fail when they next connect. It is removed from the state, so the next apply issues a new token if it is still declared.")
	default:
		m.load(token)
		resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
	}
	resp.Diagnostics.Append(setFlag(ctx, resp.Private, dueKey, m.due(m, now) != "")...)
}

// forget removes a token that is revoked or missing from the state.
func (r *tokenResource) forget(ctx context.Context, m tokenResourceModel, id andyx.TokenID, resp *resource.ReadResponse) {
	r.warnOfPrevious(ctx, m, id, &resp.Diagnostics)
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, predecessorKey, nil)...) // what is planned next replaces nothing
	resp.State.RemoveResource(ctx)
}

// Update records what lives only in state, or rotates the token under keep_previous. All else replaces it.
func (r *tokenResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var m tokenResourceModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &m)...)
	resp.Diagnostics.Append(setFlag(ctx, resp.Private, dueKey, false)...)
	resp.Diagnostics.Append(setFlag(ctx, resp.Private, unappliedKey, false)...)
	if m.Key.IsUnknown() {
		r.rotate(ctx, m, req, resp)
		return
	}
	m.NodeFingerprint = appliedFingerprint(m.NodeFingerprint)
	resp.Diagnostics.Append(identify(ctx, resp.Identity, m.ID.ValueString())...)
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
}

func (r *tokenResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	m, id, ok := decodeToken(ctx, req.State, &resp.Diagnostics)
	if !ok || !r.connected(&resp.Diagnostics) || !r.onPlannedNode(ctx, req.State, &resp.Diagnostics) {
		return
	}
	if previous, ok := m.previous(id); ok {
		r.revoke(ctx, previous, &resp.Diagnostics, r.guardRevocation(m.token())) // neither goes, unless both may
	}
	if !resp.Diagnostics.HasError() { // a revoked token leaves the state at the next refresh, and would take the previous one with it
		r.revoke(ctx, id, &resp.Diagnostics, r.guardRevocation(tfstate.Token{TokenID: id}))
	}
}

func (r *tokenResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	id, err := andyx.ParseTokenID(importID(ctx, req, &resp.Diagnostics))
	if err != nil {
		resp.Diagnostics.AddError("Invalid import id", andyx.Sentence(err.Error())+".")
		return
	}
	if !r.connected(&resp.Diagnostics) {
		return
	}
	token, err := r.client.OwnedToken(ctx, id)
	if err == nil && !token.Active && !token.Expired(r.now()) {
		err = errors.New("it has been revoked; remove the import block, and the apply issues a new token")
	}
	if err != nil {
		resp.Diagnostics.Append(failure("import", id, err))
		return
	}
	if !token.Works() {
		resp.Diagnostics.AddWarning(andyx.Sentence(id.String())+" can never work", "It "+token.WhyUnusable()+". Replace it with -replace.")
	}
	resp.Diagnostics.Append(identify(ctx, resp.Identity, id.ID())...)
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, importerKey, r.mark)...)
	resp.Diagnostics.Append(setFlag(ctx, resp.Private, unappliedKey, true)...)
	m := tokenResourceModel{RotationTriggers: types.MapNull(types.StringType)}
	m.load(token)
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
}

func decodeToken(ctx context.Context, from source, diags *diag.Diagnostics) (m tokenResourceModel, id andyx.TokenID, ok bool) {
	diags.Append(from.Get(ctx, &m)...)
	if diags.HasError() {
		return m, id, false
	}
	id, err := andyx.ParseTokenID(m.ID.ValueString())
	if err != nil {
		diags.Append(invalid(path.Root("id"), err))
	}
	return m, id, err == nil
}
