package acctest

import (
	"fmt"
	"net/http"

	"terraform-provider-andyx/internal/harness"
)

// TTLType is a type of TTL, as the node spells it.
type TTLType string

// The types.
const (
	Soft TTLType = "SOFT_TTL"
	Hard TTLType = "HARD_TTL"
)

// TTLs is a level's TTLs in minutes.
type TTLs map[TTLType]int64

type storedTTL struct {
	ID      int64   `json:"id"`
	Type    TTLType `json:"type"`
	Minutes int64   `json:"timeToLiveInMinutes"`
}

// TTLs reads a level's own TTLs.
func (n *Node) TTLs(id string) TTLs {
	n.t.Helper()
	found := TTLs{}
	for _, p := range Read[[]storedTTL](n, harness.Route(id)+"/retentions") {
		found[p.Type] = p.Minutes
	}
	return found
}

// SetTTLs replaces a level's TTLs outside Terraform.
func (n *Node) SetTTLs(id string, ttls TTLs) {
	n.t.Helper()
	route := harness.Route(id) + "/retentions"
	for _, p := range Read[[]storedTTL](n, route) {
		n.OutOfBand(http.MethodDelete, fmt.Sprintf("%s/%d", route, p.ID), "")
	}
	for kind, minutes := range ttls {
		n.OutOfBand(http.MethodPost, route, fmt.Sprintf(`{"name":"by hand","type":%q,"timeToLiveInMinutes":%d}`, kind, minutes))
	}
}
