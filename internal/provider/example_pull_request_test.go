package provider_test

import (
	"errors"
	"fmt"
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

// pipeline runs the scripts of examples/pull-request, with the arguments that its workflow gives them.
type pipeline struct {
	checkout
	jobs map[string]job
}

// standInForGH keeps one comment in a file, and logs each write.
const standInForGH = `#!/usr/bin/env bash
if [ "$2" = --method ]; then
  echo "$3 $4" >>gh.log
  cp "${7#body=@}" comment.md
elif [ -e comment.md ]; then
  echo 42
fi
`

func newPipeline(t *testing.T, release acctest.Release) pipeline {
	t.Helper()
	p := pipeline{newCheckout(t, release, "pull-request"), readYAML[workflow](t, pullRequestWorkflow).Jobs}
	p.write(filepath.Join(p.env["BIN"], "gh"), standInForGH)
	return p
}

func (p pipeline) step(job, name string, status int, env ...string) string {
	p.t.Helper()
	return p.run(status, p.jobs[job].step(p.t, name).Run, env...)
}

// review plans and reviews as a job does, and returns the job's summary.
func (p pipeline) review(job string, status int) string {
	p.t.Helper()
	p.newJob()
	p.step(job, "Plan", 0, asReadonly...)
	p.step(job, "Review", status, asReadonly...)
	return p.read(p.env["GITHUB_STEP_SUMMARY"])
}

func (p pipeline) comment() string {
	p.t.Helper()
	p.step("review", "Post or update the comment", 0, "GITHUB_REPOSITORY=org/repo", "PULL_REQUEST=7")
	return p.read("comment.md")
}

// open runs the pull request's check, and returns its comment.
func (p pipeline) open(status int) string {
	p.t.Helper()
	p.review("review", status)
	return p.comment()
}

func (p pipeline) merge() {
	p.t.Helper()
	p.review("apply", 0)
	p.step("apply", "Apply", 0, asAdmin...)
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
	for _, file := range []string{"andyx-policy.hcl", ".github/CODEOWNERS", ".github/workflows/andyx.yml", ".gitlab-ci.yml", "ci/review.sh", "accept/new.hcl"} {
		equal(t, "who approves "+file, approvers(file), "@your-org/governance")
	}
}

func TestThePullRequestWorkflowGivesTheAdminRoleOnlyToAReviewedApply(t *testing.T) {
	const start = `
actions/checkout
hashicorp/setup-terraform
Install the provider
Plan, ANDYX_PASSWORD=ANDYX_READONLY_PASSWORD, ANDYX_USERNAME=ANDYX_READONLY_USERNAME
Review, ANDYX_PASSWORD=ANDYX_READONLY_PASSWORD, ANDYX_USERNAME=ANDYX_READONLY_USERNAME
`
	jobs := readYAML[workflow](t, pullRequestWorkflow).Jobs
	review, apply := jobs["review"], jobs["apply"]
	equal(t, "jobs", len(jobs), 2)
	equal(t, "what starts a review", review.If, "github.event_name == 'pull_request'")
	equal(t, "its steps", review.outline(), start+"Post or update the comment, if ${{ !cancelled() }}, GH_TOKEN=ANDYX_COMMENT_TOKEN")
	equal(t, "what starts an apply", apply.If, "github.event_name == 'push'")
	equal(t, "its environment", apply.Environment, "andyx")
	equal(t, "its steps", apply.outline(), start+"Apply, ANDYX_PASSWORD=ANDYX_ADMIN_PASSWORD, ANDYX_USERNAME=ANDYX_ADMIN_USERNAME")
}

func TestThePullRequestExample(t *testing.T) {
	if acctest.Live() {
		t.Skip("needs the sandbox")
	}
	acctest.RequireCLI(t)
	t.Parallel()
	release := acctest.NewRelease(t)

	t.Run("stops a loss until its owner's file accepts it with a reason", func(t *testing.T) {
		p := newPipeline(t, release)
		p.open(0)
		equal(t, "writes of a review", len(p.node.Writes()), 0)
		p.merge()
		p.node.Fill("prod/billing/ledger/entries")

		p.replace("main.tf", `"90d"`, `"7d"`)
		comment := p.open(2)
		p.mentions(comment, "retention-shortened", "prod/billing/ledger", "@your-org/billing", "accept/billing.hcl")
		equal(t, "writes of two reviews to GitHub", p.read("gh.log"), "POST repos/org/repo/issues/7/comments\nPATCH repos/org/repo/issues/comments/42\n")
		p.mentions(p.review("apply", 2), "prod/billing/ledger")
		p.tenantKeeps(90)

		pasted := regexp.MustCompile(`(?ms)^accept "retention-shortened" "prod/billing.*?^}\n`).FindString(comment)
		p.mentions(pasted, "expires", `""`)
		reasoned := strings.Replace(pasted, `""`, `"The ledger has an archive."`, 1)
		p.add("accept/platform.hcl", reasoned)
		p.step("review", "Review", 2, asReadonly...)
		p.replace("accept/platform.hcl", reasoned, "")
		p.add("accept/billing.hcl", pasted)
		p.step("review", "Review", 1, asReadonly...)
		p.replace("accept/billing.hcl", pasted, reasoned)
		p.mentions(p.open(0), "prod/billing/ledger")
		p.merge()
		p.tenantKeeps(7)
	})

	t.Run("stops a loss that appears between the review and the apply", func(t *testing.T) {
		p := newPipeline(t, release)
		p.merge()
		p.replace("main.tf", `"90d"`, `"7d"`)
		p.review("apply", 0)
		p.node.Fill("prod/billing/ledger/entries")
		p.mentions(p.step("apply", "Apply", 1, asAdmin...), "retention-shortened", "prod/billing", "accept/billing.hcl")
		p.tenantKeeps(90)
	})

	t.Run("lets Terraform stop cleanly when a job is cancelled", func(t *testing.T) {
		p := newPipeline(t, release)
		// cancel signals a step's first process, as GitHub does. The node answers no read, so the step cannot finish first.
		cancel := func(job, name string, env []string) {
			t.Helper()
			var output strings.Builder
			cmd, started := p.command(p.jobs[job].step(t, name).Run, env...), make(chan struct{})
			cmd.Stdout, cmd.Stderr = &output, &output
			interrupt := sync.OnceFunc(func() { <-started; _ = cmd.Process.Signal(os.Interrupt) })
			p.node.Inject(sandbox.Fault{Method: http.MethodGet, Before: interrupt, Delay: time.Hour})
			p.node.Check(cmd.Start())
			close(started)
			_ = cmd.Wait() // its status is checked
			equal(t, "the status of "+name, cmd.ProcessState.ExitCode(), 1)
			p.mentions(output.String(), "Interrupt received")
			p.node.ClearFaults()
		}
		p.merge()
		cancel("review", "Plan", asReadonly)
		cancel("apply", "Plan", asReadonly)
		p.replace("main.tf", `"30d"`, `"60d"`)
		p.review("apply", 0)
		cancel("apply", "Apply", asAdmin)
	})

	t.Run("replaces the comment when nothing could be reviewed", func(t *testing.T) {
		p := newPipeline(t, release)
		p.add("andyx-policy.hcl", `accept "misspelt" "prod" {}`)
		p.mentions(p.open(1), "could not be reviewed")

		p.newJob()
		p.replace("main.tf", `"90d"`, `"90"`)
		p.step("review", "Plan", 1, asReadonly...)
		p.step("review", "Install the provider", 1, "PROVIDER_SHA256="+strings.Repeat("0", 64))
		p.write("comment.md", "an earlier verdict")
		p.mentions(p.comment(), "could not be reviewed")
	})

	t.Run("applies the newest commit on GitLab, also in a late job", func(t *testing.T) {
		acctest.NeedsPrograms(t, "git")
		p := newPipeline(t, release)
		gitlab := readYAML[struct{ Review, Apply struct{ Script []string } }](t, "pull-request/.gitlab-ci.yml")
		p.run(0, `git init -b main && git config user.name n && git config user.email n@example.com && git remote add origin .
			git add . && git commit -m older`)
		p.replace("main.tf", `"90d"`, `"60d"`)
		p.run(0, "git commit -am newer && git checkout --detach HEAD~")
		p.run(0, strings.Join(gitlab.Apply.Script, "\n"),
			append(asReadonly, "CI_DEFAULT_BRANCH=main", "ANDYX_ADMIN_USERNAME=admin", "ANDYX_ADMIN_PASSWORD=admin")...)
		p.tenantKeeps(60)

		p.replace("main.tf", `"30d"`, `"7d"`)
		p.mentions(p.run(2, strings.Join(gitlab.Review.Script, "\n"), asReadonly...), "retention-shortened")
	})

	t.Run("has a review for Atlantis that finds its CLI and the policy", func(t *testing.T) {
		acctest.NeedsPrograms(t, "git")
		p := newPipeline(t, release)
		type stage struct{ Steps []any }
		server := readYAML[struct {
			Workflows map[string]struct{ Plan, Apply stage }
		}](t, "pull-request/atlantis-repos.yaml")
		plan, apply := server.Workflows["andyx"].Plan.Steps, server.Workflows["andyx"].Apply.Steps
		equal(t, "the plan only warns", strings.Contains(fmt.Sprint(plan), "ANDYX_WARN_ONLY"), true)
		equal(t, "the apply only warns", strings.Contains(fmt.Sprint(apply), "ANDYX_WARN_ONLY"), false)
		review, _ := apply[0].(map[string]any)
		equal(t, "the plan's last step", fmt.Sprint(plan[len(plan)-1]), fmt.Sprint(review))

		p.run(0, `git init && mkdir shop && mv *.tf shop && ln -s terraform "$BIN/tofu1.2.3"`)
		p.replace("shop/main.tf", `"30d"`, `"91d"`)
		p.mentions(p.run(2, fmt.Sprint("cd shop && bash ../ci/plan.sh && ", review["run"]),
			append(asReadonly, "ATLANTIS_TERRAFORM_DISTRIBUTION=tofu", "ATLANTIS_TERRAFORM_VERSION=1.2.3", "PLANFILE=tfplan")...), "max-hard-ttl")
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
