package format

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/prose"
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
	Summary             string                        `json:"summary"`
	Detail              string                        `json:"detail"`
	TopicIDs            []string                      `json:"topic_ids"`
	Reasons             []string                      `json:"reasons"`
	AcceptBlocks        []string                      `json:"accept_blocks"`
	AcceptBlocksByFile  map[string][]string           `json:"accept_blocks_by_file"`
	Owner               *string                       `json:"owner"`
	Owners              []string                      `json:"owners"`
	Components          []componentJSON               `json:"components"`
	Clients             []clientJSON                  `json:"clients"`
	Settings            map[andyx.Setting]settingJSON `json:"settings"`
	RetentionRecordedAt *string                       `json:"retention_recorded_at"`
	New                 *bool                         `json:"new,omitempty"`
	Reported            bool                          `json:"reported,omitempty"`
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

// instant is empty for the zero time.
func instant(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return andyx.FormatInstant(t)
}

func sorted(texts []string) []string {
	texts = append([]string{}, texts...)
	slices.Sort(texts)
	return texts
}

func newResourceJSON(r finding.Resource) resourceJSON {
	return resourceJSON{orNull(r.Address), orNull(r.File)}
}

func newDocument[Topic any](command string, node *andyx.NodeInfo, entries []entry, topics []Topic, notes prose.Text) document[Topic] {
	d := document[Topic]{formatVersion, command, []findingJSON{}, append([]Topic{}, topics...), notes.Strings(), newNodeJSON(node)}
	for _, e := range entries {
		d.Findings = append(d.Findings, newFindingJSON(e))
	}
	return d
}

func newFindingJSON(e entry) findingJSON {
	j := findingJSON{
		Rule: e.Rule.Name, Severity: e.Severity.String(), Accepted: e.Accepted(), Fails: e.Fails, Kind: e.Kind, ID: orNull(e.ID()),
		resourceJSON: newResourceJSON(e.Resource), Summary: e.Summary, Detail: e.plainDetail().Then(ignoredBlocks(e.Verdict)).String(),
		TopicIDs: sorted(andyx.IDs(e.Topics)), Reasons: sorted(reasons(e.Verdict)), AcceptBlocksByFile: map[string][]string{},
		Owner: orNull(e.Policy.OwnerOf(e.Path)), Owners: sorted(group.Distinct(slices.Concat(e.Owners, e.ClientOwners))),
		Components: []componentJSON{}, Settings: settingsJSON(e.Settings),
		Clients: clientsJSON(e.Clients, e.Policy), RetentionRecordedAt: orNull(instant(e.Recorded.At)),
	}
	for _, f := range blocksByFile(e.Verdict) {
		j.AcceptBlocks, j.AcceptBlocksByFile[f.file] = append(j.AcceptBlocks, f.blocks...), f.blocks
	}
	j.AcceptBlocks = sorted(j.AcceptBlocks)
	for _, effect := range slices.Concat(e.Effects, e.Contents) {
		retention := effect.After.Retention()
		j.Components = append(j.Components, componentJSON{
			effect.Path.ID(), orNull(e.Policy.OwnerOf(effect.Path)), minutes(retention.Soft), minutes(retention.Hard),
			andyx.IDs(effect.After.RequiredTokens()), effect.After[0].Active,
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

func settingsJSON(changes []finding.SettingChange) map[andyx.Setting]settingJSON {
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

// effectiveEncoder encodes a chain once for a run of topics that have the same, as those of a component do.
type effectiveEncoder struct {
	last    andyx.Chain
	encoded json.RawMessage
}

func (e *effectiveEncoder) encode(chain andyx.Chain) json.RawMessage {
	if chain == nil {
		return nil
	}
	if !slices.Equal(chain, e.last) {
		e.last = chain
		e.encoded, _ = json.Marshal(chain.Effective()) // it holds only plain values
	}
	return e.encoded
}

func connectedJSON(connections andyx.Connections, topic andyx.Path) *andyx.Connected {
	if connections == nil {
		return nil
	}
	return &andyx.Connected{Producers: sorted(connections[topic].Producers), Subscriptions: sorted(connections[topic].Subscriptions)}
}

func (o *output) document() resultJSON {
	var topics []changedTopicJSON
	var before, after effectiveEncoder
	for _, t := range o.topics {
		topics = append(topics, changedTopicJSON{
			t.Path.ID(), newResourceJSON(t.Resource), orNull(o.policy.OwnerOf(t.Path)), before.encode(t.Before), after.encode(t.After), t.AfterUnknown, connectedJSON(o.connections, t.Path),
		})
	}
	d := resultJSON{document: newDocument(o.command, o.node, o.entries, topics, o.notes)}
	if o.command == reviewWording.command {
		d.Changes = []changeJSON{}
	}
	for _, c := range o.changes {
		d.Changes = append(d.Changes, changeJSON{c.Action, c.Kind, orNull(c.ID), newResourceJSON(c.Resource), orNull(o.policy.OwnerOf(c.Path)), settingsJSON(c.Settings)})
	}
	if o.drift != nil && o.drift.Compared {
		d.Resolved = []resolvedJSON{}
		for i, v := range o.drift.Verdicts {
			d.Findings[i].New, d.Findings[i].Reported = new(!v.Known), v.Reported
		}
		for _, old := range o.drift.Resolved {
			d.Resolved = append(d.Resolved, resolvedJSON{old.Rule, old.Kind, old.ID, old.Summary})
		}
	}
	return d
}

func writeJSON[Document any](w *bytes.Buffer, d Document) {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(d) // it holds only plain values
}
