package client

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"terraform-provider-andyx/internal/andyx"
)

// cache holds what this run has read. Concurrent readers share one request, and a failure is not kept.
type cache struct {
	mu      sync.Mutex
	entries map[target]*entry
}

type entry struct {
	done chan struct{}
	body []byte
	err  error
}

func (c *cache) get(ctx context.Context, t target, load getter) ([]byte, error) {
	for {
		e, mine := c.entry(t)
		if mine {
			e.body, e.err = load(ctx, t)
			if e.err != nil && !errors.Is(e.err, ErrMissing) && !errors.Is(e.err, ErrDamaged) {
				c.forget(t)
			}
			close(e.done)
			return e.body, e.err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-e.done:
		}
		// The reader that sent the request may have given up, which says nothing about the node.
		if !errors.Is(e.err, context.Canceled) {
			return e.body, e.err
		}
	}
}

func (c *cache) entry(t target) (e *entry, created bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e = c.entries[t]; e != nil {
		return e, false
	}
	if c.entries == nil {
		c.entries = map[target]*entry{}
	}
	e = &entry{done: make(chan struct{})}
	c.entries[t] = e
	return e, true
}

func (c *cache) forget(targets ...target) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, t := range targets {
		delete(c.entries, t)
	}
}

// forgetAll drops all but the version, which no write changes.
func (c *cache) forgetAll() {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.entries, func(t target, _ *entry) bool { return t.facet != facetVersion })
}

// forgetObject drops what a write to the object itself can change.
func (c *cache) forgetObject(path andyx.Path) {
	c.forget(target{path, facetSelf}, target{path, facetSettings}, target{path, facetRetentions},
		target{path, facetTokens}, target{path.Parent(), facetOf(path.Kind())})
	for _, kind := range path.Kind().Children() {
		c.forget(target{path, facetOf(kind)})
	}
}

// forgetTree drops the object and all that went with it.
func (c *cache) forgetTree(path andyx.Path) {
	c.forgetObject(path)
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.entries, func(t target, _ *entry) bool { return slices.Contains(t.path.Lineage(), path) })
}
