// Package harm works out what changes to tenants, products and components can do to the topics below them.
//
// While plans are applied, each level has its old settings or its new ones. The package judges every such mix against
// the node before the run, so it needs to know nothing of the order of the writes. It is pure: it reads nothing.
package harm

import (
	"slices"

	"terraform-provider-andyx/internal/andyx"
)

// Harm is a rule, a scope, and how bad it is. A degree that is zero is at its worst: it stands for any value.
type Harm struct {
	Rule  string
	Scope andyx.Path // and all that lies below it

	ShortTTL     andyx.OptionalTTL // messages are deleted at this age
	OnlyConsumed bool              // but only those that every subscription has consumed
	LongTTL      andyx.OptionalTTL // a message or a token lives this long
	TokenOf      andyx.Path        // the level whose token clients come to need, or cease to need
	Deactivation bool              // the tenant refuses every client
	TokenKey     string            // the one token that it is about
	IssuedFor    string            // the one client that a new token is for
	Role         andyx.Role        // the one role that a new token has
	Setting      andyx.Setting     // the one argument that it is about
	// RevertsDrift says that it undoes a change made outside Terraform, which may be an emergency fix.
	RevertsDrift bool
}

// Covers reports whether the other harm lies within this one's scope, and is no worse.
func (h Harm) Covers(other Harm) bool {
	switch {
	case h.Rule != other.Rule:
		return false
	case h.Scope.ID() != other.Scope.ID() && !h.Scope.Contains(other.Scope): // an id names a producer and a subscription alike
		return false
	case h.ShortTTL.Set && (!other.ShortTTL.Set || other.ShortTTL.ShorterThan(h.ShortTTL)):
		return false
	case h.OnlyConsumed && !other.OnlyConsumed, other.RevertsDrift && !h.RevertsDrift:
		return false
	case h.LongTTL.ShorterThan(other.LongTTL):
		return false
	case h.Setting != "" && !other.Setting.Among([]andyx.Setting{h.Setting}):
		return false
	}
	return anyOrSame(h.TokenOf, other.TokenOf) && anyOrSame(h.Deactivation, other.Deactivation) &&
		anyOrSame(h.TokenKey, other.TokenKey) && anyOrSame(h.IssuedFor, other.IssuedFor) && anyOrSame(h.Role, other.Role)
}

func anyOrSame[T comparable](own, other T) bool {
	var zero T
	return own == zero || own == other
}

// CoveredBy reports whether one of the harms covers h.
func (h Harm) CoveredBy(harms []Harm) bool {
	return slices.ContainsFunc(harms, func(other Harm) bool { return other.Covers(h) })
}

// Worst leaves out each harm that another one covers. Of those that cover each other, it keeps the first.
func Worst(harms []Harm) (worst []Harm) {
	for _, h := range harms {
		if !h.CoveredBy(worst) {
			worst = append(slices.DeleteFunc(worst, h.Covers), h)
		}
	}
	return worst
}
