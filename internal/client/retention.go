package client

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"terraform-provider-andyx/internal/andyx"
)

type policyType string

const (
	softTTL policyType = "SOFT_TTL"
	hardTTL policyType = "HARD_TTL"
)

// policy is one entry of a level's retentions. Its id differs between the nodes of a cluster, so it is
// looked up by type for each write.
type policy struct {
	ID      int64      `json:"id,omitempty"`
	Name    *string    `json:"name"`
	Type    policyType `json:"type"`
	Minutes *andyx.TTL `json:"timeToLiveInMinutes"`
}

func (p policy) request(level andyx.Path, method string) request {
	return target{level, routeRetentions + subroute("/"+strconv.FormatInt(p.ID, 10))}.request(method)
}

func decodePolicies(body []byte, into *[]policy) error {
	if err := decodeList(body, into); err != nil {
		return err
	}
	for _, p := range *into {
		if p.Type != softTTL && p.Type != hardTTL || p.Minutes == nil {
			return fmt.Errorf("policy %d is neither a soft nor a hard TTL", p.ID)
		}
	}
	return nil
}

func (pt policyType) of(r *andyx.Retention) *andyx.Policy {
	if pt == softTTL {
		return &r.Soft
	}
	return &r.Hard
}

// readRetention fills in o.Retention. Colliding writes can leave two policies of a type, of which the
// shorter deletes first.
func (c *Client) readRetention(ctx context.Context, get getter, o *andyx.Object) ([]policy, error) {
	var policies []policy
	if err := read(ctx, c, get, target{o.Path, routeRetentions}, &policies, decodePolicies); err != nil {
		return nil, err
	}
	o.Retention = andyx.Retention{}
	for _, p := range policies {
		if slot := p.Type.of(&o.Retention); andyx.Keep(*p.Minutes).ShorterThan(*slot) {
			*slot = andyx.Keep(*p.Minutes)
		}
	}
	return policies, nil
}

// writeRetention sets the new policies before it removes the old ones. The level is then never without a
// policy on the way, which would expose its parent's, and each TTL is always either the old or the new one:
// so no sweep in between deletes a message that both keep.
func (c lockedClient) writeRetention(ctx context.Context, have *andyx.Object, want andyx.Settings) error {
	if have.Retention == want.Retention {
		return nil
	}
	var policies []policy
	reread := func(ctx context.Context) (err error) {
		policies, err = c.readRetention(ctx, c.fresh, have)
		return err
	}
	if err := reread(ctx); err != nil {
		return err
	}
	type step struct {
		request
		holds func() bool
	}
	var sets, removals []step
	for _, kind := range []policyType{softTTL, hardTTL} {
		wanted := *kind.of(&want.Retention)
		if wanted.Set && !kind.of(&have.Retention).Set {
			r := target{have.Path, routeRetentions}.request(http.MethodPost)
			r.body = encode(policy{Name: new("terraform"), Type: kind, Minutes: &wanted.TTL})
			sets = append(sets, step{r, func() bool { return *kind.of(&have.Retention) == wanted }})
		}
		for _, old := range policies {
			switch {
			case old.Type != kind:
			case wanted.Set:
				r := old.request(have.Path, http.MethodPut)
				r.body = encode(policy{Name: old.Name, Type: kind, Minutes: &wanted.TTL}) // an omitted name is cleared
				sets = append(sets, step{r, func() bool {
					return slices.ContainsFunc(policies, func(p policy) bool { return p.ID == old.ID && *p.Minutes == wanted.TTL })
				}})
			default:
				removals = append(removals, step{old.request(have.Path, http.MethodDelete), func() bool {
					return !slices.ContainsFunc(policies, func(p policy) bool { return p.ID == old.ID })
				}})
			}
		}
	}
	for _, s := range append(sets, removals...) {
		if err := c.ensure(ctx, s.request, s.holds, reread); err != nil {
			return err
		}
	}
	return nil
}
