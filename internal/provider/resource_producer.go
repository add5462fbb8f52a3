package provider

import "terraform-provider-andyx/internal/andyx"

var producerType = objectType{
	kind: andyx.Producer,
	doc: "A producer: a named writer of a topic. The node cannot update a producer, so on v3.0.x a change needs a new " +
		"name, and on other versions it replaces the producer.",
	arguments: []argument{
		enumArgument(andyx.SettingAccessMode, "`single` allows one connected instance, and `multiple` allows any number. In a cluster, a `single` producer "+
			"cannot fail over: if its node is killed, the other node refuses it until that one restarts."),
		fixedDescriptionArgument(),
	},
}
