package client

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-andyx/internal/andyx"
)

// Origin is how Create came by an object.
type Origin int

// The origins. With an error, anything but NotCreated means that the object is half made and must be kept track of.
const (
	NotCreated Origin = iota
	Created
	Adopted
	Reused // this run had deleted it, and the node does not free a deleted name
)

// Creation is an object as Create left it.
type Creation struct {
	andyx.Object
	Origin Origin
}

// Create makes an object, or fails with ErrExists. It takes over one that exists only if this run has just
// deleted it or the client adopts.
func (c *Client) Create(ctx context.Context, path andyx.Path, patch andyx.Patch) (Creation, error) {
	want := andyx.Object{Path: path, Settings: patch.Apply(andyx.Defaults(path.Kind()))}
	if err := want.Validate(); err != nil {
		return Creation{}, err
	}
	version, err := c.Version(ctx)
	if err != nil {
		return Creation{}, err
	}
	if dropped := version.Limits().Drops(path.Kind(), want.Settings); len(dropped) > 0 {
		return Creation{}, fmt.Errorf("a %s node would accept and ignore the change of %s", version, dropped)
	}
	result := Creation{Object: asCreated(want)}
	err = c.withLock(ctx, func(ctx context.Context, c lockedClient) error {
		if err := c.guard(ctx, path); err != nil {
			return err
		}
		err := c.create(ctx, version, want, patch, &result)
		c.cache.forgetObject(path)
		if err == nil && c.halt.cause == nil {
			c.cache.addName(path)
		} else {
			c.cache.forget(listOf(path))
		}
		if result.Origin != NotCreated {
			c.history.record(path, actionCreated)
		}
		return err
	})
	// Terraform has dropped what this run deleted. Unless it is handed back, the next apply finds the name taken.
	if result.Origin == NotCreated && c.JustDeleted(path) && version.Limits().KeepsDeleted {
		result.Origin = Reused
	}
	return result, err
}

// asCreated is an object as the create request alone leaves it.
func asCreated(want andyx.Object) andyx.Object {
	want.Retention, want.Active = andyx.Retention{}, andyx.Defaults(want.Path.Kind()).Active
	return want
}

func (c lockedClient) create(ctx context.Context, version andyx.Version, want andyx.Object, patch andyx.Patch, result *Creation) error {
	path, limits := want.Path, version.Limits()
	justDeleted := c.JustDeleted(path)
	if justDeleted && !limits.KeepsDeleted {
		if err := c.awaitGone(ctx, path); err != nil {
			return err
		}
	}
	// Under the lock, this read tells what was there before the first attempt.
	have, err := c.readObject(ctx, c.beforeCreate, path)
	switch {
	case errors.Is(err, andyx.ErrMissing):
		return c.createNew(ctx, want, result)
	case err != nil:
		return err
	case !justDeleted && !c.adopt:
		return is(path, ErrExists)
	}

	result.Object, want.Settings = have, patch.Apply(have.Settings)
	changes := andyx.Diff(path.Kind(), have.Settings, want.Settings)
	if fixed := changes.Among(limits.Fixed[path.Kind()]); len(fixed) > 0 {
		return fmt.Errorf("%s exists, and on Andy X %s these settings %w: %s", path, version, ErrFixed, fixed)
	}
	if path.Kind().IsLeaf() && len(changes) > 0 {
		return c.recreate(ctx, want, result)
	}
	if err := c.converge(ctx, &result.Object, want.Settings); err != nil {
		if done := andyx.Diff(path.Kind(), have.Settings, result.Settings); len(done) > 0 {
			return fmt.Errorf("%w. The %s existed. Before this error, the adoption had already changed %s", err, path.Kind(), done)
		}
		return err
	}
	result.Origin = Adopted
	if justDeleted {
		result.Origin = Reused
	}
	return nil
}

// createNew creates an object that the node has just said is missing.
func (c lockedClient) createNew(ctx context.Context, want andyx.Object, result *Creation) error {
	path, missing := want.Path, false
	if err := path.ValidateNew(); err != nil {
		return err
	}
	out, err := c.send(ctx, write{
		request: createRequest(want),
		// In a tenant that was inactive when the node started, creating a subscription answers 500 and succeeds.
		quirk: func(ctx context.Context) bool {
			tenant := andyx.Object{Path: path.Lineage()[0]}
			return path.Kind() == andyx.Subscription && !missing && c.readHead(ctx, c.fresh, &tenant) == nil && !tenant.Active
		},
		readBackTimeout: c.timeouts.PendingWrite,
		applied: func(ctx context.Context) (bool, error) {
			have, err := c.readObject(ctx, c.unproven, path) // "missing" only means "not yet" here
			missing = errors.Is(err, andyx.ErrMissing)
			if missing {
				return false, nil
			}
			if err == nil {
				result.Object = have
			}
			return err == nil, err
		},
	})
	if missing && out.uncertain {
		missing, _ = c.isGone(ctx, path) // without proof, the object may exist and must be kept track of
	}
	switch {
	case err == nil && !out.accepted && result.Settings != asCreated(want).Settings:
		return is(path, ErrExists) // not what was sent, so a client got there first
	case err == nil:
		result.Origin = Created
		return c.converge(ctx, &result.Object, want.Settings)
	case out.accepted || errors.Is(err, andyx.ErrDamaged):
		result.Origin = Created
		return err
	case out.running || out.uncertain && !missing:
		result.Origin = Created
		return fmt.Errorf("%w. The provider could not confirm that it was created. The next refresh checks whether it exists", err)
	}
	return c.explainRefusal(ctx, path, err)
}

// explainRefusal reads why a create was refused: 400 and 404 each mean "exists" or "no parent", by kind.
func (c lockedClient) explainRefusal(ctx context.Context, path andyx.Path, refusal error) error {
	if !isRefusal(refusal) {
		return refusal
	}
	if gone, err := c.isGone(ctx, path); err == nil && !gone {
		return is(path, ErrExists)
	}
	return c.NameMissing(ctx, path.Parent(), refusal)
}

// recreate brings an adopted producer or subscription to the configuration in the only way there is.
func (c lockedClient) recreate(ctx context.Context, want andyx.Object, result *Creation) error {
	if _, err := c.delete(ctx, want.Path, andyx.Limits{}); err != nil {
		return err
	}
	if err := c.awaitGone(ctx, want.Path); err != nil {
		return err
	}
	result.Object = asCreated(want)
	return c.createNew(ctx, want, result)
}
