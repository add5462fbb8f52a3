package tffile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
)

const stateAdvice = "To make the right input, run `terraform state pull > state.json`, or the same with `tofu`"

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
	Module    string `json:"module"`
	Name      string `json:"name"`
	Instances []struct {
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
	case d.FormatVersion == "" && !bool(d.Lineage):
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
			r.Address = strings.TrimPrefix(r.Module+"."+r.Type+"."+r.Name, ".")
			if key, err := unmarshal[string](instance.IndexKey); err == nil {
				r.Address += fmt.Sprintf("[%q]", key)
			} else if instance.IndexKey != nil {
				r.Address += fmt.Sprintf("[%s]", instance.IndexKey)
			}
			all = append(all, stateResource{r.resource, instance.Deposed, instance.Attributes})
		}
	}
	return all
}

// ReadState reads a raw state or the output of `show -json`, and returns each of the provider's managed resource
// instances as a change that does nothing. The name "-" is stdin. An error starts with the name.
func ReadState(name string, stdin io.Reader) ([]*review.Change, error) {
	declared, err := readState(name, stdin)
	if err != nil {
		return nil, inputError(name, err, stateAdvice)
	}
	return declared, nil
}

func readState(name string, stdin io.Reader) ([]*review.Change, error) {
	data, err := readInput(name, stdin)
	if err != nil {
		return nil, err
	}
	var doc stateDocument
	if err := decode(data, &doc); err != nil {
		return nil, err
	}
	instances := slices.DeleteFunc(doc.instances(), func(r stateResource) bool { return !r.ours() })
	declared, errs := make([]*review.Change, len(instances)), make([]error, len(instances))
	// Nothing else can start before the states are read, so every core takes a share.
	var workers sync.WaitGroup
	step := runtime.GOMAXPROCS(0)
	for first := range step {
		workers.Go(func() {
			for i := first; i < len(instances); i += step {
				declared[i], errs[i] = instances[i].declaration(name)
			}
		})
	}
	workers.Wait()
	return declared, cmp.Or(errs...)
}

func (r stateResource) declaration(file string) (*review.Change, error) {
	c := &review.Change{Resource: review.Resource{Address: r.Address, File: file}, Kind: r.kind(), Deposed: r.DeposedKey != ""}
	a, err := parseAttributes(r.Values, nil)
	switch {
	case err != nil:
		err = errNotObject
	case r.Type == tokenType:
		err = describeToken(c, a, a)
	case c.Kind == andyx.Node:
		err = errType
	default:
		var o andyx.Object
		o, err = a.object(c.Kind)
		c.From, c.To, c.Prior, c.CreatedAt = o.Path, o.Path, o.Settings, o.CreatedAt
	}
	if err != nil {
		return nil, r.failure(err)
	}
	return c, nil
}
