package format

import (
	"bytes"
	"encoding/json"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
)

// document is the JSON of every command. Fields may be added, and none is removed. No list is null.
type document[Topic any] struct {
	FormatVersion string        `json:"format_version"`
	Findings      []findingJSON `json:"findings"`
	Topics        []Topic       `json:"topics"`
	Notes         []string      `json:"notes"`
	Node          *nodeJSON     `json:"node,omitempty"`
}

type nodeJSON struct {
	ID          string   `json:"id"`
	Endpoint    string   `json:"endpoint"`
	Fingerprint *string  `json:"fingerprint"`
	UnreadPeers []string `json:"unread_peers"`
}

func newNodeJSON(info *andyx.NodeInfo) *nodeJSON {
	if info == nil {
		return nil
	}
	return &nodeJSON{info.ID, info.Endpoint, orNull(string(info.Fingerprint)), sorted(info.Peers)}
}

type findingJSON struct {
	Rule     string  `json:"rule"`
	Severity string  `json:"severity"`
	Accepted bool    `json:"accepted"`
	Fails    bool    `json:"fails"`
	Kind     string  `json:"kind"`
	ID       *string `json:"id"`
	resourceJSON
	Summary      string   `json:"summary"`
	Detail       string   `json:"detail"`
	TopicIDs     []string `json:"topic_ids"`
	Reasons      []string `json:"reasons"`
	AcceptBlocks []string `json:"accept_blocks"`
}

type resourceJSON struct {
	Address *string `json:"address"`
	File    *string `json:"file"`
}

type changedTopicJSON struct {
	ID string `json:"id"`
	resourceJSON
	Before       json.RawMessage  `json:"before"`
	After        json.RawMessage  `json:"after"`
	AfterUnknown bool             `json:"after_unknown"`
	Connected    *andyx.Connected `json:"connected"`
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func sorted(texts []string) []string {
	texts = append([]string{}, texts...)
	slices.Sort(texts)
	return texts
}

func newResourceJSON(r review.Resource) resourceJSON {
	return resourceJSON{orNull(r.Address), orNull(r.File)}
}

func newDocument[Topic any](findings []review.Finding, topics []Topic, notes []string) document[Topic] {
	d := document[Topic]{"1", []findingJSON{}, append([]Topic{}, topics...), append([]string{}, notes...), nil}
	for _, f := range findings {
		d.Findings = append(d.Findings, findingJSON{
			f.Rule.Name, f.Rule.Severity.String(), f.Accepted, f.Fails, f.Kind(), orNull(f.ID()), newResourceJSON(f.Resource),
			f.Summary, f.Explanation(), sorted(andyx.IDs(f.Topics)), sorted(f.Reasons), sorted(f.AcceptBlocks),
		})
	}
	return d
}

// effectiveCache encodes each chain once: all the topics of a component share theirs.
type effectiveCache map[*andyx.Object]json.RawMessage

func (c effectiveCache) encode(chain andyx.Chain) json.RawMessage {
	if chain == nil {
		return nil
	}
	if c[&chain[0]] == nil {
		c[&chain[0]], _ = json.Marshal(chain.Effective()) // it holds only plain values
	}
	return c[&chain[0]]
}

func connectedJSON(connections andyx.Connections, topic andyx.Path) *andyx.Connected {
	if connections == nil {
		return nil
	}
	return &andyx.Connected{Producers: sorted(connections[topic].Producers), Subscriptions: sorted(connections[topic].Subscriptions)}
}

func (o *output) document() document[changedTopicJSON] {
	var topics []changedTopicJSON
	effective := effectiveCache{}
	for _, t := range o.Topics {
		topics = append(topics, changedTopicJSON{
			t.Path.ID(), newResourceJSON(t.Resource), effective.encode(t.Before), effective.encode(t.After), t.AfterUnknown, connectedJSON(o.Connections, t.Path),
		})
	}
	d := newDocument(o.Findings, topics, o.Notes)
	d.Node = newNodeJSON(o.Node)
	return d
}

func writeJSON[Document any](w *bytes.Buffer, d Document) {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(d) // it holds only plain values
}
