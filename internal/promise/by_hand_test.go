package promise

import (
	"fmt"
	"strings"
	"time"
)

// seed puts the object on the node as it is before the edit.
func (r *resource) seed(n *node) {
	if r.kind == token {
		r.key, r.expiry = n.issue(r.oldID(), r.before.grant, r.condition)
		if r.rotated {
			r.previousKey, _ = n.issue(r.oldID(), r.before.grant, due)
		}
		return
	}
	check(n.t, n.Connect(sandboxKinds[r.kind], r.parent.oldID(), r.before.name))
	if r.before.auth {
		n.setFlag(r.oldID(), authFlag, true)
	}
	if r.before.inactive {
		n.call("PUT", route(r.oldID())+"/deactivate", nil)
	}
	n.addTTL(r.oldID(), "SOFT_TTL", r.before.soft)
	n.addTTL(r.oldID(), "HARD_TTL", r.before.hard)
}

func (n *node) addTTL(level, ttlType string, days int) {
	if days > 0 {
		n.call("POST", route(level)+"/retentions", encode(n.t, storedTTL{Type: ttlType, Minutes: days * day}))
	}
}

func (n *node) removeTTL(level, ttlType string) {
	for _, ttl := range ask[[]storedTTL](n, route(level)+"/retentions") {
		if ttl.Type == ttlType {
			n.call("DELETE", fmt.Sprintf("%s/retentions/%d", route(level), ttl.ID), nil)
		}
	}
}

func (n *node) setFlag(level, flag string, value bool) {
	stored := ask[map[string]bool](n, route(level)+"/settings")
	stored[flag] = value
	n.call("PUT", route(level)+"/settings", encode(n.t, stored))
}

// issue puts a token on the node, as someone does by hand.
func (n *node) issue(level string, g grant, c condition) (key, expiry string) {
	left := map[condition]int{fresh: g.validFor, revoked: g.validFor, due: leftWhenDue, expired: -1}[c]
	expiry = time.Now().UTC().AddDate(0, 0, left).Format(time.RFC3339)
	roles := strings.Split(strings.NewReplacer("produce", "Produce", "consume", "Consume").Replace(g.roles), ",")
	tokens := route(level) + "/tokens"
	body := encode(n.t, object{"description": g.description, "roles": roles, "expireDate": expiry, "issuedFor": g.issuedFor})
	key = decode[struct{ Key string }](n.t, n.call("POST", tokens, body)).Key
	if c == revoked {
		n.revoke(level, key)
	}
	return key, expiry
}
func (n *node) revoke(level, key string) { n.call("PUT", route(level)+"/tokens/"+key+"/revoke", nil) }
