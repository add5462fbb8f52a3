package provider

import (
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"

	"terraform-provider-andyx/internal/andyx"
)

// objectType is what is a kind's own. Its resource, data source and list resource are built from it.
type objectType struct {
	kind      andyx.Kind
	doc       string
	arguments []argument
}

var objectTypes = []objectType{tenantType, productType, componentType, topicType, producerType, subscriptionType}

// The attributes that every object has.
const (
	idName        andyx.Setting = "id"
	uriName       andyx.Setting = "uri"
	nameName                    = andyx.SettingName
	createdAtName andyx.Setting = "created_at"
)

func parentName(kind andyx.Kind) andyx.Setting { return andyx.Setting(kind.ParentArgument()) }

func (t objectType) allArguments() []argument {
	all := append(slices.Clone(t.arguments),
		computedArgument(idName, fmt.Sprintf("The path, `%s`. Known at plan time.", t.kind.Form())),
		computedArgument(uriName, "`andyx://` followed by the id."),
		computedArgument(createdAtName, "When the node created the object, in RFC 3339.", stringplanmodifier.UseStateForUnknown()),
		identifyingArgument(nameName, normalizeName, fmt.Sprintf("Name of the %s. Case matters.", t.kind),
			" From 1 to 128 bytes, in an id of at most 255. It cannot contain `/`, `:`, `;` or a control character, start or end with a "+
				"space, or be `.` or `..`. A new topic cannot be named `tokens`."),
	)
	if parent := t.kind.Parent(); parent != andyx.Node {
		all = append(all, identifyingArgument(parentName(t.kind), normalizeParent(parent),
			fmt.Sprintf("Id of the %s that holds it: `%s`.", parent, parent.Form()), ""))
	}
	return all
}
