package provider

import (
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
)

// objectType is what is a kind's own. The resource and the data source of that kind are built from it.
type objectType struct {
	kind      andyx.Kind
	doc       string
	arguments func() []argument
}

func (t objectType) typeName() string { return resourceType(t.kind) }

func resourceType(kind andyx.Kind) string { return typeName + "_" + kind.String() }

func (t objectType) parentName() andyx.Setting {
	return andyx.Setting(t.kind.Parent().String() + "_id")
}

// parseID reads the id attribute, and adds an error if it is not of this kind.
func (t objectType) parseID(id string, diags *diag.Diagnostics) (andyx.Path, bool) {
	p, err := andyx.ParsePath(t.kind, id)
	if err != nil {
		diags.Append(invalid(path.Root("id"), err))
	}
	return p, err == nil
}

// allArguments adds what every object has.
func (t objectType) allArguments() []argument {
	all := append(t.arguments(),
		computedArgument("id", fmt.Sprintf("The path, `%s`. Known at plan time.", t.kind.Form())),
		computedArgument("uri", "`andyx://` followed by the id."),
		computedArgument("created_at", "When the node created the object, in RFC 3339.", stringplanmodifier.UseStateForUnknown()),
		identifyingArgument("name", nameSpelling, fmt.Sprintf("Name of the %s. Case matters.", t.kind),
			" From 1 to 128 bytes, in an id of at most 255. It holds no `/`, `:`, `;` or control character, has no "+
				"space at either end, and is not `.` or `..`. A new topic cannot be named `tokens`."),
	)
	if parent := t.kind.Parent(); parent != andyx.Node {
		all = append(all, identifyingArgument(t.parentName(), parentSpelling(parent),
			fmt.Sprintf("Id of the %s that holds it: `%s`.", parent, parent.Form()), ""))
	}
	return all
}

// model is the attributes of one kind of object.
type model interface {
	common() *objectModel
	// parent is nil for a tenant.
	parent() *types.String
	bind(*andyx.Settings) []binding
}

// objectModel is the attributes that every object has.
type objectModel struct {
	ID        types.String `tfsdk:"id"`
	URI       types.String `tfsdk:"uri"`
	Name      types.String `tfsdk:"name"`
	CreatedAt types.String `tfsdk:"created_at"`
}

func (m *objectModel) common() *objectModel { return m }

func (m *objectModel) setPath(p andyx.Path) {
	m.ID, m.URI = types.StringValue(p.ID()), types.StringValue(p.URI())
}

// configure is the model's known attributes, to be laid over an object's settings.
func configure(m model) client.Configure {
	return func(settings *andyx.Settings) {
		for _, b := range m.bind(settings) {
			b.store()
		}
	}
}

// load fills the model with what the node holds.
func load(m model, o andyx.Object) {
	common := m.common()
	common.setPath(o.Path)
	common.Name = types.StringValue(o.Path.Name())
	common.CreatedAt = types.StringNull()
	if !o.CreatedAt.IsZero() {
		common.CreatedAt = instant(o.CreatedAt)
	}
	if parent := m.parent(); parent != nil {
		*parent = parentSpelling(o.Path.Kind().Parent()).keep(*parent, types.StringValue(o.Path.Parent().ID()))
	}
	for _, b := range m.bind(&o.Settings) {
		b.load()
	}
}

func instant(t time.Time) types.String { return types.StringValue(t.UTC().Format(time.RFC3339)) }

// declaredPath joins a parent id and a name, if both are known and valid. Their validators report the rest.
func declaredPath(kind andyx.Kind, parentID *types.String, name types.String) (andyx.Path, bool) {
	var parent andyx.Path
	var err error
	if parentID != nil {
		parent, err = andyx.ParsePath(kind.Parent(), parentID.ValueString())
	}
	if err != nil || parent.Validate() != nil || andyx.ValidateName(name.ValueString()) != nil {
		return andyx.Path{}, false
	}
	p, err := parent.Child(kind, name.ValueString())
	return p, err == nil
}
