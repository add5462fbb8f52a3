package andyx

import "slices"

// Connected is the names of a topic's producers and subscriptions that have a client now, in order.
type Connected struct {
	Producers     []string `json:"producers"`
	Subscriptions []string `json:"subscriptions"`
}

// Connections is who is connected to a node, by topic. A topic without clients has no entry.
type Connections map[Path]Connected

// Has reports whether a producer or subscription is connected.
func (c Connections) Has(client Path) bool {
	names := c[client.Parent()].Subscriptions
	if client.Kind() == Producer {
		names = c[client.Parent()].Producers
	}
	_, found := slices.BinarySearch(names, client.Name())
	return found
}

// MayBeGone reports whether a producer or subscription is marked as deleted, and not connected. It may still be in use,
// because nothing clears the mark.
func (c Connections) MayBeGone(client Object) bool { return client.Deleted && !c.Has(client.Path) }
