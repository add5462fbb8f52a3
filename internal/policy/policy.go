// Package policy reads the policy file, and turns findings into verdicts. It knows no rule's code.
package policy

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/prose"
)

// Env names the policy file for the provider and the commands alike.
const Env = "ANDYX_POLICY_FILE"

// Policy says which findings fail, what every component must have, and which findings are accepted.
type Policy struct {
	File   string // empty where there is none
	FailOn FailOn
	// Blocks is the file's blocks of every type, and those of its accept files.
	Blocks  []Block
	Accepts []*Accept

	empty          bool
	requires       map[andyx.Path][]Require
	acceptsByID    map[string][]*Accept
	owners         map[string]*Owner       // by id, which names a producer and a subscription alike
	clientOwners   map[andyx.Path][]string // by topic
	approversBelow map[andyx.Path][]andyx.Path
}

// Block is the place of a block, and the id that it names.
type Block struct {
	Type   string // require, accept or owner
	Header string
	File   string
	Line   int
	// Scope is the object, or the level of a token. Five names read as a producer, and name a subscription too.
	Scope    andyx.Path
	TokenKey string
	// Node is the only node for which an accept block counts. It is empty for any.
	Node andyx.Fingerprint
}

// ID is the id that the block names.
func (b Block) ID() string {
	if b.TokenKey != "" {
		return andyx.TokenID{Scope: b.Scope, Key: b.TokenKey}.ID()
	}
	return b.Scope.ID()
}

// Paths lists what the block's id can name: five names are a producer or a subscription.
func (b Block) Paths() (paths []andyx.Path) {
	for _, kind := range b.Scope.Parent().Kind().Children() {
		if p, err := b.Scope.Parent().Child(kind, b.Scope.Name()); err == nil {
			paths = append(paths, p)
		}
	}
	return paths
}

// IsFor reports whether the block counts on a node.
func (b Block) IsFor(node andyx.Fingerprint) bool { return b.Node == "" || b.Node == node }

// Where names the file and the line.
func (b Block) Where() string { return fmt.Sprintf("%q line %d", b.File, b.Line) }

// Require is a require block.
type Require struct {
	Block
	MaxHardTTL, MinTTL, MaxTokenLife andyx.OptionalTTL
	Token                            bool
}

// Requires lists the require blocks at and above a level, from the top.
func (p *Policy) Requires(level andyx.Path) (found []Require) {
	if len(p.requires) == 0 {
		return nil
	}
	for _, scope := range level.Lineage() {
		found = append(found, p.requires[scope]...)
	}
	return found
}

// RequiresWithin lists the require blocks that apply to something at or below a scope, in the order of the file.
func (p *Policy) RequiresWithin(scope andyx.Path) (found []Require) {
	for level, blocks := range p.requires {
		if level.Contains(scope) || scope.Contains(level) {
			found = append(found, blocks...)
		}
	}
	slices.SortFunc(found, func(a, b Require) int { return a.Line - b.Line })
	return found
}

// OwnersAndRequires lists the blocks that protect what they name.
func (p *Policy) OwnersAndRequires() []Block {
	return slices.DeleteFunc(slices.Clone(p.Blocks), func(b Block) bool { return b.Type == "accept" })
}

// Notes is what a reader of any result should know of the policy.
func (p *Policy) Notes() prose.Text {
	if !p.empty {
		return nil
	}
	return prose.New(fmt.Sprintf("The policy %q is empty: it requires nothing and accepts nothing.", p.File))
}
