package provider_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/sandbox"
)

// pipeline runs the steps of the example's workflow in one environment.
type pipeline struct {
	checkout
	jobs map[string]job
}

// standInForGH keeps each comment in a file that is named for its marker, and logs each write.
const standInForGH = `#!/usr/bin/env bash
if [ "$2" = --method ]; then
  echo "$3 $4" >>gh.log
  cp "${7#body=@}" "comment-$(awk '{ print $3; exit }' "${7#body=@}").md"
elif [[ $5 =~ andyx\ ([a-z]+) ]] && [ -e "comment-${BASH_REMATCH[1]}.md" ]; then
  echo "${BASH_REMATCH[1]}"
fi
`

const platformFile, catalogFile = "states/platform/main.tf", "states/billing/catalog/billing.yaml"

func newPipeline(t *testing.T, release acctest.Release) pipeline {
	t.Helper()
	p := pipeline{newCheckout(t, release), readYAML[workflow](t, pullRequestWorkflow).Jobs}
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
	return p.read("comment-" + p.env["ENVIRONMENT"] + ".md")
}

// open runs the pull request's check, and returns its comment.
func (p pipeline) open(status int) string {
	p.t.Helper()
	p.review("review", status)
	return p.comment()
}

// apply runs the environment's job, as a merge or the schedule does.
func (p pipeline) apply() (summary string) {
	p.t.Helper()
	summary = p.review(p.env["ENVIRONMENT"], 0)
	p.step(p.env["ENVIRONMENT"], "Apply", 0, asAdmin...)
	return summary
}

func (p pipeline) keeps(id string, days int64) {
	p.t.Helper()
	equal(p.t, "the hard TTL of "+id+" in "+p.env["ENVIRONMENT"], p.node.TTLs(id)[acctest.Hard], days*24*60)
}

