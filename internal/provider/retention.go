package provider

import (
	"context"
	"errors"
	"fmt"

	datasourceschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
)

var softTTLName, hardTTLName = nestedName(andyx.SettingSoftTTL), nestedName(andyx.SettingHardTTL)

const (
	softTTLDoc = "Age after which a message is deleted once every subscription has consumed it."
	hardTTLDoc = "Age after which a message is deleted, consumed or not."
	ttlDoc     = " Whole numbers with the units `w`, `d`, `h` and `m`, such as `7d` or `1d12h`, from one minute to 100 years."
)

func retentionArgument(kind andyx.Kind) argument {
	doc := fmt.Sprintf("The %s's own retention, never an inherited one. Only the nearest level that has a retention applies.", kind)
	soft := stringArgument(andyx.SettingSoftTTL, normalizeTTL, softTTLDoc, ttlDoc+" At most `hard_ttl`.", schema.StringAttribute{Optional: true})
	hard := stringArgument(andyx.SettingHardTTL, normalizeTTL, hardTTLDoc, ttlDoc, schema.StringAttribute{Optional: true})
	return argument{andyx.SettingRetention,
		schema.SingleNestedAttribute{
			MarkdownDescription: doc + " Needs at least one TTL. If you leave it out, the level inherits its retention, and a retention that is added outside Terraform shows as drift.",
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

func parseOptionalTTL(ttl types.String, parse func(string) (andyx.TTL, error)) (andyx.OptionalTTL, error) {
	if !isSet(ttl) {
		return andyx.OptionalTTL{}, nil
	}
	minutes, err := parse(ttl.ValueString())
	return andyx.Keep(minutes), err
}

func parseRetention(soft, hard types.String, parse func(string) (andyx.TTL, error)) (andyx.Retention, error) {
	softTTL, softErr := parseOptionalTTL(soft, parse)
	hardTTL, hardErr := parseOptionalTTL(hard, parse)
	return andyx.Retention{Soft: softTTL, Hard: hardTTL}, errors.Join(softErr, hardErr)
}

// retentionValidator checks the two TTLs against each other. Each one's normalizer checks it alone.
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
	soft, _ := req.ConfigValue.Attributes()[softTTLName].(types.String)
	hard, _ := req.ConfigValue.Attributes()[hardTTLName].(types.String)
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
