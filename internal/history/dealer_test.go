package history

import (
	"slices"

	"pgregory.net/rapid"
)

// editKind groups the edits that are ways to do the same thing.
type editKind string

const (
	adding      editKind = "add"
	changing    editKind = "change"
	renaming    editKind = "rename"
	relabelling editKind = "relabel"
	moving      editKind = "move"
	removing    editKind = "remove"
	importing   editKind = "import"
	handingOver editKind = "hand over"
	rotating    editKind = "rotate"
	reverting   editKind = "revert"
)

// deck holds a kind more than once if it has many edits.
var deck = []editKind{adding, changing, changing, changing, renaming, relabelling, relabelling, moving, removing, importing, handingOver, rotating}

// dealer chooses the steps of one case. It deals from a shuffled deck, so that a few cases reach every kind.
type dealer struct {
	hand     []editKind
	undoable string // the last step that changed a configuration
}

func (d *dealer) next(w *world) step {
	if d.undoable != "" && rapid.SampledFrom([]bool{false, true, false}).Draw(w.rt, "revert") {
		w.seen.count(reverting, "revert: "+d.undoable)
		d.undoable = "revert"
		return step{name: "revert", estate: w.previous}
	}
	for {
		if len(d.hand) == 0 {
			d.hand = rapid.Permutation(deck).Draw(w.rt, "deck")
		}
		kind := d.hand[0]
		d.hand = d.hand[1:]
		possible := slices.DeleteFunc(usableEdits(), func(e edit) bool { return e.kind != kind || len(e.targets(w.estate)) == 0 })
		if len(possible) == 0 {
			continue
		}
		e := pick(w.rt, "edit", possible)
		s := e.make(w, pick(w.rt, "target", e.targets(w.estate)))
		s.name = e.name
		w.seen.count(kind, e.name)
		if !s.waits {
			d.undoable = e.name
		}
		return s
	}
}

// pick is uniform. rapid.SampledFrom prefers the first items, which would leave the lower kinds with few edits.
func pick[T any](t *rapid.T, label string, items []T) T {
	indexes := make([]int, len(items))
	for i := range indexes {
		indexes[i] = i
	}
	return items[rapid.Permutation(indexes).Draw(t, label)[0]]
}
