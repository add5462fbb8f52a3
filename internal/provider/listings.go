package provider

import (
	"context"
	"sync"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/syncmap"
)

// listings holds each parent's list as a plan first saw it, so that a thousand new topics cost one request.
// The run's own creates do not refresh it: it serves only warnings, and a create reads for itself.
type listings = syncmap.Map[listing, func() (map[string]int, error)]

type listing struct {
	parent andyx.Path
	kind   andyx.Kind
}

// find reads an object that is probably not there. It fails with ErrMissing if so.
func (r *run) find(ctx context.Context, p andyx.Path) (andyx.Object, error) {
	key := listing{p.Parent(), p.Kind()}
	list := r.listed.LoadOrStore(key, sync.OnceValues(func() (map[string]int, error) { return r.client.Names(ctx, key.parent, key.kind) }))
	names, err := list()
	switch {
	case err != nil:
		return andyx.Object{}, err
	case names[p.Name()] == 0:
		return andyx.Object{}, client.ErrMissing
	}
	return r.client.Get(ctx, p)
}
