package promise

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/harness"
)

const (
	tenant = iota
	product
	component
	topic
	token // a resource below any level; its oldID and newID are those of the level
)

var kinds = []string{"tenant", "product", "component", "topic", "token"}

func kindOf(id string) int { return strings.Count(id, "/") }

// within reports whether id is scope or lies below it.
func within(id, scope string) bool { return strings.HasPrefix(id+"/", scope+"/") }

func onOnePath(a, b string) bool { return within(a, b) || within(b, a) }

// settings is what a level passes down. A TTL is in days, and 0 is none.
type settings struct {
	soft, hard     int
	auth, inactive bool
}

// block is a resource block. The value of the argument named by unknown is not known until apply.
type block struct {
	settings
	grant
	renewal
	name, unknown string
}

// nobody is the team of an object that no state holds.
const nobody = -1

// resource is an object of the estate, and the edit to it.
type resource struct {
	label         string
	kind, team    int
	parent        *resource
	literal       bool   // the parent's id is written out, so Terraform does not order the two
	before, after *block // nil for a create and a destroy
	replace       bool   // as with -replace

	condition   condition // of a token
	key, expiry string    // of a token, once it is seeded
}

func (r *resource) resourceType() string { return "andyx_" + kinds[r.kind] }
func (r *resource) address() string      { return r.resourceType() + "." + r.label }
func (r *resource) refersToParent() bool { return r.parent != nil && !r.literal }

func (r *resource) parentArgument() string {
	if r.kind == token {
		return "scope_id"
	}
	return kinds[r.kind-1] + "_id"
}

func (r *resource) importID() string {
	if r.kind == token {
		return tokenID(r.oldID(), r.key)
	}
	return r.oldID()
}

func (r *resource) dependsOn(other *resource) bool {
	return r.refersToParent() && (r.parent == other || r.parent.dependsOn(other))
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
	return path.Join(r.parent.oldID(), r.after.name)
}

// arguments is the block's constants, without its parent. A TTL stands for its place in retention.
func (r *resource) arguments(b *block) map[string]any {
	if r.kind == token {
		return b.tokenArguments()
	}
	arguments := map[string]any{"name": b.name}
	if r.kind < topic {
		arguments["authorization_enabled"] = b.auth
	}
	if r.kind == tenant {
		arguments["active"] = !b.inactive
	}
	for name, days := range map[string]int{"soft_ttl": b.soft, "hard_ttl": b.hard} {
		if days > 0 {
			arguments[name] = fmt.Sprintf("%dd", days)
		}
	}
	return arguments
}

func isTTL(argument string) bool { return strings.HasSuffix(argument, "_ttl") }

// hcl writes one of the resource's two blocks.
func (r *resource) hcl(t testing.TB, b *block) string {
	var lines, ttls []string
	var source string
	for name, value := range r.arguments(b) {
		text := string(encode(t, value))
		if name == b.unknown {
			source = fmt.Sprintf("resource \"terraform_data\" %q { input = %s }\n", r.label, text)
			text = "terraform_data." + r.label + ".output"
		}
		if isTTL(name) {
			ttls = append(ttls, name+" = "+text)
		} else {
			lines = append(lines, name+" = "+text)
		}
	}
	if ttls != nil {
		lines = append(lines, "retention = { "+joinSorted(ttls, ", ")+" }")
	}
	if r.refersToParent() {
		lines = append(lines, r.parentArgument()+" = "+r.parent.address()+".id")
	} else if r.literal {
		lines = append(lines, fmt.Sprintf("%s = %q", r.parentArgument(), r.parent.oldID()))
	}
	return fmt.Sprintf("%sresource %q %q {\n  %s\n}\n", source, r.resourceType(), r.label, joinSorted(lines, "\n  "))
}

// seed puts the object on the node as it is before the edit.
func (r *resource) seed(n *node) {
	n.t.Helper()
	if r.kind == token {
		r.key, r.expiry = n.issue(r.oldID(), r.before.grant, r.condition)
		return
	}
	check(n.t, n.Connect(sandboxKinds[r.kind], r.parent.oldID(), r.before.name))
	route := harness.Route(r.oldID())
	if r.before.auth {
		stored := ask[map[string]bool](n, route+"/settings")
		stored["isAuthorizationEnabled"] = true
		n.call("PUT", route+"/settings", encode(n.t, stored))
	}
	if r.before.inactive {
		n.call("PUT", route+"/deactivate", nil)
	}
	for ttlType, days := range map[string]int{"SOFT_TTL": r.before.soft, "HARD_TTL": r.before.hard} {
		if days > 0 {
			n.call("POST", route+"/retentions", encode(n.t, storedTTL{ttlType, days * day}))
		}
	}
}
