package access

import (
	"fmt"
	"strings"
	"time"

	"terraform-provider-andyx/internal/andyx"
)

// TokenSet is a level's usable tokens. One without a Key is planned.
type TokenSet struct {
	byRole map[andyx.Role][]andyx.Token
	grants map[grant]bool
	// Partial says that the level can have further tokens.
	Partial bool
}

type grant struct {
	role      andyx.Role
	issuedFor string
}

// NewTokenSet leaves out the tokens that no client can use.
func NewTokenSet(tokens []andyx.Token) TokenSet {
	set := TokenSet{byRole: map[andyx.Role][]andyx.Token{}, grants: map[grant]bool{}}
	for _, token := range tokens {
		for _, role := range token.Opens() {
			set.byRole[role] = append(set.byRole[role], token)
			set.grants[grant{role, token.IssuedFor}] = true
		}
	}
	return set
}

func (s TokenSet) admits(client andyx.Path) bool {
	return s.grants[grant{andyx.RoleOf(client), ""}] || s.grants[grant{andyx.RoleOf(client), client.Name()}]
}

// Lacking is the roles that are known to have no token, such as "produce or consume".
func (s TokenSet) Lacking() string {
	var roles []string
	for _, role := range andyx.Roles {
		if len(s.byRole[role]) == 0 && !s.Partial {
			roles = append(roles, string(role))
		}
	}
	return strings.Join(roles, " or ")
}

// Lines names the first few tokens of each role.
func (s TokenSet) Lines() (lines []string) {
	for _, role := range andyx.Roles {
		label := string(role) + ": "
		for _, text := range s.describe(s.byRole[role]) {
			lines = append(lines, label+text)
			label = strings.Repeat(" ", len(label))
		}
	}
	return lines
}

func (s TokenSet) describe(tokens []andyx.Token) (texts []string) {
	const named = 3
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
	switch {
	case len(tokens) > named:
		return append(texts, fmt.Sprintf("and %d more", len(tokens)-named))
	case len(tokens) > 0:
		return texts
	case s.Partial:
		return []string{"none in these plans"}
	}
	return []string{"none"}
}
