package promise

import (
	"fmt"
	"path"
	"strings"
)

// Lives are in days. A token that is due has more left than token-expiring asks for.
const (
	leftWhenDue  = 9
	rotateBefore = 10
)

// grant is what a token cannot change.
type grant struct {
	description, roles string // roles are joined by commas
	issuedFor          string
	validFor           int
}

// admits reports whether the token is one for this client.
func (g grant) admits(client string) bool {
	role := map[int]string{producer: "produce", subscription: "consume"}[kindOf(client)]
	return strings.Contains(g.roles, role) && (g.issuedFor == "" || g.issuedFor == path.Base(client))
}

// renewal is the arguments that rotate a token.
type renewal struct {
	trigger      string
	scheduled    bool
	keepPrevious string // empty if it is left out
}

// condition is the state of a token before the edit.
type condition string

const (
	fresh   condition = "fresh"
	due     condition = "due"
	expired condition = "expired"
	revoked condition = "revoked"
)

func (c condition) live() bool { return c == fresh || c == due }

func tokenID(level, key string) string { return level + "/" + key }

func (b *block) tokenArguments() object {
	arguments := object{
		"description": b.description, "roles": strings.Split(b.roles, ","), "valid_for": fmt.Sprintf("%dd", b.validFor),
		"issued_for": b.issuedFor, "rotation_triggers": map[string]string{"version": b.trigger},
	}
	if b.scheduled {
		arguments["rotate_before"] = fmt.Sprintf("%dd", rotateBefore)
	}
	if b.scheduled && b.keepPrevious != "" {
		arguments["keep_previous"] = b.keepPrevious == "true"
	}
	return arguments
}
