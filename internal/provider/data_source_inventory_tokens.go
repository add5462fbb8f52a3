package provider

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"golang.org/x/sync/errgroup"

	"terraform-provider-andyx/internal/andyx"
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

// liveTokens reads each live token, because a list has no roles and no issued_for. It returns nil with an error.
func (d *inventoryDataSource) liveTokens(ctx context.Context, listed []andyx.Token, diags *diag.Diagnostics) map[string]inventoryToken {
	now := d.now()
	live := slices.DeleteFunc(slices.Clone(listed), func(token andyx.Token) bool { return !token.Live(now) })
	errs := make([]error, len(live))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(andyx.ParallelReads)
	read := make([]andyx.Token, len(live))
	for i, token := range live {
		group.Go(func() error {
			read[i], errs[i] = d.client.Token(ctx, token.TokenID)
			return errs[i]
		})
	}
	if err := group.Wait(); err != nil {
		diags.Append(failure("read", live[slices.IndexFunc(errs, func(e error) bool { return errors.Is(e, err) })].TokenID, err))
		return nil
	}
	byID := map[string]inventoryToken{}
	for _, token := range read {
		byID[token.ID()] = inventoryToken{token.Description, append([]andyx.Role{}, token.Roles...), token.IssuedFor, instant(token.ExpiresAt)}
	}
	return byID
}
