package history

import (
	"fmt"
	"reflect"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/harness"
)

const minutesPerDay = 24 * 60

// effective is the part of a data source's `effective` that the edits can change. Null is the zero value.
type effective struct {
	Retention struct {
		ownRetention
		SoftMinutes int64          `json:"soft_ttl_minutes"`
		HardMinutes int64          `json:"hard_ttl_minutes"`
		Source      string         `json:"source"`
		Overridden  []ownRetention `json:"overridden"`
	} `json:"retention"`
	RequiredTokens []string `json:"required_tokens"`
}

type ownRetention struct {
	SourceID string `json:"source_id"`
	Soft     string `json:"soft_ttl"`
	Hard     string `json:"hard_ttl"`
}

// effectiveOnNode works out what applies to an object from the node's raw answers, with none of the product's code.
func (w *world) effectiveOnNode(e estate, o object) effective {
	want := effective{RequiredTokens: []string{}}
	r := &want.Retention
	r.Source, r.Overridden = "none", []ownRetention{}
	for _, level := range e.lineage(o).where(object.isLevel) {
		id := e.id(level)
		if w.needsToken(id) {
			want.RequiredTokens = append(want.RequiredTokens, id)
		}
		ttls := w.node.TTLs(id)
		if len(ttls) == 0 {
			continue
		}
		if r.SourceID != "" {
			r.Overridden = append([]ownRetention{r.ownRetention}, r.Overridden...)
		}
		r.Source, r.SoftMinutes, r.HardMinutes = string(level.kind), ttls[acctest.Soft], ttls[acctest.Hard]
		r.ownRetention = ownRetention{id, wholeDays(r.SoftMinutes), wholeDays(r.HardMinutes)}
	}
	return want
}

func wholeDays(minutes int64) string {
	if minutes == 0 {
		return ""
	}
	return fmt.Sprintf("%dd", minutes/minutesPerDay)
}

func (w *world) needsToken(id string) bool {
	return acctest.Read[struct{ IsAuthorizationEnabled bool }](w.node, harness.Route(id)+"/settings").IsAuthorizationEnabled
}

// staleOutput describes the first of a team's outputs that the node contradicts.
func (w *world) staleOutput(e estate, team *team) error {
	outputs := team.state().outputs
	for _, o := range e.of(team.id).where(object.isNamed) {
		if got, want := outputs[o.outputName()].Value, w.effectiveOnNode(e, o); !reflect.DeepEqual(got, want) {
			return fmt.Errorf("the output for %s is\n%+v, and the node has\n%+v", e.address(o), got, want)
		}
	}
	return nil
}
