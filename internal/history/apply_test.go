package history

import (
	"bytes"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/acctest"
)

// remedy is the way on that a failed plan gives, by the text that its message holds.
type remedy string

const (
	addMoved     remedy = "moved {"
	adopt        remedy = "ANDYX_ADOPT_EXISTING=true"
	warnOnly     remedy = "ANDYX_WARN_ONLY=true"
	addDependsOn remedy = "data source's depends_on"
	// refreshFirst is the one remedy that no message gives, because the fault and the message are the CLI's. Terraform 1.5
	// and OpenTofu drop an inherited create_before_destroy from the state of what they update, and a refresh restores it.
	refreshFirst remedy = "Cycle: "
)

// remedies is in order of preference, for a message that gives several.
var remedies = []remedy{addMoved, adopt, warnOnly, addDependsOn, refreshFirst}

// apply brings one team to a step with a single apply, and reports whether it had to add moved blocks for that.
// Terraform plans nothing below an error, so one remedy can uncover the need for another. None is needed twice.
func (w *world) apply(s step, team *team) (moved bool) {
	var followed []remedy
	if w.alwaysAdopts {
		followed = append(followed, adopt)
	}
	for {
		blocks := s.importBlocks(team.id)
		if s.moves || slices.Contains(followed, addMoved) {
			blocks = movedBlocks(w.estate, s.estate, team.id) // in place of any import block
		}
		team.write(s.estate, s.estate.configuration(team.id, slices.Contains(followed, addDependsOn)), blocks)
		env := environment(followed)
		w.rt.Logf("team %d plans with %v:\n%s", team.id, env, team.written)

		plan := w.plan(team, env)
		if plan.Code == 0 {
			w.checkReview(team, env)
			if result := team.runWith(env, "apply", "-json", "saved"); result.Code != 0 {
				w.t.Fatalf("the apply failed after its plan had passed:\n%v", result.Errors)
			}
			return slices.Contains(followed, addMoved)
		}
		for _, r := range w.remediesFor(plan) {
			if slices.Contains(followed, r) {
				w.t.Fatalf("the plan still fails after following %q:\n%v", followed, plan.Errors)
			}
			followed = append(followed, r)
			w.seen.remedies[r]++
			if r == refreshFirst {
				team.write(w.estate, w.estate.configuration(team.id, false), "")
				team.Apply("-refresh-only").OK()
			}
		}
	}
}

// plan checks that the plan, whether it passes or fails, leaves the node and the state as they are.
func (w *world) plan(team *team, env []string) acctest.Result {
	state := team.stateText()
	w.node.ResetRequests()
	result := team.runWith(env, "plan", "-json", "-out=saved")
	if writes := w.node.Writes(); len(writes) > 0 {
		w.t.Fatalf("the plan sent %v", writes)
	}
	if !bytes.Equal(state, team.stateText()) {
		w.t.Fatal("the plan changed the state")
	}
	return result
}

func (w *world) remediesFor(plan acctest.Result) (found []remedy) {
	if len(plan.Errors) == 0 {
		w.t.Fatalf("the plan failed with no message:\n%s", plan.Output)
	}
	for _, failure := range plan.Errors {
		i := slices.IndexFunc(remedies, func(r remedy) bool { return strings.Contains(failure.Summary+failure.Detail, string(r)) })
		if i < 0 {
			w.t.Fatalf("the plan failed, and gives no way on:\n%v", failure)
		}
		w.rt.Logf("%s: %s", failure.Summary, remedies[i])
		found = append(found, remedies[i])
	}
	if slices.Contains(found, addMoved) { // the name is taken only by the object that is to be moved
		found = slices.DeleteFunc(found, func(r remedy) bool { return r == adopt })
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func environment(followed []remedy) (env []string) {
	for _, r := range followed {
		if r == adopt || r == warnOnly {
			env = append(env, string(r))
		}
	}
	return env
}
