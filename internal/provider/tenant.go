package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
)

var tenantType = objectType{
	kind: andyx.Tenant,
	doc:  "A tenant: the top level, which holds products. Every node starts with `default`, `public` and `system`.",
	arguments: func() []argument {
		defaults := andyx.Defaults(andyx.Tenant)
		return []argument{
			flagArgument(andyx.SettingActive, defaults.Active, "Whether clients may connect to the tenant."+restartDoc),
			authorizationArgument(andyx.Tenant),
			flagArgument(andyx.SettingEncryption, defaults.Encryption, "Whether messages are to be encrypted."+inertDoc),
			flagArgument(andyx.SettingProductAutoCreation, defaults.ProductAutoCreation,
				"Whether a client creates a missing product by connecting."+restartDoc),
			retentionArgument(andyx.Tenant),
		}
	},
}

type tenantModel struct {
	objectModel
	Active              types.Bool   `tfsdk:"active"`
	Authorization       types.Bool   `tfsdk:"authorization_enabled"`
	Encryption          types.Bool   `tfsdk:"encryption_enabled"`
	ProductAutoCreation types.Bool   `tfsdk:"product_auto_creation"`
	Retention           types.Object `tfsdk:"retention"`
}

func (m *tenantModel) parent() *types.String { return nil }

func (m *tenantModel) bind(s *andyx.Settings) []binding {
	return []binding{
		bindFlag(&m.Active, &s.Active),
		bindFlag(&m.Authorization, &s.Authorization),
		bindFlag(&m.Encryption, &s.Encryption),
		bindFlag(&m.ProductAutoCreation, &s.ProductAutoCreation),
		bindRetention(&m.Retention, &s.Retention),
	}
}

type tenantResourceModel struct {
	tenantModel
	managed
}

type tenantDataModel struct {
	tenantModel
	inherited
}

func newTenantResource() resource.Resource { return newObjectResource[tenantResourceModel](tenantType) }

func newTenantDataSource() datasource.DataSource {
	return newObjectDataSource[tenantDataModel](tenantType)
}
