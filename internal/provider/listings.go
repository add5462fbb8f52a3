package provider

import (
	"context"
	"sync"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
)

// listings holds each parent's list as a plan first saw it, so that a thousand new topics cost one request.
// The run's own creates do not refresh it: it serves only warnings, and a create reads for itself.
type listings struct {
	mu    sync.Mutex
	lists map[listing]func() (map[string]int, error)
}

type listing struct {
	parent andyx.Path
	kind   andyx.Kind
}

// find reads an object that is probably not there. It fails with ErrMissing if so.
func (r *run) find(ctx context.Context, p andyx.Path) (andyx.Object, error) {
	key, l := listing{p.Parent(), p.Kind()}, &r.listed
	l.mu.Lock()
	if l.lists == nil {
		l.lists = map[listing]func() (map[string]int, error){}
	}
	if l.lists[key] == nil {
		l.lists[key] = sync.OnceValues(func() (map[string]int, error) { return r.client.Names(ctx, key.parent, key.kind) })
	}
	list := l.lists[key]
	l.mu.Unlock()

	names, err := list()
	switch {
	case err != nil:
		return andyx.Object{}, err
	case names[p.Name()] == 0:
		return andyx.Object{}, client.ErrMissing
	}
	return r.client.Get(ctx, p)
}
