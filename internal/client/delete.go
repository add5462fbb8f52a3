package client

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

// DeleteResult is what became of an object that was to be deleted.
type DeleteResult int

// The results.
const (
	Deleted       DeleteResult = iota
	StillServed                // the node took the delete, and goes on serving the object
	DeleteSkipped              // this run has just created or adopted the same id, so nothing was sent
	DeleteRefused              // it is damaged, and the node refuses a delete that would have had no effect anyway
)

// Delete sends the delete and, on a node that carries deletes out, waits until the object is gone.
// There it fails with ErrNotEmpty if the object holds others. An object or ancestor that is missing is no error.
func (c *Client) Delete(ctx context.Context, path andyx.Path) (DeleteResult, error) {
	version, err := c.Version(ctx)
	if err != nil {
		return Deleted, err
	}
	var result DeleteResult
	err = c.withLock(ctx, func(ctx context.Context, c lockedClient) (err error) {
		if c.JustCreated(path) {
			result = DeleteSkipped
			return nil
		}
		if !version.Limits().KeepsDeleted {
			if err := c.checkEmpty(ctx, path); err != nil {
				return err
			}
		}
		defer c.cache.forgetObject(path)
		result, err = c.delete(ctx, path, version.Limits())
		if err == nil && result == StillServed {
			c.history.record(path, actionDeleted)
		}
		return err
	})
	if err != nil || result != StillServed || version.Limits().KeepsDeleted {
		return result, err
	}
	// The write is settled, so others need not wait for the node to get round to it.
	return Deleted, c.awaitGone(ctx, path)
}

// checkEmpty leaves out the children that this run has deleted, which the node may not have removed yet.
func (c lockedClient) checkEmpty(ctx context.Context, path andyx.Path) error {
	var left []string
	for _, kind := range path.Kind().Children() {
		names, err := c.readNames(ctx, c.fresh, path, kind)
		if err != nil {
			return andyx.UnlessMissing(err)
		}
		var kept []string
		for _, name := range slices.Sorted(maps.Keys(names)) {
			if child, err := path.Child(kind, name); err != nil || !c.JustDeleted(child) {
				kept = append(kept, name)
			}
		}
		if kept != nil {
			left = append(left, fmt.Sprintf("%s (%s)", andyx.Count(len(kept), kind.String()), andyx.QuoteSome(kept)))
		}
	}
	if left != nil {
		return fmt.Errorf("%w %s", is(path, ErrNotEmpty), strings.Join(left, " and "))
	}
	return nil
}

func (c lockedClient) delete(ctx context.Context, path andyx.Path, limits andyx.Limits) (DeleteResult, error) {
	accepted := false
	w := write{request: deleteRequest(path), parse: func(body []byte) error {
		// No read shows the mark that a delete sets, so the node's own words are the only proof.
		_, accepted = (answer{body: body}).sentence()
		if !accepted && limits.KeepsDeleted {
			return errors.New("not the node's answer")
		}
		accepted = true
		return nil
	}}
	w.quirk = func(ctx context.Context) bool { // the node cannot delete a product that has no settings
		_, err := c.readObject(ctx, c.fresh, path)
		return path.Kind() == andyx.Product && errors.Is(err, andyx.ErrDamaged)
	}
	if !limits.KeepsDeleted {
		w.applied = func(ctx context.Context) (bool, error) {
			if accepted {
				return true, nil
			}
			return c.isGone(ctx, path)
		}
	}
	_, err := c.send(ctx, w)
	if failed, ok := errors.AsType[*RequestError](err); isRefusal(err) || ok && failed.Status == http.StatusInternalServerError {
		switch _, why := c.readObject(ctx, c.fresh, path); {
		case errors.Is(why, andyx.ErrMissing):
			return Deleted, nil
		case errors.Is(why, andyx.ErrDamaged) && limits.KeepsDeleted:
			return DeleteRefused, nil
		}
	}
	return StillServed, err
}

// isRefusal reports a 400 or 404, which the node uses for both "exists" and "missing" on a write.
func isRefusal(err error) bool {
	failed, ok := errors.AsType[*RequestError](err)
	return ok && (failed.Status == http.StatusBadRequest || failed.Status == http.StatusNotFound)
}

func (c *Client) awaitGone(ctx context.Context, path andyx.Path) error {
	defer c.cache.forgetTree(path)
	gone, err := poll(ctx, c.timeouts.Delete, func(ctx context.Context) (bool, error) {
		if c.JustCreated(path) {
			return true, nil // it went, and this run has made it anew
		}
		gone, err := c.isGone(ctx, path)
		if errors.Is(err, errStillListed) {
			return false, nil // a list may be the last to drop it
		}
		return gone, err
	})
	if err == nil && !gone {
		return fmt.Errorf("the node accepted the delete, but still serves %s after %s; apply again to wait longer, or "+
			"remove it from the state with `terraform state rm`", path, c.timeouts.Delete)
	}
	return err
}
