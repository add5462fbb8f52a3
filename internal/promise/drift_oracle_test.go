package promise

import (
	"cmp"
	"slices"
	"strings"
	"testing"
)

// heldValues is a resource in a state.
type heldValues struct {
	ID        string
	Auth      bool `json:"authorization_enabled"`
	Active    *bool
	Retention struct {
		Soft string `json:"soft_ttl"`
		Hard string `json:"hard_ttl"`
	}
	AccessMode string `json:"access_mode"`
	Type       string
	Encrypts   bool  `json:"encryption_enabled"`
	AutoTopics *bool `json:"topic_auto_creation"`

	deposed bool

	Key         string // only a token has these
	PreviousKey string `json:"previous_key"`
	Level       string `json:"scope_id"`
}

func readState(t testing.TB, state []byte) (all []heldValues) {
	type document struct {
		Values struct {
			Module struct {
				Resources []struct {
					Type    string
					Values  heldValues
					Deposed string `json:"deposed_key"`
				}
			} `json:"root_module"`
		}
	}
	for _, held := range decode[document](t, state).Values.Module.Resources {
		if strings.HasPrefix(held.Type, "andyx_") {
			held.Values.deposed = held.Deposed != ""
			all = append(all, held.Values)
		}
	}
	return all
}

// object is the id of the object, or of a token's level.
func (h heldValues) object() string { return cmp.Or(h.Level, h.ID) }

func (h heldValues) settings() settings {
	return settings{
		soft: days(h.Retention.Soft), hard: days(h.Retention.Hard), auth: h.Auth, inactive: h.Active != nil && !*h.Active,
		variant: h.AccessMode == "single" || h.Type == "shared" || h.Encrypts || h.AutoTopics != nil && !*h.AutoTopics,
	}
}

// notDefault stands for any rule: which one reports a setting of a level that no state holds depends on what it does.
const notDefault = "not the default"

// differences is every way in which the node disagrees with the states.
func (n *node) differences(w world, ring keyring, held []heldValues) (found []harm) {
	differs := func(rule, id string) { found = append(found, harm{rule: rule, id: id}) }
	for _, h := range held {
		if h.deposed { // the state wants this token revoked
			continue
		}
		switch {
		case h.Key != "" && !ring.has(h.Key), h.Key == "" && !w.has(h.ID):
			differs("missing", h.ID)
		case h.Key == "" && w[h.ID] != h.settings():
			differs("changed", h.ID)
		}
		wasLive, wentWithLevel := n.first().keys.has(h.PreviousKey), h.PreviousKey != "" && !survivors(n.moments()).has(h.Level)
		if (wasLive || wentWithLevel) && !ring.has(h.PreviousKey) {
			found = append(found, harm{rule: "missing", id: tokenID(h.Level, h.PreviousKey), token: h.ID})
		}
	}
	for id, stored := range w {
		switch {
		case slices.ContainsFunc(held, func(h heldValues) bool { return h.ID == id }):
		case within(id, system): // the node's own
		case isClient(kindOf(id)) && n.marked(id): // destroyed, and of the only kinds that show it
		case !implied(id, held):
			differs("undeclared", id)
		case stored != settings{}:
			differs(notDefault, id)
		}
	}
	for key, t := range ring {
		if !slices.ContainsFunc(held, func(h heldValues) bool { return h.Key == key || h.PreviousKey == key }) {
			differs("undeclared-token", t.id())
		}
	}
	return found
}

// implied reports whether a level has to exist although no state holds it.
func implied(id string, held []heldValues) bool {
	return id == defaultTenant || id == public ||
		kindOf(id) < topic && slices.ContainsFunc(held, func(h heldValues) bool { return within(h.object(), id) })
}
