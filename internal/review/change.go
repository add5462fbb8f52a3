package review

import (
	"fmt"
	"time"

	"terraform-provider-andyx/internal/andyx"
)

// Action is what a plan does to a resource.
type Action int

// The actions.
const (
	NoOp Action = iota
	Create
	Update
	Replace
	Delete
)

// Resource is where an object is declared. A provider is told neither of the two.
type Resource struct{ Address, File string }

// Change is one resource in a plan.
type Change struct {
	Resource
	Action Action
	Kind   andyx.Kind
	// From and To are the object before and after. From is zero for a create. To is zero for a delete, and
	// while UnknownID names the argument that keeps it from being known. For a token they are its scope.
	From, To  andyx.Path
	UnknownID string

	Prior   andyx.Settings  // in the state
	Patch   andyx.Patch     // in the plan
	Unknown []andyx.Setting // not known until apply
	Token   *Token          // set for a token, which has no settings

	Protected bool // the state has deletion_protection on
	Replanned bool // Terraform has planned this resource before, and now plans the create of its replacement
	Recreated bool // the apply that plans this create again has just deleted the same object

	// Only a reader of the whole plan can see these.
	CreateBeforeDestroy bool
	LiteralParent       bool     // the parent's id is not a direct reference to its resource, so the two may be applied in any order
	UnknownKeys         []string // misspelt keys, such as "retention.hard_tll"

	// Only a reader of states sets these.
	CreatedAt time.Time
	Deposed   bool
	unmanaged bool // it stands for an object or token on the node that no resource manages

	// Reviewer.Add fills these in.
	exists        bool           // the node has To
	before, after andyx.Settings // of To; a new object has its defaults before
	caseTwin      string         // a sibling whose name differs from a new one only in letter case
}

// Token is what the state holds of a token. It is empty for a new one.
type Token struct {
	andyx.TokenID
	ExpiresAt   time.Time
	PreviousKey string    // of the token that a rotation has left valid
	ValidFor    andyx.TTL // zero with a fixed expiry
}

func known(p andyx.Path) bool { return p.Kind() != andyx.Node }

// creates reports whether the resource gets an id that it did not have.
func (c *Change) creates() bool { return c.Token == nil && known(c.To) && c.To != c.From }

// destroys reports whether a delete is sent for From.
func (c *Change) destroys() bool {
	return c.Token == nil && (c.Action == Delete || c.Action == Replace)
}

func (c *Change) changes() andyx.Changes { return andyx.Diff(c.Kind, c.before, c.after) }

// touches reports whether one of the settings changes, or may.
func (c *Change) touches(settings ...andyx.Setting) bool {
	for _, unknown := range c.Unknown {
		if unknown.Among(settings) {
			return true
		}
	}
	return len(c.changes().Among(settings)) > 0
}

// writes reports whether the apply sends anything to the node.
func (c *Change) writes() bool {
	return c.Action != NoOp && (c.Action != Update || len(c.changes())+len(c.Unknown) > 0)
}

// path is the object that findings are about, unless a rule says otherwise.
func (c *Change) path() andyx.Path {
	if known(c.To) {
		return c.To
	}
	return c.From
}

// siblings is the objects of one kind in one parent, in one plan.
type siblings struct {
	parent andyx.Path
	kind   andyx.Kind
	file   string
}

func (c *Change) siblings() siblings { return siblings{c.path().Parent(), c.Kind, c.File} }

// where names the resource for a reader of several files.
func (r Resource) where() string { return fmt.Sprintf("%q in %q", r.Address, r.File) }