func TestEachAcceptFileOfThePullRequestExampleNeedsItsOwnersApproval(t *testing.T) {
	policy, policyErr := os.ReadFile(examples + "pull-request/andyx-policy.hcl")
	codeOwners, err := os.ReadFile(examples + "pull-request/CODEOWNERS")
	if err := errors.Join(policyErr, err); err != nil {
		t.Fatal(err)
	}
	// On GitHub, the last line that matches a file decides.
	approvers := func(file string) (teams string) {
		for line := range strings.Lines(string(codeOwners)) {
			if pattern, rest, _ := strings.Cut(line, " "); pattern == "*" || strings.HasPrefix("/"+file, pattern) {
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
	for _, file := range []string{"andyx-policy.hcl", "CODEOWNERS", ".github/CODEOWNERS", ".github/workflows/andyx.yml", ".gitlab-ci.yml", "ci/review.sh", "accept/new.hcl", "states/new/main.tf", "atlantis.yaml"} {
		equal(t, "who approves "+file, approvers(file), "@your-org/governance")
	}
}

func TestThePullRequestWorkflowGivesTheAdminRoleOnlyToAReviewedApply(t *testing.T) {
	const reviewed = `
hashicorp/setup-terraform
Install the provider
Plan, ANDYX_PASSWORD=ANDYX_READONLY_PASSWORD, ANDYX_USERNAME=ANDYX_READONLY_USERNAME
Review, ANDYX_PASSWORD=ANDYX_READONLY_PASSWORD, ANDYX_USERNAME=ANDYX_READONLY_USERNAME
`
	w := readYAML[workflow](t, pullRequestWorkflow)
	review, staging, production := w.Jobs["review"], w.Jobs["staging"], w.Jobs["production"]
	equal(t, "jobs", len(w.Jobs), 3)
	equal(t, "what starts a review", review.If, "github.event_name == 'pull_request'")
	equal(t, "its environment", review.Environment, "${{ matrix.environment }}-read")
	equal(t, "its steps", review.outline(), "\nactions/checkout"+reviewed+"Post or update the comment, if ${{ !cancelled() }}, GH_TOKEN=ANDYX_COMMENT_TOKEN")
	equal(t, "what starts staging", staging.If, "github.event_name != 'pull_request'")
	equal(t, "schedules", len(w.On.Schedule), 1)
	equal(t, "what production waits for", production.Needs+production.If, "staging")
	equal(t, "the commit that it gets", production.Env["STAGED"], "${{ needs.staging.outputs.commit }}")
	equal(t, "the commit that staging gives", staging.Outputs["commit"], "${{ steps."+staging.step(t, "Check the commit").ID+".outputs.STAGED }}")
	for _, name := range []string{"staging", "production"} {
		equal(t, "the environments of "+name, w.Jobs[name].Environment+" "+w.Jobs[name].Env["ENVIRONMENT"], name+" "+name)
		equal(t, "its steps", w.Jobs[name].outline(), "\nactions/checkout\nCheck the commit"+reviewed+"Apply, ANDYX_PASSWORD=ANDYX_ADMIN_PASSWORD, ANDYX_USERNAME=ANDYX_ADMIN_USERNAME")
	}
}

var blockInComment = regexp.MustCompile(`(?ms)^accept "retention-shortened" "retail/billing.*?^}\n`)

// aWeekInThePipeline takes a first apply, a blocked loss, its acceptance, a promotion and a revert through both environments.
func aWeekInThePipeline(t *testing.T, release acctest.Release) {
	staging := newPipeline(t, release)
	production := pipeline{staging.inProduction(), staging.jobs}
	staging.mentions(staging.open(0), "## staging", `tenant`, "retail/billing/invoices/issued")
	equal(t, "writes of a review", len(staging.node.Writes()), 0)
	staging.apply()
	production.apply()
	staging.keeps("retail/billing/reminders", 2)
	production.keeps("retail/billing/reminders", 30)

	staging.replace(platformFile, `"90d"`, `"7d"`)
	comment, forProduction := staging.open(2), production.open(2)
	staging.mentions(comment, "retention-shortened", "retail/billing/invoices", "@your-org/billing", "accept/billing.hcl")
	equal(t, "the writes to GitHub", staging.read("gh.log"),
		"POST repos/org/repo/issues/7/comments\nPATCH repos/org/repo/issues/comments/staging\nPOST repos/org/repo/issues/7/comments\n")
	withReason := func(comment string) string {
		return strings.Replace(blockInComment.FindString(comment), `""`, `"Invoices have an archive."`, 1)
	}
	staging.add("accept/platform.hcl", withReason(comment))
	staging.step("review", "Review", 2, asReadonly...)
	staging.replace("accept/platform.hcl", withReason(comment), "")
	staging.add("accept/billing.hcl", withReason(comment))
	staging.apply()
	staging.keeps("retail", 7)

	production.mentions(production.review("production", 2), "only for the node")
	production.step("production", "Apply", 2, asAdmin...)
	production.keeps("retail", 90)
	production.add("accept/billing.hcl", withReason(forProduction))
	production.apply()
	production.keeps("retail", 7)

	staging.replace(platformFile, `"7d"`, `"90d"`)
	for _, p := range []pipeline{staging, production} {
		p.apply()
		p.keeps("retail", 90)
		p.run(0, `bash ci/drift.sh "$ENVIRONMENT"`, asReadonly...)
	}
	staging.mentions(staging.run(0, "ls -R states"), "staging.tfstate", "production.tfstate")
	equal(t, "files with secrets that are left", staging.run(0, `find states -name '*.json' -not -path '*/.terraform/*' -o -name '*.pulled'`), "")
}

func aScheduledRotation(t *testing.T, release acctest.Release) {
	p := newPipeline(t, release)
	// This program is the provider too, and unlike the release it can be given a time.
	self, err := os.Executable()
	p.node.Check(err)
	p.run(0, `ln -sf "$SELF" "$(terraform-provider-andyx --plugin-dir)"/terraform-provider-andyx_v*`, "SELF="+self)
	p.env[acctest.ClockEnv] = time.Now().Add(-25 * 24 * time.Hour).Format(time.RFC3339)
	p.apply()
	first := p.node.ActiveKeys("retail/billing/invoices")
	delete(p.env, acctest.ClockEnv)
	p.mentions(p.apply(), "rotate")
	if now := p.node.ActiveKeys("retail/billing/invoices"); len(first) != 1 || len(now) != 2 || !slices.Contains(now, first[0]) {
		t.Errorf("the live keys were %q, and are %q", first, now)
	}
	p.node.ResetRequests()
	p.apply()
	equal(t, "writes of the next run", len(p.node.Writes()), 0)
}

func TestThePullRequestExample(t *testing.T) {
	if acctest.Live() {
		t.Skip("needs the sandbox")
	}
	acctest.Needs(t, acctest.Functions)
	t.Parallel()
	release := acctest.NewRelease(t)

	t.Run("stops a loss in each environment until its owner accepts it there", func(t *testing.T) { aWeekInThePipeline(t, release) })
	t.Run("rotates a token when nobody merges", func(t *testing.T) { aScheduledRotation(t, release) })

	t.Run("stops a loss that appears between the review and the apply", func(t *testing.T) {
		p := newPipeline(t, release)
		p.replace(catalogFile, "retail/billing:", "retail/billing: { retention: { hard_ttl: 90d } }")
		p.apply()
		p.replace(platformFile, `"90d"`, `"7d"`)
		p.review("staging", 0)
		p.node.Fill("retail/shop/orders/placed")
		p.mentions(p.step("staging", "Apply", 2, asAdmin...), "retention-shortened", "retail/shop", "accept/platform.hcl")
		p.keeps("retail", 90)
	})

	t.Run("lets Terraform stop cleanly when a job is cancelled", func(t *testing.T) {
		p := newPipeline(t, release)
		// This signals a step's first process, as GitHub does. The node answers no read, so the step cannot finish first.
		var output strings.Builder
		cmd, started := p.command(p.jobs["review"].step(t, "Plan").Run, asReadonly...), make(chan struct{})
		cmd.Stdout, cmd.Stderr = &output, &output
		interrupt := sync.OnceFunc(func() { <-started; _ = cmd.Process.Signal(os.Interrupt) })
		p.node.Inject(sandbox.Fault{Method: http.MethodGet, Before: interrupt, Delay: time.Hour})
		p.node.Check(cmd.Start())
		close(started)
		_ = cmd.Wait() // its status is checked
		equal(t, "the status", cmd.ProcessState.ExitCode(), 1)
		p.mentions(output.String(), "Interrupt received")
	})

	t.Run("replaces the comment when nothing could be reviewed", func(t *testing.T) {
		p := newPipeline(t, release)
		p.add("andyx-policy.hcl", `accept "misspelt" "retail" {}`)
		p.mentions(p.open(1), "could not be reviewed")

		p.newJob()
		p.replace("andyx-policy.hcl", `accept "misspelt" "retail" {}`, "")
		p.write(catalogFile, "")
		p.mentions(p.step("review", "Plan", 1, asReadonly...), "billing.yaml line 1")
		p.step("review", "Review", 1, asReadonly...) // and not the earlier plan's verdict
		p.step("review", "Install the provider", 1, "PROVIDER_SHA256="+strings.Repeat("0", 64))
		p.write("comment-staging.md", "an earlier verdict")
		p.mentions(p.comment(), "could not be reviewed")
	})

	t.Run("applies the newest commit on GitLab, and promotes only that", func(t *testing.T) {
		acctest.NeedsPrograms(t, "git")
		p := newPipeline(t, release)
		production := pipeline{p.inProduction(), p.jobs}
		gitlab := readYAML[struct{ Review, Drift, Staging, Production struct{ Script []string } }](t, "pull-request/.gitlab-ci.yml")
		deploy := func(to pipeline, script []string, status int, env ...string) string {
			return to.run(status, strings.Join(script, "\n"), slices.Concat(env, asReadonly, []string{
				"CI_ENVIRONMENT_NAME=" + to.env["ENVIRONMENT"], "CI_DEFAULT_BRANCH=main", "ANDYX_ADMIN_USERNAME=admin", "ANDYX_ADMIN_PASSWORD=admin",
			})...)
		}
		p.run(0, `git init -b main && git config user.name n && git config user.email n@example.com && git remote add origin .
			git add . && git commit -m older`)
		older := p.run(0, "bash ci/check-commit.sh")
		p.replace(platformFile, `"90d"`, `"60d"`)
		p.run(0, "git commit -am newer && git checkout --detach HEAD~")
		deploy(p, gitlab.Staging.Script, 0)
		p.keeps("retail", 60)
		staged := p.read("staged.env")
		p.mentions(deploy(production, gitlab.Production.Script, 1, strings.TrimSpace(older)), "Staging has not applied")
		deploy(production, gitlab.Production.Script, 0, strings.TrimSpace(staged))
		production.keeps("retail", 60)

		deploy(p, gitlab.Drift.Script, 0)
		p.replace(platformFile, `"60d"`, `"7d"`)
		p.mentions(deploy(p, gitlab.Review.Script, 2), "retention-shortened")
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

		p.run(0, `git init && ln -s terraform "$BIN/tofu1.2.3"`)
		p.replace(catalogFile, "30d", "91d")
		p.mentions(p.run(2, fmt.Sprint("cd states/billing && terraform init && terraform plan -out=tfplan && ", review["run"]), append(asReadonly,
			"TF_VAR_environment=production", "ANDYX_WARN_ONLY=true", "ATLANTIS_TERRAFORM_DISTRIBUTION=tofu", "ATLANTIS_TERRAFORM_VERSION=1.2.3", "PLANFILE=tfplan")...), "max-hard-ttl")
	})

	t.Run("has a Conftest rule that passes and fails", func(t *testing.T) {
		acctest.NeedsPrograms(t, "conftest")
		p := newPipeline(t, release)
		documented := regexp.MustCompile(`(?m)^bash .*conftest test.*$`).FindString(p.read("README.md"))
		p.step("review", "Plan", 0, asReadonly...)
		p.mentions(p.run(0, documented, asReadonly...), "0 failures")
		p.add(catalogFile, "  retail/billing/open/news:\n")
		p.replace(catalogFile, "components:\n", "components:\n  retail/billing/open:\n")
		p.step("review", "Plan", 0, asReadonly...)
		p.mentions(p.run(1, documented, asReadonly...), "The new topic retail/billing/open/news needs a token of its own component")
		p.mentions(p.run(1, `echo '{"format_version": "1.2"}' | conftest test --parser json -`), "not the output of review")
	})
}
