package provider_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/sandbox"
)

// checkout is a copy of examples/pull-request, with the provider installed by its script. Its commands are for staging's node.
type checkout struct {
	t    *testing.T
	node *acctest.Node
	dir  string
	// env inherits only PATH and TMPDIR, so that no setting of the user can lead a script to a real node.
	env map[string]string
}

func newCheckout(t *testing.T, release acctest.Release) checkout {
	t.Helper()
	acctest.Needs(t, acctest.Functions)
	acctest.NeedsPrograms(t, "bash", "curl", "unzip", "sha256sum")
	n, bin := acctest.Sandbox(t, sandbox.Recorded), t.TempDir()
	n.Check(os.Symlink(acctest.RequireCLI(t), filepath.Join(bin, "terraform")))
	c := checkout{t, n, t.TempDir(), map[string]string{
		"PATH": bin + ":" + os.Getenv("PATH"), "BIN": bin, "HOME": t.TempDir(), "TMPDIR": os.TempDir(), "CHECKPOINT_DISABLE": "1",
		"ENVIRONMENT": "staging", "ANDYX_ENDPOINT": n.Endpoint, "PROVIDER_URL": release.URL, "PROVIDER_SHA256": release.SHA256,
	}}
	n.Check(os.CopyFS(c.dir, os.DirFS(examples+"pull-request")))
	c.newJob()
	c.run(0, "bash .github/install-andyx.sh")
	c.env["PATH"] = strings.TrimSpace(c.read(c.env["GITHUB_PATH"])) + ":" + c.env["PATH"]
	return c
}

// inProduction is the same files with a second node.
func (c checkout) inProduction() checkout {
	c.node, c.env = acctest.StartSandbox(c.t, sandbox.Recorded), maps.Clone(c.env)
	c.env["ENVIRONMENT"], c.env["ANDYX_ENDPOINT"] = "production", c.node.Endpoint
	return c
}

// newJob drops the temporary files of the job before.
func (c checkout) newJob() {
	c.env["RUNNER_TEMP"] = c.t.TempDir()
	for _, name := range []string{"GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"} {
		c.env[name] = filepath.Join(c.env["RUNNER_TEMP"], name)
	}
}

var (
	asReadonly = []string{"ANDYX_USERNAME=readonly", "ANDYX_PASSWORD=readonly"}
	asAdmin    = []string{"ANDYX_USERNAME=admin", "ANDYX_PASSWORD=admin"}
)

func (c checkout) command(line string, env ...string) *exec.Cmd {
	cmd := exec.CommandContext(c.t.Context(), "bash", "-o", "pipefail", "-ec", line)
	cmd.Dir = c.dir
	for name, value := range c.env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.Env = append(cmd.Env, env...)
	return cmd
}

// run checks a command's exit status, and returns its output.
func (c checkout) run(status int, line string, env ...string) string {
	c.t.Helper()
	cmd := c.command(line, env...)
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		c.t.Fatalf("%s: got %v, want status %d:\n%s", line, err, status, output)
	}
	return string(output)
}

func (c checkout) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(c.dir, name)
}

// read takes a missing file as empty.
func (c checkout) read(name string) string {
	c.t.Helper()
	text, err := os.ReadFile(c.path(name))
	if !os.IsNotExist(err) {
		c.node.Check(err)
	}
	return string(text)
}

func (c checkout) write(name, text string) {
	c.t.Helper()
	c.node.Check(os.WriteFile(c.path(name), []byte(text), 0o700))
}

func (c checkout) add(name, text string) { c.write(name, c.read(name)+text) }

func (c checkout) replace(name, from, to string) {
	c.t.Helper()
	c.mentions(c.read(name), from)
	c.write(name, strings.Replace(c.read(name), from, to, 1))
}

func (c checkout) mentions(text string, fragments ...string) {
	c.t.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(text, fragment) {
			c.t.Fatalf("%q is not in:\n%s", fragment, text)
		}
	}
}

func readYAML[T any](t *testing.T, name string) (value T) {
	t.Helper()
	text, err := os.ReadFile(examples + name)
	if err == nil {
		err = yaml.Unmarshal(text, &value)
	}
	if err != nil {
		t.Fatal(name, err)
	}
	return value
}

type workflow struct {
	On       struct{ Schedule []struct{ Cron string } }
	Env      map[string]string
	Defaults struct{ Run struct{ Shell string } }
	Jobs     map[string]job
}

type job struct {
	If, Environment, Needs string
	Env, Outputs           map[string]string
	Steps                  []step
}

type step struct {
	ID, Name, If, Uses, Run string
	Timeout                 string `yaml:"timeout-minutes"`
	Env, With               map[string]string
}

const pullRequestWorkflow, driftWorkflow = "pull-request/.github/workflows/andyx.yml", "pull-request/.github/workflows/drift.yml"

func (j job) step(t *testing.T, name string) step {
	t.Helper()
	i := slices.IndexFunc(j.Steps, func(s step) bool { return s.Name == name })
	if i < 0 {
		t.Fatalf("there is no step %q", name)
	}
	return j.Steps[i]
}

// outline has a line for each step: its name, its condition, and its environment if that holds a secret.
func (j job) outline() (text string) {
	for _, s := range j.Steps {
		action, _, _ := strings.Cut(s.Uses, "@")
		text += "\n" + cmp.Or(s.Name, action)
		if s.If != "" {
			text += ", if " + s.If
		}
		for _, name := range slices.Sorted(maps.Keys(s.Env)) {
			if secret := regexp.MustCompile(`secrets\.(\w+)`).FindStringSubmatch(s.Env[name]); secret != nil {
				text += fmt.Sprintf(", %s=%s", name, secret[1])
			}
		}
	}
	return text
}

func TestTheWorkflowsKeepSecretsFromActions(t *testing.T) {
	for _, name := range []string{pullRequestWorkflow, driftWorkflow} {
		w := readYAML[workflow](t, name)
		equal(t, "the shell, which turns on pipefail", w.Defaults.Run.Shell, "bash")
		equal(t, name+" only warns outside plan.sh", strings.Contains(fmt.Sprint(w), "WARN_ONLY"), false)
		for _, j := range w.Jobs {
			equal(t, name+" gives every step a secret", strings.Contains(fmt.Sprint(w.Env, j.Env), "secrets."), false)
			for _, s := range j.Steps {
				switch {
				case s.Uses != "":
					equal(t, s.Uses+" gets a secret", strings.Contains(fmt.Sprint(s), "secrets."), false)
					equal(t, s.Uses+" is GitHub's or HashiCorp's", regexp.MustCompile(`^(actions|hashicorp)/`).MatchString(s.Uses), true)
					if strings.Contains(s.Uses, "setup-terraform") {
						equal(t, "terraform_wrapper, which copies secrets", s.With["terraform_wrapper"], "false")
					}
				case s.Name == "Plan" || s.Name == "Apply":
					equal(t, s.Name+" execs its script, so that a signal reaches it", strings.HasPrefix(s.Run, "exec bash "), true)
				}
			}
		}
	}
}

func TestThePullRequestExampleHasTodaysCatalogModule(t *testing.T) {
	for _, name := range []string{"main.tf", "outputs.tf", "variables.tf", "versions.tf", "catalog.schema.json"} {
		want, err := os.ReadFile(examples + "catalog/" + name)
		got, copyErr := os.ReadFile(examples + "pull-request/modules/catalog/" + name)
		if err != nil || copyErr != nil || string(got) != string(want) {
			t.Errorf("its %s differs (%v, %v): copy it from examples/catalog", name, err, copyErr)
		}
	}
}
