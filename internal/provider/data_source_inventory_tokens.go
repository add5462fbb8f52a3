package provider

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/parallel"
)

type inventoryToken struct {
	Description string       `tfsdk:"description"`
	Roles       []andyx.Role `tfsdk:"roles"`
	IssuedFor   string       `tfsdk:"issued_for"`
	ExpiresAt   types.String `tfsdk:"expires_at"`
}

func inventoryTokensAttribute() schema.Attribute {
	return schema.MapNestedAttribute{
		MarkdownDescription: "Each of `token_ids`, by id. It costs one request for each token, and holds no secret.",
		Computed:            true,
		NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
			"description": schema.StringAttribute{MarkdownDescription: purposeDoc, Computed: true},
			"roles":       schema.SetAttribute{MarkdownDescription: rolesDoc, Computed: true, ElementType: types.StringType},
			"issued_for": schema.StringAttribute{
				MarkdownDescription: "The name of the one producer or subscription that may use it. It is empty if the token names none.", Computed: true,
			},
			"expires_at": schema.StringAttribute{MarkdownDescription: "When it expires, in RFC 3339.", Computed: true},
		}},
	}
}

// tokenReadError says which of many tokens could not be read.
type tokenReadError struct {
	error
	id andyx.TokenID
}

// liveTokens reads each live token, because a list has no roles and no issued_for. It returns nil with an error.
func (d *inventoryDataSource) liveTokens(ctx context.Context, listed []andyx.Token, diags *diag.Diagnostics) map[string]inventoryToken {
	now := d.now()
	live := slices.DeleteFunc(slices.Clone(listed), func(token andyx.Token) bool { return !token.Live(now) })
	read, err := parallel.Map(ctx, live, func(ctx context.Context, entry andyx.Token) (andyx.Token, error) {
		token, err := d.client.Token(ctx, entry.TokenID)
		if err != nil {
			return token, tokenReadError{err, entry.TokenID}
		}
		return token, nil
	})
	if failed, ok := errors.AsType[tokenReadError](err); ok {
		diags.Append(failure("read", failed.id, failed.error))
		return nil
	}
	byID := map[string]inventoryToken{}
	for _, token := range read {
		byID[token.ID()] = inventoryToken{token.Description, append([]andyx.Role{}, token.Roles...), token.IssuedFor, instant(token.ExpiresAt)}
	}
	return byID
}
