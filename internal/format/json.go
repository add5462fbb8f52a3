package format

import (
	"bytes"
	"encoding/json"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
)

const formatVersion = "1"

// document is the JSON of every command. Fields may be added, and none is removed. No list is null.
type document[Topic any] struct {
	FormatVersion string        `json:"format_version"`
	Command       string        `json:"command"`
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
	Summary            string                        `json:"summary"`
	Detail             string                        `json:"detail"`
	TopicIDs           []string                      `json:"topic_ids"`
	Reasons            []string                      `json:"reasons"`
	AcceptBlocks       []string                      `json:"accept_blocks"`
	AcceptBlocksByFile map[string][]string           `json:"accept_blocks_by_file"`
	Owner              *string                       `json:"owner"`
	Owners             []string                      `json:"owners"`
	Components         []componentJSON               `json:"components"`
	Settings           map[andyx.Setting]settingJSON `json:"settings"`
	New                *bool                         `json:"new,omitempty"`
	Reported           bool                          `json:"reported,omitempty"`
}

// componentJSON is what applies to an affected component afterwards.
type componentJSON struct {
	ID             string     `json:"id"`
	Owner          *string    `json:"owner"`
	SoftTTLMinutes *andyx.TTL `json:"soft_ttl_minutes"`
	HardTTLMinutes *andyx.TTL `json:"hard_ttl_minutes"`
	RequiredTokens []string   `json:"required_tokens"`
	TenantActive   bool       `json:"tenant_active"`
}

type settingJSON struct {
	Before    json.RawMessage `json:"before"`
	After     json.RawMessage `json:"after"`
	Unknown   bool            `json:"unknown,omitempty"`
	Sensitive bool            `json:"sensitive,omitempty"`
}

type resultJSON struct {
	document[changedTopicJSON]
	Changes  []changeJSON   `json:"changes,omitzero"`
	Resolved []resolvedJSON `json:"resolved,omitzero"`
}

type changeJSON struct {
	Action string  `json:"action"`
	Kind   string  `json:"kind"`
	ID     *string `json:"id"`
	resourceJSON
	Owner    *string                       `json:"owner"`
	Settings map[andyx.Setting]settingJSON `json:"settings"`
}

type resolvedJSON struct {
	Rule    string `json:"rule"`
	Kind    string `json:"kind"`
	ID      string `json:"id"`
	Summary string `json:"summary"`
}

type resourceJSON struct {
	Address *string `json:"address"`
	File    *string `json:"file"`
}

type changedTopicJSON struct {
	ID string `json:"id"`
	resourceJSON
	Owner        *string          `json:"owner"`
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

func newDocument[Topic any](command string, node *andyx.NodeInfo, findings []review.Finding, topics []Topic, notes []string) document[Topic] {
	d := document[Topic]{formatVersion, command, []findingJSON{}, append([]Topic{}, topics...), append([]string{}, notes...), newNodeJSON(node)}
	for _, f := range findings {
		d.Findings = append(d.Findings, newFindingJSON(f))
	}
	return d
}

func newFindingJSON(f review.Finding) findingJSON {
	j := findingJSON{
		Rule: f.Rule.Name, Severity: f.Severity.String(), Accepted: f.Accepted, Fails: f.Fails, Kind: f.Kind(), ID: orNull(f.ID()),
		resourceJSON: newResourceJSON(f.Resource), Summary: f.Summary, Detail: andyx.Paragraphs(f.Explanation(), f.WhyNotAccepted()),
		TopicIDs: sorted(andyx.IDs(f.Topics)),
		Reasons:  sorted(f.Reasons()), AcceptBlocksByFile: map[string][]string{}, Owner: orNull(f.Owner), Owners: sorted(f.Owners),
		Components: []componentJSON{}, Settings: settingsJSON(f.Settings), Reported: f.Reported,
	}
	for _, group := range f.BlocksByFile() {
		j.AcceptBlocks, j.AcceptBlocksByFile[group.File] = append(j.AcceptBlocks, group.Blocks...), group.Blocks
	}
	j.AcceptBlocks = sorted(j.AcceptBlocks)
	for _, e := range slices.Concat(f.Effects, f.Holds) {
		retention := e.After.Retention()
		j.Components = append(j.Components, componentJSON{
			e.Path.ID(), orNull(e.Owner), minutes(retention.Soft), minutes(retention.Hard), andyx.IDs(e.After.RequiredTokens()), e.After[0].Active,
		})
	}
	return j
}

func minutes(ttl andyx.OptionalTTL) *andyx.TTL {
	if !ttl.Set {
		return nil
	}
	return &ttl.TTL
}

func settingsJSON(changes []review.SettingChange) map[andyx.Setting]settingJSON {
	encode := func(value andyx.Value) (encoded json.RawMessage) { // each is a plain value
		if ttl, isTTL := value.(andyx.OptionalTTL); isTTL {
			encoded, _ = json.Marshal(ttl.Text())
		} else {
			encoded, _ = json.Marshal(value)
		}
		return encoded
	}
	settings := map[andyx.Setting]settingJSON{}
	for _, c := range changes {
		settings[c.Name] = settingJSON{encode(c.Before), encode(c.After), c.Unknown, c.Sensitive}
	}
	return settings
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

func (o *output) document() resultJSON {
	var topics []changedTopicJSON
	effective := effectiveCache{}
	for _, t := range o.Topics {
		topics = append(topics, changedTopicJSON{
			t.Path.ID(), newResourceJSON(t.Resource), orNull(o.Policy.OwnerOf(t.Path)), effective.encode(t.Before), effective.encode(t.After), t.AfterUnknown, connectedJSON(o.Connections, t.Path),
		})
	}
	d := resultJSON{document: newDocument(o.command, o.Node, o.Findings, topics, o.Notes)}
	if o.command == reviewWording.command {
		d.Changes = []changeJSON{}
	}
	for _, c := range o.Changes {
		d.Changes = append(d.Changes, changeJSON{c.Action, c.Kind, orNull(c.ID), newResourceJSON(c.Resource), orNull(o.Policy.OwnerOf(c.Path)), settingsJSON(c.Settings)})
	}
	if o.Compared {
		d.Resolved = []resolvedJSON{}
		for i, f := range o.Findings {
			d.Findings[i].New = new(!f.Known)
		}
	}
	for _, old := range o.Resolved {
		d.Resolved = append(d.Resolved, resolvedJSON{old.Rule, old.Kind, old.ID, old.Summary})
	}
	return d
}

func writeJSON[Document any](w *bytes.Buffer, d Document) {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(d) // it holds only plain values
}
