package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/parallel"
	"terraform-provider-andyx/internal/syncmap"
)

// tokenReader reads a level's live tokens when they are first needed. It is safe for concurrent use.
type tokenReader struct {
	node    Node
	now     func() time.Time
	changes []*TokenChange // those that are known beforehand
	levels  syncmap.Map[andyx.Path, func() ([]andyx.Token, error)]
}

// live costs one request for the level, and one for each live token, because a list has no roles.
func (r *tokenReader) live(ctx context.Context, level andyx.Path) ([]andyx.Token, error) {
	return r.levels.LoadOrStore(level, sync.OnceValues(func() ([]andyx.Token, error) {
		listed, err := r.node.Tokens(ctx, level)
		if err != nil {
			return nil, unlessMissing(err)
		}
		listed = slices.DeleteFunc(listed, func(token andyx.Token) bool { return !token.Live(r.now()) })
		slices.SortFunc(listed, func(a, b andyx.Token) int { return cmp.Or(a.ExpiresAt.Compare(b.ExpiresAt), cmp.Compare(a.Key, b.Key)) })
		return parallel.Map(ctx, listed, func(ctx context.Context, token andyx.Token) (andyx.Token, error) {
			return r.node.Token(ctx, token.TokenID)
		})
	}))()
}

// tokenSet is a level's usable tokens. One without a Key is planned.
type tokenSet []andyx.Token

// after is the tokens that a level has once the known changes, and one more that may be among them, are applied.
func (r *tokenReader) after(ctx context.Context, level andyx.Path, own ...*TokenChange) (tokenSet, error) {
	live, err := r.live(ctx, level)
	set := slices.DeleteFunc(slices.Clone(live), func(token andyx.Token) bool { return token.Useless })
	for _, c := range slices.Concat(slices.DeleteFunc(own, func(c *TokenChange) bool { return slices.Contains(r.changes, c) }), r.changes) {
		set = slices.DeleteFunc(set, func(token andyx.Token) bool {
			return token.Key != "" && (c.revokes() && token.Key == c.Prior.Key || (c.revokes() || c.issues()) && token.Key == c.Prior.PreviousKey)
		})
		if c.issues() && c.Planned.Scope == level {
			set = append(set, andyx.Token{Grant: c.Planned.Grant})
		}
	}
	return set, err
}

func (s tokenSet) with(role andyx.Role) tokenSet {
	return slices.DeleteFunc(slices.Clone(s), func(token andyx.Token) bool { return !slices.Contains(token.Roles, role) })
}

// lacking is the roles without any token, such as "produce or consume".
func (s tokenSet) lacking() string {
	var roles []string
	for _, role := range andyx.Roles {
		if len(s.with(role)) == 0 {
			roles = append(roles, string(role))
		}
	}
	return strings.Join(roles, " or ")
}

// byRole has one indented line for each role.
func (s tokenSet) byRole(offline bool) string {
	const named = 3
	none := "none"
	if offline {
		none += " in these plans"
	}
	var lines []string
	for _, role := range andyx.Roles {
		var texts []string
		tokens := s.with(role)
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

// checkLiveTokens runs every LiveTokenCheck.
func checkLiveTokens(o Options, tokens []andyx.Token, into *outcome) {
	for rule, check := range checks[LiveTokenCheck]() {
		for _, token := range tokens {
			if token.Live(o.Now()) {
				into.add(rule, lasting(check(o, token)), nil)
			}
		}
	}
}
