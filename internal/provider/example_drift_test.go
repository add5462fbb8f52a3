package provider_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

// driftWatch is examples/drift-detection on a node of its own, with each team's configuration applied.
type driftWatch struct {
	pipeline
	pages chan string
}

func newDriftWatch(t *testing.T, release acctest.Release) driftWatch {
	t.Helper()
	acctest.NeedsPrograms(t, "bash", "curl", "unzip", "sha256sum")
	n, pages := acctest.Sandbox(t, sandbox.Recorded), make(chan string, 8)
	pager := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var page struct{ Text string }
		if err := json.NewDecoder(r.Body).Decode(&page); err != nil {
			t.Errorf("the page is not JSON: %v", err)
		}
		pages <- page.Text
	}))
	t.Cleanup(pager.Close)
	runner := acctest.NewRunner(t, examples+"drift-detection", "drift.yml", acctest.Contexts{
		"vars.ANDYX_ENDPOINT": n.Endpoint, "vars.ANDYX_PROVIDER_URL": release.URL, "vars.ANDYX_PROVIDER_SHA256": release.SHA256,
		"secrets.ANDYX_READONLY_USERNAME": "readonly", "secrets.ANDYX_READONLY_PASSWORD": "readonly", "secrets.ANDYX_PAGER_URL": pager.URL,
		"github.server_url": "https://github.example", "github.repository": "org/drift", "github.run_id": "0", "github.run_attempt": "1",
	})
	for _, team := range []string{"teams/platform", "teams/billing"} {
		cli := acctest.NewCLI(t, n).Load(examples + "drift-detection/" + team)
		cli.Apply().OK()
		// The README says that the backend block is enough.
		n.Check(os.Remove(filepath.Join(runner.Repository, team, "main.tf")))
		n.Check(os.Remove(filepath.Join(runner.Repository, team, "versions.tf")))
		runner.Append(team+"/backend.tf", fmt.Sprintf("terraform {\n  backend \"local\" { path = %q }\n}\n", filepath.Join(cli.Dir, "terraform.tfstate")))
	}
	return driftWatch{pipeline{runner, n, t}, pages}
}

// run starts the job of a schedule. An empty page means that none may be sent.
func (w driftWatch) run(schedule, failedStep string, code int, page string) acctest.JobResult {
	w.t.Helper()
	w.Contexts["github.event.schedule"] = schedule
	previous, err := strconv.Atoi(w.Contexts["github.run_id"])
	w.node.Check(err)
	w.Contexts["github.run_id"] = strconv.Itoa(previous + 1)
	job := w.Run("schedule")
	w.ends(job, failedStep, code)
	if page != "" {
		if len(w.pages) == 0 {
			w.t.Fatalf("nobody was paged:\n%s", job.Log)
		}
		equal(w.t, "the page", <-w.pages, page+" https://github.example/org/drift/actions/runs/"+w.Contexts["github.run_id"])
	}
	equal(w.t, "unexpected pages", len(w.pages), 0)
	return job
}

func (w driftWatch) quick(failedStep string, code int, page string) acctest.JobResult {
	w.t.Helper()
	return w.run("*/10 * * * *", failedStep, code, page)
}

// nightly runs the full job, and returns the text of the files that it keeps.
func (w driftWatch) nightly(failedStep string, code int, page string) (kept string) {
	w.t.Helper()
	files, err := filepath.Glob(w.run("17 3 * * *", failedStep, code, page).Inputs["actions/upload-artifact"]["path"])
	w.node.Check(err)
	for _, file := range files {
		text, err := os.ReadFile(file)
		w.node.Check(err)
		kept += string(text)
	}
	return kept
}

const dangerPage, uncheckedPage = "Andy X has dangerous drift.", "Andy X could not be checked for drift."

