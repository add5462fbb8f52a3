package review

import (
	"context"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
)

// CheckClients says which of the levels' tokens each producer or subscription lacks. Those that lack one come first.
func CheckClients(clients []finding.Client, levels []andyx.Path, tokens map[andyx.Path]TokenSet) []finding.Client {
	var lacking, others []finding.Client
	for _, client := range clients {
		missing := slices.DeleteFunc(slices.Clone(levels), func(level andyx.Path) bool { return tokens[level].admits(client.Path) })
		if len(missing) > 0 {
			client.MissingTokens = missing
			lacking = append(lacking, client)
		} else {
			others = append(others, client)
		}
	}
	return append(lacking, others...)
}

// ClientsIn lists the producers and subscriptions of some topics in a snapshot. held is what the states hold.
func ClientsIn(found *andyx.Snapshot, connections andyx.Connections, held map[andyx.Path]bool, topics ...andyx.Path) (clients []finding.Client) {
	for _, topic := range topics {
		for _, p := range found.Below(topic) {
			if p.Kind().IsLeaf() {
				clients = append(clients, finding.Client{Path: p, Deleted: !held[p] && connections.MayBeGone(found.Objects[p])})
			}
		}
	}
	return clients
}

// clientsOf is ClientsIn for the facts.
func (f *facts) clientsOf(topics []andyx.Path) (clients []finding.Client) {
	for _, topic := range topics {
		for _, p := range f.children(topic) {
			clients = append(clients, finding.Client{Path: p, Deleted: f.mayBeGone(p)})
		}
	}
	return clients
}

// mayBeGone reports whether an object is a client of which nothing is known but that it is marked as deleted.
func (f *facts) mayBeGone(p andyx.Path) bool {
	return p.Kind().IsLeaf() && !f.held[p] && f.connections.MayBeGone(mustHave(f.stored, p))
}

// readClientsIn reads all that clientsOf needs for the topics in some levels.
func (r *reader) readClientsIn(ctx context.Context, levels []andyx.Path) error {
	if _, err := r.readTrees(ctx, levels); err != nil {
		return err
	}
	var topics, clients []andyx.Path
	for _, level := range group.Distinct(levels) {
		topics = append(topics, r.topicsIn(level)...)
	}
	if err := r.readChildren(ctx, topics); err != nil {
		return err
	}
	for _, topic := range topics {
		clients = append(clients, r.children(topic)...)
	}
	return r.readClients(ctx, clients)
}
