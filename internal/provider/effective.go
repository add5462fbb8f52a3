package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
)

// effectiveModel is what applies to an object. A setting of a level below the object is null.
type effectiveModel struct {
	Retention                effectiveRetentionModel `tfsdk:"retention"`
	RequiredTokens           []string                `tfsdk:"required_tokens"`
	TenantActive             *bool                   `tfsdk:"tenant_active"`
	Encryption               *bool                   `tfsdk:"encryption_enabled"`
	SchemaValidation         *bool                   `tfsdk:"enforce_schema_validation"`
	ProductAutoCreation      *bool                   `tfsdk:"product_auto_creation"`
	ComponentAutoCreation    *bool                   `tfsdk:"component_auto_creation"`
	TopicAutoCreation        *bool                   `tfsdk:"topic_auto_creation"`
	SubscriptionAutoCreation *bool                   `tfsdk:"subscription_auto_creation"`
	ProducerAutoCreation     *bool                   `tfsdk:"producer_auto_creation"`
}

type effectiveRetentionModel struct {
	ttlValuesModel
	Source     string            `tfsdk:"source"`
	SourceID   *string           `tfsdk:"source_id"`
	Overridden []overriddenModel `tfsdk:"overridden"`
}

type ttlValuesModel struct {
	SoftTTL        types.String `tfsdk:"soft_ttl"`
	SoftTTLMinutes types.Int64  `tfsdk:"soft_ttl_minutes"`
	HardTTL        types.String `tfsdk:"hard_ttl"`
	HardTTLMinutes types.Int64  `tfsdk:"hard_ttl_minutes"`
}

type overriddenModel struct {
	SourceID string       `tfsdk:"source_id"`
	SoftTTL  types.String `tfsdk:"soft_ttl"`
	HardTTL  types.String `tfsdk:"hard_ttl"`
}

func newTTLValues(r andyx.Retention) ttlValuesModel {
	minutes := func(p andyx.Policy) types.Int64 {
		if !p.Set {
			return types.Int64Null()
		}
		return types.Int64Value(int64(p.TTL))
	}
	return ttlValuesModel{policyText(r.Soft), minutes(r.Soft), policyText(r.Hard), minutes(r.Hard)}
}

func newEffective(chain andyx.Chain) effectiveModel {
	m := effectiveModel{
		Retention:      effectiveRetentionModel{Source: "none", Overridden: []overriddenModel{}},
		RequiredTokens: ids(chain.RequiredTokens()),
	}
	for i, level := range chain.Retentions() {
		if i == 0 {
			m.Retention.ttlValuesModel = newTTLValues(level.Retention)
			m.Retention.Source, m.Retention.SourceID = level.Source.Kind().String(), new(level.Source.ID())
			continue
		}
		m.Retention.Overridden = append(m.Retention.Overridden,
			overriddenModel{level.Source.ID(), policyText(level.Soft), policyText(level.Hard)})
	}
	if tenant, ok := chain.Level(andyx.Tenant); ok {
		m.TenantActive, m.Encryption, m.ProductAutoCreation = &tenant.Active, &tenant.Encryption, &tenant.ProductAutoCreation
	}
	if product, ok := chain.Level(andyx.Product); ok {
		m.ComponentAutoCreation = &product.ComponentAutoCreation
	}
	if component, ok := chain.Level(andyx.Component); ok {
		m.SchemaValidation, m.TopicAutoCreation = &component.SchemaValidation, &component.TopicAutoCreation
		m.SubscriptionAutoCreation, m.ProducerAutoCreation = &component.SubscriptionAutoCreation, &component.ProducerAutoCreation
	}
	return m
}

// ids is never nil, which the framework would turn into null.
func ids(paths []andyx.Path) []string {
	out := make([]string, len(paths))
	for i, p := range paths {
		out[i] = p.ID()
	}
	return out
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
	return map[string]schema.Attribute{
		"retention": schema.SingleNestedAttribute{
			MarkdownDescription: "The policy of the nearest level that has any. Levels are never merged.",
			Computed:            true,
			Attributes: map[string]schema.Attribute{
				"soft_ttl":         reportedString(softTTLDoc + orNull),
				"soft_ttl_minutes": minutes("soft_ttl"),
				"hard_ttl":         reportedString(hardTTLDoc + orNull),
				"hard_ttl_minutes": minutes("hard_ttl"),
				"source":           reportedString("`component`, `product`, `tenant`, or `none` when messages are kept for ever."),
				"source_id":        reportedString("Id of the level that decides." + orNull),
				"overridden": schema.ListNestedAttribute{
					MarkdownDescription: "The policies further up, which do not apply; nearest first.",
					Computed:            true,
					NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
						"source_id": reportedString("Id of the level."),
						"soft_ttl":  reportedString("Its soft TTL." + orNull),
						"hard_ttl":  reportedString("Its hard TTL." + orNull),
					}},
				},
			},
		},
		"required_tokens": schema.ListAttribute{
			MarkdownDescription: "Ids of the levels with authorization on, top down. A client needs a token for each.",
			Computed:            true, ElementType: types.StringType,
		},
		"tenant_active":              reportedFlag("The tenant's `active`."),
		"encryption_enabled":         reportedFlag("The tenant's setting."),
		"product_auto_creation":      reportedFlag("The tenant's setting."),
		"component_auto_creation":    reportedFlag("The product's setting. Null for a tenant."),
		"enforce_schema_validation":  reportedFlag("The component's setting." + ofComponent),
		"topic_auto_creation":        reportedFlag("The component's setting." + ofComponent),
		"subscription_auto_creation": reportedFlag("The component's setting." + ofComponent),
		"producer_auto_creation":     reportedFlag("The component's setting." + ofComponent),
	}
}
