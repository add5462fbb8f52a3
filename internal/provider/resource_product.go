package provider

import "terraform-provider-andyx/internal/andyx"

var productType = objectType{
	kind: andyx.Product,
	doc:  "A product: the level of a tenant that holds components.",
	arguments: []argument{
		descriptionArgument(),
		authorizationArgument(andyx.Product),
		flagArgument(andyx.SettingComponentAutoCreation, "Whether a client creates a missing component by connecting. On v3.0.x it can only be `true`."),
		retentionArgument(andyx.Product),
	},
}
