package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
)

var subscriptionType = objectType{
	kind: andyx.Subscription,
	doc: "A subscription: a named reader of a topic. The node refuses a consumer that asks for another type, mode or " +
		"initial position. It has no update for one, so on v3.0.x a change needs a new name, and on other versions it " +
		"replaces the subscription.",
	arguments: func() []argument {
		defaults := andyx.Defaults(andyx.Subscription)
		return []argument{
			requiredFixedArgument(andyx.SettingType, enumSpelling(andyx.SubscriptionTypes),
				"How consumers share it: `unique` (one consumer), `failover` (one at a time) or `shared` (all at once)."),
			fixedArgument(andyx.SettingMode, enumSpelling(andyx.SubscriptionModes),
				"The delivery mode: `resilient` or `non_resilient`.", "`"+string(defaults.Mode)+"`"),
			fixedArgument(andyx.SettingPosition, enumSpelling(andyx.Positions),
				"Where in the topic it starts: `earliest` or `latest`.", "`"+string(defaults.Position)+"`"),
		}
	},
}

type subscriptionModel struct {
	objectModel
	TopicID  types.String `tfsdk:"topic_id"`
	Type     types.String `tfsdk:"type"`
	Mode     types.String `tfsdk:"mode"`
	Position types.String `tfsdk:"initial_position"`
}

func (m *subscriptionModel) parent() *types.String { return &m.TopicID }

func (m *subscriptionModel) bind(s *andyx.Settings) []binding {
	return []binding{
		bindEnum(&m.Type, &s.Type, andyx.SubscriptionTypes),
		bindEnum(&m.Mode, &s.Mode, andyx.SubscriptionModes),
		bindEnum(&m.Position, &s.Position, andyx.Positions),
	}
}

type subscriptionResourceModel struct {
	subscriptionModel
	managed
}

type subscriptionDataModel struct {
	subscriptionModel
	inherited
}

func newSubscriptionResource() resource.Resource {
	return newObjectResource[subscriptionResourceModel](subscriptionType)
}

func newSubscriptionDataSource() datasource.DataSource {
	return newObjectDataSource[subscriptionDataModel](subscriptionType)
}
