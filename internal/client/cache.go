package client

import (
	"bytes"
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
	// names is the body of a list that addName has extended, so that it is not decoded again for each new object.
	names map[string]int
}

func (c *cache) get(ctx context.Context, t target, load getter) ([]byte, error) {
	for {
		e, mine := c.entry(t)
		if mine {
			e.body, e.err = load(ctx, t)
			if e.err != nil && !errors.Is(e.err, andyx.ErrMissing) && !errors.Is(e.err, andyx.ErrDamaged) {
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
	e = c.entries[t]
	if e != nil {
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

// forgetAll drops all but the version and the cluster, which no write changes.
func (c *cache) forgetAll() {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.entries, func(t target, _ *entry) bool { return t.subroute != routeVersion && t.subroute != routeCluster })
}

// forgetObject drops what a write to the object itself can change.
func (c *cache) forgetObject(path andyx.Path) {
	c.forget(target{path, routeSelf}, target{path, routeSettings}, target{path, routeRetentions},
		target{path, routeTokens})
	for _, kind := range path.Kind().Children() {
		c.forget(target{path, listRoute(kind)})
	}
}

// forgetTree drops the object and all that went with it.
func (c *cache) forgetTree(path andyx.Path) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.entries, func(t target, _ *entry) bool { return t == listOf(path) || slices.Contains(t.path.Lineage(), path) })
}

// addName puts a new object into its parent's list. Forgetting the list instead would make an apply of a
// thousand topics read it a thousand times, because Terraform plans each one again before it creates it.
func (c *cache) addName(path andyx.Path) {
	c.mu.Lock()
	defer c.mu.Unlock()
	list := listOf(path)
	e := c.entries[list]
	delete(c.entries, list)
	if e == nil {
		return
	}
	select {
	case <-e.done:
	default:
		return // a read in flight may have begun before the write
	}
	extended := &entry{done: e.done, body: e.body, names: maps.Clone(e.names)}
	if e.err != nil || e.names == nil && countNames(e.body, &extended.names) != nil {
		return
	}
	if name := path.Name(); len(extended.names) == 0 {
		extended.body, extended.names[name] = encode([]string{name}), 1
	} else if extended.names[name] == 0 {
		open := bytes.TrimSuffix(bytes.TrimSpace(e.body), []byte("]"))
		extended.body, extended.names[name] = slices.Concat(open, []byte(","), encode(name), []byte("]")), 1
	}
	c.entries[list] = extended
}

// names is nil unless addName has made this body of a list. The caller must not change it.
func (c *cache) names(list target, body []byte) map[string]int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[list]; e != nil && e.names != nil && bytes.Equal(e.body, body) {
		return e.names
	}
	return nil
}
