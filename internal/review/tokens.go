package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/parallel"
)

// LiveTokens reads a level's live tokens, the first to expire first. It costs one request for the level, and one for
// each live token, because a list has no roles.
func LiveTokens(ctx context.Context, node Node, level andyx.Path, now time.Time) ([]andyx.Token, error) {
	listed, err := node.Tokens(ctx, level)
	if err != nil {
		return nil, andyx.UnlessMissing(err)
	}
	listed = slices.DeleteFunc(listed, func(token andyx.Token) bool { return !token.Live(now) })
	slices.SortFunc(listed, func(a, b andyx.Token) int { return cmp.Or(a.ExpiresAt.Compare(b.ExpiresAt), cmp.Compare(a.Key, b.Key)) })
	return parallel.Map(ctx, listed, func(ctx context.Context, token andyx.Token) (andyx.Token, error) {
		return node.Token(ctx, token.TokenID)
	})
}

// TokenSet is a level's usable tokens, by role. One without a Key is planned.
type TokenSet map[andyx.Role][]andyx.Token

// NewTokenSet leaves out the tokens that no client can use.
func NewTokenSet(tokens []andyx.Token) TokenSet {
	set := TokenSet{}
	for _, token := range tokens {
		for _, role := range token.Opens() {
			set[role] = append(set[role], token)
		}
	}
	return set
}

func (s TokenSet) admits(client andyx.Path) bool {
	return slices.ContainsFunc(s[andyx.RoleOf(client)], func(token andyx.Token) bool { return token.Admits(client) })
}

// tokensAfter is the tokens that each level whose tokens were read has once the changes are applied.
func (p *pass) tokensAfter() map[andyx.Path]TokenSet {
	revoked, issued := map[string]bool{}, map[andyx.Path][]andyx.Token{}
	for _, c := range p.tokens {
		for _, id := range c.revoked() {
			revoked[id.Key] = true
		}
		if c.issues() && !slices.Contains(c.Unknown, "issued_for") {
			issued[c.Planned.Scope] = append(issued[c.Planned.Scope], andyx.Token{Grant: c.Planned.Grant})
		}
	}
	sets := map[andyx.Path]TokenSet{}
	for level, live := range p.liveTokens {
		left := slices.DeleteFunc(slices.Clone(live), func(token andyx.Token) bool { return revoked[token.Key] })
		sets[level] = NewTokenSet(append(left, issued[level]...))
	}
	return sets
}

// lacking is the roles without any token, such as "produce or consume".
func (s TokenSet) lacking() string {
	var roles []string
	for _, role := range andyx.Roles {
		if len(s[role]) == 0 {
			roles = append(roles, string(role))
		}
	}
	return strings.Join(roles, " or ")
}

// byRole has one indented line for each role.
func (s TokenSet) byRole(offline bool) string {
	const named = 3
	none := "none"
	if offline {
		none += " in these plans"
	}
	var lines []string
	for _, role := range andyx.Roles {
		var texts []string
		tokens := s[role]
		for _, token := range tokens[:min(len(tokens), named)] {
			text := fmt.Sprintf("%s, until %s", token.Key, token.ExpiresAt.UTC().Format(time.DateOnly))
			if token.Key == "" {
				text = "a new one, which no client has yet"
			}
			if token.IssuedFor != "" { // the name may be sensitive, which a provider cannot see
				text += ", only for one client"
			}
			texts = append(texts, text)
		}
		if more := len(tokens) - named; more > 0 {
			texts = append(texts, fmt.Sprintf("and %d more", more))
		}
		lines = append(lines, fmt.Sprintf("  %s: %s", role, cmp.Or(strings.Join(texts, "\n           "), none)))
	}
	return strings.Join(lines, "\n")
}

// liveByKey is the live tokens that were read.
func (f *facts) liveByKey() map[string]andyx.Token {
	live := map[string]andyx.Token{}
	for _, tokens := range f.liveTokens {
		for _, token := range tokens {
			live[token.Key] = token
		}
	}
	return live
}
