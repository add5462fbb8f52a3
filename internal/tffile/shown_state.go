package tffile

import (
	"encoding/json"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-andyx/internal/andyx"
)

// shownState is a state as `show -json` prints it, alone or in a plan.
type shownState struct {
	Values struct {
		RootModule stateModule `json:"root_module"`
	} `json:"values"`
}

type stateModule struct {
	Resources    []stateResource `json:"resources"`
	ChildModules []stateModule   `json:"child_modules"`
}

type stateResource struct {
	resource
	DeposedKey string          `json:"deposed_key"`
	Values     json.RawMessage `json:"values"`
}

func (m stateModule) all() []stateResource {
	all := slices.Clone(m.Resources)
	for _, child := range m.ChildModules {
		all = append(all, child.all()...)
	}
	return all
}

// objects lists each object once. Where there is a choice, the resource that manages it now is believed.
func (m stateModule) objects() ([]andyx.Object, error) {
	var managed, others []andyx.Object
	for _, r := range m.all() {
		kind := r.kind()
		if kind == andyx.Node {
			continue
		}
		a, err := parseAttributes(r.Values, nil)
		if err != nil {
			return nil, r.failure(err)
		}
		switch o, err := a.object(kind); {
		case err != nil:
			return nil, r.failure(err)
		case r.Mode == tfjson.ManagedResourceMode && r.DeposedKey == "":
			managed = append(managed, o)
		default:
			others = append(others, o)
		}
	}
	objects := slices.Concat(managed, others)
	slices.SortStableFunc(objects, func(a, b andyx.Object) int { return a.Path.Compare(b.Path) })
	return slices.CompactFunc(objects, func(a, b andyx.Object) bool { return a.Path == b.Path }), nil
}
