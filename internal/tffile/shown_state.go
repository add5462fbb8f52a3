package tffile

import (
	"encoding/json"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/drift"
	"terraform-provider-andyx/internal/tfstate"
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
	DependsOn  []string        `json:"depends_on"` // direct and indirect, without instance keys
}

func (m stateModule) all() []stateResource {
	all := slices.Clone(m.Resources)
	for _, child := range m.ChildModules {
		all = append(all, child.all()...)
	}
	return all
}

// objects lists the resources that manage an object now after the data sources and the deposed ones.
func (m stateModule) objects() ([]tfstate.Stored[andyx.Object], error) {
	var managed, others drift.State
	for _, r := range m.all() {
		into := &others
		if r.Mode == tfjson.ManagedResourceMode && r.DeposedKey == "" {
			into = &managed
		}
		if r.kind() == andyx.Node {
			continue
		}
		if err := r.addTo(into); err != nil {
			return nil, r.failure(err)
		}
	}
	return append(others.Objects, managed.Objects...), nil
}
