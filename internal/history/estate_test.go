package history

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/sandbox"
)

// token stands beside the node's kinds, because an edit treats a token like any other child of its scope.
const token sandbox.Kind = "token"

var childKinds = map[sandbox.Kind][]sandbox.Kind{
	sandbox.Tenant:    {sandbox.Product, token},
	sandbox.Product:   {sandbox.Component, token},
	sandbox.Component: {sandbox.Topic, token},
	sandbox.Topic:     {sandbox.Subscription, sandbox.Producer},
}

// form is how an object is written down.
type form int

const (
	block form = iota
	module
	catalog
)

// teamID names a state. No object of the platform lies below one of the guest, so the platform can always apply first.
type teamID int

const (
	platform teamID = iota
	guest
)

// serial identifies an object through all edits. The tenant's parent is 0.
type serial int

// retention is in days, with 0 for no TTL.
type retention struct{ soft, hard int64 }

type object struct {
	serial, parent serial
	kind           sandbox.Kind
	name, label    string
	form           form
	team           teamID

	retention     retention
	authorization bool
	description   string

	generation                  int // a token's rotation_triggers
	dropsPrevious, createsFirst bool
}

func (o object) isToken() bool { return o.kind == token }

func (o object) isNamed() bool { return !o.isToken() }

func (o object) isLevel() bool {
	return o.kind == sandbox.Tenant || o.kind == sandbox.Product || o.kind == sandbox.Component
}

// hasDescription leaves out the kinds whose description v3.0.x cannot change.
func (o object) hasDescription() bool { return o.kind == sandbox.Product || o.kind == sandbox.Topic }

func (o object) resourceType() string { return "andyx_" + string(o.kind) }

// estate is what the configurations of both teams declare, parents first.
type estate []object

func (e estate) find(s serial) (object, bool) {
	i := slices.IndexFunc(e, func(o object) bool { return o.serial == s })
	if i < 0 {
		return object{}, false
	}
	return e[i], true
}

func (e estate) where(keep func(object) bool) estate {
	return slices.DeleteFunc(slices.Clone(e), func(o object) bool { return !keep(o) })
}

func (e estate) of(team teamID) estate { return e.where(func(o object) bool { return o.team == team }) }

// with is a copy in which these objects are replaced or added.
func (e estate) with(objects ...object) estate {
	e = slices.Clone(e)
	for _, changed := range objects {
		if i := slices.IndexFunc(e, func(o object) bool { return o.serial == changed.serial }); i >= 0 {
			e[i] = changed
		} else {
			e = append(e, changed)
		}
	}
	return e
}

// lineage runs from the tenant down to the object itself.
func (e estate) lineage(o object) estate {
	if parent, ok := e.find(o.parent); ok {
		return append(e.lineage(parent), o)
	}
	return estate{o}
}

// within reports whether o is top, or lies below it.
func (e estate) within(top, o object) bool {
	_, found := e.lineage(o).find(top.serial)
	return found
}

// id is the object's path, and for a token that of its scope.
func (e estate) id(o object) string {
	parent, ok := e.find(o.parent)
	switch {
	case !ok:
		return o.name
	case o.isToken():
		return e.id(parent)
	}
	return e.id(parent) + "/" + o.name
}

func (e estate) address(o object) string {
	switch o.form {
	case module:
		return fmt.Sprintf("module.%s.%s.this", o.label, o.resourceType())
	case catalog:
		return fmt.Sprintf("module.catalog.%s.this[%q]", o.resourceType(), e.id(o))
	}
	return o.resourceType() + "." + o.label
}
