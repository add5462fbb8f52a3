package review

import (
	"cmp"
	"fmt"
	"slices"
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

// Resource is where an object is declared, and on which node. A provider is told none of it.
type Resource struct {
	Address, File string
	Fingerprint   andyx.Fingerprint // empty if the input does not say
}

// where names the resource for a reader of several files.
func (r Resource) where() string { return fmt.Sprintf("%q in %q", r.Address, r.File) }

// Change is what a plan does to one object.
type Change struct {
	Resource
	Action Action
	Kind   andyx.Kind
	// From and To are the object before and after. From is zero for a create. To is zero for a delete, and
	// while UnknownID names the argument that keeps it from being known.
	From, To  andyx.Path
	UnknownID string

	Prior     andyx.Settings  // in the state
	Patch     andyx.Patch     // in the plan
	Unknown   []andyx.Setting // not known until apply
	Protected bool            // the state has deletion_protection on

	// Recorded is what the state held before the refresh, if the refresh changed it.
	Recorded *andyx.Settings

	// Block is nil in a provider, which sees neither its resource's block nor a taint.
	Block *Block
}

// Block is what a plan file shows of a resource's block.
type Block struct {
	CreateBeforeDestroy bool
	// RefersToParent says that the parent's id is a direct reference to its resource, and that Terraform applies that first.
	RefersToParent bool
	Adopts         bool // its provider's block has adopt_existing = true
	Protects       bool // deletion_protection is on afterwards
	Sensitive      []andyx.Setting
	UnknownKeys    []string // misspelt keys, such as "retention.hard_tll"
}

func known(p andyx.Path) bool { return p.Kind() != andyx.Node }

// creates reports whether the resource gets an id that it did not have.
func (c *Change) creates() bool { return known(c.To) && c.To != c.From }

// destroys reports whether a delete is sent for From.
func (c *Change) destroys() bool { return c.Action == Delete || c.Action == Replace }

// subject is the object that findings are about, unless a rule says otherwise.
func (c *Change) subject() andyx.Path { return cmp.Or(c.To, c.From) }

// Token is what a state holds of a token, less its secret.
type Token struct {
	andyx.TokenID
	andyx.Grant
	PreviousKey string    // of the token that a rotation has left valid
	ValidFor    andyx.TTL // zero with a fixed expiry
	Imported    bool      // the state has no secret
}

// previous has an empty Key if no rotation has left a token valid.
func (t Token) previous() andyx.TokenID { return andyx.TokenID{Scope: t.Scope, Key: t.PreviousKey} }

// ids lists the token, and the previous one if there is one.
func (t Token) ids() []andyx.TokenID {
	if t.PreviousKey == "" {
		return []andyx.TokenID{t.TokenID}
	}
	return []andyx.TokenID{t.TokenID, t.previous()}
}

// TokenChange is what a plan does to one token.
type TokenChange struct {
	Resource
	Action Action
	// Prior is zero for a create, and Planned for a delete. What is not known until apply is zero in Planned.
	Prior, Planned Token
	// Unknown and Sensitive name arguments. Only a plan file shows them.
	Unknown, Sensitive []andyx.Setting
	// Forcing is the arguments whose change forces a replacement.
	Forcing []string
	// Rotation says that the replacement is only the rotation that the configuration asks for.
	Rotation bool
}

// revokes reports whether the apply revokes the prior token at once.
func (c *TokenChange) revokes() bool {
	return c.Action == Delete || c.Action == Replace && c.Planned.PreviousKey != c.Prior.Key
}

func (c *TokenChange) issues() bool { return c.Action == Create || c.Action == Replace }

// life is how long the planned token is valid, or zero if that is not known until apply.
func (c *TokenChange) life(now time.Time) time.Duration {
	if c.Planned.ValidFor != 0 || c.Planned.ExpiresAt.IsZero() {
		return c.Planned.ValidFor.Duration()
	}
	return c.Planned.ExpiresAt.Sub(now)
}

// Explain sets Forcing and Rotation from the attributes that make Terraform replace a token. The provider names
// "key" for a rotation that is due. A fixed expires_at has to move with a rotation.
func (c *TokenChange) Explain(attributes []string) {
	rotates := func(name string) bool { return name == "key" || name == "rotation_triggers" }
	asked := slices.ContainsFunc(attributes, rotates)
	c.Forcing = slices.DeleteFunc(slices.Sorted(slices.Values(attributes)), func(name string) bool { return rotates(name) || asked && name == "expires_at" })
	c.Rotation = asked && len(c.Forcing) == 0
}

func (c *TokenChange) scope() andyx.Path { return cmp.Or(c.Planned.Scope, c.Prior.Scope) }

// Plan is what one saved plan says about Andy X. It has a change for each resource, also if that stays as it is.
type Plan struct {
	File       string
	Objects    []*Change
	Tokens     []*TokenChange
	Incomplete bool // the plan says that it leaves changes out, because of -target or a deferral
	Restores   bool // its refresh has found objects gone
	StateMoved bool // its refresh has found another node than the state's
	Providers  int  // how many configurations of the provider it uses
	// Prior decodes the objects in the prior state. Of two with one id, the later one is to be believed.
	Prior func() ([]Stored[andyx.Object], error)
}

// State is what one state holds of Andy X.
type State struct {
	File      string
	Lineage   string // empty in the output of `show -json`
	Providers int    // as in a Plan
	Objects   []Stored[andyx.Object]
	Tokens    []Stored[Token]
}

// Stored is one resource instance in a state.
type Stored[T andyx.Object | Token] struct {
	Resource
	Deposed bool
	Value   T
}
