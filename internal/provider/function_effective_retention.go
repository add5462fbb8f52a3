package provider

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
)

type effectiveRetentionFunction struct{}

var _ function.Function = effectiveRetentionFunction{}

func (effectiveRetentionFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "effective_retention"
}

func (effectiveRetentionFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: "Compute the retention that would apply",
		MarkdownDescription: "Returns the `soft_ttl`, `soft_ttl_minutes`, `hard_ttl` and `hard_ttl_minutes` of the last " +
			"level that has a retention. Each is null when there is none. The function sends no request, so a precondition can use it " +
			"to stop a change in the plan.",
		// Dynamic, because an object type would refuse a literal that leaves one TTL out.
		VariadicParameter: function.DynamicParameter{
			Name: "levels", AllowNullValue: true,
			MarkdownDescription: "The `retention` of each level, top down and possibly null, as one list or as separate arguments. " +
				"Prefer the list: OpenTofu gives an unknown result when a separate argument is the bare word `null`.",
		},
		Return: function.ObjectReturn{AttributeTypes: map[string]attr.Type{
			"soft_ttl": types.StringType, "soft_ttl_minutes": types.Int64Type,
			"hard_ttl": types.StringType, "hard_ttl_minutes": types.Int64Type,
		}},
	}
}

func (effectiveRetentionFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var arguments []types.Dynamic
	resp.Error = req.Arguments.Get(ctx, &arguments)
	if resp.Error != nil {
		return
	}
	var chain andyx.Chain
	for _, argument := range arguments {
		levels := []attr.Value{argument}
		switch list := underlying(argument).(type) {
		case types.Tuple:
			levels = list.Elements()
		case types.List:
			levels = list.Elements()
		}
		for _, level := range levels {
			retention, err := retentionOf(underlying(level))
			if err != nil {
				resp.Error = function.NewFuncError(fmt.Sprintf("level %d: %s", len(chain)+1, err))
				return
			}
			chain = append(chain, andyx.Object{Settings: andyx.Settings{Retention: retention}})
		}
	}
	resp.Error = resp.Result.Set(ctx, chain.Retention().Values())
}

// underlying unwraps a dynamic value. A bare null has no type, and is given one.
func underlying(value attr.Value) attr.Value {
	if dynamic, ok := value.(types.Dynamic); ok {
		value = dynamic.UnderlyingValue()
	}
	if value == nil || value.IsNull() {
		return types.StringNull()
	}
	return value
}

func retentionOf(level attr.Value) (andyx.Retention, error) {
	var given map[string]attr.Value
	switch level := level.(type) {
	case types.Object:
		given = level.Attributes()
	case types.Map:
		given = level.Elements()
	default:
		if !level.IsNull() {
			return andyx.Retention{}, errors.New(`it is not a retention; pass null, or an object such as { hard_ttl = "30d" }`)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if name != softTTLName && name != hardTTLName {
			return andyx.Retention{}, fmt.Errorf("it has %q, but a retention has only soft_ttl and hard_ttl", name)
		}
	}
	ttl := func(name string) types.String {
		value := underlying(given[name])
		if text, ok := value.(types.String); ok {
			return text
		}
		return types.StringValue(value.String()) // for the parser to say what is wrong with it
	}
	// A data source passes on whatever the node holds, in range or not.
	return parseRetention(ttl(softTTLName), ttl(hardTTLName), andyx.ParseStoredTTL)
}
