package format

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/drift"
)

// ReadDrift reads what `drift --format json` has written. Its errors repeat nothing of the file, which may be a state.
func ReadDrift(name string, file io.Reader) (*drift.EarlierRun, error) {
	var d document[json.RawMessage]
	decoder := json.NewDecoder(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	switch err := decoder.Decode(&d); {
	case errors.Is(err, io.EOF):
		return nil, errors.New("it is empty; a shell empties it if the output goes to the same file, so write to another and rename that")
	case err != nil || !errors.Is(decoder.Decode(new(json.RawMessage)), io.EOF):
		return nil, errors.New("it is damaged, or is not JSON")
	case d.Command == reviewWording.command || d.Command == reportCommand:
		return nil, fmt.Errorf("it is the result of %s", d.Command)
	case d.Command != driftWording.command || d.FormatVersion != formatVersion || d.Node == nil || d.Findings == nil:
		return nil, errors.New("it is not a result of drift from version 0.3.0 or later")
	}
	run := &drift.EarlierRun{File: name, Fingerprint: andyx.Fingerprint(orZero(d.Node.Fingerprint))}
	for _, f := range d.Findings {
		old := drift.EarlierFinding{
			Rule: f.Rule, Kind: f.Kind, ID: orZero(f.ID), Summary: f.Summary, Reported: f.Fails || f.Reported, Topics: f.TopicIDs,
			Declared: f.Address != nil, Components: map[string]andyx.Chain{}, Settings: map[andyx.Setting]andyx.OptionalTTL{},
		}
		for _, c := range f.Components {
			old.Components[c.ID] = c.chain()
		}
		for setting, values := range f.Settings {
			var text string
			_ = json.Unmarshal(values.After, &text) // only a TTL is needed
			ttl, err := andyx.ParseStoredTTL(text)
			old.Settings[setting] = andyx.OptionalTTL{TTL: ttl, Set: err == nil}
		}
		run.Findings = append(run.Findings, old)
	}
	return run, nil
}

func (c componentJSON) chain() andyx.Chain {
	chain := andyx.Chain{{Settings: andyx.Settings{Active: c.TenantActive, Retention: andyx.Retention{
		Soft: andyx.OptionalTTL{TTL: orZero(c.SoftTTLMinutes), Set: c.SoftTTLMinutes != nil},
		Hard: andyx.OptionalTTL{TTL: orZero(c.HardTTLMinutes), Set: c.HardTTLMinutes != nil},
	}}}}
	for _, id := range c.RequiredTokens {
		level, _ := andyx.ParsePathWithin(andyx.Tenant, andyx.Component, id) // a damaged id only makes a finding new
		chain = append(chain, andyx.Object{Path: level, Settings: andyx.Settings{Authorization: true}})
	}
	return chain
}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
