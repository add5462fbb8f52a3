// Package tfstate is what a state or a plan holds of Andy X, and which node that is on.
package tfstate

import (
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
)

// Stored is one resource instance in a state.
type Stored[T andyx.Object | Token] struct {
	finding.Resource
	Deposed bool
	Value   T
}

// Token is what a state holds of a token, less its secret.
type Token struct {
	andyx.TokenID
	andyx.Grant
	PreviousKey string    // of the token that a rotation has left valid
	ValidFor    andyx.TTL // zero with a fixed expiry
	Imported    bool      // the state has no secret
}

// Previous has an empty Key if no rotation has left a token valid.
func (t Token) Previous() andyx.TokenID { return andyx.TokenID{Scope: t.Scope, Key: t.PreviousKey} }

// IDs lists the token, and the previous one if there is one.
func (t Token) IDs() []andyx.TokenID {
	if t.PreviousKey == "" {
		return []andyx.TokenID{t.TokenID}
	}
	return []andyx.TokenID{t.TokenID, t.Previous()}
}
