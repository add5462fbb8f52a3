package review

import (
	"cmp"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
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

// Answer is a fact that the input does not always show.
type Answer int

// The answers.
const (
	No Answer = iota
	Yes
	Maybe
)

// Change is what a plan does to one object.
type Change struct {
	finding.Resource
	Action Action
	Kind   andyx.Kind
	// From and To are the object before and after. From is zero for a create. To is zero for a delete, and
	// while UnknownID names the argument that keeps it from being known.
	From, To  andyx.Path
	UnknownID string
	// Parent and Name are the parts of an unknown id that are known.
	Parent andyx.Path
	Name   string
	// Unordered says that the resource refers to nothing, so that Terraform waits for nothing.
	Unordered bool
	// OutlastsParent says that the same plan destroys the parent, and may do so first: the state has no dependency on it.
	OutlastsParent bool

	Prior   andyx.Settings  // in the state
	Patch   andyx.Patch     // in the plan
	Unknown []andyx.Setting // not known until apply
	Drift   Drift

	Imports   bool   // the plan imports From
	MovedFrom string // the address that a moved block takes it from

	ProtectedBefore, ProtectedAfter bool // deletion_protection

	// Adopts says that adopt_existing is on; each rule takes Maybe at its worst.
	// With AdoptsByDefault, the provider's block lets the environment turn it on.
	Adopts          Answer
	AdoptsByDefault bool
	CreatesFirst    bool // create_before_destroy applies, which a provider is not told
	// Recreates says that the run deletes an object with the new id first. A provider's plan cannot always tell, because it
	// gets a tainted resource as a create.
	Recreates Answer

	Sensitive   []andyx.Setting
	UnknownKeys []string // misspelt keys, such as "retention.hard_tll"

	onNode
}

// onNode is what a change comes to, given what the node holds of its object.
type onNode struct {
	target        andyx.Path     // the object that gets the new settings; zero if there is none, or it is not known
	before, after andyx.Settings // a new object has its defaults before
	isNew         bool           // the node has no object with the new id
	conflicts     andyx.Changes  // what the node has in place of the prior values that an update changes
	caseTwin      string         // a sibling whose name differs from a new one only in letter case
	level         *harm.Change   // set if the target is a level
}

// creates reports whether the resource gets an id that it did not have.
func (c *Change) creates() bool { return c.To.IsObject() && c.To != c.From }

// createsIn is the parent in which an object is created. It is zero if there is none, or it is not known.
func (c *Change) createsIn() andyx.Path {
	if c.creates() || c.replacesInPlace() {
		return c.To.Parent()
	}
	return c.Parent
}

// destroys reports whether a delete is sent for From.
func (c *Change) destroys() bool { return c.Action == Delete || c.Action == Replace }

// replacesInPlace reports whether the object is destroyed, and created again under the same id.
func (c *Change) replacesInPlace() bool { return c.Action == Replace && c.From == c.To }

// stays reports whether the resource keeps the object that it has.
func (c *Change) stays() bool { return c.Action == NoOp || c.Action == Update }

// writes reports whether the apply sends anything to the node.
func (c *Change) writes() bool {
	if c.Action == Update {
		return len(c.changes()) > 0 || len(c.Unknown) > 0
	}
	return c.Action != NoOp
}

func (c *Change) changes() andyx.Changes { return andyx.Diff(c.Kind, c.before, c.after) }

// changesIfNew is what the apply finds to change if there is no object, so that the new one starts from the defaults.
func (c *Change) changesIfNew() andyx.Changes {
	return andyx.Diff(c.Kind, andyx.Defaults(c.Kind), c.Patch.Apply(andyx.Defaults(c.Kind)))
}

// mayTurnOutNew reports whether the apply can find no object, although the plan does not see a free name: it deletes the
// old one first, or the id is not known.
func (c *Change) mayTurnOutNew() bool {
	return c.replacesInPlace() || c.Recreates != No || c.creates() && c.Kind.IsLeaf() || c.UnknownID != ""
}

// written lists the settings that the change writes, or may. The name stands for an object that comes or goes.
func (c *Change) written() []andyx.Setting {
	settings := slices.Concat(c.changes().Settings(), c.Unknown)
	if !c.stays() {
		settings = append(settings, andyx.SettingName)
	}
	if c.mayTurnOutNew() {
		settings = append(settings, c.changesIfNew().Settings()...)
	}
	return settings
}

// touches reports whether an aspect of a level changes, or may.
func (c *Change) touches(a finding.Aspect) bool {
	unknown := slices.ContainsFunc(c.Unknown, func(s andyx.Setting) bool { return s.Among(a.Settings()) })
	return c.level != nil && (unknown || len(c.changes().Among(a.Settings())) > 0)
}

// inheritedSettings lists the TTLs and flags of a level that can harm its topics.
func inheritedSettings(kind andyx.Kind) []andyx.Setting {
	return slices.DeleteFunc(slices.Clone(kind.Settings()), func(s andyx.Setting) bool {
		return !s.Among(finding.Retention.Settings()) && !s.Among(finding.Access.Settings())
	})
}

// unknownInherited lists those of them that are not known.
func (c *Change) unknownInherited() []andyx.Setting {
	return slices.DeleteFunc(inheritedSettings(c.Kind), func(s andyx.Setting) bool { return !s.Among(c.Unknown) || c.Patch[s] != nil })
}

// object is the one that findings are about, unless a rule says otherwise.
func (c *Change) object() andyx.Path { return cmp.Or(c.To, c.From) }

func (c *Change) subject() finding.Subject {
	return finding.Subject{Resource: c.Resource, Kind: c.Kind.String(), Path: c.object()}
}
