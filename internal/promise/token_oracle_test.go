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

func (t liveToken) String() string {
	return fmt.Sprint(t.id(), []string{t.level, t.key, t.description, t.roles}, t.expiry.Unix())
}

// keyring is the live tokens at one moment, by key.
type keyring map[string]liveToken

func (n *node) readKeyring(w world) keyring {
	ring := keyring{}
	for _, level := range slices.Concat([]string{public}, w.ids(tenant), w.ids(product), w.ids(component)) {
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
			harms = append(harms, harm{rule: "max-token-life", id: t.id()})
		}
	}
	return harms
}

// drift lists the estate's live tokens that no state holds, and the held ones that are dead.
func (k keyring) drift(held []heldValues) (harms []harm) {
	for key, t := range k {
		if within(t.level, root) && !slices.ContainsFunc(held, func(h heldValues) bool { return h.Key == key || h.PreviousKey == key }) {
			harms = append(harms, harm{rule: "undeclared-token", id: t.id()})
		}
	}
	for _, h := range held {
		if _, live := k[h.Key]; h.Key != "" && !live {
			harms = append(harms, harm{rule: "missing", id: h.ID})
		}
	}
	return harms
}
