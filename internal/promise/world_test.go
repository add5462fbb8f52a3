package promise

import (
	"maps"
	"path"
	"slices"
)

// world is what the node stores of each object, by id.
type world map[string]settings

// moment is the node between two writes.
type moment struct {
	world
	keys keyring
}

func (w world) ids(kinds ...int) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(w)), func(id string) bool { return !slices.Contains(kinds, kindOf(id)) })
}

const authFlag = "isAuthorizationEnabled"

var variantFlags = map[int]string{tenant: "isEncryptionEnabled", component: "isTopicAutomaticCreationAllowed"}

type storedTTL struct {
	ID      int    `json:"id,omitempty"`
	Type    string `json:"type"`
	Minutes int    `json:"timeToLiveInMinutes"`
}

// readWorld reads these tenants, with all that is in them.
func (n *node) readWorld(tenants ...string) world {
	w := world{}
	var walk func(id string)
	walk = func(id string) {
		w[id] = n.readSettings(id)
		for _, name := range n.children(id) {
			walk(id + "/" + name)
		}
	}
	for _, name := range tenants {
		walk(name)
	}
	return w
}

func (n *node) readAll() world { return n.readWorld(ask[[]string](n, "/tenants")...) }

func (n *node) children(id string) []string {
	switch kind := kindOf(id); {
	case kind < topic:
		return ask[[]string](n, route(id)+"/"+kinds[kind+1]+"s")
	case kind == topic:
		names := ask[[]string](n, route(id)+"/producers")
		for _, listed := range ask[[]struct{ Name string }](n, route(id)+"/subscriptions") {
			names = append(names, listed.Name)
		}
		return names
	}
	return nil
}

// reread returns the world after a write to one object. A node takes a moment to carry a delete out, and the oracle none.
func (n *node) reread(w world, written string) world {
	w = maps.Clone(w)
	if n.deletes && n.marked(written) {
		maps.DeleteFunc(w, func(id string, _ settings) bool { return within(id, written) })
	} else if (kindOf(written) == tenant || w.has(path.Dir(written))) && n.call("GET", route(written), nil) != nil {
		w[written] = n.readSettings(written)
	}
	return w
}

func (w world) has(id string) bool {
	_, exists := w[id]
	return exists
}

// marked reports whether the node has accepted a delete of the object.
func (n *node) marked(id string) bool { return n.Deleted(sandboxKinds[kindOf(id)], id) }

func (n *node) readSettings(id string) (s settings) {
	switch kindOf(id) {
	case topic:
		return s
	case producer, subscription:
		stored := ask[struct{ InstanceType, SubscriptionType string }](n, route(id))
		return settings{variant: stored.InstanceType == "Single" || stored.SubscriptionType == "Shared"}
	case tenant:
		s.inactive = !ask[struct{ IsActive bool }](n, route(id)).IsActive
	}
	flags := ask[map[string]bool](n, route(id)+"/settings")
	s.auth, s.variant = flags[authFlag], flags[variantFlags[kindOf(id)]]
	if kindOf(id) == component { // its flag is on by default
		s.variant = !s.variant
	}
	for _, ttl := range ask[[]storedTTL](n, route(id)+"/retentions") {
		if ttl.Type == "SOFT_TTL" {
			s.soft = ttl.Minutes / day
		} else {
			s.hard = ttl.Minutes / day
		}
	}
	return s
}