func TestTheDriftExample(t *testing.T) {
	if acctest.Live() {
		t.Skip("needs the sandbox")
	}
	t.Parallel()
	release := acctest.NewRelease(t)

	t.Run("pages on danger, and leaves warnings for the night", func(t *testing.T) {
		w := newDriftWatch(t, release)
		w.node.Fill("prod/billing/invoices/issued/accepted-producer")
		w.mentions(w.nightly("", 0, ""), "no finding fails")

		w.node.Fill("prod/billing/invoices/stray")
		w.quick("", 0, "")
		w.mentions(w.nightly("Report", 2, ""), "undeclared", "prod/billing/invoices/stray", `"format_version"`)

		w.node.SetTTLs("prod", acctest.TTLs{acctest.Hard: 60})
		w.mentions(w.quick("Report", 2, dangerPage).Summary, "retention-shortened", "platform.tfstate", "prod/billing/invoices")
	})

	t.Run("pages once, and again when the danger gets worse or comes back", func(t *testing.T) {
		w := newDriftWatch(t, release)
		w.node.SetTTLs("prod", acctest.TTLs{acctest.Hard: 60})
		w.quick("Report", 2, dangerPage)
		w.quick("", 0, "")
		w.nightly("Report", 2, dangerPage)
		w.mentions(w.nightly("Report", 2, ""), "retention-shortened")

		w.node.SetTTLs("prod", acctest.TTLs{acctest.Hard: 30})
		w.quick("Report", 2, dangerPage)
		w.node.SetTTLs("prod", acctest.TTLs{acctest.Hard: 90 * 24 * 60})
		w.quick("", 0, "")
		w.node.SetTTLs("prod", acctest.TTLs{acctest.Hard: 30})
		w.quick("Report", 2, dangerPage)
	})

	t.Run("loses no page to a failed pager, a failed check or a damaged result", func(t *testing.T) {
		w := newDriftWatch(t, release)
		w.node.SetTTLs("prod", acctest.TTLs{acctest.Hard: 60})
		pager := w.Contexts["secrets.ANDYX_PAGER_URL"]
		w.Contexts["secrets.ANDYX_PAGER_URL"] = ""
		w.quick("Page", 1, "")
		w.Contexts["secrets.ANDYX_PAGER_URL"] = pager
		w.quick("Report", 2, dangerPage)

		w.Contexts["secrets.ANDYX_READONLY_PASSWORD"] = "expired"
		w.quick("Look for new danger", 1, uncheckedPage)
		w.Contexts["secrets.ANDYX_READONLY_PASSWORD"] = "readonly"
		w.quick("", 0, "")

		w.Cache[len(w.Cache)-1].Content = `{"findings": [`
		w.mentions(w.quick("Report", 2, dangerPage).Log, "damaged")
		w.quick("", 0, "")
	})

	t.Run("says so when nothing could be checked", func(t *testing.T) {
		w := newDriftWatch(t, release)
		w.Contexts["secrets.ANDYX_READONLY_PASSWORD"] = "expired"
		w.quick("Look for new danger", 1, uncheckedPage)
		w.nightly("Look for new danger", 1, uncheckedPage)
		w.Append("teams/billing/backend.tf", "{")
		w.quick("Pull the states", 1, uncheckedPage)
	})

	t.Run("pages when a step hangs, even the checkout", func(t *testing.T) {
		w := newDriftWatch(t, release)
		var steps []string
		w.BeforeStep = func(name string) { steps = append(steps, name) }
		w.quick("", 0, "")
		w.BeforeStep = nil
		for _, step := range steps[:slices.Index(steps, "Keep the result for the next run")] {
			w.Hangs = step
			w.quick(step, 1, uncheckedPage)
		}
	})

	t.Run("pages at night on what only a full run finds", func(t *testing.T) {
		w := newDriftWatch(t, release)
		w.node.Check(w.node.Damage(sandbox.Topic, "prod/billing/invoices/issued"))
		w.quick("", 0, "")
		w.mentions(w.nightly("Report", 2, dangerPage), "damaged")
	})

	t.Run("does not pass when a team's state is empty", func(t *testing.T) {
		w := newDriftWatch(t, release)
		w.Replace("teams/billing/backend.tf", "terraform.tfstate", "another.tfstate")
		w.mentions(w.quick("Pull the states", 1, uncheckedPage).Log, "teams/billing/ holds no Andy X resource")
	})

	t.Run("passes once a destroyed topic is accepted", func(t *testing.T) {
		w := newDriftWatch(t, release)
		const draft = "prod/billing/invoices/draft"
		w.node.Fill(draft)
		w.node.OutOfBand(http.MethodDelete, harness.Route(draft), "")
		w.mentions(w.nightly("Report", 2, ""), draft)
		w.Append("andyx-policy.hcl", fmt.Sprintf("accept \"undeclared\" %q {\n  reason = \"Destroyed.\"\n}\n", draft))
		w.mentions(w.nightly("", 0, ""), draft, "Destroyed")
	})
}

func TestBothWorkflowsInstallTheProviderAlike(t *testing.T) {
	read := func(example string) string {
		script, err := os.ReadFile(examples + example + "/.github/install-andyx.sh")
		if err != nil {
			t.Fatal(err)
		}
		return string(script)
	}
	equal(t, "the drift example's script", read("drift-detection"), read("pull-request"))
}
