package history

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-andyx/internal/cli"
)

type finding struct{ Rule, Severity, ID, Summary, Detail string }

// findings runs a command of the product in this process.
func (w *world) findings(stdin string, adopts bool, args ...string) []finding {
	w.t.Setenv("ANDYX_ENDPOINT", w.node.Endpoint)
	w.t.Setenv("ANDYX_USERNAME", "readonly")
	w.t.Setenv("ANDYX_PASSWORD", "readonly")
	w.t.Setenv("ANDYX_ADOPT_EXISTING", strconv.FormatBool(adopts))
	defer w.t.Setenv("ANDYX_ADOPT_EXISTING", "") // the next case's CLI inherits the environment

	var stdout, stderr bytes.Buffer
	status := cli.Run(w.t.Context(), "test", append(args, "--format", "json"), strings.NewReader(stdin), &stdout, &stderr)
	var result struct{ Findings []finding }
	if err := json.Unmarshal(stdout.Bytes(), &result); err != nil {
		w.t.Fatalf("%s exits with %d: %v\n%s", args[0], status, err, &stderr)
	}
	return result.Findings
}

// checkReview checks that review raises no false alarm about the saved plan, which must go on to apply.
func (w *world) checkReview(team *team, env []string) {
	plan := team.runWith(env, "show", "-json", "saved").OK().Output
	for _, f := range w.findings(plan, slices.Contains(env, string(adopt)), "review") {
		if f.Severity == "error" || f.Rule == "unknown-until-apply" {
			w.t.Fatalf("the plan passed, and review reports %+v", f)
		}
	}
}

func (w *world) checkDrift() {
	args := []string{"drift"}
	for _, team := range w.teams {
		if len(team.stateText()) > 0 {
			args = append(args, team.statePath())
		}
	}
	for _, f := range w.findings("", false, args...) {
		if undeclared := f.Rule == "undeclared" || f.Rule == "undeclared-token"; !undeclared || !w.abandoned[f.ID] {
			w.t.Fatalf("after one apply, drift reports %+v", f)
		}
	}
}
