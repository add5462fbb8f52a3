package history

import (
	"fmt"
	"slices"
	"time"

	"pgregory.net/rapid"

	"terraform-provider-andyx/internal/sandbox"
)

// edit makes a step out of one object that it applies to.
type edit struct {
	kind    editKind
	name    string
	applies func(estate, object) bool
	make    func(*world, object) step
}

func (e edit) targets(in estate) estate {
	return in.where(func(o object) bool { return e.applies(in, o) })
}

func usableEdits() []edit {
	edits := []edit{
		{adding, "add", hasRoom, add},
		{changing, "longer TTL", hasTTL, lengthen},
		{changing, "shorter TTL", isLevel, shorten},
		{changing, "authorization", isLevel, toggleAuthorization},
		{changing, "description", hasDescription, describe},
		{renaming, "rename", hasName, rename},
		{relabelling, "relabel with moved", hasLabel, relabelWithMoved},
		{relabelling, "relabel with import", hasLabel, relabelWithImport},
		{relabelling, "relabel with nothing", hasLabel, relabel},
		{moving, "move into a module", isBlock, moveIntoModule},
		{removing, "remove", hasParent, remove},
		{importing, "import", hasRoom, importHandMade},
		{handingOver, "hand over", canBeHandedOver, handOver},
		{rotating, "rotate by trigger", isToken, changeTrigger},
		{rotating, "rotate by clock", isToken, wait},
	}
	if usesCatalog() {
		edits = append(edits, edit{moving, "move into the catalog", fitsCatalog, moveIntoCatalog})
	}
	return edits
}

// There are few names, so that one which was given up comes round again.
var names = []string{"a", "b", "c"}

// hasRoom always leaves a name free for a rename.
func hasRoom(e estate, o object) bool {
	children := e.where(func(child object) bool { return child.parent == o.serial && !child.isToken() })
	return len(childKinds[o.kind]) > 0 && len(children) < len(names)-1
}

func hasTTL(_ estate, o object) bool          { return o.retention != retention{} }
func isLevel(_ estate, o object) bool         { return o.isLevel() }
func hasDescription(_ estate, o object) bool  { return o.hasDescription() }
func hasName(_ estate, o object) bool         { return !o.isToken() }
func hasLabel(_ estate, o object) bool        { return o.form != catalog }
func isBlock(_ estate, o object) bool         { return o.form == block }
func hasParent(_ estate, o object) bool       { return o.kind != sandbox.Tenant }
func isToken(_ estate, o object) bool         { return o.isToken() }
func fitsCatalog(_ estate, o object) bool     { return !o.isToken() && o.form != catalog }
func canBeHandedOver(e estate, o object) bool { return hasParent(e, o) && o.team == platform }

func (w *world) freeName(parent serial) string {
	return pick(w.rt, "name", slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.ContainsFunc(w.estate, func(o object) bool { return o.parent == parent && o.name == name })
	}))
}

func (w *world) newLabel() string {
	w.labels++
	return fmt.Sprint("r", w.labels)
}

// newObject takes the zero object for the parent of a tenant.
func (w *world) newObject(kind sandbox.Kind, parent object) object {
	w.serials++
	o := object{serial: w.serials, parent: parent.serial, kind: kind, team: parent.team, label: w.newLabel()}
	forms := []form{block, module}
	// An entry has no reference to a parent outside the catalog, so it would not wait for that.
	if usesCatalog() && !o.isToken() && (kind == sandbox.Tenant || parent.form == catalog) {
		forms = append(forms, catalog)
	}
	o.form = pick(w.rt, "form", forms)
	if o.isToken() {
		o.dropsPrevious, o.createsFirst = rapid.Bool().Draw(w.rt, "drops previous"), rapid.Bool().Draw(w.rt, "creates first")
		return o
	}
	o.name = w.freeName(o.parent)
	if o.isLevel() {
		o.retention = pick(w.rt, "retention", []retention{{}, {}, {hard: 3072}, {soft: 1024}, {soft: 1024, hard: 2048}})
		o.authorization = pick(w.rt, "authorization", []bool{false, false, true})
	}
	return o
}

func (w *world) newChild(parent object) object {
	return w.newObject(pick(w.rt, "kind", childKinds[parent.kind]), parent)
}

func add(w *world, parent object) step { return step{estate: w.estate.with(w.newChild(parent))} }

func lengthen(w *world, o object) step {
	longer := retention{o.retention.soft + o.retention.soft/4, o.retention.hard + o.retention.hard/4}
	// A level that loses its retention inherits one, which can also be shorter.
	o.retention = pick(w.rt, "longer", []retention{longer, longer, {}})
	return step{estate: w.estate.with(o)}
}

func shorten(w *world, o object) step {
	if o.retention == (retention{}) {
		o.retention.hard = 1024
	}
	o.retention = retention{o.retention.soft / 2, o.retention.hard / 2}
	return step{estate: w.estate.with(o)}
}

func toggleAuthorization(w *world, o object) step {
	o.authorization = !o.authorization
	return step{estate: w.estate.with(o)}
}

func describe(w *world, o object) step {
	o.description = pick(w.rt, "description", slices.DeleteFunc([]string{"", "one", "two"}, func(d string) bool { return d == o.description }))
	return step{estate: w.estate.with(o)}
}

func rename(w *world, o object) step {
	o.name = w.freeName(o.parent)
	return step{estate: w.estate.with(o)}
}

func relabel(w *world, o object) step {
	o.label = w.newLabel()
	return step{estate: w.estate.with(o)}
}

func relabelWithMoved(w *world, o object) step {
	return step{estate: relabel(w, o).estate, moves: true}
}

func relabelWithImport(w *world, o object) step {
	return step{estate: relabel(w, o).estate, imports: map[serial]string{o.serial: w.held(o).ID}}
}

func moveIntoModule(w *world, o object) step {
	o.form = module
	return step{estate: w.estate.with(o), moves: true}
}

// moveIntoCatalog takes the team's levels above the object along, so that each entry waits for its parent.
func moveIntoCatalog(w *world, o object) step {
	moved := w.estate.lineage(o).of(o.team)
	for i := range moved {
		moved[i].form = catalog
	}
	return step{estate: w.estate.with(moved...), moves: true}
}

func remove(w *world, top object) step {
	return step{estate: w.estate.where(func(o object) bool { return !w.estate.within(top, o) })}
}

// importHandMade imports what a client or an operator has made, or an object that was destroyed and is still served.
func importHandMade(w *world, parent object) step {
	o := w.newChild(parent)
	after := w.estate.with(o)
	id, parentID := after.id(o), after.id(parent)
	if o.isToken() {
		expiry := w.now.Add(validForDays * day).Format(time.RFC3339)
		id += "/" + w.node.IssueToken(parentID, fmt.Sprintf(`{"description":"","expireDate":%q,"roles":["Produce"]}`, expiry))
	} else {
		w.node.Check(w.node.Connect(o.kind, parentID, o.name))
	}
	return step{estate: after, imports: map[serial]string{o.serial: id}}
}

func handOver(w *world, top object) step {
	s := step{estate: w.estate, imports: map[serial]string{}}
	s.handedOver = w.estate.of(platform).where(func(o object) bool { return w.estate.within(top, o) })
	for _, o := range s.handedOver {
		s.imports[o.serial] = w.held(o).ID
		o.team = guest
		s.estate = s.estate.with(o)
	}
	return s
}

func changeTrigger(w *world, o object) step {
	o.generation++
	return step{estate: w.estate.with(o)}
}

func wait(w *world, _ object) step { return step{estate: w.estate, waits: true} }
