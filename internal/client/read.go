package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"terraform-provider-andyx/internal/andyx"
)

// getter fetches the JSON of a target: Client.fresh from the node, Client.cached at most once a run.
type getter func(context.Context, target) ([]byte, error)

func (c *Client) fresh(ctx context.Context, t target) ([]byte, error) {
	return c.proven(ctx, t, c.fresh)
}

// unproven takes the node's "does not exist" at its word, so nothing may be dropped or skipped because of it.
func (c *Client) unproven(ctx context.Context, t target) ([]byte, error) {
	a := c.do(ctx, t.request(http.MethodGet), c.transient)
	c.reads.Add(1)
	switch {
	case a.status() == http.StatusNoContent && t.subroute == routeSettings:
		return nil, fmt.Errorf("%w: the node lists it, but its settings answer 204 with no body", is(t.path, andyx.ErrDamaged))
	case a.saysMissing() && t.path.Kind() == andyx.Node:
		failed := c.failure(a)
		failed.class, failed.Hint = nil, "The endpoint answered 404 to a request that every Andy X node serves. "+notTheNode
		return nil, failed
	case a.status() != http.StatusOK || !json.Valid(a.body):
		return nil, c.failure(a)
	}
	return a.body, nil
}

func (c *Client) cached(ctx context.Context, t target) ([]byte, error) {
	c.lock.activity.ifOthersWrote(c.cache.forgetAll) // such as another alias of the provider
	return c.cache.get(ctx, t, c.fresh)
}

// read fetches a target and decodes it. On failure *into is left as it was.
func read[T any](ctx context.Context, c *Client, get getter, t target, into *T, decode func([]byte, *T) error) error {
	body, err := get(ctx, t)
	if err != nil {
		return err
	}
	decoded := *into
	if err := decode(body, &decoded); err != nil {
		c.cache.forget(t)
		failed := c.failure(answer{request: t.request(http.MethodGet), resp: &http.Response{StatusCode: http.StatusOK}, body: body})
		failed.Detail += ": " + c.redactor.Replace(err.Error())
		if errors.As(err, new(unknownValuesError)) {
			failed.Hint = "The node may be newer than the provider. Upgrade the provider."
		}
		return failed
	}
	*into = decoded
	return nil
}

// Get reads an object with its settings and its own retention. A level that is damaged still has its retention.
func (c *Client) Get(ctx context.Context, path andyx.Path) (andyx.Object, error) {
	return c.readObject(ctx, c.cached, path)
}

func (c *Client) readObject(ctx context.Context, get getter, path andyx.Path) (andyx.Object, error) {
	o := andyx.Object{Path: path}
	err := c.readHead(ctx, get, &o)
	if err == nil && !path.Kind().IsLeaf() {
		err = c.readSettings(ctx, get, &o)
	}
	if path.Kind().IsLevel() && (err == nil || errors.Is(err, andyx.ErrDamaged)) {
		_, retentionErr := c.readRetention(ctx, get, &o)
		err = cmp.Or(retentionErr, err)
	}
	return o, err
}

func (c *Client) readHead(ctx context.Context, get getter, o *andyx.Object) error {
	return read(ctx, c, get, target{o.Path, routeSelf}, o, decodeHead)
}

func (c *Client) readSettings(ctx context.Context, get getter, o *andyx.Object) error {
	return read(ctx, c, get, target{o.Path, routeSettings}, o, decodeSettings)
}

// isGone reports whether the object is proven missing.
func (c *Client) isGone(ctx context.Context, path andyx.Path) (bool, error) {
	err := c.readHead(ctx, c.fresh, &andyx.Object{Path: path})
	if errors.Is(err, andyx.ErrMissing) {
		return true, nil
	}
	return false, err
}

// AwaitPendingWrite waits, within a bound, for a write that a run on this machine left unanswered. Until then,
// "missing" does not prove that a create has failed.
func (c *Client) AwaitPendingWrite(ctx context.Context) error {
	return c.lock.activity.awaitPending(ctx, c.timeouts.PendingWrite)
}

// Chain reads an object and its ancestors. andyx.ErrMissing names the highest level that is missing.
func (c *Client) Chain(ctx context.Context, path andyx.Path) (andyx.Chain, error) {
	var chain andyx.Chain
	for _, level := range path.Lineage() {
		o, err := c.Get(ctx, level)
		if errors.Is(err, andyx.ErrMissing) {
			return nil, is(level, andyx.ErrMissing)
		}
		if err != nil {
			return nil, err
		}
		chain = append(chain, o)
	}
	return chain, nil
}

// NameMissing returns andyx.ErrMissing for the highest level of path that is missing, or else fallback.
func (c *Client) NameMissing(ctx context.Context, path andyx.Path, fallback error) error {
	for _, level := range path.Lineage() {
		gone, err := c.isGone(ctx, level)
		if err != nil {
			break
		}
		if gone {
			return is(level, andyx.ErrMissing)
		}
	}
	return fallback
}
