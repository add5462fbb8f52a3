package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
)

var componentType = objectType{
	kind: andyx.Component,
	doc:  "A component: the level of a product that holds topics, and the lowest with retention and authorization.",
	arguments: func() []argument {
		defaults := andyx.Defaults(andyx.Component)
		return []argument{
			fixedDescriptionArgument(),
			authorizationArgument(andyx.Component),
			flagArgument(andyx.SettingSchemaValidation, defaults.SchemaValidation,
				"Whether messages are to be checked against a schema."+inertDoc),
			flagArgument(andyx.SettingTopicAutoCreation, defaults.TopicAutoCreation,
				"Whether a client creates a missing topic by connecting."+restartDoc),
			flagArgument(andyx.SettingSubscriptionAutoCreation, defaults.SubscriptionAutoCreation,
				"Whether a consumer creates a missing subscription by connecting."),
			flagArgument(andyx.SettingProducerAutoCreation, defaults.ProducerAutoCreation,
				"Whether an undeclared producer is created when it connects."),
			retentionArgument(andyx.Component),
		}
	},
}

type componentModel struct {
	objectModel
	ProductID                types.String `tfsdk:"product_id"`
	Description              types.String `tfsdk:"description"`
	Authorization            types.Bool   `tfsdk:"authorization_enabled"`
	SchemaValidation         types.Bool   `tfsdk:"enforce_schema_validation"`
	TopicAutoCreation        types.Bool   `tfsdk:"topic_auto_creation"`
	SubscriptionAutoCreation types.Bool   `tfsdk:"subscription_auto_creation"`
	ProducerAutoCreation     types.Bool   `tfsdk:"producer_auto_creation"`
	Retention                types.Object `tfsdk:"retention"`
}

func (m *componentModel) parent() *types.String { return &m.ProductID }

func (m *componentModel) bind(s *andyx.Settings) []binding {
	return []binding{
		bindDescription(&m.Description, &s.Description),
		bindFlag(&m.Authorization, &s.Authorization),
		bindFlag(&m.SchemaValidation, &s.SchemaValidation),
		bindFlag(&m.TopicAutoCreation, &s.TopicAutoCreation),
		bindFlag(&m.SubscriptionAutoCreation, &s.SubscriptionAutoCreation),
		bindFlag(&m.ProducerAutoCreation, &s.ProducerAutoCreation),
		bindRetention(&m.Retention, &s.Retention),
	}
}

type componentResourceModel struct {
	componentModel
	managed
}

type componentDataModel struct {
	componentModel
	inherited
}

func newComponentResource() resource.Resource {
	return newObjectResource[componentResourceModel](componentType)
}

func newComponentDataSource() datasource.DataSource {
	return newObjectDataSource[componentDataModel](componentType)
}
