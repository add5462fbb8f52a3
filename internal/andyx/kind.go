// Package andyx is the domain: paths, TTLs, retention, inheritance and a version's limits.
// It does no I/O and knows nothing of Terraform.
package andyx

import "strings"

// Kind is a level of the hierarchy. The zero Kind is the node itself.
type Kind int

// The levels, top down.
const (
	Node Kind = iota
	Tenant
	Product
	Component
	Topic
	Producer
	Subscription
)

// Kinds lists the kinds of object, top down.
var Kinds = []Kind{Tenant, Product, Component, Topic, Producer, Subscription}

// Levels lists the kinds that have retention, authorization and tokens.
var Levels = []Kind{Tenant, Product, Component}

func (k Kind) String() string {
	return [...]string{"node", "tenant", "product", "component", "topic", "producer", "subscription"}[k]
}

// Depth is the number of names in an id of this kind.
func (k Kind) Depth() int { return int(min(k, Producer)) }

// Parent is the kind that holds this one.
func (k Kind) Parent() Kind { return Kind(max(k.Depth()-1, 0)) }

// Children lists the kinds that this one holds.
func (k Kind) Children() []Kind {
	switch {
	case k < Topic:
		return []Kind{k + 1}
	case k == Topic:
		return []Kind{Producer, Subscription}
	}
	return nil
}

// IsLevel reports whether the kind has retention, authorization and tokens.
func (k Kind) IsLevel() bool { return k >= Tenant && k <= Component }

// IsLeaf reports whether the kind holds nothing. A leaf has no settings route and no update.
func (k Kind) IsLeaf() bool { return k > Topic }

// Form shows the shape of an id, such as "tenant/product".
func (k Kind) Form() string {
	if k <= Tenant {
		return k.String()
	}
	return k.Parent().Form() + "/" + k.String()
}

// ResourceType is the name of the kind's resource and data source.
func (k Kind) ResourceType() string { return "andyx_" + k.String() }

// ParentArgument is the argument that holds the parent's id.
func (k Kind) ParentArgument() string { return k.Parent().String() + "_id" }

// TokenKind stands beside the names of the kinds, where users list what to look at.
const TokenKind = "token"

// KindNames is the names of the kinds, and TokenKind.
func KindNames() (names Enum[string]) {
	for _, kind := range Kinds {
		names = append(names, kind.String())
	}
	return append(names, TokenKind)
}

// ParseKindName reads one of KindNames, also in the plural.
func ParseKindName(text string) (string, error) {
	return KindNames().Parse(strings.TrimSuffix(strings.ToLower(text), "s"))
}
