package client

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"terraform-provider-andyx/internal/andyx"
)

type ttlType string

const (
	softTTL ttlType = "SOFT_TTL"
	hardTTL ttlType = "HARD_TTL"
)

// wireTTL is one entry of a level's retentions. Its id differs between the nodes of a cluster, so it is
// looked up by type for each write.
type wireTTL struct {
	ID      int64      `json:"id,omitempty"`
	Name    *string    `json:"name"`
	Type    ttlType    `json:"type"`
	Minutes *andyx.TTL `json:"timeToLiveInMinutes"`
	Created time.Time  `json:"createdDate,omitzero"`
	Updated time.Time  `json:"updatedDate,omitzero"`
}

func (p wireTTL) request(level andyx.Path, method string) request {
	return target{level, routeRetentions + subroute("/"+strconv.FormatInt(p.ID, 10))}.request(method)
}

func decodeTTLs(body []byte, into *[]wireTTL) error {
	if err := decodeList(body, into); err != nil {
		return err
	}
	for _, p := range *into {
		if p.Type != softTTL && p.Type != hardTTL || p.Minutes == nil {
			return fmt.Errorf("entry %d is neither a soft nor a hard TTL", p.ID)
		}
	}
	return nil
}

func (pt ttlType) of(r *andyx.Retention) *andyx.OptionalTTL {
	if pt == softTTL {
		return &r.Soft
	}
	return &r.Hard
}

// readRetention fills in o.Retention. Colliding writes can leave two TTLs of a type, of which the
// shorter deletes first.
func (c *Client) readRetention(ctx context.Context, get getter, o *andyx.Object) ([]wireTTL, error) {
	var stored []wireTTL
	if err := read(ctx, c, get, target{o.Path, routeRetentions}, &stored, decodeTTLs); err != nil {
		return nil, err
	}
	o.Retention, o.RetentionRecordedAt = andyx.Retention{}, time.Time{}
	for _, p := range stored {
		o.RetentionRecordedAt = slices.MaxFunc([]time.Time{o.RetentionRecordedAt, p.Created, p.Updated}, time.Time.Compare)
		if slot := p.Type.of(&o.Retention); andyx.Keep(*p.Minutes).ShorterThan(*slot) {
			*slot = andyx.Keep(*p.Minutes)
		}
	}
	return stored, nil
}

// writeRetention sets the new TTLs before it removes the old ones. The level is then never without a
// TTL on the way, which would expose its parent's, and each TTL is always either the old or the new one:
// so no sweep in between deletes a message that both keep.
func (c lockedClient) writeRetention(ctx context.Context, have *andyx.Object, want andyx.Settings) error {
	if have.Retention == want.Retention {
		return nil
	}
	var stored []wireTTL
	reread := func(ctx context.Context) (err error) {
		stored, err = c.readRetention(ctx, c.fresh, have)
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
	for _, kind := range []ttlType{softTTL, hardTTL} {
		wanted := *kind.of(&want.Retention)
		if wanted.Set && !kind.of(&have.Retention).Set {
			r := target{have.Path, routeRetentions}.request(http.MethodPost)
			r.body = encode(wireTTL{Name: new("terraform"), Type: kind, Minutes: &wanted.TTL})
			sets = append(sets, step{r, func() bool { return *kind.of(&have.Retention) == wanted }})
		}
		for _, old := range stored {
			switch {
			case old.Type != kind:
			case wanted.Set:
				r := old.request(have.Path, http.MethodPut)
				r.body = encode(wireTTL{Name: old.Name, Type: kind, Minutes: &wanted.TTL}) // an omitted name is cleared
				sets = append(sets, step{r, func() bool {
					return slices.ContainsFunc(stored, func(p wireTTL) bool { return p.ID == old.ID && *p.Minutes == wanted.TTL })
				}})
			default:
				removals = append(removals, step{old.request(have.Path, http.MethodDelete), func() bool {
					return !slices.ContainsFunc(stored, func(p wireTTL) bool { return p.ID == old.ID })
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
