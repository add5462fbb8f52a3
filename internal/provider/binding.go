package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
)

// binding ties an attribute of a model to a field of the domain's settings.
type binding struct {
	// store copies the attribute to the field. An unknown attribute leaves the field alone.
	store func()
	// load copies the field to the attribute, whose spelling stays if it means the same.
	load func()
}

func bindFlag(attribute *types.Bool, field *bool) binding {
	return binding{
		store: func() {
			if isSet(*attribute) {
				*field = attribute.ValueBool()
			}
		},
		load: func() { *attribute = types.BoolValue(*field) },
	}
}

func bindDescription(attribute *types.String, field *string) binding {
	return bindString(attribute, field, descriptionSpelling, andyx.StoredDescription)
}

func bindEnum[T ~string](attribute *types.String, field *T, enum andyx.Enum[T]) binding {
	return bindString(attribute, field, enumSpelling(enum), func(text string) T {
		value, _ := enum.Parse(text) // validated by now
		return value
	})
}

func bindString[T ~string](attribute *types.String, field *T, s spelling, parse func(string) T) binding {
	return binding{
		store: func() {
			if isSet(*attribute) {
				*field = parse(attribute.ValueString())
			}
		},
		load: func() { *attribute = s.keep(*attribute, types.StringValue(string(*field))) },
	}
}

// nested reads one attribute of an object. It is null when the object is null or unknown.
func nested[T attr.Value](object types.Object, setting andyx.Setting) T {
	value, _ := object.Attributes()[nestedName(setting)].(T)
	return value
}

func nestedName(setting andyx.Setting) string {
	_, name := setting.Split()
	return name
}
