package history

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/sandbox"
)

const day = 24 * time.Hour

// world is one case: a node, two teams, and what they have declared.
type world struct {
	t     testing.TB
	rt    *rapid.T
	seen  *tally
	node  *acctest.Node
	teams [2]*team
	now   time.Time // the provider's clock
	// alwaysAdopts says that the teams leave adopt_existing on, so that no taken name stops a plan.
	alwaysAdopts bool

	estate, previous estate
	serials          serial
	labels           int
	// abandoned holds the ids that drift may call undeclared: destroyed objects, and tokens that `state rm` forgot.
	abandoned map[string]bool
}

func newWorld(t *testing.T, rt *rapid.T, seen *tally) *world {
	tb := acctest.InProperty(t, rt)
	w := &world{t: tb, rt: rt, seen: seen, node: acctest.StartSandbox(tb, sandbox.Recorded), now: time.Now(), abandoned: map[string]bool{}}
	w.teams = [2]*team{newTeam(tb, w.node, platform), newTeam(tb, w.node, guest)}

	var parent object
	for _, kind := range []sandbox.Kind{sandbox.Tenant, sandbox.Product, sandbox.Component, sandbox.Topic, sandbox.Subscription} {
		parent = w.newObject(kind, parent)
		w.estate = append(w.estate, parent)
	}
	w.estate = append(w.estate, w.newObject(token, pick(rt, "scope", w.estate.where(object.isLevel))))
	w.alwaysAdopts = pick(rt, "always adopts", []bool{false, false, false, true})

	first := w.teams[platform]
	first.SetClock(w.now)
	first.write(w.estate, w.estate.configuration(platform, true), "")
	rt.Logf("start:\n%s", first.written)
	first.Apply().OK()
	return w
}

// take applies a step in each team that it concerns, and checks the outcome.
func (w *world) take(s step) {
	w.rt.Logf("step: %s", s.name)
	before := w.observe()
	if s.waits {
		w.now = w.now.Add((validForDays - rotateBeforeDays + 1) * day)
	}
	w.forget(s.handedOver)

	var applied []*team
	for _, team := range w.teams {
		if w.concerns(s, team) {
			team.SetClock(w.now)
			s.moves = w.apply(s, team) || s.moves
			applied = append(applied, team)
		}
	}
	for _, o := range w.estate.where(object.isNamed) {
		w.abandoned[w.estate.id(o)] = true
	}
	for _, o := range s.estate.where(object.isNamed) {
		delete(w.abandoned, s.estate.id(o))
	}
	old := w.estate
	if w.estate = s.estate; !s.waits {
		w.previous = old
	}

	w.checkNode()
	w.checkSurvivors(s, old, before)
	for _, team := range w.teams {
		w.checkState(team)
		w.node.Check(w.staleOutput(w.estate, team))
	}
	w.checkDrift()
	for _, team := range applied {
		team.checkSettled()
	}
}

// concerns reports whether a team has a reason to apply. The guest also has one when it inherits a change.
func (w *world) concerns(s step, team *team) bool {
	return s.estate.configuration(team.id, false) != w.estate.configuration(team.id, false) ||
		s.waits && slices.ContainsFunc(s.estate.of(team.id), object.isToken) ||
		team.id == guest && w.staleOutput(s.estate, team) != nil
}

// forget uses `state rm`, because a removed block needs Terraform 1.7 and cannot name one entry of the catalog.
func (w *world) forget(objects estate) {
	if len(objects) == 0 {
		return
	}
	args := []string{"state", "rm"}
	for _, o := range objects {
		args = append(args, w.estate.address(o))
		if held := w.held(o); held.PreviousKey != "" { // an import brings only the current token
			w.abandoned[held.ScopeID+"/"+held.PreviousKey] = true
		}
	}
	w.teams[platform].Run(args...).OK()
}

func (w *world) held(o object) attributes {
	return w.teams[o.team].state().resources[w.estate.address(o)]
}
