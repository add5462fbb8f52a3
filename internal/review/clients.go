package review

import (
	"context"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
)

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
	return p.Kind().IsLeaf() && !f.held[p] && f.connections.MayBeGone(lookUp(f, f.stored, p))
}

// readClientsIn reads all that clientsOf needs for the topics in some levels.
func (r *reader) readClientsIn(ctx context.Context, levels []andyx.Path) error {
	if err := r.readTopics(ctx, levels); err != nil {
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
