package review

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/parallel"
	"terraform-provider-andyx/internal/syncmap"
)

// delta is one object's settings before and after. A new object has its defaults before.
type delta struct {
	resource      Resource
	path          andyx.Path
	before, after andyx.Settings
	unknown       []andyx.Setting // after holds the value from before for these
	recorded      *andyx.Settings // in the state before the refresh, if that differed
	created       bool
	replaced      bool // under its own name
	happened      bool // it is on the node already, and not only planned
}

func (d *delta) changes() andyx.Changes { return andyx.Diff(d.path.Kind(), d.before, d.after) }

// touches reports whether the aspect of a level changes, or may.
func (d *delta) touches(a Aspect) bool {
	return d.path.Kind().IsLevel() && (len(d.changes().Among(a.settings())) > 0 ||
		slices.ContainsFunc(d.unknown, func(s andyx.Setting) bool { return s.Among(a.settings()) }))
}

// noteUndo is empty unless the change only puts back what the state held before the refresh.
func (d *delta) noteUndo(a Aspect) string {
	if d.recorded == nil || len(andyx.Diff(d.path.Kind(), *d.recorded, d.after).Among(a.settings())) > 0 {
		return ""
	}
	return "This plan only undoes a change that was made outside Terraform. That change may have been an emergency fix, so " +
		"find out who made it. To keep it, put the node's value into the configuration."
}

// tense picks the words for a change that is planned, or for one that has happened.
func (d *delta) tense(planned, happened string) string {
	if d.happened {
		return happened
	}
	return planned
}

// tree is a node with deltas laid over it. It is safe for concurrent use.
type tree struct {
	node   Node
	deltas syncmap.Map[andyx.Path, *delta]
	tokens *tokenReader
	// offline says that node holds only the plans' prior state. unread is then the levels whose settings it lacks.
	offline bool
	unread  map[andyx.Path]bool
}

func (t *tree) isNew(p andyx.Path) bool {
	d, ok := t.deltas.Load(p)
	return ok && d.created
}

// level reads a level's settings from the node. One that is missing has none. One that is damaged is an error,
// because nothing says whether its authorization is on.
func (t *tree) level(ctx context.Context, p andyx.Path) (andyx.Settings, error) {
	o, err := t.node.Get(ctx, p)
	if errors.Is(err, andyx.ErrMissing) {
		return andyx.Defaults(p.Kind()), nil
	}
	return o.Settings, err
}

// chainBefore reads the levels of a path as they were before the deltas.
func (t *tree) chainBefore(ctx context.Context, p andyx.Path) (chain andyx.Chain, err error) {
	for _, level := range p.Lineage()[:min(p.Kind(), andyx.Component)] {
		o := andyx.Object{Path: level}
		if d, ok := t.deltas.Load(level); ok {
			o.Settings = d.before
		} else {
			o.Settings, err = t.level(ctx, level)
		}
		if err != nil {
			return nil, err
		}
		chain = append(chain, o)
	}
	return chain, nil
}

// chainAfter returns a chain as all the deltas leave it.
func (t *tree) chainAfter(before andyx.Chain) andyx.Chain {
	chain := slices.Clone(before)
	for i, level := range chain {
		if d, ok := t.deltas.Load(level.Path); ok {
			chain[i].Settings = d.after
		}
	}
	return chain
}

// children lists, in order, what a parent held before the deltas.
func (t *tree) children(ctx context.Context, parent andyx.Path) ([]andyx.Path, error) {
	if t.isNew(parent) {
		return nil, nil
	}
	var children []andyx.Path
	for _, kind := range parent.Kind().Children() {
		names, err := t.node.Names(ctx, parent, kind)
		if unlessMissing(err) != nil {
			return nil, err
		}
		for name := range names {
			if child, err := parent.Child(kind, name); err == nil && !t.isNew(child) {
				children = append(children, child)
			}
		}
	}
	slices.SortFunc(children, andyx.Path.Compare)
	return children, nil
}

// descendants lists, in order, the objects of one kind at or below a scope.
func (t *tree) descendants(ctx context.Context, scope andyx.Path, kind andyx.Kind) (paths []andyx.Path, err error) {
	paths = []andyx.Path{scope}
	for level := scope.Kind(); level < kind && err == nil; level++ {
		paths, err = parallel.FlatMap(ctx, paths, t.children)
	}
	return paths, err
}

// standing is what applies to a component before and after all the deltas.
func (t *tree) standing(ctx context.Context, component andyx.Path) (e Effect, err error) {
	e.Before, err = t.chainBefore(ctx, component)
	if err != nil {
		return e, err
	}
	e.Path, e.After = component, t.chainAfter(e.Before)
	e.Topics, err = t.children(ctx, component)
	return e, err
}
