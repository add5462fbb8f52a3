package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// attributes is what the checks need of a resource.
type attributes struct {
	ID          string `json:"id"`
	ScopeID     string `json:"scope_id"`
	Key         string `json:"key"`
	PreviousKey string `json:"previous_key"`
}

type state struct {
	resources map[string]attributes // by address
	outputs   map[string]struct{ Value effective }
}

func (t *team) statePath() string { return filepath.Join(t.Dir, "terraform.tfstate") }

// stateText is empty until the team's first apply.
func (t *team) stateText() []byte {
	text, err := os.ReadFile(t.statePath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.t.Fatal(err)
	}
	return text
}

// state reads the file, which saves a run of the CLI.
func (t *team) state() state {
	var file struct {
		Outputs   map[string]struct{ Value effective }
		Resources []struct {
			Module, Mode, Type, Name string
			Instances                []struct {
				Key             string `json:"index_key"`
				Status, Deposed string
				Attributes      attributes
			}
		}
	}
	if text := t.stateText(); len(text) > 0 {
		if err := json.Unmarshal(text, &file); err != nil {
			t.t.Fatal(err)
		}
	}
	s := state{map[string]attributes{}, file.Outputs}
	for _, r := range file.Resources {
		if r.Mode != "managed" {
			continue
		}
		for _, instance := range r.Instances {
			address := r.Type + "." + r.Name
			if r.Module != "" {
				address = r.Module + "." + address
			}
			if instance.Key != "" {
				address += fmt.Sprintf("[%q]", instance.Key)
			}
			if instance.Status != "" || instance.Deposed != "" {
				t.t.Fatalf("%s is tainted or deposed", address)
			}
			s.resources[address] = instance.Attributes
		}
	}
	return s
}
