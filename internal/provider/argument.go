package provider

import (
	"fmt"

	datasourceschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-andyx/internal/andyx"
)

// argument is one attribute as a resource takes it and as the matching data source reports it.
type argument struct {
	name       andyx.Setting
	resource   schema.Attribute
	dataSource datasourceschema.Attribute
}

const (
	fixedDoc   = " On v3.0.x it cannot be changed after creation."
	omittedDoc = " If you leave it out, a new object gets %s, and an existing one keeps the node's value."
	restartDoc = " On v3.0.x a change reaches clients only after the node restarts."
	inertDoc   = " v3.0.x stores this flag and does not act on it."
)

func attributePath(setting andyx.Setting) path.Path {
	outer, nested := setting.Split()
	if nested == "" {
		return path.Root(string(outer))
	}
	return path.Root(string(outer)).AtName(nested)
}

func nestedName(setting andyx.Setting) string {
	_, name := setting.Split()
	return name
}

func flagArgument(name andyx.Setting, doc string) argument {
	fallback := name.Default() == andyx.Flag(true)
	return argument{name,
		schema.BoolAttribute{
			MarkdownDescription: fmt.Sprintf("%s Defaults to `%t`.", doc, fallback),
			Optional:            true, Computed: true, Default: booldefault.StaticBool(fallback),
		},
		reportedFlag(doc),
	}
}

func authorizationArgument(kind andyx.Kind) argument {
	return flagArgument(andyx.SettingAuthorization, fmt.Sprintf(
		"Whether clients need a token of this %s. They also need one for each other level that has authorization on.", kind))
}

// normalized is a string attribute that is validated and compared through its normalizer.
func normalized(s normalizer, a schema.StringAttribute) schema.StringAttribute {
	a.Validators = append([]validator.String{s}, a.Validators...)
	a.PlanModifiers = append([]planmodifier.String{s}, a.PlanModifiers...)
	return a
}

func stringArgument(name andyx.Setting, s normalizer, doc, usage string, a schema.StringAttribute) argument {
	a.MarkdownDescription = doc + usage
	return argument{name, normalized(s, a), reportedString(doc)}
}

// enumArgument is required if the setting has no default.
func enumArgument(name andyx.Setting, doc string) argument {
	if fallback, _ := name.Default().(andyx.Text); !name.IsRequired() {
		return fixedArgument(name, doc, "`"+string(fallback)+"`")
	}
	return stringArgument(name, normalizeSetting(name), doc, fixedDoc, schema.StringAttribute{Required: true})
}

// fixedArgument has no default in the schema: one would plan a change that v3.0.x cannot make to an
// imported or adopted object.
func fixedArgument(name andyx.Setting, doc, fallback string) argument {
	return stringArgument(name, normalizeSetting(name), doc, fixedDoc+fmt.Sprintf(omittedDoc, fallback), schema.StringAttribute{
		Optional: true, Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
	})
}

const descriptionDoc = "Free text of at most 7,000 bytes once percent-encoded. If there is none, it is `\"\"`."

func descriptionArgument() argument {
	return stringArgument(andyx.SettingDescription, normalizeSetting(andyx.SettingDescription), descriptionDoc, "", schema.StringAttribute{
		Optional: true, Computed: true, Default: stringdefault.StaticString(""),
	})
}

func fixedDescriptionArgument() argument {
	return fixedArgument(andyx.SettingDescription, descriptionDoc, "an empty one")
}

// identifyingArgument is a part of the id.
func identifyingArgument(name andyx.Setting, s normalizer, doc, usage string) argument {
	return stringArgument(name, s, doc, usage+" A change replaces the resource.", schema.StringAttribute{
		Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()},
	})
}

func computedArgument(name andyx.Setting, doc string, modifiers ...planmodifier.String) argument {
	return argument{name,
		schema.StringAttribute{MarkdownDescription: doc, Computed: true, PlanModifiers: modifiers},
		reportedString(doc),
	}
}
