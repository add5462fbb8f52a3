package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-andyx/internal/andyx"
)

// objectDataSource reports one object of the hierarchy, and what applies to it.
type objectDataSource struct {
	dataSourceBase
	objectType
}

var _ datasource.DataSourceWithConfigure = (*objectDataSource)(nil)

func (d *objectDataSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = d.kind.ResourceType()
}

func (d *objectDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	attributes := map[string]schema.Attribute{}
	for _, a := range d.allArguments() {
		attributes[string(a.name)] = a.dataSource
	}
	attributes["id"] = schema.StringAttribute{
		MarkdownDescription: fmt.Sprintf("The path, `%s`, with or without `andyx://`.", d.kind.Form()),
		Required:            true,
		Validators:          []validator.String{normalizeID(d.kind, d.kind)},
	}
	attributes["effective"] = schema.SingleNestedAttribute{
		MarkdownDescription: fmt.Sprintf("The effective settings of the %s, and the levels that they come from.", d.kind),
		Computed:            true,
		Attributes:          effectiveAttributes(),
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: fmt.Sprintf("Reads an existing %s's own and effective settings. For a resource's `id`, they are the planned ones.", d.kind),
		Attributes:          attributes,
	}
}

func (d *objectDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	m, p, ok := d.decode(ctx, req.Config, &resp.Diagnostics)
	if !ok || !d.connected(&resp.Diagnostics) {
		return
	}
	chain, err := d.client.Chain(ctx, p)
	if err != nil {
		var note string
		if errors.Is(err, andyx.ErrMissing) {
			note = "Ids are known in the plan, so a data source that gets one through a variable or a local does not wait " +
				"for the object. Add the resource to the data source's depends_on."
		}
		resp.Diagnostics.Append(failure("read", p, err, note))
		return
	}
	chain = d.planned.over(chain, &resp.Diagnostics)
	id := m.get(idName) // as it was written
	m.load(chain[len(chain)-1])
	m.set(idName, id)
	m.set("effective", effectiveValue(ctx, chain, &resp.Diagnostics))
	resp.Diagnostics.Append(resp.State.Set(ctx, m.object())...)
}
