package andyx

// Connected is the names of a topic's producers and subscriptions that have a client now, in order.
type Connected struct {
	Producers     []string `json:"producers"`
	Subscriptions []string `json:"subscriptions"`
}

// Connections is who is connected to a node, by topic. A topic without clients has no entry.
type Connections map[Path]Connected
