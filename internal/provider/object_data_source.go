package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
)

// inherited is what a data source adds to a kind's model.
type inherited struct {
	Effective effectiveModel `tfsdk:"effective"`
}

func (m *inherited) inherit(chain andyx.Chain) { m.Effective = newEffective(chain) }

type dataSourceModel[M any] interface {
	*M
	model
	inherit(andyx.Chain)
}

// objectDataSource reports one object of the hierarchy, and what applies to it.
type objectDataSource[M any, P dataSourceModel[M]] struct {
	dataSourceBase
	objectType
}

func newObjectDataSource[M any, P dataSourceModel[M]](t objectType) datasource.DataSource {
	return &objectDataSource[M, P]{objectType: t}
}

func (d *objectDataSource[M, P]) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = d.typeName()
}

func (d *objectDataSource[M, P]) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	attributes := map[string]schema.Attribute{}
	for _, a := range d.allArguments() {
		attributes[string(a.name)] = a.dataSource
	}
	attributes["id"] = schema.StringAttribute{
		MarkdownDescription: fmt.Sprintf("The path, `%s`, with or without `andyx://`.", d.kind.Form()),
		Required:            true,
		Validators:          []validator.String{idSpelling(d.kind, d.kind)},
	}
	attributes["effective"] = schema.SingleNestedAttribute{
		MarkdownDescription: fmt.Sprintf("What applies to the %s, and where it comes from.", d.kind),
		Computed:            true,
		Attributes:          effectiveAttributes(),
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: fmt.Sprintf("Reads a %s's own settings and what applies to it. A missing one is an error.", d.kind),
		Attributes:          attributes,
	}
}

func (d *objectDataSource[M, P]) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var id types.String
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("id"), &id)...)
	p, _ := d.parseID(id.ValueString(), &resp.Diagnostics)
	if resp.Diagnostics.HasError() || !d.connected(&resp.Diagnostics) {
		return
	}
	chain, err := d.client.Chain(ctx, p)
	if err != nil {
		var note string
		if errors.Is(err, client.ErrMissing) {
			note = "Ids are known in the plan, so a data source that gets one through a variable or a local does not wait " +
				"for the object. Add the resource to the data source's depends_on."
		}
		resp.Diagnostics.Append(failure("read", p, err, note))
		return
	}
	m := P(new(M))
	load(m, chain[len(chain)-1])
	m.inherit(chain)
	m.common().ID = id
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
}
