package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"terraform-provider-andyx/internal/andyx"
)

// Fate is what became of an object that was to be deleted.
type Fate int

// The fates.
const (
	Gone        Fate = iota
	StillServed      // the node took the delete, and goes on serving the object
	Spared           // this run has just created or adopted the same id, so nothing was sent
	Abandoned        // it is damaged, and the node refuses a delete that would have had no effect anyway
)

// Delete sends the delete and, on a node that carries deletes out, waits until the object is gone.
// An object or ancestor that is missing is no error.
func (c *Client) Delete(ctx context.Context, path andyx.Path) (Fate, error) {
	version, err := c.Version(ctx)
	if err != nil {
		return Gone, err
	}
	var fate Fate
	err = c.exclusively(ctx, func(ctx context.Context, t turn) (err error) {
		if c.ledger.last(path) == claimed {
			fate = Spared
			return nil
		}
		defer c.cache.forgetObject(path)
		if fate, err = t.delete(ctx, path, version.Limits()); err == nil && fate == StillServed {
			c.ledger.record(path, deleted)
		}
		return err
	})
	if err != nil || fate != StillServed || version.Limits().KeepsDeleted {
		return fate, err
	}
	// The write is settled, so others need not wait for the node to get round to it.
	return Gone, c.awaitGone(ctx, path)
}

func (t turn) delete(ctx context.Context, path andyx.Path, limits andyx.Limits) (Fate, error) {
	accepted := false
	w := write{request: deleteRequest(path), parse: func(body []byte) error {
		// No read shows the mark that a delete sets, so the node's own words are the only proof.
		if _, accepted = (answer{body: body}).sentence(); !accepted && limits.KeepsDeleted {
			return errors.New("not the node's answer")
		}
		accepted = true
		return nil
	}}
	w.quirk = func(ctx context.Context) bool { // the node cannot delete a product that has no settings
		_, err := t.readObject(ctx, t.fresh, path)
		return path.Kind() == andyx.Product && errors.Is(err, ErrDamaged)
	}
	if !limits.KeepsDeleted {
		w.landed = func(ctx context.Context) (bool, error) {
			if accepted {
				return true, nil
			}
			return t.isGone(ctx, path)
		}
	}
	_, err := t.send(ctx, w)
	if failed, ok := errors.AsType[*RequestError](err); isRefusal(err) || ok && failed.Status == http.StatusInternalServerError {
		switch _, why := t.readObject(ctx, t.fresh, path); {
		case errors.Is(why, ErrMissing):
			return Gone, nil
		case errors.Is(why, ErrDamaged) && limits.KeepsDeleted:
			return Abandoned, nil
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
	gone, err := poll(ctx, c.pace.Gone, func(ctx context.Context) (bool, error) {
		if c.ledger.last(path) == claimed {
			return true, nil // it went, and this run has made it anew
		}
		return c.isGone(ctx, path)
	})
	if err == nil && !gone {
		return fmt.Errorf("the node accepted the delete, but still serves %s after %s; apply again to wait longer, or "+
			"let Terraform forget it with `terraform state rm`", path, c.pace.Gone)
	}
	return err
}
