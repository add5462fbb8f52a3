package client

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-andyx/internal/andyx"
)

// Configure writes what the user asked for over the settings that an object has or would get.
type Configure func(*andyx.Settings)

// Over returns base as configured.
func (c Configure) Over(base andyx.Settings) andyx.Settings {
	configured := base
	c(&configured)
	if andyx.NormalizeJSON(configured.Description) == andyx.NormalizeJSON(base.Description) {
		configured.Description = base.Description
	}
	return configured
}

// Origin is how Create came by an object.
type Origin int

// The origins. With an error, anything but NotOurs means that the object is half made and must be kept track of.
const (
	NotOurs Origin = iota
	Made
	Adopted
	TakenBack // this run had deleted it, and the node does not free a deleted name
)

// Creation is an object as Create left it.
type Creation struct {
	andyx.Object
	Origin Origin
}

// Create makes an object, or fails with ErrExists. It takes over one that exists only if this run has just
// deleted it or the client adopts.
func (c *Client) Create(ctx context.Context, path andyx.Path, configure Configure) (Creation, error) {
	want := andyx.Object{Path: path, Settings: configure.Over(andyx.Defaults(path.Kind()))}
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
	result := Creation{Object: bare(want)}
	err = c.exclusively(ctx, func(ctx context.Context, t turn) error {
		err := t.create(ctx, version, want, configure, &result)
		if c.cache.forgetObject(path); err == nil && c.halt.cause == nil {
			c.cache.addName(path)
		} else {
			c.cache.forget(listOf(path))
		}
		if result.Origin != NotOurs {
			c.ledger.record(path, claimed)
		}
		return err
	})
	// Terraform has dropped what this run deleted. Unless it is handed back, the next apply finds the name taken.
	if result.Origin == NotOurs && c.JustDeleted(path) && version.Limits().KeepsDeleted {
		result.Origin = TakenBack
	}
	return result, err
}

// bare is an object as the create request alone leaves it.
func bare(want andyx.Object) andyx.Object {
	want.Retention, want.Active = andyx.Retention{}, andyx.Defaults(want.Path.Kind()).Active
	return want
}

func (t turn) create(ctx context.Context, version andyx.Version, want andyx.Object, configure Configure, result *Creation) error {
	path, limits := want.Path, version.Limits()
	justDeleted := t.JustDeleted(path)
	if justDeleted && !limits.KeepsDeleted {
		if err := t.awaitGone(ctx, path); err != nil {
			return err
		}
	}
	// Under the lock, this read tells what was there before the first attempt.
	have, err := t.readObject(ctx, t.fresh, path)
	switch {
	case errors.Is(err, ErrMissing):
		return t.make(ctx, want, result)
	case err != nil:
		return err
	case !justDeleted && !t.adopt:
		return is(path, ErrExists)
	}

	result.Object, want.Settings = have, configure.Over(have.Settings)
	changes := andyx.Diff(path.Kind(), have.Settings, want.Settings)
	if fixed := changes.Among(limits.Fixed[path.Kind()]); len(fixed) > 0 {
		return fmt.Errorf("%s exists, and on Andy X %s this %w: %s", path, version, ErrFixed, fixed)
	}
	if path.Kind().IsLeaf() && len(changes) > 0 {
		return t.remake(ctx, want, result)
	}
	if err := t.converge(ctx, &result.Object, want.Settings); err != nil {
		if done := andyx.Diff(path.Kind(), have.Settings, result.Settings); len(done) > 0 {
			return fmt.Errorf("%w. The %s existed, and taking it over has already changed %s", err, path.Kind(), done)
		}
		return err
	}
	result.Origin = Adopted
	if justDeleted {
		result.Origin = TakenBack
	}
	return nil
}

// make creates an object that the node has just said is missing.
func (t turn) make(ctx context.Context, want andyx.Object, result *Creation) error {
	path, missing := want.Path, false
	if err := path.ValidateNew(); err != nil {
		return err
	}
	out, err := t.send(ctx, write{
		request: createRequest(want),
		// In a tenant that was inactive when the node started, creating a subscription answers 500 and succeeds.
		quirk: func(ctx context.Context) bool {
			tenant := andyx.Object{Path: path.Lineage()[0]}
			return path.Kind() == andyx.Subscription && !missing && t.readHead(ctx, t.fresh, &tenant) == nil && !tenant.Active
		},
		patience: t.pace.Settle,
		landed: func(ctx context.Context) (bool, error) {
			have, err := t.readObject(ctx, t.fresh, path)
			if missing = errors.Is(err, ErrMissing); missing {
				return false, nil
			}
			if err == nil {
				result.Object = have
			}
			return err == nil, err
		},
	})
	switch {
	case err == nil && !out.accepted && result.Settings != bare(want).Settings:
		return is(path, ErrExists) // not what was sent, so a client got there first
	case err == nil:
		result.Origin = Made
		return t.converge(ctx, &result.Object, want.Settings)
	case out.accepted || errors.Is(err, ErrDamaged):
		result.Origin = Made
		return err
	case out.running || out.doubted && !missing:
		result.Origin = Made
		return fmt.Errorf("%w. Whether it was created is not known; the next refresh will tell", err)
	}
	return t.explainRefusal(ctx, path, err)
}

// explainRefusal reads why a create was refused: 400 and 404 each mean "exists" or "no parent", by kind.
func (t turn) explainRefusal(ctx context.Context, path andyx.Path, refusal error) error {
	if !isRefusal(refusal) {
		return refusal
	}
	if gone, err := t.isGone(ctx, path); err == nil && !gone {
		return is(path, ErrExists)
	}
	return t.NameMissing(ctx, path.Parent(), refusal)
}

// remake brings an adopted producer or subscription to the configuration in the only way there is.
func (t turn) remake(ctx context.Context, want andyx.Object, result *Creation) error {
	if _, err := t.delete(ctx, want.Path, andyx.Limits{}); err != nil {
		return err
	}
	if err := t.awaitGone(ctx, want.Path); err != nil {
		return err
	}
	result.Object = bare(want)
	return t.make(ctx, want, result)
}
