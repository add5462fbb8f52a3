package format

import (
	"encoding/json"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

const reportCommand = "report"

type reportedTopicJSON struct {
	ID                   string           `json:"id"`
	Effective            json.RawMessage  `json:"effective"` // null if a level on the path has no settings
	Producers            []string         `json:"producers"`
	Subscriptions        []string         `json:"subscriptions"`
	Connected            *andyx.Connected `json:"connected"`
	DeletedProducers     []string         `json:"deleted_producers"`
	DeletedSubscriptions []string         `json:"deleted_subscriptions"`
	SoftTTLBlocked       bool             `json:"soft_ttl_blocked"`
	Owner                *string          `json:"owner"`
	RetentionRecordedAt  *string          `json:"retention_recorded_at"`
	Clients              []clientJSON     `json:"clients"`
}

type reportJSON struct {
	document[reportedTopicJSON]
	GeneratedAt     string      `json:"generated_at"`
	Tokens          []tokenJSON `json:"tokens"`
	TokensElsewhere []tokenJSON `json:"tokens_elsewhere"`
}

type tokenJSON struct {
	ID          string   `json:"id"`
	ScopeID     string   `json:"scope_id"`
	Key         string   `json:"key"`
	Description string   `json:"description"`
	Roles       []string `json:"roles"`
	IssuedFor   string   `json:"issued_for"`
	ExpiresAt   string   `json:"expires_at"`
	Works       bool     `json:"works"`
}

func tokensJSON(tokens []andyx.Token) []tokenJSON {
	list := make([]tokenJSON, len(tokens))
	for i, t := range tokens {
		list[i] = tokenJSON{t.ID(), t.Scope.ID(), t.Key, t.Description, []string{}, t.IssuedFor, andyx.FormatInstant(t.ExpiresAt), t.Works()}
		for _, role := range t.Roles {
			list[i].Roles = append(list[i].Roles, string(role))
		}
	}
	return list
}

func (r *audit) document() reportJSON {
	var topics []reportedTopicJSON
	var effective effectiveEncoder
	for _, p := range r.Of(andyx.Topic) {
		topics = append(topics, reportedTopicJSON{
			p.ID(), effective.encode(r.chains[p.Parent()]),
			r.names(p, andyx.Producer), r.names(p, andyx.Subscription), connectedJSON(r.Connections, p),
			r.deleted(p, andyx.Producer), r.deleted(p, andyx.Subscription), r.softTTLBlocked(p), orNull(r.Policy.OwnerOf(p)),
			orNull(r.retentionRecordedAt(p)), clientsJSON(r.Clients[p], r.Policy),
		})
	}
	slices.SortFunc(topics, func(a, b reportedTopicJSON) int { return strings.Compare(a.ID, b.ID) })
	var entries []entry
	for _, v := range r.Verdicts {
		entries = append(entries, newEntry(v))
	}
	d := newDocument(reportCommand, &r.Node, entries, topics, r.Notes)
	return reportJSON{d, andyx.FormatInstant(r.GeneratedAt), tokensJSON(r.LiveTokens), tokensJSON(r.TokensElsewhere)}
}
