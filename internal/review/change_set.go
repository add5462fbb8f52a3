package review

import (
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/harm"
)

// changeSet indexes the changes to objects that are known so far.
type changeSet struct {
	declaredBy  map[andyx.Path]*Change // the first resource that declares each object
	created     map[andyx.Path]bool    // the node did not have it before the run
	destroyedBy map[andyx.Path]*Change // a delete is sent for it
	held        map[andyx.Path]bool    // a client that a state has, before the run or after it

	// levels keeps the settings from before the run, so that an apply compares the same things as its plan did.
	levels   map[andyx.Path]harm.Level
	causes   map[*harm.Change]*Change
	newIn    map[andyx.Path][]andyx.Path // by parent
	newNames map[andyx.Path]string       // by the id with the name in lower case

	keptBy, revokedBy map[andyx.TokenID]*TokenChange
}

func newChangeSet() *changeSet {
	return &changeSet{
		declaredBy: map[andyx.Path]*Change{}, created: map[andyx.Path]bool{}, destroyedBy: map[andyx.Path]*Change{},
		levels: map[andyx.Path]harm.Level{}, causes: map[*harm.Change]*Change{}, newIn: map[andyx.Path][]andyx.Path{}, newNames: map[andyx.Path]string{},
		held: map[andyx.Path]bool{}, keptBy: map[andyx.TokenID]*TokenChange{}, revokedBy: map[andyx.TokenID]*TokenChange{},
	}
}

// add makes a change known to the checks of the others.
func (s *changeSet) add(c *Change) {
	if c.Kind.IsLeaf() {
		s.held[c.From], s.held[c.To] = true, true
	}
	if c.To.IsObject() && s.declaredBy[c.To] == nil {
		s.declaredBy[c.To] = c
	}
	if c.destroys() {
		s.destroyedBy[c.From] = c
	}
	if c.isNew {
		s.addNew(c)
	}
	if c.target.Kind().IsLevel() && c.writes() {
		s.addLevel(c)
	}
}

func (s *changeSet) addToken(c *TokenChange) {
	if !c.writes() {
		s.keptBy[c.Prior.TokenID] = c
	}
	for _, id := range c.revoked() {
		s.revokedBy[id] = c
	}
}

func (s *changeSet) addNew(c *Change) {
	if !s.created[c.To] {
		s.newIn[c.To.Parent()] = append(s.newIn[c.To.Parent()], c.To)
	}
	s.created[c.To] = true
	folded := inLowerCase(c.To)
	if first, taken := s.newNames[folded]; !taken {
		s.newNames[folded] = c.To.Name()
	} else if first != c.To.Name() {
		c.caseTwin = max(c.caseTwin, first)
	}
}

func (s *changeSet) addLevel(c *Change) {
	level, known := s.levels[c.target]
	if !known {
		level = harm.Level{Path: c.target, Before: c.before, New: c.isNew}
		if deleted := s.destroyedBy[c.target]; c.isNew && deleted != nil { // an apply sees a replacement as two changes
			level.Before, level.New = deleted.Prior, false
		}
	}
	c.level = &harm.Change{After: c.after, Unknown: c.unknownInherited()}
	level.Changes = append(level.Changes, c.level)
	s.levels[c.target], s.causes[c.level] = level, c
}

// isRemoved reports whether the changes destroy an object, and none declares it again.
func (s *changeSet) isRemoved(p andyx.Path) bool {
	return s.destroyedBy[p] != nil && s.declaredBy[p] == nil
}

func inLowerCase(p andyx.Path) andyx.Path {
	folded, _ := p.Parent().Child(p.Kind(), strings.ToLower(p.Name())) // the name is valid in any letter case
	return folded
}
