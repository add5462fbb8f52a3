package provider

import "terraform-provider-andyx/internal/andyx"

var componentType = objectType{
	kind: andyx.Component,
	doc:  "A component: the level of a product that holds topics, and the lowest level that has retention and authorization settings.",
	arguments: []argument{
		fixedDescriptionArgument(),
		authorizationArgument(andyx.Component),
		flagArgument(andyx.SettingSchemaValidation, "Whether schema validation is on."+inertDoc),
		flagArgument(andyx.SettingTopicAutoCreation, "Whether a client creates a missing topic by connecting."+restartDoc),
		flagArgument(andyx.SettingSubscriptionAutoCreation, "Whether a consumer creates a missing subscription by connecting."),
		flagArgument(andyx.SettingProducerAutoCreation, "Whether an undeclared producer is created when it connects."),
		retentionArgument(andyx.Component),
	},
}
