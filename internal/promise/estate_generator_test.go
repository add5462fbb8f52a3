package promise

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// grow adds an object and what lies below it.
func (g *generator) grow(parent *resource, name string) {
	r := &resource{label: name, parent: parent}
	isNew := false
	if parent != nil {
		r.label, r.kind = parent.label+"_"+name, childKind(parent, name)
		isNew = parent.before == nil || g.sometimes(newObjects, 8) || g.theme == newcomers && r.kind == component && g.oneIn(2)
		g.assign(r, isNew, r.kind < topic && g.has[literalIDs] && !g.oneIn(4))
	}
	if !isNew {
		r.before = &block{name: name, settings: g.settings(r.kind)}
	}
	if r.team != nobody && (!r.refersToParent() || parent.after != nil) {
		g.edit(r, name)
	}
	if r.before == nil && r.after == nil {
		return
	}
	g.resources = append(g.resources, r)
	for _, child := range g.childNames(r.kind) {
		g.grow(r, child)
	}
}

func childKind(parent *resource, name string) int {
	return kindOf(strings.Repeat("/", parent.kind+1) + name)
}

// assign chooses the team, and how the resource names its parent.
func (g *generator) assign(r *resource, isNew, literal bool) {
	parent := r.parent
	if r.team = parent.team; parent.before == nil {
		r.literal = parent.idIsKnown() && g.sometimes(literalIDs, 10)
		return
	}
	if r.team == nobody || g.oneIn(3) {
		r.team = g.number(g.teamCount)
	}
	if !isNew && (g.oneIn(12) || r.kind == topic && !g.holdsTopic()) {
		r.team = nobody
	}
	r.literal = literal || r.team != parent.team || r.team == nobody
}

// holdsTopic is seldom true, because a topic has no setting to edit, and its plan is the dearest.
func (g *generator) holdsTopic() bool { return g.theme == handovers || g.sometimes(heldTopics, 2) }

func (g *generator) childNames(kind int) []string {
	names := []string{"a", "b"}
	switch {
	case kind == tenant && g.theme == holdout:
		return names
	case kind < topic && !g.has[siblings]:
		return names[:1]
	case kind == tenant:
		return names[:pick(g, 1, 1, 1, 2)]
	case kind == product:
		return names[:pick(g, 1, 2)]
	case kind == component:
		return names[:pick(g, 1, 1, 1, 1, 0, 2)]
	case kind == topic && g.has[clients] && (g.aboutAccess() || g.theme == handovers || g.oneIn(3)):
		return pick(g, []string{"writer"}, []string{"reader"}, []string{"writer", "reader"}, []string{"reader", "auditor"})
	}
	return nil
}

func (g *generator) aboutAccess() bool { return g.theme == access || g.theme == credentials }

func (g *generator) settings(kind int) (s settings) {
	if kind >= topic || g.theme == holdout && kind > tenant {
		return s
	}
	if g.theme == relay || g.theme == parting {
		return pick(g, settings{hard: 1 + kind}, settings{hard: 1 + kind}, settings{auth: kind > tenant})
	}
	if g.theme == overrides && kind > tenant || !g.aboutAccess() && g.oneIn(2) {
		s.soft, s.hard = g.retention()
	}
	switch g.theme {
	case access, holdout:
		s.auth = g.oneIn(2)
	case anything, handovers:
		s.auth = g.oneIn(3)
	case credentials:
		s.auth = !g.oneIn(3)
	}
	s.inactive = kind == tenant && g.sometimes(variants, 6)
	return s
}

func (g *generator) retention() (soft, hard int) {
	a, b := 1+g.number(longest), 1+g.number(longest)
	ttls := pick(g, [2]int{0, a}, [2]int{a, 0}, [2]int{0, a}, [2]int{a, 0}, [2]int{min(a, b), max(a, b)})
	return ttls[0], ttls[1]
}

