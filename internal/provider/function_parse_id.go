package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
)

type parseIDFunction struct{}

var _ function.Function = parseIDFunction{}

type parsedID struct {
	ID        string  `tfsdk:"id"`
	URI       string  `tfsdk:"uri"`
	Name      string  `tfsdk:"name"`
	ParentID  *string `tfsdk:"parent_id"`
	Tenant    *string `tfsdk:"tenant"`
	Product   *string `tfsdk:"product"`
	Component *string `tfsdk:"component"`
	Topic     *string `tfsdk:"topic"`
}

func (parseIDFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "parse_id"
}

func (parseIDFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	attributes := map[string]attr.Type{}
	for _, name := range []string{"id", "uri", "name", "parent_id", "tenant", "product", "component", "topic"} {
		attributes[name] = types.StringType
	}
	resp.Definition = function.Definition{
		Summary: "Split an id into its names",
		MarkdownDescription: "Returns `tenant`, `product`, `component` and `topic`. Each is null if the id ends above that level. " +
			"`name` is the last name in the id, such as a producer's or subscription's. It also returns `id`, `uri` and " +
			"`parent_id`, which is null for a tenant.",
		Parameters: []function.Parameter{function.StringParameter{
			Name: "id", MarkdownDescription: "An id of one to five names, with or without `andyx://`.",
		}},
		Return: function.ObjectReturn{AttributeTypes: attributes},
	}
}

func (parseIDFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var text string
	resp.Error = req.Arguments.Get(ctx, &text)
	if resp.Error != nil {
		return
	}
	p, err := andyx.ParsePathWithin(andyx.Tenant, andyx.Producer, text)
	if err != nil {
		resp.Error = function.NewArgumentFuncError(0, err.Error())
		return
	}
	var names [5]*string
	for i, level := range p.Lineage() {
		names[i] = new(level.Name())
	}
	parsed := parsedID{p.ID(), p.URI(), p.Name(), nil, names[0], names[1], names[2], names[3]}
	if p.Kind() != andyx.Tenant {
		parsed.ParentID = new(p.Parent().ID())
	}
	resp.Error = resp.Result.Set(ctx, parsed)
}
