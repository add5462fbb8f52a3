// These tests try every case of pure functions. The race detector would find nothing, and make them ten times slower.
//go:build !race

package harm_test

import (
	"slices"
	"testing"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/harm"
)

// settings is what each level can have.
type settings struct {
	known []level
	// Unknown values multiply the cases, so they are mixed with only a few known ones.
	few, unknown []level
}

var (
	someTTLs = settings{
		known: []level{{}, {hard: day}, {hard: 3 * day}, {soft: day}},
		few:   []level{{}, {hard: 2 * day}}, unknown: []level{{soft: anyTTL, hard: anyTTL}},
	}
	manyTTLs = settings{
		known: []level{{}, {hard: day}, {hard: 3 * day}, {soft: day}, {soft: 2 * day}, {soft: day, hard: 2 * day}},
		few:   someTTLs.few, unknown: []level{{soft: anyTTL, hard: anyTTL}, {soft: day, hard: anyTTL}},
	}
	flags = settings{
		known: []level{{}, {auth: on}, {inactive: on}, {auth: on, inactive: on}},
		few:   []level{{}, {auth: on}, {inactive: on}}, unknown: []level{{auth: anyFlag}, {inactive: anyFlag}},
	}
)

// subject is a check, with the oracle that it must agree with.
type subject struct {
	check  harm.Check
	oracle oracle
	settings
	created []int // how many levels its runs create
}

var (
	existing = []int{0}
	created  = []int{1, 2, 3}
	either   = []int{0, 1, 2, 3}
)

var subjects = map[string]subject{
	"DeletesSooner":           {harm.DeletesSooner, lostMessages, manyTTLs, existing},
	"LosesHardTTL":            {harm.LosesHardTTL, unlimited, someTTLs, existing},
	"EscapesHardTTL":          {harm.EscapesHardTTL, escaped, someTTLs, either},
	"DeletesWithin worsens":   {harm.DeletesWithin(3 * day).Worsens, lostWithin(3 * day), someTTLs, existing},
	"DeletesWithin holds":     {harm.DeletesWithin(3 * day).Holds, lostWithin(3 * day).since(node{}), someTTLs, created},
	"KeepsLongerThan worsens": {harm.KeepsLongerThan(day).Worsens, keptBeyond(day), someTTLs, existing},
	"KeepsLongerThan holds":   {harm.KeepsLongerThan(day).Holds, keptBeyond(day).since(node{{hard: day}}), someTTLs, created},
	"Opens":                   {harm.Opens, opened, flags, existing},
	"IsOpen holds":            {harm.Condition(harm.IsOpen).Holds, oracle(opened).since(node{{auth: on}}), flags, created},
	"LocksOut":                {harm.LocksOut, lockedOut, flags, either},
	"DropsToken":              {harm.DropsToken, droppedTokens, flags, existing},
}

func TestCertainFindsTheHarmOfEveryMixAndNoOther(t *testing.T) {
	for name, s := range subjects {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, n := range s.created {
				s.agrees(t, runs(s.known, nil, n))
			}
		})
	}
}

func TestCertainAndPossibleFindTheHarmOfEveryUnknownValueAndNoOther(t *testing.T) {
	for name, s := range subjects {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, n := range s.created {
				s.agrees(t, runs(s.few, s.unknown, n))
			}
		})
	}
}

// agrees checks the runs, which must include each part of each of them.
func (s subject) agrees(t *testing.T, all []run) {
	found := make(map[run][3][]harm.Harm, len(all))
	for _, r := range all {
		found[r] = s.find(t, r)
	}
	harmful := false
	for _, r := range all {
		done := s.harmsOf(r, r.mixes()...)
		harmful = harmful || len(done) > 0
		byLevel := found[r]
		if missed := notCovered(done, slices.Concat(byLevel[:]...)); missed != nil {
			t.Fatalf("%v:\nno change has the harm %+v", r, missed)
		}
		for _, inTurn := range foundInTurn(r, found) {
			if missed := notCovered(done, inTurn); missed != nil {
				t.Fatalf("%v:\nin one order of the changes, none has the harm %+v", r, missed)
			}
		}
	}
	if !harmful {
		t.Error("no run does harm")
	}
}

// foundInTurn lists, for each order in which the changes can become known, what is found for each with those before it.
func foundInTurn(r run, found map[run][3][]harm.Harm) (byOrder [][]harm.Harm) {
	if len(r.changed()) == 0 {
		return [][]harm.Harm{nil}
	}
	for _, last := range r.changed() {
		switch {
		case !r.creates(last):
			for _, earlier := range foundInTurn(r.without(last), found) {
				byOrder = append(byOrder, slices.Concat(earlier, found[r][last]))
			}
		case last == len(paths)-1: // until then there was no component to judge
			byOrder = append(byOrder, found[r][last])
		}
	}
	return byOrder
}