func (g *generator) edit(r *resource, name string) {
	b := &block{name: name, settings: g.settings(r.kind)}
	r.after = b
	switch {
	case r.before == nil:
	case (g.theme == relay || g.theme == parting) && r.kind == tenant:
		b.settings = settings{hard: pick(g, 0, longest), auth: g.oneIn(2)}
	case g.theme == relay:
		b.settings = settings{}
	case g.theme == parting, !g.has[settingEdits] && !g.oneIn(4):
		b.settings = r.before.settings
	case g.theme == holdout && r.kind == tenant:
		b.soft, b.hard = 0, 1
	case g.theme == overrides && r.kind == tenant:
		b.soft, b.hard = g.retention()
	case g.theme == overrides && !g.oneIn(8):
		b.soft, b.hard = 0, 0
	case g.oneIn(4), (g.theme == credentials || g.theme == handovers) && g.oneIn(2):
		b.settings = r.before.settings
	}
	b.variant = (isClient(r.kind) || variantFlags[r.kind] != "") && g.sometimes(variants, 10)
	b.omitsPosition = r.kind == subscription && r.before == nil && g.has[variants]
	if g.sometimes(unknowns, 8) {
		arguments := r.arguments(b)
		delete(arguments, "deletion_protection")
		if r.before != nil && r.kind == tenant {
			delete(arguments, "name")
		}
		b.unknown = pick(g, append(slices.Sorted(maps.Keys(arguments)), "")...)
	}
	if r.before == nil {
		return
	}
	if g.oneIn(16) || g.theme == handovers && g.oneIn(3) {
		g.handOver(r)
	}
	if g.theme == handovers && r.after != nil && (r.standing == tainted || !r.mayBeDestroyed()) && g.sometimes(protection, 4) {
		r.before.protected, b.protected = true, true
	}
}

func (g *generator) handOver(r *resource) {
	choices := slices.DeleteFunc([]feature{imports, takenNames, destroys, renames, replacements, taints}, func(f feature) bool { return !g.has[f] })
	if len(choices) == 0 {
		return
	}
	switch choice := pick(g, choices...); {
	case choice == imports && r.newID() == r.oldID() && r.idIsKnown():
		r.standing = imported
	case choice == takenNames && r.newID() == r.oldID() && g.mayBeTaken(r):
		r.standing = taken
	case r.kind == tenant:
	case choice == destroys:
		r.after = nil
	case choice == renames:
		r.after.name += "2"
	case choice == replacements:
		r.replace = true
	case choice == taints:
		r.standing = tainted
	}
}

// mayBeTaken leaves out a gap in the promise: review passes a create whose id is unknown, and without adoption its apply
// fails if that id is taken.
func (g *generator) mayBeTaken(r *resource) bool { return g.adopts || r.idIsKnown() }

// drawStrangers takes some of the names that objects are renamed to, and misspells some parents.
func (g *generator) drawStrangers() {
	for _, r := range slices.Clone(g.resources) {
		switch {
		case r.after == nil:
		case r.before != nil && r.after.name != r.before.name && path.Dir(r.newID()) == r.parent.oldID() && g.mayBeTaken(r) && g.oneIn(3):
			g.occupy(r.parent, r.after.name)
		case r.before == nil && r.literal && r.parent.before != nil && g.oneIn(8):
			r.parent = &resource{kind: r.parent.kind, team: nobody, parent: r.parent.parent, before: &block{name: r.parent.before.name + "misspelt"}}
		}
	}
}

// occupy adds an object that no state holds, down to a topic.
func (g *generator) occupy(parent *resource, name string) {
	r := &resource{label: parent.label + "_" + name, kind: childKind(parent, name), team: nobody, parent: parent, literal: true}
	r.before = &block{name: name, settings: g.settings(r.kind)}
	if g.resources = append(g.resources, r); r.kind < topic {
		g.occupy(r, "a")
	}
}
