package acctest

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Runner runs the shell steps of a GitHub Actions workflow. It stands in for actions/checkout, actions/cache
// and hashicorp/setup-terraform, and only records the inputs of other actions.
type Runner struct {
	// Repository is a copy of the example, which a test edits as a commit would. Each job checks it out afresh.
	Repository string
	Contexts   Contexts
	// BeforeStep, if set, is called with the name of each step that is about to run.
	BeforeStep func(name string)
	// Hangs names a step that never ends. Its timeout fails it; without one, the job's timeout cancels the job.
	Hangs string
	// Started, if set, is given the first process of each shell step, which is the one that GitHub signals.
	Started func(name string, process *os.Process)
	// Cache outlives a run. Its oldest entry comes first.
	Cache []CacheEntry

	workflow workflow
	t        testing.TB
}

// NewRunner reads a workflow from an example's .github/workflows. A local backend outside the checkout
// stands in for the remote one.
func NewRunner(t testing.TB, example, file string, contexts Contexts) *Runner {
	t.Helper()
	r := &Runner{Repository: t.TempDir(), Contexts: contexts, t: t}
	r.workflow = readWorkflow(t, filepath.Join(example, ".github", "workflows", file))
	r.check(os.CopyFS(r.Repository, os.DirFS(example)))
	r.Append("backend.tf", fmt.Sprintf("terraform {\n  backend \"local\" { path = %q }\n}\n", filepath.Join(t.TempDir(), "state")))
	return r
}

// Append adds text to a file of the repository, which need not exist.
func (r *Runner) Append(name, text string) {
	r.t.Helper()
	file := filepath.Join(r.Repository, name)
	r.check(os.WriteFile(file, []byte(r.readIfExists(file)+text), 0o600))
}

// Replace changes text that a file of the repository must hold.
func (r *Runner) Replace(name, from, to string) {
	r.t.Helper()
	file := filepath.Join(r.Repository, name)
	text := r.readIfExists(file)
	if !strings.Contains(text, from) {
		r.t.Fatalf("%s does not hold %q", name, from)
	}
	r.check(os.WriteFile(file, []byte(strings.Replace(text, from, to, 1)), 0o600))
}

// JobResult is how a job ended.
type JobResult struct {
	FailedStep string // the first one; empty when the job passed
	Code       int    // that step's exit status
	Log        string
	Summary    string
	Inputs     map[string]map[string]string // of each action that was reached, by its name without the version
}

// Run runs the one job that an event, such as "push", starts.
func (r *Runner) Run(event string) JobResult {
	r.t.Helper()
	contexts := maps.Clone(r.Contexts)
	contexts["github.event_name"], contexts["runner.temp"] = event, r.t.TempDir()
	contexts.setStatus(false)
	for name, value := range r.workflow.Env {
		contexts["env."+name] = contexts.expand(r.t, value)
	}
	var started []workflowJob
	for _, job := range r.workflow.Jobs {
		if contexts.holds(r.t, job.If) {
			started = append(started, job)
		}
	}
	if len(started) != 1 {
		r.t.Fatalf("%s starts %d jobs, want 1", event, len(started))
	}
	run := jobRun{Runner: r, job: started[0], contexts: contexts, home: r.t.TempDir(), workspace: r.t.TempDir(), path: os.Getenv("PATH")}
	run.result.Inputs = map[string]map[string]string{}
	for _, step := range run.job.Steps {
		contexts.setStatus(run.result.FailedStep != "")
		if !contexts.holds(r.t, step.If) {
			continue
		}
		if r.BeforeStep != nil {
			r.BeforeStep(step.Name)
		}
		switch hangs := r.Hangs != "" && step.Name == r.Hangs; {
		case hangs && step.Timeout == "":
			r.t.Fatalf("the step %q has no timeout, so the job is cancelled and no later step runs", step.Name)
		case hangs:
			run.fail(step.Name, 1)
		case step.Uses != "":
			run.action(step)
		default:
			run.shell(step)
		}
	}
	return run.result
}