// find lists what Certain and Possible find for each level's change, and checks that it is true.
func (s subject) find(t *testing.T, r run) (found [3][]harm.Harm) {
	lineage, mixes := r.lineage(), r.mixes()
	for _, i := range r.changed() {
		cause := lineage[i].Changes[0]
		certain, possible := lineage.Certain(cause, s.check), lineage.Possible(cause, s.check)
		for _, e := range slices.Concat(certain, possible) {
			mix := r.nodeOf(lineage, e.Mix)
			if mix[i] != r.after[i] || !slices.Contains(mixes, mix) {
				t.Fatalf("%v:\nthe change to %s cannot lead to %v", r, paths[i], mix)
			}
			done := s.harmsOf(r, mix)
			if slices.ContainsFunc(e.Harms, func(h harm.Harm) bool { return !slices.Contains(done, h) }) {
				t.Fatalf("%v:\n%v does %+v, and not %+v", r, mix, done, e.Harms)
			}
			found[i] = append(found[i], e.Harms...)
		}
		for _, e := range certain {
			if value, spared := s.valueWithout(r, r.nodeOf(lineage, e.Mix), e.Harms); spared {
				t.Fatalf("%v:\n%+v is not certain: %v does less", r, e.Harms, value)
			}
		}
		for _, e := range possible {
			if _, spared := s.valueWithout(r, r.nodeOf(lineage, e.Mix), e.Harms); !spared {
				t.Fatalf("%v:\n%+v is not only possible: every value does it", r, e.Harms)
			}
		}
	}
	return found
}

// harmsOf lists the harm of some mixes, for every value of what is not known.
func (s subject) harmsOf(r run, mixes ...node) (harms []harm.Harm) {
	for _, mix := range mixes {
		for _, value := range mix.values() {
			for _, h := range s.oracle(r.before, value) {
				if !slices.Contains(harms, h) {
					harms = append(harms, h)
				}
			}
		}
	}
	return harms
}

// valueWithout finds a value of a mix that does less than the harms.
func (s subject) valueWithout(r run, mix node, harms []harm.Harm) (node, bool) {
	for _, value := range mix.values() {
		if notCovered(harms, s.oracle(r.before, value)) != nil {
			return value, true
		}
	}
	return node{}, false
}

func notCovered(harms, by []harm.Harm) (missed []harm.Harm) {
	for _, h := range harms {
		if !h.CoveredBy(by) {
			missed = append(missed, h)
		}
	}
	return missed
}

func TestTheHarmOfARunIsFoundWhateverItsUnseenLevelsHave(t *testing.T) {
	for name, s := range subjects {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			find := group.Memoize(s.findWithUnseenLevels)
			for _, r := range runs(s.known[:4], nil, s.created[0]) {
				found := find(r.onlyChanges())
				if missed := notCovered(s.harmsOf(r, r.mixes()...), found); missed != nil {
					t.Fatalf("%v:\nwithout the levels that stay, no change has the harm %+v", r, missed)
				}
			}
		})
	}
}

// findWithUnseenLevels is for a caller that sees no level but those that change.
func (s subject) findWithUnseenLevels(r run) (found []harm.Harm) {
	lineage := r.lineage()
	for i, l := range lineage {
		if l.Changes == nil {
			lineage[i].Unseen, lineage[i].Changes = true, []*harm.Change{changeOf(level{}, level{anyTTL, anyTTL, anyFlag, anyFlag})}
		}
	}
	for _, i := range r.changed() {
		cause := lineage[i].Changes[0]
		for _, e := range slices.Concat(lineage.Certain(cause, s.check), lineage.Possible(cause, s.check)) {
			found = append(found, e.Harms...)
		}
	}
	return found
}

func TestAtEndFindsTheHarmThatIsLeftAtTheEnd(t *testing.T) {
	for _, s := range []subject{subjects["DeletesSooner"], subjects["Opens"], subjects["LocksOut"], subjects["DropsToken"]} {
		for _, r := range runs(s.known[:3], nil, 0) {
			lineage, left := r.lineage(), s.oracle(r.before, r.after)
			var found []harm.Harm
			for _, i := range r.changed() {
				for _, e := range lineage.AtEnd(lineage[i].Changes[0], s.check) {
					found = append(found, e.Harms...)
				}
			}
			if notCovered(left, found) != nil || notCovered(found, left) != nil {
				t.Fatalf("%v:\nfound %+v, want %+v", r, found, left)
			}
		}
	}
}

func TestAChangeIsNotBlamedForAnotherLevelsHarm(t *testing.T) {
	lineage := run{before: node{{hard: 3 * day}}, after: node{{hard: 2 * day}, {}, {hard: day}}}.lineage()
	for level, want := range map[int]andyx.TTL{0: 2 * day, 2: day} {
		effects := lineage.Certain(lineage[level].Changes[0], harm.DeletesSooner)
		if len(effects) != 1 || !slices.Equal(effects[0].Harms, []harm.Harm{{ShortTTL: andyx.Keep(want)}}) {
			t.Errorf("%s has the effects %+v, want one TTL of %s", paths[level], effects, want)
		}
	}
}

func TestEachOfTwoChangesToOneLevelIsMixedWithTheOthers(t *testing.T) {
	lineage := run{before: node{{hard: 3 * day}, {hard: 3 * day}}, after: node{{hard: day}}}.lineage()
	lineage[0].Changes = append(lineage[0].Changes, changeOf(level{}, level{hard: 2 * day}))
	for range 2 {
		slices.Reverse(lineage[0].Changes)
		effects := lineage.Certain(lineage[1].Changes[0], harm.DeletesSooner)
		if len(effects) != 1 || !slices.Equal(effects[0].Harms, []harm.Harm{{ShortTTL: andyx.Keep(day)}}) {
			t.Errorf("got %+v, want only the shorter TTL", effects)
		}
	}
}
