package review

import (
	"cmp"
	"slices"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/tfstate"
)

// TokenChange is what a plan does to one token.
type TokenChange struct {
	finding.Resource
	Action Action
	// Prior is zero for a create, and Planned for a delete. What is not known until apply is zero in Planned.
	Prior, Planned tfstate.Token
	// Unknown and Sensitive name arguments. Only a plan file shows them.
	Unknown, Sensitive []andyx.Setting
	// These are as in Change.
	Unordered, Imports bool
	MovedFrom          string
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

// Differences lists the arguments whose change needs a new token. An imported token takes any valid_for as its own.
func (c *TokenChange) Differences() (arguments []andyx.Setting) {
	prior, planned := c.Prior, c.Planned
	same := func(argument andyx.Setting, equal bool) bool { return equal && !slices.Contains(c.Unknown, argument) }
	fixed := same("valid_for", planned.ValidFor == 0)
	for name, stays := range map[andyx.Setting]bool{
		"scope_id":    planned.Scope == prior.Scope,
		"roles":       same("roles", slices.Equal(planned.Roles, prior.Roles)),
		"description": same("description", planned.Description == prior.Description),
		"issued_for":  same("issued_for", planned.IssuedFor == prior.IssuedFor),
		"valid_for":   fixed || same("valid_for", planned.ValidFor == prior.ValidFor) || prior.Imported && prior.ValidFor == 0,
		"expires_at":  !fixed || planned.ExpiresAt.Equal(prior.ExpiresAt),
	} {
		if !stays {
			arguments = append(arguments, name)
		}
	}
	slices.Sort(arguments)
	return arguments
}

// rotates reports whether a new token with the same arguments takes the prior one's place.
func (c *TokenChange) rotates() bool { return c.Action == Replace && len(c.Differences()) == 0 }

// hides reports whether an argument's planned value is unknown, or must not be printed.
func (c *TokenChange) hides(argument andyx.Setting) bool {
	return slices.Contains(c.Unknown, argument) || slices.Contains(c.Sensitive, argument)
}

// purpose is the planned token's, as far as it can be shown.
func (c *TokenChange) purpose() string {
	grant := c.Planned.Grant
	if grant.IssuedFor != "" && c.hides("issued_for") {
		grant.IssuedFor = "(sensitive)"
	}
	if c.hides("roles") {
		return "roles not shown"
	}
	return grant.Purpose()
}

func (c *TokenChange) scope() andyx.Path { return cmp.Or(c.Planned.Scope, c.Prior.Scope) }

// writes reports whether the apply sends anything to the node. An update changes only the state.
func (c *TokenChange) writes() bool { return c.Action != NoOp && c.Action != Update }

// staying is the prior token under the planned configuration.
func (c *TokenChange) staying() tfstate.Token {
	token := c.Prior
	token.ValidFor = c.Planned.ValidFor
	return token
}

// newToken is the subject of a finding about the token that the change issues.
func (c *TokenChange) newToken() finding.Subject {
	return finding.TokenOf(c.Resource, andyx.TokenID{Scope: c.scope()})
}
