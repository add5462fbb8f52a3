package history

import (
	"maps"
	"slices"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/harness"
)

// checkNode compares the node with the configuration.
func (w *world) checkNode() {
	for _, o := range w.estate.where(object.isNamed) {
		id := w.estate.id(o)
		if o.isLevel() {
			ttls := w.node.TTLs(id)
			if ttls[acctest.Soft] != o.retention.soft*minutesPerDay || ttls[acctest.Hard] != o.retention.hard*minutesPerDay {
				w.t.Fatalf("%s has the TTLs %v in minutes, want %+v in days", id, ttls, o.retention)
			}
			if w.needsToken(id) != o.authorization {
				w.t.Fatalf("%s has authorization %t, want %t", id, !o.authorization, o.authorization)
			}
		}
		if o.hasDescription() {
			if got := acctest.Read[struct{ Description string }](w.node, harness.Route(id)).Description; got != o.description {
				w.t.Fatalf("%s has the description %q, want %q", id, got, o.description)
			}
		}
	}
}

// checkState checks that a state holds exactly what its team declares, and no revoked token.
func (w *world) checkState(team *team) {
	got, want := map[string]string{}, map[string]string{}
	for address, held := range team.state().resources {
		got[address] = held.ID
		if held.Key == "" {
			continue
		}
		got[address] = held.ScopeID
		for _, key := range []string{held.Key, held.PreviousKey} {
			if key != "" && !slices.Contains(w.node.ActiveKeys(held.ScopeID), key) {
				w.t.Fatalf("%s holds the revoked token %s", address, key)
			}
		}
	}
	for _, o := range w.estate.of(team.id) {
		want[w.estate.address(o)] = w.estate.id(o)
	}
	if !maps.Equal(got, want) {
		w.t.Fatalf("the state of team %d holds\n%v, want\n%v", team.id, got, want)
	}
}

// observation is what a step must not change by accident.
type observation struct {
	markedDeleted bool
	key           string
}

func (w *world) observe() map[serial]observation {
	observed := map[serial]observation{}
	for _, o := range w.estate {
		observed[o.serial] = observation{w.node.Deleted(o.kind, w.estate.id(o)), w.held(o).Key}
	}
	return observed
}

// checkSurvivors checks that what stays declared is not deleted, and that a token is new only when the step asks for that.
func (w *world) checkSurvivors(s step, old estate, before map[serial]observation) {
	after := w.observe()
	for _, o := range w.estate {
		was, existed := old.find(o.serial)
		_, imported := s.imports[o.serial]
		// When a hand-over is reverted, one team destroys what the other adopts, and neither plan can see that.
		if !existed || old.id(was) != w.estate.id(o) || was.team != o.team && !imported {
			continue
		}
		address := w.estate.address(o)
		sameKey := before[o.serial].key == after[o.serial].key
		switch {
		case after[o.serial].markedDeleted && !before[o.serial].markedDeleted:
			w.t.Fatalf("%s is still declared, and the node has marked it as deleted", address)
		case !o.isToken():
		case s.waits || was.generation != o.generation:
			if sameKey {
				w.t.Fatalf("%s was not rotated", address)
			}
		case !sameKey && (s.moves || imported || address == old.address(was)):
			w.t.Fatalf("%s has a new key", address)
		}
	}
}
