package history

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"reflect"
)

// checkSettled checks that the next plan and a refresh are empty.
func (t *team) checkSettled() {
	if plan := t.Plan("-detailed-exitcode"); plan.Code != 0 {
		t.t.Fatalf("after one apply, a plan exits with %d:\n%s", plan.Code, plan.Output)
	}
	switch refresh := t.Plan("-detailed-exitcode", "-refresh-only", "-out=refresh"); refresh.Code {
	case 0:
	case 2:
		// With any provider, Terraform 1.15 exits with 2 if the state holds a data source, and 1.5 does if a refresh
		// fills in a resource's list of dependencies. So look at what the refresh has really changed.
		before, after := t.savedState("tfstate-prev"), t.savedState("tfstate")
		if !reflect.DeepEqual(before, after) {
			t.t.Fatalf("after one apply, a refresh changes the state from\n%+v\nto\n%+v", before, after)
		}
	default:
		t.t.Fatalf("after one apply, a refresh fails:\n%v", refresh.Errors)
	}
}

// providedState is all of a state that a provider has a say in.
type providedState struct {
	Outputs   map[string]any
	Resources []struct {
		Module, Mode, Type, Name string
		Instances                []struct {
			Attributes, Identity map[string]any
			Sensitive            []any `json:"sensitive_attributes"`
			Private              string
		}
	}
}

// savedState reads a state from the saved refresh, because `show -json` leaves out private state.
func (t *team) savedState(name string) (state providedState) {
	archive, err := zip.OpenReader(filepath.Join(t.Dir, "refresh"))
	if err != nil {
		t.t.Fatal(err)
	}
	text, err := fs.ReadFile(archive, name)
	if err := errors.Join(err, archive.Close(), json.Unmarshal(text, &state)); err != nil {
		t.t.Fatal(err)
	}
	return state
}
