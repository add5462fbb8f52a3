package tffile

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/drift"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/parallel"
	"terraform-provider-andyx/internal/tfstate"
)

const (
	stateAdvice      = "To make the right input, run `terraform state pull > state.json`, or the same with `tofu`"
	emptyStateAdvice = "Terraform also prints nothing for a workspace that has no state yet. Check the directory, the backend and the " +
		"workspace, and leave out a state that has never been applied"
)

var (
	errPlan         = errors.New("this is a plan, not a state")
	errNoState      = errors.New("this JSON is not a state")
	errStateVersion = errors.New("the state's version is not one that Terraform 1.x or OpenTofu writes")
)

// stateDocument is a raw state, or the output of `show -json` for one.
type stateDocument struct {
	header
	Version   int           `json:"version"`
	Resources []rawResource `json:"resources"`
	Shown     struct {
		RootModule stateModule `json:"root_module"`
	} `json:"values"`
}

type rawResource struct {
	resource
	ModulePath string `json:"module"`
	Provider   string `json:"provider"`
	Instances  []struct {
		IndexKey   json.RawMessage `json:"index_key"`
		Deposed    string          `json:"deposed"`
		Attributes json.RawMessage `json:"attributes"`
	} `json:"instances"`
}

func (d *stateDocument) check() error {
	if err := d.header.check(); err != nil {
		return err
	}
	switch {
	case bool(d.PlannedValues):
		return errPlan
	case d.FormatVersion == "" && d.Lineage == "":
		return errNoState
	case d.FormatVersion == "" && d.Version != 4, d.FormatVersion != "" && (&tfjson.State{FormatVersion: d.FormatVersion}).Validate() != nil:
		return errStateVersion
	}
	return nil
}

func (d *stateDocument) instances() []stateResource {
	all := d.Shown.RootModule.all()
	for _, r := range d.Resources {
		for _, instance := range r.Instances {
			r.Address = strings.TrimPrefix(r.ModulePath+"."+r.Type+"."+r.Name, ".")
			if key, err := unmarshal[string](instance.IndexKey); err == nil {
				r.Address += fmt.Sprintf("[%q]", key)
			} else if instance.IndexKey != nil {
				r.Address += fmt.Sprintf("[%s]", instance.IndexKey)
			}
			all = append(all, stateResource{resource: r.resource, DeposedKey: instance.Deposed, Values: instance.Attributes})
		}
	}
	return all
}

// ReadState reads a raw state or the output of `show -json`. The name "-" is stdin. An error starts with the name.
func ReadState(name string, stdin io.Reader) (*drift.State, error) {
	declared, err := readState(name, stdin)
	if errors.Is(err, errEmpty) {
		return nil, inputError(name, err, emptyStateAdvice)
	}
	if err != nil {
		return nil, inputError(name, err, stateAdvice)
	}
	return declared, nil
}

func readState(name string, stdin io.Reader) (*drift.State, error) {
	data, err := readInput(name, stdin)
	if err != nil {
		return nil, err
	}
	var doc stateDocument
	if err := decode(data, &doc); err != nil {
		return nil, err
	}
	// Nothing else can start before the states are read, so every core takes a share.
	const share = 500
	instances := slices.DeleteFunc(doc.instances(), func(r stateResource) bool { return !r.ours() })
	parts, err := parallel.Map(context.Background(), slices.Collect(slices.Chunk(instances, share)), func(_ context.Context, instances []stateResource) (drift.State, error) {
		part := drift.State{File: name}
		for _, r := range instances {
			if err := r.addTo(&part); err != nil {
				return part, r.failure(err)
			}
		}
		return part, nil
	})
	providers := map[string]bool{}
	for _, r := range doc.Resources {
		if r.ours() {
			providers[r.Provider] = true
		}
	}
	state := &drift.State{File: name, Lineage: doc.Lineage, Providers: len(providers)}
	for _, part := range parts {
		state.Objects, state.Tokens = append(state.Objects, part.Objects...), append(state.Tokens, part.Tokens...)
	}
	return state, err
}

func (r stateResource) addTo(state *drift.State) error {
	a, err := parseAttributes(r.Values, nil)
	declaration, deposed := finding.Resource{Address: r.Address, File: state.File, Fingerprint: a.fingerprint()}, r.DeposedKey != ""
	switch {
	case err != nil:
		return err
	case r.Type == tokenType:
		token, err := a.token()
		state.Tokens = append(state.Tokens, tfstate.Stored[tfstate.Token]{Resource: declaration, Deposed: deposed, Value: token})
		return err
	case r.kind() == andyx.Node:
		return errType
	}
	o, err := a.object(r.kind())
	state.Objects = append(state.Objects, tfstate.Stored[andyx.Object]{Resource: declaration, Deposed: deposed, Value: o})
	return err
}
