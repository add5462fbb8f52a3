package provider

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
)

// objectModel is the attributes of one object. It converts to and from the domain's types through the table of settings.
type objectModel struct {
	kind       andyx.Kind
	types      map[string]attr.Type
	attributes map[string]attr.Value
}

// source is a configuration, a plan or a state.
type source interface {
	Get(context.Context, any) diag.Diagnostics
}

// model decodes an object. One that is null gives an empty model.
func (t objectType) model(ctx context.Context, from source, diags *diag.Diagnostics) objectModel {
	var object types.Object
	diags.Append(from.Get(ctx, &object)...)
	return objectModel{t.kind, object.AttributeTypes(ctx), object.Attributes()}
}

// decode is model for an object whose id is known.
func (t objectType) decode(ctx context.Context, from source, diags *diag.Diagnostics) (objectModel, andyx.Path, bool) {
	m := t.model(ctx, from, diags)
	p, err := andyx.ParsePath(t.kind, m.text(idName).ValueString())
	if err != nil {
		diags.Append(invalid(path.Root("id"), err))
	}
	return m, p, !diags.HasError()
}

// save loads what the node holds, and writes the model to the state.
func (m objectModel) save(ctx context.Context, o andyx.Object, to *tfsdk.State) diag.Diagnostics {
	m.load(o)
	return to.Set(ctx, m.object())
}

func (m objectModel) object() types.Object { return types.ObjectValueMust(m.types, m.attributes) }

// get returns nil for what is nested in a null or unknown object.
func (m objectModel) get(name andyx.Setting) attr.Value {
	outer, inner := name.Split()
	if object, ok := m.attributes[string(outer)].(types.Object); ok && inner != "" {
		return object.Attributes()[inner]
	}
	return m.attributes[string(name)]
}

func (m objectModel) set(name andyx.Setting, value attr.Value) { m.attributes[string(name)] = value }

func (m objectModel) text(name andyx.Setting) types.String {
	value, _ := m.get(name).(types.String)
	return value
}

func (m objectModel) protected() bool {
	return types.BoolValue(true).Equal(m.get(andyx.SettingProtection))
}

func (m objectModel) setPath(p andyx.Path) {
	m.set(idName, types.StringValue(p.ID()))
	m.set(uriName, types.StringValue(p.URI()))
}

// declaredPath joins the parent id and the name, if both are known and valid. Their validators report the rest.
func (m objectModel) declaredPath() (andyx.Path, bool) {
	var parent andyx.Path
	var err error
	if m.kind != andyx.Tenant {
		parent, err = andyx.ParsePath(m.kind.Parent(), m.text(parentName(m.kind)).ValueString())
	}
	name := m.text(nameName).ValueString()
	if err != nil || parent.Validate() != nil || andyx.ValidateName(name) != nil {
		return andyx.Path{}, false
	}
	p, err := parent.Child(m.kind, name)
	return p, err == nil
}

// patch is the settings that are known, and the arguments that are not.
func (m objectModel) patch() (andyx.Patch, []andyx.Setting) {
	return andyx.NewPatch(m.kind, func(setting andyx.Setting) (andyx.Value, bool) {
		argument, _ := setting.Split()
		switch value := m.get(setting).(type) {
		case types.Bool:
			return ifSet(value, andyx.Flag(value.ValueBool()))
		case types.Int64:
			return ifSet(value, andyx.Number(value.ValueInt64()))
		case types.String:
			parsed, _ := setting.Parse(value.ValueString()) // validated by now
			return ifSet(value, parsed)
		}
		return nil, m.get(argument).IsUnknown()
	})
}

func ifSet(attribute attr.Value, value andyx.Value) (_ andyx.Value, isUnknown bool) {
	if !isSet(attribute) {
		return nil, attribute.IsUnknown()
	}
	return value, false
}

func (m objectModel) settings() andyx.Settings {
	patch, _ := m.patch()
	return patch.Apply(andyx.Defaults(m.kind))
}

// load fills the model with what the node holds. A value that is only written differently stays as it is.
func (m objectModel) load(o andyx.Object) {
	m.setPath(o.Path)
	m.set(nameName, types.StringValue(o.Path.Name()))
	m.set(createdAtName, instant(o.CreatedAt))
	if o.CreatedAt.IsZero() {
		m.set(createdAtName, types.StringNull())
	}
	if parent := parentName(m.kind); m.kind != andyx.Tenant {
		m.set(parent, normalizeParent(m.kind.Parent()).keep(m.text(parent), types.StringValue(o.Path.Parent().ID())))
	}
	nested, outer := map[string]attr.Value{}, andyx.Setting("") // a kind has at most one nested argument
	for _, setting := range m.kind.Settings() {
		var value attr.Value
		switch v := o.Get(setting).(type) {
		case andyx.Flag:
			value = types.BoolValue(bool(v))
		case andyx.Number:
			value = types.Int64Value(int64(v))
		case andyx.OptionalTTL:
			value = normalizeTTL.keep(m.text(setting), types.StringPointerValue(v.Text()))
		case andyx.Text:
			value = normalizeSetting(setting).keep(m.text(setting), types.StringValue(string(v)))
		}
		if name, inner := setting.Split(); inner != "" {
			outer, nested[inner] = name, value
		} else {
			m.set(setting, value)
		}
	}
	if object, ok := m.types[string(outer)].(types.ObjectType); ok && outer == andyx.SettingRetention && !o.Retention.IsSet() {
		m.set(outer, types.ObjectNull(object.AttrTypes))
	} else if ok {
		m.set(outer, types.ObjectValueMust(object.AttrTypes, nested))
	}
}

func instant(t time.Time) types.String { return types.StringValue(andyx.FormatInstant(t)) }
