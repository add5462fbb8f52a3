package provider

import "terraform-provider-andyx/internal/andyx"

var subscriptionType = objectType{
	kind: andyx.Subscription,
	doc: "A subscription: a named reader of a topic. The node refuses a consumer that asks for another type, mode or " +
		"initial position. The node cannot update a subscription, so on v3.0.x a change needs a new name, and on other versions it " +
		"replaces the subscription.",
	arguments: []argument{
		enumArgument(andyx.SettingType, "How consumers share it: `unique` (one consumer), `failover` (one at a time) or `shared` (all at once)."),
		enumArgument(andyx.SettingMode, "The delivery mode: `resilient` or `non_resilient`."),
		enumArgument(andyx.SettingPosition, "Where in the topic it starts: `earliest` or `latest`. The .NET client asks for `latest` by default."),
	},
}
