package history

import (
	"maps"
	"slices"
	"testing"
	"time"
)

// From these numbers of steps on, a kind or an edit that never came up means a fault in the generator, and not bad luck.
const (
	stepsForEveryKind = 100
	stepsForEveryEdit = 600
)

// tally counts what a run has reached.
type tally struct {
	start    time.Time
	steps    int
	kinds    map[editKind]int
	edits    map[string]int
	remedies map[remedy]int
}

func newTally() *tally {
	return &tally{start: time.Now(), kinds: map[editKind]int{}, edits: map[string]int{}, remedies: map[remedy]int{}}
}

func (c *tally) count(kind editKind, edit string) {
	c.steps++
	c.kinds[kind]++
	c.edits[edit]++
}

func (c *tally) report(t *testing.T) {
	t.Logf("%d steps in %s: %v", c.steps, time.Since(c.start).Round(time.Second), c.kinds)
	for _, edit := range slices.Sorted(maps.Keys(c.edits)) {
		t.Logf("%5d %s", c.edits[edit], edit)
	}
	for _, r := range remedies {
		t.Logf("%5d plans failed with %q", c.remedies[r], r)
	}
	for _, kind := range append(slices.Clone(deck), reverting) {
		if c.steps >= stepsForEveryKind && c.kinds[kind] == 0 {
			t.Errorf("no step was of the kind %q", kind)
		}
	}
	for _, e := range usableEdits() {
		if c.steps >= stepsForEveryEdit && c.edits[e.name] == 0 {
			t.Errorf("no step was the edit %q", e.name)
		}
	}
}
