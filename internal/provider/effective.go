package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
)

var effectiveTypes = schema.SingleNestedAttribute{Attributes: effectiveAttributes()}.GetType().(types.ObjectType).AttrTypes //nolint:forcetypeassert // A nested attribute is an object.

// effectiveValue is what applies at the end of a chain. A setting of a level below that is null.
func effectiveValue(ctx context.Context, chain andyx.Chain, diags *diag.Diagnostics) types.Object {
	effective := chain.Effective()
	retentionType, _ := effectiveTypes["retention"].(types.ObjectType)
	retention, retentionDiags := types.ObjectValueFrom(ctx, retentionType.AttrTypes, effective.Retention)
	tokens, tokenDiags := types.ListValueFrom(ctx, types.StringType, effective.RequiredTokens)
	diags.Append(append(retentionDiags, tokenDiags...)...)
	values := map[string]attr.Value{"retention": retention, "required_tokens": tokens}
	for name, flag := range effective.Flags {
		values[name] = types.BoolPointerValue(flag)
	}
	return types.ObjectValueMust(effectiveTypes, values)
}

func reportedString(doc string) schema.Attribute {
	return schema.StringAttribute{MarkdownDescription: doc, Computed: true}
}

func reportedFlag(doc string) schema.Attribute {
	return schema.BoolAttribute{MarkdownDescription: doc, Computed: true}
}

func effectiveAttributes() map[string]schema.Attribute {
	const orNull, ofComponent = " Null when there is none.", " Null for a tenant or product."
	minutes := func(name string) schema.Attribute {
		return schema.Int64Attribute{MarkdownDescription: "`" + name + "` in minutes.", Computed: true}
	}
	attributes := map[string]schema.Attribute{
		"retention": schema.SingleNestedAttribute{
			MarkdownDescription: "The retention of the nearest level that has one. Levels are never merged.",
			Computed:            true,
			Attributes: map[string]schema.Attribute{
				"soft_ttl":         reportedString(softTTLDoc + orNull),
				"soft_ttl_minutes": minutes("soft_ttl"),
				"hard_ttl":         reportedString(hardTTLDoc + orNull),
				"hard_ttl_minutes": minutes("hard_ttl"),
				"source":           reportedString("`component`, `product`, `tenant`, or `none` when messages are kept for ever."),
				"source_id":        reportedString("Id of the level whose retention applies." + orNull),
				// As a nested attribute, it could have no mock value that both Terraform and OpenTofu accept.
				"overridden": schema.ListAttribute{
					MarkdownDescription: "The retentions of higher levels, which do not apply. The nearest comes first. A TTL can be null.",
					Computed:            true,
					ElementType: types.ObjectType{AttrTypes: map[string]attr.Type{
						"source_id": types.StringType, "soft_ttl": types.StringType, "hard_ttl": types.StringType,
					}},
				},
			},
		},
		"required_tokens": schema.ListAttribute{
			MarkdownDescription: "Ids of the levels with authorization on, top down. A client needs a token for each.",
			Computed:            true, ElementType: types.StringType,
		},
	}
	for _, flag := range andyx.InheritedFlags() {
		doc := fmt.Sprintf("The %s's `%s`.", flag.Level, flag.Setting)
		if flag.Level != andyx.Tenant {
			doc += fmt.Sprintf(" Null for an object above the %s level.", flag.Level)
		}
		attributes[flag.Name] = reportedFlag(doc)
	}
	return attributes
}
