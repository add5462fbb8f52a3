package promise

import (
	"fmt"
	"strings"

	"terraform-provider-andyx/internal/sandbox"
)

// Lives are in days. A token that is due has more left than token-expiring asks for.
const (
	leftWhenDue  = 9
	rotateBefore = 10
)

// grant is what a token cannot change.
type grant struct {
	description, roles string // roles are joined by commas
	validFor           int
}

// renewal is the arguments that rotate a token.
type renewal struct {
	trigger                 string
	scheduled, keepPrevious bool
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
		"rotation_triggers": map[string]string{"version": b.trigger},
	}
	if b.scheduled {
		arguments["rotate_before"], arguments["keep_previous"] = fmt.Sprintf("%dd", rotateBefore), b.keepPrevious
	}
	return arguments
}

// rotates reports whether the author of a token's block asks for a new token, and changes nothing else.
// -replace revokes a token that keep_previous would have left valid, so that is no rotation.
func (r *resource) rotates() bool {
	return r.after != nil && r.after.grant == r.before.grant && r.newID() == r.oldID() &&
		(r.after.trigger != r.before.trigger || r.condition == due && r.after.scheduled && (!r.replace || !r.after.keepPrevious))
}

// givenUp reports whether the edits destroy a level and do not create it again. On a node that deletes, one above it counts too.
func (r *resource) givenUp(b sandbox.Behavior) bool {
	return r != nil && (r.team != nobody && (r.after == nil || r.newID() != r.oldID()) || b == sandbox.Documented && r.parent.givenUp(b))
}

// goesWithLevel reports whether a token's level is given up, and the token is not issued there again.
func (r *resource) goesWithLevel(b sandbox.Behavior) bool {
	return r.parent.givenUp(b) && (r.after == nil || r.newID() != r.oldID())
}

// opensFor reports whether a team's own plan leaves the level's authorization off.
func (r *resource) opensFor(team int) bool {
	return r.team == team && r.after != nil && !r.after.auth && r.newID() == r.oldID()
}
