package provider

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/tfstate"
)

const (
	tokenTypeName = typeName + "_token"

	scopeDoc     = "Id of the tenant, product or component that the token is for."
	rolesDoc     = "What a client may do with it: `produce`, `consume` or both."
	expiresAtDoc = "When it expires, in RFC 3339; fractions of a second are dropped. Give either this or `valid_for`."
	validForDoc  = "How long it is valid from the moment it is issued." + ttlDoc
	purposeDoc   = "Free text."
	issuedForDoc = "On a component only: the name of the one producer or subscription that may use it. If you leave it out, any client may use it."
	keyDoc       = "The key that a client presents."
	secretDoc    = "The secret that a client presents with the key."
	tokenIDDoc   = "The scope's id, `/` and the key."
)

var normalizeScope = normalizeID(andyx.Tenant, andyx.Component)

// tokenModel is what the token resource and the ephemeral token share.
type tokenModel struct {
	ID          types.String `tfsdk:"id"`
	Key         types.String `tfsdk:"key"`
	Secret      types.String `tfsdk:"secret"`
	ScopeID     types.String `tfsdk:"scope_id"`
	Roles       types.Set    `tfsdk:"roles"`
	ExpiresAt   types.String `tfsdk:"expires_at"`
	ValidFor    types.String `tfsdk:"valid_for"`
	Description types.String `tfsdk:"description"`
	IssuedFor   types.String `tfsdk:"issued_for"`
}

func (m *tokenModel) scope() (andyx.Path, error) {
	return andyx.ParsePathWithin(andyx.Tenant, andyx.Component, m.ScopeID.ValueString())
}

// parseRoles reads the roles that are known, and reports whether all are.
func parseRoles(set types.Set) (roles []andyx.Role, known bool, err error) {
	var texts []string
	for _, element := range set.Elements() {
		if text, ok := element.(types.String); ok && !text.IsUnknown() {
			texts = append(texts, text.ValueString())
		}
	}
	roles, err = andyx.ParseRoles(texts)
	return roles, isSet(set) && len(texts) == len(set.Elements()), err
}

// keepRoles is normalizer.keep for a set.
func keepRoles(prior, next types.Set) types.Set {
	a, knownA, errA := parseRoles(prior)
	b, knownB, errB := parseRoles(next)
	if knownA && knownB && errA == nil && errB == nil && slices.Equal(a, b) {
		return prior
	}
	return next
}

// validate checks what no single attribute's normalizer can.
func (m *tokenModel) validate(diags *diag.Diagnostics) {
	roles, known, err := parseRoles(m.Roles)
	if err == nil && known && len(roles) == 0 {
		err = fmt.Errorf("a token without roles lets a client do nothing; give at least one of %s", andyx.Roles)
	}
	if err != nil {
		diags.Append(invalid(path.Root("roles"), err))
	}
	if scope, err := m.scope(); err == nil && scope.Kind() != andyx.Component && m.IssuedFor.ValueString() != "" {
		diags.Append(invalid(path.Root("issued_for"), fmt.Errorf("only a component's token can be issued for one client, "+
			"and scope_id is %s; remove issued_for, or use a component's id", scope)))
	}
	switch {
	case isSet(m.ExpiresAt) && isSet(m.ValidFor):
		diags.Append(invalid(path.Root("valid_for"), errors.New("expires_at is set too; give exactly one of expires_at and valid_for")))
	case m.ExpiresAt.IsNull() && m.ValidFor.IsNull():
		diags.AddError("Missing expiry", `Every token expires; give exactly one of expires_at and valid_for, such as valid_for = "90d".`)
	}
}

func (m *tokenModel) expiresWithin(lead time.Duration, now time.Time) bool {
	expiry, err := andyx.ParseInstant(m.ExpiresAt.ValueString())
	return err == nil && !now.Add(lead).Before(expiry)
}

