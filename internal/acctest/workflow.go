package acctest

import (
	"os"
	"regexp"
	"strings"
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
	Name, If, Uses, Run string
	Env, With           map[string]string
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

// Contexts maps an expression of a workflow, such as "secrets.TOKEN", to its value.
type Contexts map[string]string

var (
	expression = regexp.MustCompile(`\$\{\{\s*(.*?)\s*\}\}`)
	comparison = regexp.MustCompile(`^(\S+) (==|!=) '([^']*)'$`)
)

// value fails the test where GitHub would use an empty string, so that a misspelt name shows.
func (c Contexts) value(t testing.TB, name string) string {
	t.Helper()
	value, known := c[name]
	if !known {
		t.Fatalf("the workflow uses %q, which this run does not have", name)
	}
	return value
}

func (c Contexts) expand(t testing.TB, text string) string {
	t.Helper()
	return expression.ReplaceAllStringFunc(text, func(match string) string {
		return c.value(t, expression.FindStringSubmatch(match)[1])
	})
}

// holds evaluates an if: a status function, or one comparison with a string.
func (c Contexts) holds(t testing.TB, condition string, failed bool) bool {
	t.Helper()
	condition = strings.TrimSpace(expression.ReplaceAllString(condition, "$1"))
	switch condition {
	case "", "success()":
		return !failed
	case "failure()":
		return failed
	case "always()", "!cancelled()":
		return true
	}
	parts := comparison.FindStringSubmatch(condition)
	if parts == nil {
		t.Fatalf("the tests cannot evaluate the condition %q", condition)
	}
	return !failed && (c.value(t, parts[1]) == parts[3]) == (parts[2] == "==")
}
