package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"

	"terraform-provider-andyx/internal/andyx"
)

// Update changes the settings that differ between prior and planned, and leaves the others as the node holds them.
// It fails with ErrConflict, before any write, if one of those holds a third value. Also with an error it returns
// what the node was last seen to hold, or nil if it could not be read.
func (c *Client) Update(ctx context.Context, path andyx.Path, prior, planned andyx.Settings) (*andyx.Object, error) {
	var seen *andyx.Object
	err := c.withLock(ctx, func(ctx context.Context, c lockedClient) error {
		defer c.cache.forgetObject(path)
		have, err := c.readObject(ctx, c.fresh, path)
		if errors.Is(err, andyx.ErrMissing) {
			return c.NameMissing(ctx, path, err)
		}
		if err != nil {
			return err
		}
		seen = &have
		want, conflicts := andyx.Merge(path.Kind(), prior, planned, have.Settings)
		if len(conflicts) > 0 {
			return fmt.Errorf("%w: %s", is(path, ErrConflict), conflicts)
		}
		if err := c.guard(ctx, path); err != nil {
			return err
		}
		return c.converge(ctx, seen, want)
	})
	return seen, err
}

// converge writes what differs, and keeps have at what each confirming read showed.
func (c lockedClient) converge(ctx context.Context, have *andyx.Object, want andyx.Settings) error {
	kind := have.Path.Kind()
	if kind.IsLeaf() && have.Settings != want {
		return fmt.Errorf("the node cannot update a %s, so these settings %w: %s", kind, ErrFixed, andyx.Diff(kind, have.Settings, want))
	}
	for _, step := range []func(context.Context, *andyx.Object, andyx.Settings) error{
		c.writeDescription, c.writeSettings, c.writeRetention, c.writeActive,
	} {
		// One setting that does not stick is no reason to hold back the others.
		if err := step(ctx, have, want); err != nil && !errors.Is(err, ErrNotStored) {
			return err
		}
	}
	if left := andyx.Diff(kind, have.Settings, want); len(left) > 0 {
		return fmt.Errorf("%w. These changes are missing: %s", ErrNotStored, left)
	}
	return nil
}

// ensure sends r unless holds is true already, and rereads until it is.
func (c lockedClient) ensure(ctx context.Context, r request, holds func() bool, reread func(context.Context) error) error {
	if holds() {
		return nil
	}
	_, err := c.send(ctx, write{request: r, applied: func(ctx context.Context) (bool, error) {
		err := reread(ctx)
		return err == nil && holds(), err
	}})
	return err
}

func (c lockedClient) writeDescription(ctx context.Context, have *andyx.Object, want andyx.Settings) error {
	r := target{have.Path, routeSelf}.request(http.MethodPut)
	r.query = descriptionQuery(want.Description)
	return c.ensure(ctx, r,
		func() bool { return have.Description == want.Description },
		func(ctx context.Context) error { return c.readHead(ctx, c.fresh, have) })
}

func (c lockedClient) writeSettings(ctx context.Context, have *andyx.Object, want andyx.Settings) error {
	kind := have.Path.Kind()
	r := target{have.Path, routeSettings}.request(http.MethodPut)
	r.body = encodeSettings(kind, want)
	return c.ensure(ctx, r,
		func() bool { return bytes.Equal(encodeSettings(kind, have.Settings), r.body) },
		func(ctx context.Context) error { return c.readSettings(ctx, c.fresh, have) })
}

func (c lockedClient) writeActive(ctx context.Context, have *andyx.Object, want andyx.Settings) error {
	route := target{have.Path, "/deactivate"}
	if want.Active {
		route.subroute = "/activate"
	}
	return c.ensure(ctx, route.request(http.MethodPut),
		func() bool { return have.Active == want.Active },
		func(ctx context.Context) error { return c.readHead(ctx, c.fresh, have) })
}
