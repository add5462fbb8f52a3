package review

import (
	"slices"

	"terraform-provider-andyx/internal/access"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/group"
)

// tokensAfter looks up the tokens that a level has once the changes are applied.
func (p *pass) tokensAfter() func(andyx.Path) access.TokenSet {
	revoked, issued := map[string]bool{}, map[andyx.Path][]andyx.Token{}
	for _, c := range p.tokens {
		for _, id := range c.revoked() {
			revoked[id.Key] = true
		}
		if c.issues() && !slices.Contains(c.Unknown, "issued_for") {
			issued[c.Planned.Scope] = append(issued[c.Planned.Scope], andyx.Token{Grant: c.Planned.Grant})
		}
	}
	return group.Memoize(func(level andyx.Path) access.TokenSet {
		left := slices.DeleteFunc(slices.Clone(lookUp(p.facts, p.liveTokens, level)), func(token andyx.Token) bool { return revoked[token.Key] })
		set := access.NewTokenSet(append(left, issued[level]...))
		set.Partial = p.offline
		return set
	})
}
