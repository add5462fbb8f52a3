package provider

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/syncmap"
)

// plannedObjects is what this plan does to the objects that it changes. Terraform plans a parent before
// the children that refer to it, so a child finds its ancestors here.
type plannedObjects struct {
	syncmap.Map[andyx.Path, plannedObject]
}

type plannedObject struct {
	andyx.Settings
	unknown    []andyx.Setting // these have their present value in Settings
	endangered bool            // it is emptied if its resource is tainted, which a plan cannot see
	isNew      bool            // the node does not have it yet
	emptied    bool            // it is deleted with all that it holds, and made again
}

func (o plannedObject) lacks(setting andyx.Setting) bool { return slices.Contains(o.unknown, setting) }

// above reports whether the plan changes an ancestor of p in a way that passes the test.
func (o *plannedObjects) above(p andyx.Path, test func(plannedObject) bool) bool {
	return slices.ContainsFunc(p.Parent().Lineage(), func(level andyx.Path) bool {
		object, ok := o.Load(level)
		return ok && test(object)
	})
}

func isNew(o plannedObject) bool        { return o.isNew }
func isEmptied(o plannedObject) bool    { return o.emptied }
func isEndangered(o plannedObject) bool { return o.endangered }
func isChanged(plannedObject) bool      { return true }

// ancestors returns the levels above p as they are now, and as the plan leaves them. One that is missing
// has no settings.
func (r *run) ancestors(ctx context.Context, p andyx.Path) (now, then andyx.Chain, err error) {
	for _, level := range p.Parent().Lineage() {
		o := andyx.Object{Path: level}
		planned, changes := r.planned.Load(level)
		if !planned.isNew {
			if o, err = r.client.Get(ctx, level); err != nil && !errors.Is(err, client.ErrMissing) {
				return nil, nil, err
			}
		}
		now = append(now, o)
		if changes {
			o.Settings = planned.Settings
		}
		then = append(then, o)
	}
	return now, then, nil
}
