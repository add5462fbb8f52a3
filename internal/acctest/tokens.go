package acctest

import (
	"encoding/json"
	"net/http"

	"terraform-provider-andyx/internal/harness"
)

type token struct {
	Key      string
	IsActive bool
}

// ActiveKeys lists the keys of a scope's tokens that are not revoked.
func (n *Node) ActiveKeys(scope string) (keys []string) {
	n.t.Helper()
	for _, listed := range Read[[]token](n, harness.Route(scope)+"/tokens") {
		if listed.IsActive {
			keys = append(keys, listed.Key)
		}
	}
	return keys
}

// IssueToken issues a token by hand, and returns its key.
func (n *Node) IssueToken(scope, body string) string {
	n.t.Helper()
	var issued token
	n.Check(json.Unmarshal(n.OutOfBand(http.MethodPost, harness.Route(scope)+"/tokens", body), &issued))
	return issued.Key
}
