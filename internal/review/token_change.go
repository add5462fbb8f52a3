package review

import (
	"cmp"
	"slices"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
)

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

// TokenChange is what a plan does to one token.
type TokenChange struct {
	finding.Resource
	Action Action
	// Prior is zero for a create, and Planned for a delete. What is not known until apply is zero in Planned.
	Prior, Planned Token
	// Unknown and Sensitive name arguments. Only a plan file shows them.
	Unknown, Sensitive []andyx.Setting
	// Forcing is the arguments whose change forces a replacement.
	Forcing []string
	// Rotation says that the replacement is only the rotation that the configuration asks for.
	Rotation bool
}

// revokes reports whether the apply revokes the prior token at once.
func (c *TokenChange) revokes() bool {
	return c.Action == Delete || c.Action == Replace && c.Planned.PreviousKey != c.Prior.Key
}

// revoked lists the tokens that the apply revokes if they are live. A resource keeps only one previous token.
func (c *TokenChange) revoked() (ids []andyx.TokenID) {
	if c.revokes() {
		ids = append(ids, c.Prior.TokenID)
	}
	if c.writes() && c.Prior.PreviousKey != "" {
		ids = append(ids, c.Prior.Previous())
	}
	return ids
}

func (c *TokenChange) issues() bool { return c.Action == Create || c.Action == Replace }

// life is how long the planned token is valid, or zero if that is not known until apply.
func (c *TokenChange) life(now time.Time) time.Duration {
	if c.Planned.ValidFor != 0 || c.Planned.ExpiresAt.IsZero() {
		return c.Planned.ValidFor.Duration()
	}
	return c.Planned.ExpiresAt.Sub(now)
}

// Explain sets Forcing and Rotation from the attributes that make Terraform replace a token. The provider names
// "key" for a rotation that is due. A fixed expires_at has to move with a rotation.
func (c *TokenChange) Explain(attributes []string) {
	rotates := func(name string) bool { return name == "key" || name == "rotation_triggers" }
	asked := slices.ContainsFunc(attributes, rotates)
	c.Forcing = slices.DeleteFunc(slices.Sorted(slices.Values(attributes)), func(name string) bool { return rotates(name) || asked && name == "expires_at" })
	c.Rotation = asked && len(c.Forcing) == 0
}

func (c *TokenChange) scope() andyx.Path { return cmp.Or(c.Planned.Scope, c.Prior.Scope) }

// writes reports whether the apply sends anything to the node. An update changes only the state.
func (c *TokenChange) writes() bool { return c.Action != NoOp && c.Action != Update }

// staying is the prior token under the planned configuration.
func (c *TokenChange) staying() Token {
	token := c.Prior
	token.ValidFor = c.Planned.ValidFor
	return token
}

// newToken is the subject of a finding about the token that the change issues.
func (c *TokenChange) newToken() finding.Subject {
	return finding.TokenOf(c.Resource, andyx.TokenID{Scope: c.scope()})
}
