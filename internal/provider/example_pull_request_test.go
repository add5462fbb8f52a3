package provider_test

import (
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/sandbox"
)

// pipeline is examples/pull-request on a node of its own.
type pipeline struct {
	*acctest.Runner
	node *acctest.Node
	t    *testing.T
}

func newPipeline(t *testing.T, release acctest.Release) pipeline {
	t.Helper()
	acctest.NeedsPrograms(t, "bash", "curl", "unzip", "sha256sum")
	n := acctest.Sandbox(t, sandbox.Recorded)
	return pipeline{acctest.NewRunner(t, examples+"pull-request", "andyx.yml", acctest.Contexts{
		"vars.ANDYX_ENDPOINT": n.Endpoint, "vars.ANDYX_PROVIDER_URL": release.URL, "vars.ANDYX_PROVIDER_SHA256": release.SHA256,
		"secrets.ANDYX_READONLY_USERNAME": "readonly", "secrets.ANDYX_READONLY_PASSWORD": "readonly",
	}), n, t}
}

// open runs the pull request's check, and returns the comment that it would post.
func (p pipeline) open(failedStep string, code int) string {
	p.t.Helper()
	job := p.Run("pull_request")
	p.ends(job, failedStep, code)
	comment, err := os.ReadFile(job.Inputs["marocchino/sticky-pull-request-comment"]["path"])
	p.node.Check(err)
	return string(comment)
}

// merge runs the apply, which alone has the secrets of its environment.
func (p pipeline) merge(failedStep string, code int) acctest.JobResult {
	p.t.Helper()
	for _, name := range []string{"secrets.ANDYX_ADMIN_USERNAME", "secrets.ANDYX_ADMIN_PASSWORD"} {
		p.Contexts[name] = "admin"
		defer delete(p.Contexts, name)
	}
	job := p.Run("push")
	p.ends(job, failedStep, code)
	return job
}

func (p pipeline) ends(job acctest.JobResult, failedStep string, code int) {
	p.t.Helper()
	if job.FailedStep != failedStep || job.Code != code {
		p.t.Fatalf("the failed step is %q with status %d, want %q with %d:\n%s", job.FailedStep, job.Code, failedStep, code, job.Log)
	}
}

func (p pipeline) mentions(text string, fragments ...string) {
	p.t.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(text, fragment) {
			p.t.Fatalf("%q is not in:\n%s", fragment, text)
		}
	}
}

func (p pipeline) tenantKeeps(days int64) {
	p.t.Helper()
	equal(p.t, "the tenant's hard TTL in minutes", p.node.TTLs("prod")[acctest.Hard], days*24*60)
}

func TestEachAcceptFileOfThePullRequestExampleNeedsItsOwnersApproval(t *testing.T) {
	policy, policyErr := os.ReadFile(examples + "pull-request/andyx-policy.hcl")
	codeOwners, err := os.ReadFile(examples + "pull-request/.github/CODEOWNERS")
	if err := errors.Join(policyErr, err); err != nil {
		t.Fatal(err)
	}
	// On GitHub, the last line that matches a file decides.
	approvers := func(file string) (teams string) {
		for line := range strings.Lines(string(codeOwners)) {
			if pattern, rest, _ := strings.Cut(line, " "); strings.HasPrefix("/"+file, pattern) {
				teams = strings.TrimSpace(rest)
			}
		}
		return teams
	}
	owners := regexp.MustCompile(`name += "(.+)"\s+accept_file = "(.+)"`).FindAllStringSubmatch(string(policy), -1)
	equal(t, "owners with an accept file", len(owners), 2)
	for _, owner := range owners {
		equal(t, "who approves "+owner[2], approvers(owner[2]), owner[1])
	}
	for _, file := range []string{"andyx-policy.hcl", ".github/CODEOWNERS", ".github/workflows/andyx.yml", "accept/new.hcl"} {
		equal(t, "who approves "+file, approvers(file), "@your-org/governance")
	}
}