// refusePast adds an error if a token issued now would be expired already.
func (m *tokenModel) refusePast(now time.Time, diags *diag.Diagnostics) {
	if m.expiresWithin(0, now) {
		diags.Append(invalid(path.Root("expires_at"), fmt.Errorf("%s is in the past, so the new token "+
			"would never work; set a later time, or use valid_for. If this stops a destroy, add -refresh=false to it", m.ExpiresAt)))
	}
}

// issue makes the token, and fills in what is computed. With an error there may still be one, which has an ID.
func (m *tokenModel) issue(ctx context.Context, d *providerData) (andyx.TokenID, error) {
	scope, scopeErr := m.scope()
	roles, _, rolesErr := parseRoles(m.Roles)
	expiry, expiryErr := m.expiry(d.now())
	if err := errors.Join(scopeErr, rolesErr, expiryErr); err != nil {
		return andyx.TokenID{}, err
	}
	grant := andyx.Grant{Roles: roles, ExpiresAt: expiry, Description: m.Description.ValueString(), IssuedFor: m.IssuedFor.ValueString()}
	issued, err := d.client.Issue(ctx, scope, grant, d.now)
	if issued.Key != "" {
		m.identify(issued.Token)
		m.Secret = types.StringValue(issued.Secret)
	}
	return issued.TokenID, err
}

func (m *tokenModel) expiry(now time.Time) (time.Time, error) {
	if isSet(m.ExpiresAt) {
		return andyx.ParseInstant(m.ExpiresAt.ValueString())
	}
	ttl, err := andyx.ParseTTL(m.ValidFor.ValueString())
	return now.Add(ttl.Duration()).UTC().Truncate(time.Second), err
}

func (m *tokenModel) identify(token andyx.Token) {
	m.ID, m.Key = types.StringValue(token.ID()), types.StringValue(token.Key)
	m.ExpiresAt = normalizeInstant.keep(m.ExpiresAt, instant(token.ExpiresAt))
}

// load fills the model with what the node holds.
func (m *tokenModel) load(token andyx.Token) {
	m.identify(token)
	roles := make([]attr.Value, len(token.Roles))
	for i, role := range token.Roles {
		roles[i] = types.StringValue(string(role))
	}
	m.Roles = keepRoles(m.Roles, types.SetValueMust(types.StringType, roles))
	m.ScopeID = normalizeScope.keep(m.ScopeID, types.StringValue(token.Scope.ID()))
	m.Description, m.IssuedFor = types.StringValue(token.Description), types.StringValue(token.IssuedFor)
}

func issueFailure(id andyx.TokenID, err error) diag.Diagnostic {
	return failure("issue a token for", id.Scope, err)
}

func (d *providerData) revoke(ctx context.Context, id andyx.TokenID, diags *diag.Diagnostics, checks ...func(context.Context) error) {
	if err := warnIfCompleted(id, d.client.Revoke(ctx, id, d.now, checks...), diags); err != nil {
		diags.Append(orRefusal(err, failure("revoke", id, err, "It may stay valid until it expires."))...)
	}
}

// token is the model for the rules. What is null or unknown stays zero.
func (m *tokenModel) token() (token tfstate.Token) {
	token.Scope, _ = m.scope()
	token.Key = m.Key.ValueString()
	token.ExpiresAt, _ = andyx.ParseInstant(m.ExpiresAt.ValueString())
	token.ValidFor, _ = andyx.ParseTTL(m.ValidFor.ValueString())
	token.Roles, _, _ = parseRoles(m.Roles)
	token.Description, token.IssuedFor, token.Imported = m.Description.ValueString(), m.IssuedFor.ValueString(), m.Secret.IsNull()
	return token
}

// unknown lists the arguments that token leaves zero, although the configuration sets them.
func (m *tokenModel) unknown() (arguments []andyx.Setting) {
	_, rolesKnown, _ := parseRoles(m.Roles)
	for name, unknown := range map[andyx.Setting]bool{
		"roles": !rolesKnown, "description": m.Description.IsUnknown(), "issued_for": m.IssuedFor.IsUnknown(), "valid_for": m.ValidFor.IsUnknown(),
	} {
		if unknown {
			arguments = append(arguments, name)
		}
	}
	return arguments
}
