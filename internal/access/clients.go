// Package access says which clients can connect with which tokens, and holds the rules about a token's life.
package access

import (
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
)

// Check says which of the levels' tokens each producer or subscription lacks. Those that lack one come first.
func Check(clients []finding.Client, levels []andyx.Path, tokensOf func(andyx.Path) TokenSet) []finding.Client {
	var lacking, others []finding.Client
	for _, client := range clients {
		missing := slices.DeleteFunc(slices.Clone(levels), func(level andyx.Path) bool { return tokensOf(level).admits(client.Path) })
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

// Holders looks up which of some clients can connect with a token. Tokens that admit the same clients get the same slice.
func Holders(clients []finding.Client) func(andyx.Token) []finding.Client {
	byName := map[string][]finding.Client{"": clients}
	for _, client := range clients {
		byName[client.Path.Name()] = append(byName[client.Path.Name()], client)
	}
	known := map[string][]finding.Client{}
	return func(token andyx.Token) []finding.Client {
		purpose := andyx.Grant{Roles: token.Opens(), IssuedFor: token.IssuedFor}.Purpose()
		if _, done := known[purpose]; !done {
			known[purpose] = slices.DeleteFunc(slices.Clone(byName[token.IssuedFor]), func(c finding.Client) bool { return !token.Admits(c.Path) })
		}
		return known[purpose]
	}
}
