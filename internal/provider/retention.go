package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	datasourceschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
)

var (
	softTTLName, hardTTLName = nestedName(andyx.SettingSoftTTL), nestedName(andyx.SettingHardTTL)

	retentionTypes = map[string]attr.Type{softTTLName: types.StringType, hardTTLName: types.StringType}
)

const (
	softTTLDoc = "Age after which a message is deleted once every subscription has consumed it."
	hardTTLDoc = "Age after which a message is deleted, consumed or not."
	ttlDoc     = " Whole numbers with the units `w`, `d`, `h` and `m`, such as `7d` or `1d12h`, from one minute to 100 years."
)

func retentionArgument(kind andyx.Kind) argument {
	doc := fmt.Sprintf("The %s's own policy, never an inherited one. The nearest level with any policy decides alone.", kind)
	soft := stringArgument(andyx.SettingSoftTTL, ttlSpelling, softTTLDoc, ttlDoc+" At most `hard_ttl`.", schema.StringAttribute{Optional: true})
	hard := stringArgument(andyx.SettingHardTTL, ttlSpelling, hardTTLDoc, ttlDoc, schema.StringAttribute{Optional: true})
	return argument{andyx.SettingRetention,
		schema.SingleNestedAttribute{
			MarkdownDescription: doc + " Needs at least one TTL. Left out, the level has no policy, and one added by hand is drift.",
			Optional:            true,
			Attributes:          map[string]schema.Attribute{softTTLName: soft.resource, hardTTLName: hard.resource},
			Validators:          []validator.Object{retentionValidator{}},
		},
		datasourceschema.SingleNestedAttribute{
			MarkdownDescription: doc + " Null when it has none.",
			Computed:            true,
			Attributes:          map[string]datasourceschema.Attribute{softTTLName: soft.dataSource, hardTTLName: hard.dataSource},
		},
	}
}

func ttls(retention types.Object) (soft, hard types.String) {
	return nested[types.String](retention, andyx.SettingSoftTTL), nested[types.String](retention, andyx.SettingHardTTL)
}

func parsePolicy(ttl types.String, parse func(string) (andyx.TTL, error)) (andyx.Policy, error) {
	if !isSet(ttl) {
		return andyx.Policy{}, nil
	}
	minutes, err := parse(ttl.ValueString())
	return andyx.Keep(minutes), err
}

func parseRetention(soft, hard types.String, parse func(string) (andyx.TTL, error)) (andyx.Retention, error) {
	softPolicy, softErr := parsePolicy(soft, parse)
	hardPolicy, hardErr := parsePolicy(hard, parse)
	return andyx.Retention{Soft: softPolicy, Hard: hardPolicy}, errors.Join(softErr, hardErr)
}

func policyText(p andyx.Policy) types.String {
	if !p.Set {
		return types.StringNull()
	}
	return types.StringValue(p.TTL.String())
}

func bindRetention(attribute *types.Object, field *andyx.Retention) binding {
	return binding{
		store: func() {
			soft, hard := ttls(*attribute)
			if attribute.IsUnknown() || soft.IsUnknown() || hard.IsUnknown() {
				return
			}
			if retention, err := parseRetention(soft, hard, andyx.ParseStoredTTL); err == nil {
				*field = retention
			}
		},
		load: func() {
			soft, hard := ttls(*attribute)
			*attribute = types.ObjectNull(retentionTypes)
			if field.IsSet() {
				*attribute = types.ObjectValueMust(retentionTypes, map[string]attr.Value{
					softTTLName: ttlSpelling.keep(soft, policyText(field.Soft)),
					hardTTLName: ttlSpelling.keep(hard, policyText(field.Hard)),
				})
			}
		},
	}
}

// retentionValidator checks the two TTLs against each other. Each one's spelling checks it alone.
type retentionValidator struct{}

func (retentionValidator) Description(context.Context) string {
	return "At least one TTL, and soft_ttl no longer than hard_ttl."
}

func (v retentionValidator) MarkdownDescription(ctx context.Context) string {
	return v.Description(ctx)
}

func (retentionValidator) ValidateObject(_ context.Context, req validator.ObjectRequest, resp *validator.ObjectResponse) {
	if !isSet(req.ConfigValue) {
		return
	}
	soft, hard := ttls(req.ConfigValue)
	if soft.IsNull() && hard.IsNull() {
		resp.Diagnostics.Append(invalid(req.Path, errors.New("it sets neither soft_ttl nor hard_ttl; set at least one, "+
			"or leave retention out (or null) to inherit from the level above")))
	}
	if retention, unreadable := parseRetention(soft, hard, andyx.ParseTTL); unreadable == nil {
		if err := retention.Validate(); err != nil {
			resp.Diagnostics.Append(invalid(req.Path.AtName(softTTLName), err))
		}
	}
}
