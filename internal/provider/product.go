package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
)

var productType = objectType{
	kind: andyx.Product,
	doc:  "A product: the level of a tenant that holds components.",
	arguments: func() []argument {
		return []argument{
			descriptionArgument(),
			authorizationArgument(andyx.Product),
			flagArgument(andyx.SettingComponentAutoCreation, andyx.Defaults(andyx.Product).ComponentAutoCreation,
				"Whether a client creates a missing component by connecting. On v3.0.x it can only be `true`."),
			retentionArgument(andyx.Product),
		}
	},
}

type productModel struct {
	objectModel
	TenantID              types.String `tfsdk:"tenant_id"`
	Description           types.String `tfsdk:"description"`
	Authorization         types.Bool   `tfsdk:"authorization_enabled"`
	ComponentAutoCreation types.Bool   `tfsdk:"component_auto_creation"`
	Retention             types.Object `tfsdk:"retention"`
}

func (m *productModel) parent() *types.String { return &m.TenantID }

func (m *productModel) bind(s *andyx.Settings) []binding {
	return []binding{
		bindDescription(&m.Description, &s.Description),
		bindFlag(&m.Authorization, &s.Authorization),
		bindFlag(&m.ComponentAutoCreation, &s.ComponentAutoCreation),
		bindRetention(&m.Retention, &s.Retention),
	}
}

type productResourceModel struct {
	productModel
	managed
}

type productDataModel struct {
	productModel
	inherited
}

func newProductResource() resource.Resource {
	return newObjectResource[productResourceModel](productType)
}

func newProductDataSource() datasource.DataSource {
	return newObjectDataSource[productDataModel](productType)
}
