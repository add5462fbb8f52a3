package provider

import "terraform-provider-andyx/internal/andyx"

var tenantType = objectType{
	kind: andyx.Tenant,
	doc:  "A tenant: the top level, which holds products. Every node starts with `default`, `public` and `system`.",
	arguments: []argument{
		flagArgument(andyx.SettingActive, "Whether clients may connect to the tenant."+restartDoc),
		authorizationArgument(andyx.Tenant),
		flagArgument(andyx.SettingEncryption, "Whether message encryption is on."+inertDoc),
		flagArgument(andyx.SettingProductAutoCreation, "Whether a client creates a missing product by connecting."+restartDoc),
		retentionArgument(andyx.Tenant),
	},
}
