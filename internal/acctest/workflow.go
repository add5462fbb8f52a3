package acctest

import (
	"os"
	"testing"

	"go.yaml.in/yaml/v3"
)

// workflow is the part of a GitHub Actions workflow that decides what its shell steps do.
type workflow struct {
	Env      map[string]string
	Defaults struct{ Run struct{ Shell string } }
	Jobs     map[string]workflowJob
}

type workflowJob struct {
	If    string
	Env   map[string]string
	Steps []workflowStep
}

type workflowStep struct {
	ID, Name, If, Uses, Run string
	Timeout                 string `yaml:"timeout-minutes"`
	Env, With               map[string]string
}

func readWorkflow(t testing.TB, file string) workflow {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var w workflow
	if err := yaml.Unmarshal(text, &w); err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	if w.Defaults.Run.Shell != "bash" {
		t.Fatalf("%s must set defaults.run.shell to bash, or a failure inside a pipe is lost", file)
	}
	return w
}
