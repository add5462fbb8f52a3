package provider_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/sandbox"
)

// driftWatch runs the steps of the example's drift workflow, after staging has been applied.
type driftWatch struct {
	checkout
	job job
}

func newDriftWatch(t *testing.T, release acctest.Release) driftWatch {
	t.Helper()
	w := driftWatch{newCheckout(t, release), readYAML[workflow](t, driftWorkflow).Jobs["drift"]}
	w.run(0, "bash ci/plan.sh staging && bash ci/apply.sh staging", asAdmin...)
	return w
}

// look checks whether a run of this kind asks for a page, and returns its log.
func (w driftWatch) look(kind string, pages bool) string {
	w.t.Helper()
	w.write(w.env["GITHUB_OUTPUT"], "")
	log := w.run(0, w.job.step(w.t, "Look for new danger").Run, append(asReadonly, "KIND="+kind)...)
	equal(w.t, "a "+kind+" run finds new danger", w.read(w.env["GITHUB_OUTPUT"]) == "danger=true\n", pages)
	return log
}

// report returns the run's summary, which is also the file that a full run keeps.
func (w driftWatch) report(kind string, status int) string {
	w.t.Helper()
	w.run(status, w.job.step(w.t, "Report").Run, append(asReadonly, "KIND="+kind)...)
	summary := w.read(w.env["GITHUB_STEP_SUMMARY"])
	equal(w.t, "drift.md", w.read(w.env["RUNNER_TEMP"]+"/drift.md"), summary)
	return summary
}

// A failure before Page must page, and a page that was not sent must not be remembered as sent.
func TestTheDriftWorkflowPagesOnDangerAndOnAnyFailureBeforeItKeepsTheResult(t *testing.T) {
	w := readYAML[workflow](t, driftWorkflow)
	j := w.Jobs["drift"]
	equal(t, "the steps", j.outline(), `
Check out
Install Terraform
Install the provider
Fetch the earlier result
Look for new danger, ANDYX_PASSWORD=ANDYX_READONLY_PASSWORD, ANDYX_USERNAME=ANDYX_READONLY_USERNAME
Page, if failure() || steps.check.outputs.danger == 'true', PAGER_URL=ANDYX_PAGER_URL
Keep the result for the next run
Report, if env.KIND == 'full' || steps.check.outputs.danger == 'true', ANDYX_PASSWORD=ANDYX_READONLY_PASSWORD, ANDYX_USERNAME=ANDYX_READONLY_USERNAME
Upload the report, if ${{ !cancelled() && env.KIND == 'full' }}`)
	for _, s := range j.Steps {
		equal(t, s.Name+" fails when it hangs", s.Timeout != "", true)
	}
	equal(t, "KIND", w.Env["KIND"], "${{ github.event.schedule == '"+w.On.Schedule[0].Cron+"' && 'quick' || 'full' }}")
	equal(t, "the step that finds danger", j.step(t, "Look for new danger").ID, "check")
	equal(t, "the page", j.step(t, "Page").Env["TEXT"],
		"${{ steps.check.outputs.danger == 'true' && 'Andy X has dangerous drift.' || 'Andy X could not be checked for drift.' }}")
	equal(t, "its link", w.Env["RUN_URL"], "${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}")
	equal(t, "what a full run keeps", j.step(t, "Upload the report").With["path"], "${{ runner.temp }}/drift.*")

	fetch, keep := j.step(t, "Fetch the earlier result").With, j.step(t, "Keep the result for the next run").With
	equal(t, "the kept file", keep["path"], "earlier/${{ matrix.environment }}-${{ env.KIND }}.json")
	equal(t, "the fetched file", fetch["path"], keep["path"])
	equal(t, "a key that is new in each run", keep["key"], fetch["restore-keys"]+"${{ github.run_id }}-${{ github.run_attempt }}")
}

func TestTheDriftWorkflowPagesWithoutACheckoutAndFailsWithoutAPager(t *testing.T) {
	acctest.NeedsPrograms(t, "bash", "curl")
	pages := make(chan string, 8)
	pager := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var page struct{ Text string }
		if err := json.NewDecoder(r.Body).Decode(&page); err != nil {
			t.Errorf("the page is not JSON: %v", err)
		}
		pages <- page.Text
	}))
	defer pager.Close()
	empty := checkout{t: t, dir: t.TempDir(), env: map[string]string{"PATH": os.Getenv("PATH"), "ENVIRONMENT": "staging", "TEXT": "Drift.", "RUN_URL": "https://github.example/1"}}
	page := readYAML[workflow](t, driftWorkflow).Jobs["drift"].step(t, "Page").Run
	empty.mentions(empty.run(1, page), "ANDYX_PAGER_URL")
	empty.run(0, page, "PAGER_URL="+pager.URL)
	equal(t, "pages", len(pages), 1)
	equal(t, "the page", <-pages, "staging: Drift. https://github.example/1")
}

func TestTheDriftExample(t *testing.T) {
	if acctest.Live() {
		t.Skip("needs the sandbox")
	}
	acctest.Needs(t, acctest.Functions)
	t.Parallel()
	release := acctest.NewRelease(t)

	t.Run("leaves warnings for the night, and pages on what only a full run finds", func(t *testing.T) {
		w := newDriftWatch(t, release)
		w.node.Fill("retail/billing/invoices/stray")
		w.look("full", false)
		w.mentions(w.report("full", 2), "undeclared", "retail/billing/invoices/stray")
		w.mentions(w.read(w.env["RUNNER_TEMP"]+"/drift.json"), `"format_version"`)

		w.node.Check(w.node.Damage(sandbox.Topic, "retail/billing/invoices/issued"))
		w.look("quick", false)
		w.look("full", true)
	})

	t.Run("pages once, and again when the danger gets worse, and loses no page to a failure", func(t *testing.T) {
		w := newDriftWatch(t, release)
		w.node.SetTTLs("retail", acctest.TTLs{acctest.Hard: 60})
		w.look("quick", true)
		w.mentions(w.report("quick", 2), "retention-shortened", "states/platform", "retail/billing/invoices")
		w.write(w.env["GITHUB_OUTPUT"], "")
		w.run(1, w.job.step(t, "Look for new danger").Run, "KIND=quick", "ANDYX_USERNAME=readonly", "ANDYX_PASSWORD=expired")
		equal(t, "the output of a failed check", w.read(w.env["GITHUB_OUTPUT"]), "")
		w.look("quick", false)
		w.node.SetTTLs("retail", acctest.TTLs{acctest.Hard: 30})
		w.look("quick", true)

		w.write("earlier/staging-quick.json", `{"findings": [`)
		w.mentions(w.look("quick", true), "damaged")
		w.node.Check(os.Remove(w.path("states/billing/staging.tfstate")))
		w.mentions(w.run(1, "bash ci/drift.sh staging", asReadonly...), "states/billing holds no Andy X resource")
	})
}