// jobRun is one job on a machine of its own.
type jobRun struct {
	*Runner
	job                   workflowJob
	contexts              Contexts
	home, workspace, path string
	result                JobResult
}

func (j *jobRun) action(step workflowStep) {
	j.t.Helper()
	name, _, _ := strings.Cut(step.Uses, "@")
	inputs := map[string]string{}
	for input, value := range step.With {
		inputs[input] = j.contexts.expand(j.t, value)
	}
	j.result.Inputs[name] = inputs
	switch name {
	case "actions/checkout":
		j.check(os.CopyFS(j.workspace, os.DirFS(j.Repository)))
	case "actions/cache/restore":
		j.restoreCache(cmp.Or(inputs["restore-keys"], inputs["key"]), inputs["path"])
	case "actions/cache/save":
		j.saveCache(inputs["key"], inputs["path"])
	case "hashicorp/setup-terraform":
		if inputs["terraform_wrapper"] != "false" {
			j.t.Fatal("set terraform_wrapper to false: the wrapper copies the CLI's output, secrets included")
		}
		cli := RequireCLI(j.t)
		bin := j.t.TempDir()
		j.check(os.Symlink(cli, filepath.Join(bin, "terraform")))
		j.prependPath(bin)
	}
}

// shell inherits nothing but PATH and TMPDIR, so that no setting of the user can lead it to a real node.
func (j *jobRun) shell(step workflowStep) {
	j.t.Helper()
	files := j.t.TempDir()
	pathFile, summaryFile, outputFile := filepath.Join(files, "path"), filepath.Join(files, "summary"), filepath.Join(files, "output")
	// A file, as on GitHub: with -c, bash would exec the last command of its own accord.
	script := filepath.Join(files, "step.sh")
	j.check(os.WriteFile(script, []byte(j.contexts.expand(j.t, step.Run)), 0o600))
	cmd := exec.CommandContext(j.t.Context(), "bash", "--noprofile", "--norc", "-eo", "pipefail", script)
	cmd.Dir = j.workspace
	cmd.Env = []string{
		"PATH=" + j.path, "HOME=" + j.home, "TMPDIR=" + os.TempDir(), "CHECKPOINT_DISABLE=1",
		"RUNNER_TEMP=" + j.contexts["runner.temp"], "GITHUB_PATH=" + pathFile, "GITHUB_STEP_SUMMARY=" + summaryFile,
		"GITHUB_OUTPUT=" + outputFile,
	}
	for _, env := range []map[string]string{j.workflow.Env, j.job.Env, step.Env} {
		for name, value := range env {
			cmd.Env = append(cmd.Env, name+"="+j.contexts.expand(j.t, value))
		}
	}
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	j.check(cmd.Start())
	name := cmp.Or(step.Name, step.Run)
	if j.Started != nil {
		j.Started(name, cmd.Process)
	}
	err := cmd.Wait()
	j.result.Log += fmt.Sprintf("==> %s\n%s", name, &output)
	j.result.Summary += j.readIfExists(summaryFile)
	if err != nil {
		j.fail(name, cmd.ProcessState.ExitCode())
	}
	for line := range strings.Lines(j.readIfExists(outputFile)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		j.contexts["steps."+step.ID+".outputs."+key] = value
	}
	for dir := range strings.Lines(j.readIfExists(pathFile)) {
		j.prependPath(strings.TrimSpace(dir))
	}
}

func (j *jobRun) fail(step string, code int) {
	if j.result.FailedStep == "" {
		j.result.FailedStep, j.result.Code = step, code
	}
}

func (j *jobRun) prependPath(dir string) { j.path = dir + string(os.PathListSeparator) + j.path }

func (r *Runner) readIfExists(file string) string {
	r.t.Helper()
	text, err := os.ReadFile(file)
	if !os.IsNotExist(err) {
		r.check(err)
	}
	return string(text)
}

func (r *Runner) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