func TestThePullRequestExample(t *testing.T) {
	if acctest.Live() {
		t.Skip("needs the sandbox")
	}
	t.Parallel()
	release := acctest.NewRelease(t)

	t.Run("stops a loss until its owner's file accepts it with a reason", func(t *testing.T) {
		p := newPipeline(t, release)
		p.open("", 0)
		equal(t, "writes of a review", len(p.node.Writes()), 0)
		p.merge("", 0)
		p.node.Fill("prod/billing/ledger/entries")

		p.Replace("main.tf", `"90d"`, `"7d"`)
		comment := p.open("Review", 2)
		p.mentions(comment, "retention-shortened", "prod/billing/ledger", "@your-org/billing", "accept/billing.hcl")
		p.mentions(p.merge("Review", 2).Summary, "prod/billing/ledger")
		p.tenantKeeps(90)

		pasted := regexp.MustCompile(`(?ms)^accept "retention-shortened" "prod/billing.*?^}\n`).FindString(comment)
		p.mentions(pasted, "expires", `""`)
		reasoned := strings.Replace(pasted, `""`, `"The ledger has an archive."`, 1)
		p.Append("accept/platform.hcl", reasoned)
		p.open("Review", 2)
		p.Replace("accept/platform.hcl", reasoned, "")
		p.Append("accept/billing.hcl", pasted)
		p.open("Review", 1)
		p.Replace("accept/billing.hcl", pasted, reasoned)
		p.mentions(p.open("", 0), "prod/billing/ledger")
		p.merge("", 0)
		p.tenantKeeps(7)
	})

	t.Run("stops a loss that appears between the review and the apply", func(t *testing.T) {
		p := newPipeline(t, release)
		p.merge("", 0)
		p.Replace("main.tf", `"90d"`, `"7d"`)
		p.BeforeStep = func(name string) {
			if name == "Apply" {
				p.node.Fill("prod/billing/ledger/entries")
			}
		}
		p.mentions(p.merge("Apply", 1).Log, "retention-shortened", "prod/billing")
		p.tenantKeeps(90)
	})

	t.Run("lets Terraform stop cleanly when a job is cancelled", func(t *testing.T) {
		p := newPipeline(t, release)
		// cancel signals the step as GitHub does. The node answers no read, so the step cannot finish before the signal arrives.
		cancel := func(event, step string) {
			t.Helper()
			p.Started = func(name string, process *os.Process) {
				if name == step {
					interrupt := sync.OnceFunc(func() { _ = process.Signal(os.Interrupt) })
					p.node.Inject(sandbox.Fault{Method: http.MethodGet, Before: interrupt, Delay: time.Hour})
				}
			}
			job := p.Run(event)
			p.ends(job, step, 1)
			p.mentions(job.Log, "Interrupt received")
			p.node.ClearFaults()
		}
		p.merge("", 0)
		cancel("pull_request", "Plan")
		cancel("push", "Plan")
		p.Replace("main.tf", `"30d"`, `"60d"`)
		p.Contexts["secrets.ANDYX_ADMIN_USERNAME"], p.Contexts["secrets.ANDYX_ADMIN_PASSWORD"] = "admin", "admin"
		cancel("push", "Apply")
	})

	t.Run("replaces the comment when nothing could be reviewed", func(t *testing.T) {
		p := newPipeline(t, release)
		p.Append("andyx-policy.hcl", `accept "misspelt" "prod" {}`)
		p.mentions(p.open("Review", 1), "could not be reviewed")
		p.Replace("main.tf", `"90d"`, `"90"`)
		p.mentions(p.open("Plan", 1), "could not be reviewed")
		p.Contexts["vars.ANDYX_PROVIDER_SHA256"] = strings.Repeat("0", 64)
		p.mentions(p.open("Install the provider", 1), "could not be reviewed")
	})

	t.Run("has a Conftest rule that passes and fails", func(t *testing.T) {
		acctest.NeedsPrograms(t, "bash", "conftest")
		n := acctest.Sandbox(t, sandbox.Recorded)
		cli := acctest.NewCLI(t, n).Load(examples + "pull-request")
		bin := t.TempDir()
		n.Check(os.Symlink(release.Binary, filepath.Join(bin, "terraform-provider-andyx")))
		n.Check(os.Symlink(cli.CLI, filepath.Join(bin, "terraform")))
		cli.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
		check := func(command string, code int, says string) {
			t.Helper()
			cli.ReadOnlyPlan("-out=tfplan").OK()
			cmd := exec.CommandContext(t.Context(), "bash", "-o", "pipefail", "-c", command)
			cmd.Dir, cmd.Env = cli.Dir, cli.Env
			if got := cli.Finish(cmd); got.Code != code || !strings.Contains(got.Output, says) {
				t.Fatalf("got status %d, want %d and %q:\n%s", got.Code, code, says, got.Output)
			}
		}
		documented := regexp.MustCompile(`(?m)^terraform show .*conftest test.*$`).FindString(cli.ReadFile("README.md"))

		check(documented, 0, "0 failures")
		cli.Configure(strings.Replace(cli.ReadFile("main.tf"), "authorization_enabled = true", "", 1))
		check(documented, 1, "The new topic prod/shop/orders/placed needs a token of its own component")
		check("terraform show -json tfplan | conftest test --parser json -", 1, "not the output of review")
	})
}
