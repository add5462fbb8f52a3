package provider_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/sandbox"
)

// checkout is a copy of a pipeline example, with a node of its own and the provider installed by the example's script.
type checkout struct {
	t    *testing.T
	node *acctest.Node
	dir  string
	// env inherits only PATH and TMPDIR, so that no setting of the user can lead a script to a real node.
	env map[string]string
}

func newCheckout(t *testing.T, release acctest.Release, example string) checkout {
	t.Helper()
	acctest.NeedsPrograms(t, "bash", "curl", "unzip", "sha256sum")
	n, bin := acctest.Sandbox(t, sandbox.Recorded), t.TempDir()
	n.Check(os.Symlink(acctest.RequireCLI(t), filepath.Join(bin, "terraform")))
	c := checkout{t, n, t.TempDir(), map[string]string{
		"PATH": bin + ":" + os.Getenv("PATH"), "BIN": bin, "HOME": t.TempDir(), "TMPDIR": os.TempDir(), "CHECKPOINT_DISABLE": "1",
		"ANDYX_ENDPOINT": n.Endpoint, "PROVIDER_URL": release.URL, "PROVIDER_SHA256": release.SHA256,
	}}
	n.Check(os.CopyFS(c.dir, os.DirFS(examples+example)))
	c.newJob()
	c.run(0, "bash .github/install-andyx.sh")
	c.env["PATH"] = strings.TrimSpace(c.read(c.env["GITHUB_PATH"])) + ":" + c.env["PATH"]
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
	cmd := exec.CommandContext(c.t.Context(), "bash", "-ec", line)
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
	If, Environment string
	Env             map[string]string
	Steps           []step
}

type step struct {
	ID, Name, If, Uses, Run string
	Timeout                 string `yaml:"timeout-minutes"`
	Env, With               map[string]string
}

const pullRequestWorkflow, driftWorkflow = "pull-request/.github/workflows/andyx.yml", "drift-detection/.github/workflows/drift.yml"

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

func TestTheWorkflowsKeepSecretsFromActionsAndCallScripts(t *testing.T) {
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
				case s.Name != "Page": // which must work without a checkout
					call, ok := strings.CutPrefix(s.Run, "exec bash ")
					script, _, _ := strings.Cut(call, " ")
					if _, err := fs.Stat(os.DirFS(examples), path.Join(name, "../../..", script)); !ok || err != nil {
						t.Errorf("the step %q must exec a script, so that a signal reaches it: %v", s.Name, err)
					}
				}
			}
		}
	}
}
