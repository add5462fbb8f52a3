package client

import (
	"context"
	"errors"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

// errStillListed is a "does not exist" that the parent's list contradicts.
var errStillListed = errors.New("is still listed")

// proven fetches a target, and fails with andyx.ErrMissing only if the parent's list, fetched with getList, agrees.
// A gateway's 404 can have the same form as the node's, and would otherwise drop a live object or token.
func (c *Client) proven(ctx context.Context, t target, getList getter) ([]byte, error) {
	var body []byte
	var answered error
	// The answers also disagree for a moment when the object comes or goes between them, so both are read again.
	agreed, err := poll(ctx, c.timeouts.ReadBack, func(ctx context.Context) (bool, error) {
		body, answered = c.unproven(ctx, t)
		if !errors.Is(answered, andyx.ErrMissing) {
			return true, nil
		}
		listed, err := c.isListed(ctx, getList, t)
		if errors.Is(err, andyx.ErrMissing) { // the parent is missing too, by the same proof
			return true, nil
		}
		return !listed, err
	})
	if err != nil {
		return nil, err
	}
	if failed, ok := errors.AsType[*RequestError](answered); ok && !agreed {
		failed.class = errStillListed
		failed.Detail += ", but the node still lists it"
		failed.Hint = "The two answers disagree, so nothing is taken to be missing. Check that no gateway answers instead " +
			"of the node, and that endpoint always leads to the same node of a cluster. Then try again."
	}
	return body, answered
}

// isListed looks for a token in its scope's list, and for the object of any other route in its parent's.
func (c *Client) isListed(ctx context.Context, get getter, t target) (bool, error) {
	if key, ok := strings.CutPrefix(string(t.subroute), string(routeTokens)+"/"); ok {
		tokens, err := c.listTokens(ctx, get, t.path)
		return hasKey(tokens, key), err
	}
	names, err := c.readNames(ctx, get, t.path.Parent(), t.path.Kind())
	return names[t.path.Name()] > 0, err
}

// beforeCreate is fresh, except that a cached list may confirm "does not exist": a thousand creates then share
// one read of it. If that list is stale, the node refuses the create.
func (c *Client) beforeCreate(ctx context.Context, t target) ([]byte, error) {
	getList := c.cached
	return c.proven(ctx, t, func(ctx context.Context, list target) ([]byte, error) {
		defer func() { getList = c.fresh }() // it is asked again only if the cached list disagreed
		return getList(ctx, list)
	})
}
