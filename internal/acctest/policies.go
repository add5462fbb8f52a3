package acctest

import (
	"fmt"
	"net/http"

	"terraform-provider-andyx/internal/harness"
)

// PolicyType is a type of retention policy, as the node spells it.
type PolicyType string

// The types.
const (
	Soft PolicyType = "SOFT_TTL"
	Hard PolicyType = "HARD_TTL"
)

// Policies is a level's TTLs in minutes.
type Policies map[PolicyType]int64

type policy struct {
	ID      int64      `json:"id"`
	Type    PolicyType `json:"type"`
	Minutes int64      `json:"timeToLiveInMinutes"`
}

// Policies reads a level's own policies.
func (n *Node) Policies(id string) Policies {
	n.t.Helper()
	found := Policies{}
	for _, p := range Read[[]policy](n, harness.Route(id)+"/retentions") {
		found[p.Type] = p.Minutes
	}
	return found
}

// SetPolicies replaces a level's policies by raw.
func (n *Node) SetPolicies(id string, policies Policies) {
	n.t.Helper()
	route := harness.Route(id) + "/retentions"
	for _, p := range Read[[]policy](n, route) {
		n.OutOfBand(http.MethodDelete, fmt.Sprintf("%s/%d", route, p.ID), "")
	}
	for kind, minutes := range policies {
		n.OutOfBand(http.MethodPost, route, fmt.Sprintf(`{"name":"by hand","type":%q,"timeToLiveInMinutes":%d}`, kind, minutes))
	}
}
