package acctest

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	goversion "github.com/hashicorp/go-version"

	"terraform-provider-andyx/internal/harness"
)

// CLI is a working directory of the real CLI, for what terraform-plugin-testing cannot see or do:
// warnings, flags, signals, and a provider in a process of its own.
type CLI struct {
	*harness.Workspace
	t testing.TB
}

// RequireCLI returns the path of the CLI under test, or skips the test under -short.
// CI finds the tests to repeat with each CLI by this skip.
func RequireCLI(t testing.TB) string {
	t.Helper()
	if testing.Short() {
		t.Skip("runs the real CLI")
	}
	cli, err := harness.FindCLI()
	if err != nil {
		t.Fatalf("%v\nOr run the tests that need neither: go test -short ./...", err)
	}
	return cli
}

// NewCLI gives the provider the node through the environment.
func NewCLI(t testing.TB, n *Node) *CLI {
	t.Helper()
	RequireCLI(t)
	if !servesProvider {
		t.Fatal("call acctest.Main from TestMain: without it, the CLI starts this test binary as the provider, which runs the tests again without end")
	}
	self, err := os.Executable()
	n.Check(err)
	plugins := t.TempDir()
	n.Check(os.Symlink(self, filepath.Join(plugins, "terraform-provider-andyx")))
	w, err := harness.NewWorkspace(t.TempDir(), harness.Override(plugins))
	n.Check(err)
	for _, entry := range os.Environ() {
		if strings.HasPrefix(entry, "ANDYX_") { // present only for a live node
			w.Env = append(w.Env, entry)
		}
	}
	w.Connect(n.Endpoint, n.Username, n.Password)
	c := &CLI{w, t}
	// Making keys for each start of the provider is half of a small run's work. The tests of installing keep TLS on.
	c.Setenv("TF_DISABLE_PLUGIN_TLS", "1")
	c.Write("versions.tf", harness.Requirements)
	return c
}

// Setenv sets a variable for the commands that follow.
func (c *CLI) Setenv(name, value string) { c.Env = append(c.Env, name+"="+value) }

// SetClock stops the provider's clock at an instant.
func (c *CLI) SetClock(now time.Time) { c.Setenv(ClockEnv, now.Format(time.RFC3339)) }

// Write puts a file into the working directory.
func (c *CLI) Write(name, text string) {
	c.t.Helper()
	if err := os.WriteFile(filepath.Join(c.Dir, name), []byte(text), 0o600); err != nil {
		c.t.Fatal(err)
	}
}

// ReadFile reads a file of the working directory.
func (c *CLI) ReadFile(name string) string {
	c.t.Helper()
	text, err := os.ReadFile(filepath.Join(c.Dir, name))
	if err != nil {
		c.t.Fatal(err)
	}
	return string(text)
}

// Configure replaces main.tf.
func (c *CLI) Configure(parts ...string) *CLI {
	c.t.Helper()
	c.Write("main.tf", strings.Join(parts, "\n"))
	return c
}

// Load replaces the configuration with a copy of a directory.
func (c *CLI) Load(dir string) *CLI {
	c.t.Helper()
	if err := errors.Join(os.Remove(filepath.Join(c.Dir, "versions.tf")), os.CopyFS(c.Dir, os.DirFS(dir))); err != nil {
		c.t.Fatal(err)
	}
	return c
}

// Run calls the CLI.
func (c *CLI) Run(args ...string) Result {
	c.t.Helper()
	return c.Finish(c.Command(c.t.Context(), args...))
}

// Finish runs a prepared command to its end.
func (c *CLI) Finish(cmd *exec.Cmd) Result {
	c.t.Helper()
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		c.t.Fatal(err)
	}
	return parseResult(c.t, cmd.ProcessState.ExitCode(), string(output))
}

// Plan runs a plan.
func (c *CLI) Plan(args ...string) Result {
	c.t.Helper()
	return c.Run(append([]string{"plan", "-json"}, args...)...)
}

// ReadOnlyPlan runs a plan with the sandbox's readonly user.
func (c *CLI) ReadOnlyPlan(args ...string) Result {
	c.t.Helper()
	cmd := c.Command(c.t.Context(), append([]string{"plan", "-json"}, args...)...)
	cmd.Env = append(cmd.Environ(), "ANDYX_USERNAME=readonly", "ANDYX_PASSWORD=readonly")
	return c.Finish(cmd)
}

// Apply plans and applies.
func (c *CLI) Apply(args ...string) Result {
	c.t.Helper()
	return c.Run(append([]string{"apply", "-json", "-auto-approve"}, args...)...)
}

// Instance is one resource in the state file.
type Instance struct {
	Status     string                     `json:"status"` // "tainted" or empty
	Attributes map[string]json.RawMessage `json:"attributes"`
	Sensitive  json.RawMessage            `json:"sensitive_attributes"`
}

// Attribute is a value as compact JSON.
func (i Instance) Attribute(name string) string {
	compact, _ := json.Marshal(i.Attributes[name])
	return string(compact)
}

// State maps the address of each managed resource without count or for_each to its instance.
func (c *CLI) State() map[string]Instance {
	c.t.Helper()
	var state struct {
		Resources []struct {
			Mode, Type, Name string
			Instances        []Instance
		}
	}
	// A run that saves nothing may leave no file.
	if text, _ := os.ReadFile(filepath.Join(c.Dir, "terraform.tfstate")); len(text) > 0 {
		if err := json.Unmarshal(text, &state); err != nil {
			c.t.Fatal(err)
		}
	}
	found := map[string]Instance{}
	for _, r := range state.Resources {
		if r.Mode == "managed" && len(r.Instances) > 0 {
			found[r.Type+"."+r.Name] = r.Instances[0]
		}
	}
	return found
}

var cliVersion = sync.OnceValues(func() (*goversion.Version, error) {
	cli, err := harness.FindCLI()
	if err != nil {
		return nil, err
	}
	output, err := exec.Command(cli, "version", "-json").Output()
	var about struct {
		Version string `json:"terraform_version"`
	}
	if err := errors.Join(err, json.Unmarshal(output, &about)); err != nil {
		return nil, err
	}
	return goversion.NewVersion(about.Version)
})

// Feature is something that only some CLIs have, with the first version of each that does.
type Feature struct{ name, terraform, openTofu string }

// The features that tests depend on.
var (
	Functions = Feature{"provider functions", "1.8", "1.7"}
	Ephemeral = Feature{"ephemeral resources", "1.10", "1.11"}
	Identity  = Feature{"resource identity", "1.12", ""}
	Query     = Feature{"the query command", "1.14", ""}
	TestFiles = Feature{"the test command", "1.6", "1.6"}
	Removed   = Feature{"removed blocks", "1.7", "1.7"}
)

// Has reports whether the CLI under test has a feature.
func Has(f Feature) bool {
	since := f.terraform
	if IsOpenTofu() {
		since = f.openTofu
	}
	have, err := cliVersion()
	return err == nil && since != "" && !have.LessThan(goversion.Must(goversion.NewVersion(since)))
}

// Needs skips a test whose CLI lacks a feature, and says which.
func Needs(t testing.TB, f Feature) {
	t.Helper()
	RequireCLI(t)
	have, err := cliVersion()
	if err != nil {
		t.Fatal(err)
	}
	if !Has(f) {
		t.Skipf("version %s of the CLI lacks %s", have, f.name)
	}
}
