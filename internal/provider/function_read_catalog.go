package provider

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/catalog"
)

type readCatalogFunction struct{}

var _ function.Function = readCatalogFunction{}

// ObjectArguments is the attributes that a configuration can set on the resource of a kind.
func ObjectArguments(ctx context.Context, kind andyx.Kind) map[string]schema.Attribute {
	var described resource.SchemaResponse
	for _, t := range objectTypes {
		if t.kind == kind {
			(&objectResource{objectType: t}).Schema(ctx, resource.SchemaRequest{}, &described)
		}
	}
	arguments := described.Schema.Attributes
	maps.DeleteFunc(arguments, func(_ string, a schema.Attribute) bool { return !a.IsRequired() && !a.IsOptional() })
	return arguments
}

// catalogSections is the type of each section.
func catalogSections(ctx context.Context) map[string]attr.Type {
	sections := map[string]attr.Type{}
	for _, kind := range andyx.Kinds {
		arguments := map[string]attr.Type{}
		for name, a := range ObjectArguments(ctx, kind) {
			arguments[name] = a.GetType()
		}
		sections[catalog.Section(kind)] = types.MapType{ElemType: types.ObjectType{AttrTypes: arguments}}
	}
	return sections
}

func (readCatalogFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "read_catalog"
}

func (readCatalogFunction) Definition(ctx context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: "Read a catalog of YAML files",
		MarkdownDescription: "Returns `tenants`, `products`, `components`, `topics`, `producers` and `subscriptions`. Each maps an id to " +
			"its resource's arguments, with null for those that the [catalog](../guides/adopting-an-existing-node.md) leaves out.",
		Parameters: []function.Parameter{
			function.StringParameter{Name: "directory", MarkdownDescription: "The directory of the files."},
			function.StringParameter{Name: "overrides", AllowNullValue: true, MarkdownDescription: "A second directory, whose entries replace the arguments that they name."},
			function.MapParameter{Name: "tenant_names", ElementType: types.StringType, AllowNullValue: true, MarkdownDescription: "New names for tenants, by their names in the files."},
		},
		Return: function.ObjectReturn{AttributeTypes: catalogSections(ctx)},
	}
}

func (readCatalogFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var directory, overrides types.String
	var tenantNames map[string]types.String
	resp.Error = req.Arguments.Get(ctx, &directory, &overrides, &tenantNames)
	if resp.Error != nil {
		return
	}
	source := catalog.Source{Directory: directory.ValueString(), Overrides: overrides.ValueString(), TenantNames: map[string]string{}}
	for from, to := range tenantNames {
		source.TenantNames[from] = to.ValueString()
	}
	entries, err := catalog.Read(source)
	if err != nil {
		resp.Error = function.NewFuncError(err.Error())
		return
	}
	resp.Result = function.NewResultData(catalogValue{types.ObjectNull(catalogSections(ctx)), entries})
}

// catalogValue goes straight to the protocol's values. Through the framework's, a large catalog takes twice the memory.
type catalogValue struct {
	types.Object // gives the type
	entries      []*catalog.Entry
}

func (v catalogValue) IsNull() bool { return false }

func (v catalogValue) ToTerraformValue(ctx context.Context) (tftypes.Value, error) {
	whole, _ := v.Type(ctx).TerraformType(ctx).(tftypes.Object)
	sections := map[string]tftypes.Value{}
	for _, kind := range andyx.Kinds {
		section, _ := whole.AttributeTypes[catalog.Section(kind)].(tftypes.Map)
		byID := map[string]tftypes.Value{}
		for _, e := range v.entries {
			if e.Path.Kind() == kind {
				arguments := catalog.Arguments{nameName: andyx.Text(e.Path.Name()), parentName(kind): andyx.Text(e.Path.Parent().ID())}
				maps.Copy(arguments, e.Arguments)
				byID[e.Path.ID()] = objectValue(section.ElementType, "", arguments)
			}
		}
		sections[catalog.Section(kind)] = tftypes.NewValue(section, byID)
	}
	return tftypes.NewValue(whole, sections), nil
}

// objectValue is null if none of the type's attributes is given.
func objectValue(t tftypes.Type, prefix string, arguments catalog.Arguments) tftypes.Value {
	object, _ := t.(tftypes.Object)
	values, given := map[string]tftypes.Value{}, false
	for name, attributeType := range object.AttributeTypes {
		if _, nested := attributeType.(tftypes.Object); nested {
			values[name] = objectValue(attributeType, name+".", arguments)
		} else {
			values[name] = plainValue(attributeType, arguments[andyx.Setting(prefix+name)])
		}
		given = given || !values[name].IsNull()
	}
	if !given {
		return tftypes.NewValue(t, nil)
	}
	return tftypes.NewValue(t, values)
}

func plainValue(t tftypes.Type, value andyx.Value) tftypes.Value {
	switch v := value.(type) {
	case andyx.Text:
		return tftypes.NewValue(t, string(v))
	case andyx.Flag:
		return tftypes.NewValue(t, bool(v))
	case andyx.Number:
		return tftypes.NewValue(t, int64(v))
	}
	return tftypes.NewValue(t, nil)
}
