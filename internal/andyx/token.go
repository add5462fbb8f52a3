package andyx

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"terraform-provider-andyx/internal/prose"
)

// Role is what a token lets a client do.
type Role string

// The roles.
const (
	Produce Role = "produce"
	Consume Role = "consume"
)

// Roles is the enumeration of roles.
var Roles = Enum[Role]{Produce, Consume}

// RoleOf is the role that a producer or subscription needs.
func RoleOf(client Path) Role {
	if client.Kind() == Producer {
		return Produce
	}
	return Consume
}

// ParseRoles reads roles in any letter case and order, and returns each once, in the order of Roles.
func ParseRoles(texts []string) ([]Role, error) {
	var given []Role
	for _, text := range texts {
		role, err := Roles.Parse(text)
		if err != nil {
			return nil, err
		}
		given = append(given, role)
	}
	return slices.DeleteFunc(slices.Clone(Roles), func(role Role) bool { return !slices.Contains(given, role) }), nil
}

// TokenID names a token by its owner and its key.
type TokenID struct {
	Scope Path
	Key   string
}

var guid = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// IsKey reports whether text is a key as the node writes one.
func IsKey(text string) bool { return guid.MatchString(text) }

// ParseTokenID reads the id of a tenant, product or component, a slash and a key.
func ParseTokenID(text string) (TokenID, error) {
	id := TrimID(text)
	cut := strings.LastIndexByte(id, '/')
	key := strings.ToLower(id[cut+1:])
	if cut < 0 || !IsKey(key) {
		// The text is left out, because a secret is easily pasted in a key's place.
		return TokenID{}, fmt.Errorf("a token's id is the id of its scope, a slash and its key, such as %q",
			"default/shop/5a6e6394-1276-49ec-a2a5-bcd44d2aca66")
	}
	scope, err := ParsePathWithin(Tenant, Component, id[:cut])
	return TokenID{scope, key}, err
}

// ID is the scope's id, a slash and the key.
func (t TokenID) ID() string { return t.Scope.ID() + "/" + t.Key }

func (t TokenID) String() string { return fmt.Sprintf("token %q", t.ID()) }

// HowToRevoke gives the commands for a token that no state holds. They go through the provider, because a request
// made by hand takes no write lock.
func (t TokenID) HowToRevoke() prose.Text {
	label := "revoke_" + t.Key[:8]
	return prose.List("To revoke it, run this in a directory that uses this provider and this node:",
		fmt.Sprintf(`echo 'resource "andyx_token" %q {}' > %s.tf`, label, label),
		fmt.Sprintf("terraform import andyx_token.%s %s", label, ShellQuote(t.ID())),
		fmt.Sprintf("rm %s.tf", label),
		"terraform destroy -target=andyx_token."+label)
}

// Grant is what a token is issued with. None of it can change afterwards.
type Grant struct {
	Roles       []Role // as ParseRoles returns them
	ExpiresAt   time.Time
	Description string
	IssuedFor   string // on a component, the one producer or subscription that may use it; empty for any
}

// Equal reports whether two grants are the same, in whichever time zones.
func (g Grant) Equal(other Grant) bool {
	return slices.Equal(g.Roles, other.Roles) && g.ExpiresAt.Equal(other.ExpiresAt) &&
		g.Description == other.Description && g.IssuedFor == other.IssuedFor
}

// Purpose says who may do what, such as `produce, only for "web"`.
func (g Grant) Purpose() string {
	roles := make([]string, len(g.Roles))
	for i, role := range g.Roles {
		roles[i] = string(role)
	}
	text := cmp.Or(strings.Join(roles, " and "), "no role")
	if g.IssuedFor != "" {
		text += ", only for " + Quote(g.IssuedFor)
	}
	return text
}

// Expired reports whether the time is up.
func (g Grant) Expired(now time.Time) bool { return !now.Before(g.ExpiresAt) }

// Token is a token as a node holds it, which is without its secret.
type Token struct {
	TokenID
	Grant
	IssuedAt time.Time // zero in a list
	// Active stays true past the expiry, until a client presents the token.
	Active bool
	// LacksIssuedFor marks a component's token that was sent without that field.
	LacksIssuedFor bool
}

// Opens is the roles that a client gets with the token. The node refuses every client with one that lacks issuedFor.
func (t Token) Opens() []Role {
	if t.LacksIssuedFor {
		return nil
	}
	return t.Roles
}

// Works reports whether any client can connect with the token while it is live.
func (t Token) Works() bool { return len(t.Opens()) > 0 }

// Admits reports whether a producer or subscription below the token's level can connect with it while it is live.
func (t Token) Admits(client Path) bool {
	return slices.Contains(t.Opens(), RoleOf(client)) && (t.IssuedFor == "" || t.IssuedFor == client.Name())
}

// WhyUnusable is a clause for a token that does not work.
func (t Token) WhyUnusable() string {
	if t.LacksIssuedFor {
		return "never works, because it was issued without issuedFor"
	}
	return "never works, because it has no role"
}

// Live reports whether the token is neither revoked nor expired.
func (t Token) Live(now time.Time) bool { return t.Active && !t.Expired(now) }

// ParseInstant reads an RFC 3339 time, and returns it as a node should get it: in UTC and whole seconds.
func ParseInstant(text string) (time.Time, error) {
	instant, err := time.Parse(time.RFC3339, strings.Replace(strings.ToUpper(strings.TrimSpace(text)), " ", "T", 1))
	instant = instant.UTC().Truncate(time.Second)
	if err != nil || instant.Year() < 1 || instant.Year() > 9999 {
		return time.Time{}, fmt.Errorf("%s is not an RFC 3339 time; give the date, the time and the zone, such as %q",
			Quote(text), "2030-01-31T12:00:00Z")
	}
	return instant, nil
}

// FormatInstant writes a time in RFC 3339 and UTC.
func FormatInstant(t time.Time) string { return t.UTC().Format(time.RFC3339) }
