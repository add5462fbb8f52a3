package promise

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"terraform-provider-andyx/internal/harness"
)

// liveToken is a token that the node accepts.
type liveToken struct {
	level, key, description, roles string
	expiry                         time.Time
}

func (t liveToken) id() string { return tokenID(t.level, t.key) }

func (t liveToken) daysLeft() int { return int(time.Until(t.expiry).Hours()/24) + 1 }

func (t liveToken) String() string {
	return fmt.Sprint(t.id(), []string{t.level, t.key, t.description, t.roles}, t.expiry.Unix())
}

// keyring is the live tokens at one moment, by key.
type keyring map[string]liveToken

func (k keyring) has(key string) bool {
	_, live := k[key]
	return live
}

func (n *node) readKeyring(w world) keyring {
	ring := keyring{}
	for _, level := range w.ids(tenant, product, component) {
		route := harness.Route(level) + "/tokens"
		for _, listed := range ask[[]struct{ Key string }](n, route) {
			stored := ask[struct {
				IsActive    bool
				Description string
				Roles       []string
				ExpireDate  string
			}](n, route+"/"+listed.Key)
			expiry, err := time.Parse("2006-01-02T15:04:05", stored.ExpireDate[:19]) // every date here is in UTC
			check(n.t, err)
			if stored.IsActive && expiry.After(time.Now()) {
				ring[listed.Key] = liveToken{level, listed.Key, stored.Description, strings.ToLower(joinSorted(stored.Roles, ",")), expiry}
			}
		}
	}
	return ring
}

// opens reports whether a topic needs a token that this one can stand for. v3.0.x does not check the owner.
func (w world) opens(t liveToken, topicID string, checksOwner bool) bool {
	return slices.ContainsFunc(w.effective(topicID).tokens, func(level string) bool {
		return level == t.level || !checksOwner && kindOf(level) == kindOf(t.level)
	})
}

func (p policy) outlivedBy(t liveToken) bool {
	return slices.ContainsFunc(p.requires, func(r requirement) bool {
		return r.maxTokenLife > 0 && within(t.level, r.scope) && t.expiry.After(time.Now().UTC().AddDate(0, 0, r.maxTokenLife))
	})
}

// tooLong lists the tokens above and below a scope that break a require block.
func (k keyring) tooLong(p policy, scope string) (harms []harm) {
	for _, t := range k {
		if onOnePath(t.level, scope) && p.outlivedBy(t) {
			harms = append(harms, harm{rule: "max-token-life", id: t.id(), ttl: t.daysLeft()})
		}
	}
	return harms
}
