package review

import (
	"context"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
)

// CheckClients says which of the levels' tokens each producer or subscription lacks. Those that lack one come first.
func CheckClients(clients, levels []andyx.Path, tokens map[andyx.Path]TokenSet) []finding.Client {
	var lacking, others []finding.Client
	for _, client := range clients {
		missing := slices.DeleteFunc(slices.Clone(levels), func(level andyx.Path) bool { return tokens[level].admits(client) })
		if len(missing) > 0 {
			lacking = append(lacking, finding.Client{Path: client, MissingTokens: missing})
		} else {
			others = append(others, finding.Client{Path: client})
		}
	}
	return append(lacking, others...)
}

// ClientsIn lists the producers and subscriptions of some topics in a snapshot, without those that are gone.
func ClientsIn(found *andyx.Snapshot, connections andyx.Connections, topics ...andyx.Path) (clients []andyx.Path) {
	for _, topic := range topics {
		for _, p := range found.Below(topic) {
			if p.Kind().IsLeaf() && !connections.IsGone(found.Objects[p]) {
				clients = append(clients, p)
			}
		}
	}
	return clients
}

// clientsOf is ClientsIn for the facts.
func (f *facts) clientsOf(topics []andyx.Path) (clients []andyx.Path) {
	for _, topic := range topics {
		for _, client := range f.children(topic) {
			if !f.connections.IsGone(mustHave(f.stored, client)) {
				clients = append(clients, client)
			}
		}
	}
	return clients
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
