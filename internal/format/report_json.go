package format

import (
	"encoding/json"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

type reportedTopicJSON struct {
	ID            string           `json:"id"`
	Effective     json.RawMessage  `json:"effective"` // null if a level on the path has no settings
	Producers     []string         `json:"producers"`
	Subscriptions []string         `json:"subscriptions"`
	Connected     *andyx.Connected `json:"connected"`
}

func (r *report) document() document[reportedTopicJSON] {
	var topics []reportedTopicJSON
	effective := effectiveCache{}
	for _, p := range r.Of(andyx.Topic) {
		topics = append(topics, reportedTopicJSON{
			p.ID(), effective.encode(r.chains[p.Parent()]),
			r.names(p, andyx.Producer), r.names(p, andyx.Subscription), connectedJSON(r.Connections, p),
		})
	}
	slices.SortFunc(topics, func(a, b reportedTopicJSON) int { return strings.Compare(a.ID, b.ID) })
	d := newDocument(r.Findings, topics, r.Notes)
	d.Node = newNodeJSON(&r.Node)
	return d
}
