package promise

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// liveToken is a token that the node accepts.
type liveToken struct {
	grant      // without its life
	level, key string
	expiry     time.Time
}

func (t liveToken) id() string { return tokenID(t.level, t.key) }

func (t liveToken) daysLeft() int { return int(time.Until(t.expiry).Hours()/24) + 1 }

func (t liveToken) String() string {
	return fmt.Sprint(t.id(), []string{t.level, t.key, t.description, t.roles, t.issuedFor}, t.expiry.Unix())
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
		tokens := route(level) + "/tokens"
		for _, listed := range ask[[]struct{ Key string }](n, tokens) {
			stored := ask[struct {
				IsActive               bool
				Description, IssuedFor string
				Roles                  []string
				ExpireDate             string
			}](n, tokens+"/"+listed.Key)
			if !stored.IsActive {
				continue
			}
			expiry, err := time.Parse("2006-01-02T15:04:05", stored.ExpireDate[:19]) // every date here is in UTC
			check(n.t, err)
			if expiry.After(time.Now()) {
				terms := grant{description: stored.Description, roles: strings.ToLower(joinSorted(stored.Roles, ",")), issuedFor: stored.IssuedFor}
				ring[listed.Key] = liveToken{terms, level, listed.Key, expiry}
			}
		}
	}
	return ring
}

// rereadKeyring returns the keyring after a write to one object, which left this world.
func (n *node) rereadKeyring(k keyring, w world, written string) keyring {
	k = maps.Clone(k)
	maps.DeleteFunc(k, func(_ string, t liveToken) bool { return t.level == written || !w.has(t.level) })
	if w.has(written) {
		maps.Copy(k, n.readKeyring(world{written: {}}))
	}
	return k
}

// revocations is the harm of each token that one write took from a level which needed it.
func revocations(before moment, previous keyring, now moment) (harms []harm) {
	for key, t := range previous {
		if !before.keys.has(key) || now.keys.has(key) || !now.world[t.level].auth {
			continue
		}
		for _, id := range before.ids(topic) {
			if within(id, t.level) {
				harms = append(harms, harm{rule: "token-revoked", id: id, token: t.id()})
			}
		}
	}
	return harms
}

// overlong is the harm of each token that was issued since then, and lives too long.
func (k keyring) overlong(before keyring, p policy) (harms []harm) {
	for key, t := range k {
		if !before.has(key) && p.outlivedBy(t) {
			harms = append(harms, harm{rule: "max-token-life", id: t.level, token: t.level, ttl: t.daysLeft()})
		}
	}
	return harms
}

// lacks lists the levels at which a client needs a token, and none is for it.
func (m moment) lacks(client string) []string {
	return slices.DeleteFunc(m.effective(client).tokens, func(level string) bool {
		return slices.ContainsFunc(slices.Collect(maps.Values(m.keys)), func(t liveToken) bool { return t.level == level && t.admits(client) })
	})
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
			harms = append(harms, harm{rule: "max-token-life", id: t.id(), token: t.level, ttl: t.daysLeft()})
		}
	}
	return harms
}
