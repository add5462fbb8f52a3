package promise

import (
	"fmt"
	"path"
	"strings"
)

const (
	tenant = iota
	product
	component
	topic
	producer
	subscription
	token // a resource below any level; its oldID and newID are those of the level
)

// root is the estate's tenant. Every node has the others.
const (
	root          = "t"
	defaultTenant = "default"
	public        = "public"
	system        = "system"
)

var kinds = []string{"tenant", "product", "component", "topic", "producer", "subscription", "token"}

// kindOf tells a producer from a subscription by its name.
func kindOf(id string) int {
	depth := strings.Count(id, "/")
	if depth > topic && !strings.HasPrefix(path.Base(id), "writer") {
		return subscription
	}
	return depth
}

func isClient(kind int) bool { return kind == producer || kind == subscription }

// within reports whether id is scope or lies below it.
func within(id, scope string) bool { return strings.HasPrefix(id+"/", scope+"/") }

func onOnePath(a, b string) bool { return within(a, b) || within(b, a) }

// settings is what the node stores of an object. A TTL is in days, and 0 is none.
type settings struct {
	soft, hard     int
	auth, inactive bool
	variant        bool // a setting that nothing inherits is not what a client would create
}

// block is a resource block. The value of the argument named by unknown is not known until apply.
type block struct {
	settings
	grant
	renewal
	name, unknown string
	protected     bool
	omitsPosition bool // a subscription leaves out initial_position
}

// nobody is the team of an object that no state holds.
const nobody = -1

// standing is what a team's state knows of an object that the node has.
type standing string

const (
	inState  standing = ""
	tainted  standing = "tainted"
	imported standing = "imported" // by a block in this plan
	taken    standing = "taken"    // nothing, so the plan creates it
)

// resource is an object of the estate, and the edit to it.
type resource struct {
	label         string
	kind, team    int
	parent        *resource
	literal       bool   // the parent's id is written out, so nothing orders the two
	before, after *block // nil for a create and a destroy
	replace       bool   // as with -replace
	standing      standing

	// Only a token has these.
	condition                condition
	rotated                  bool   // an earlier rotation has left its previous token live
	createsFirst             bool   // create_before_destroy
	key, expiry, previousKey string // once it is seeded
}

func (r *resource) resourceType() string { return "andyx_" + kinds[r.kind] }
func (r *resource) address() string      { return r.resourceType() + "." + r.label }
func (r *resource) refersToParent() bool { return r.parent != nil && !r.literal }

func (r *resource) parentArgument() string {
	if r.kind == token {
		return "scope_id"
	}
	return kinds[r.parent.kind] + "_id"
}

func (r *resource) importID() string {
	if r.kind == token {
		return tokenID(r.oldID(), r.key)
	}
	return r.oldID()
}

// wasHeld reports whether a state holds the object before the edit.
func (r *resource) wasHeld() bool {
	return r.before != nil && r.team != nobody && r.standing != imported && r.standing != taken
}

// mayBeDestroyed reports whether the resource's own edit can destroy its object.
func (r *resource) mayBeDestroyed() bool {
	return r.wasHeld() && (r.after == nil || r.after.name != r.before.name || r.after.unknown == "name" || r.replace || r.standing == tainted)
}

func (r *resource) oldID() string {
	if r == nil {
		return ""
	}
	return path.Join(r.parent.oldID(), r.before.name)
}

func (r *resource) newID() string {
	if r.refersToParent() {
		return path.Join(r.parent.newID(), r.after.name)
	}
	return path.Join(r.parent.literalID(), r.after.name)
}

// literalID is what a child writes that does not refer to this resource.
func (r *resource) literalID() string {
	if r != nil && r.before == nil {
		return r.newID()
	}
	return r.oldID()
}

func (r *resource) idIsKnown() bool {
	return r.after.unknown != "name" && (!r.refersToParent() || r.parent.idIsKnown())
}

// ids is the old id and the new one, where the resource has them.
func (r *resource) ids() (ids []string) {
	if r.before != nil {
		ids = append(ids, r.oldID())
	}
	if r.after != nil {
		ids = append(ids, r.newID())
	}
	return ids
}

// arguments is the block's constants, without its parent. A TTL stands for its place in retention.
func (r *resource) arguments(b *block) map[string]any {
	if r.kind == token {
		return b.tokenArguments()
	}
	arguments := map[string]any{"name": b.name, "deletion_protection": b.protected}
	if r.kind == producer {
		arguments["access_mode"] = map[bool]string{false: "multiple", true: "single"}[b.variant]
	}
	if r.kind == subscription {
		arguments["type"], arguments["initial_position"] = map[bool]string{false: "unique", true: "shared"}[b.variant], "earliest"
	}
	if b.omitsPosition {
		delete(arguments, "initial_position")
	}
	if r.kind == component {
		arguments["topic_auto_creation"] = !b.variant
	}
	if r.kind < topic {
		arguments["authorization_enabled"] = b.auth
	}
	if r.kind == tenant {
		arguments["active"], arguments["encryption_enabled"] = !b.inactive, b.variant
	}
	for name, days := range map[string]int{"soft_ttl": b.soft, "hard_ttl": b.hard} {
		if days > 0 {
			arguments[name] = fmt.Sprintf("%dd", days)
		}
	}
	return arguments
}
