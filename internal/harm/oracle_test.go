package harm_test

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/harm"
)

// The oracle simulates messages and clients. It uses Harm only as data, and none of the domain's inheritance.

const (
	day = 24 * 60 * andyx.Minute
	// anyTTL is a TTL that is not known.
	anyTTL andyx.TTL = -1
)

// ages is every age at which a message can expire in these tests.
var ages = []andyx.TTL{andyx.Minute, day, 2 * day, 3 * day, andyx.MaxTTL}

var paths = [3]andyx.Path{at(andyx.Tenant, "t"), at(andyx.Product, "t/p"), at(andyx.Component, "t/p/c")}

func at(kind andyx.Kind, id string) andyx.Path {
	p, err := andyx.ParsePath(kind, id)
	if err != nil {
		panic(err)
	}
	return p
}

type flag int

const (
	off flag = iota
	on
	anyFlag // not known
)

// level is the settings of a level. Its zero value is the defaults.
type level struct {
	soft, hard     andyx.TTL // zero for none
	auth, inactive flag
}

func (l level) String() string {
	ttl := func(t andyx.TTL) string {
		if t <= 0 {
			return map[andyx.TTL]string{0: "none", anyTTL: "?"}[t]
		}
		return t.String()
	}
	flags := [...]string{"off", "on", "?"}
	return fmt.Sprintf("{soft %s, hard %s, auth %s, inactive %s}", ttl(l.soft), ttl(l.hard), flags[l.auth], flags[l.inactive])
}

func (l level) isKnown() bool {
	return l.soft != anyTTL && l.hard != anyTTL && l.auth != anyFlag && l.inactive != anyFlag
}

// values lists all that the level can turn out to be.
func (l level) values() (all []level) {
	if l.isKnown() {
		return []level{l}
	}
	ttls := func(t andyx.TTL) []andyx.TTL {
		if t == anyTTL {
			return []andyx.TTL{0, andyx.Minute, 2 * day, andyx.MaxTTL}
		}
		return []andyx.TTL{t}
	}
	flags := func(f flag) []flag {
		if f == anyFlag {
			return []flag{off, on}
		}
		return []flag{f}
	}
	for _, soft := range ttls(l.soft) {
		for _, hard := range ttls(l.hard) {
			for _, auth := range flags(l.auth) {
				for _, inactive := range flags(l.inactive) {
					all = append(all, level{soft, hard, auth, inactive})
				}
			}
		}
	}
	return all
}

// node is a tenant, a product and a component.
type node [3]level

// nodes lists each way to pick one of the choices for each level.
func nodes(tenants, products, components []level) (all []node) {
	for _, tenant := range tenants {
		for _, product := range products {
			for _, component := range components {
				all = append(all, node{tenant, product, component})
			}
		}
	}
	return all
}

func (n node) values() []node { return nodes(n[0].values(), n[1].values(), n[2].values()) }

// deletes reports whether a sweep deletes a message. The lowest level that has a TTL decides alone.
func (n node) deletes(age andyx.TTL, consumed bool) bool {
	for i := 2; i >= 0; i-- {
		if l := n[i]; l.soft != 0 || l.hard != 0 {
			return l.hard != 0 && age >= l.hard || consumed && l.soft != 0 && age >= l.soft
		}
	}
	return false
}

// life is the age of the youngest message that a sweep deletes, or zero.
func (n node) life(consumed bool) andyx.TTL {
	for _, age := range ages {
		if n.deletes(age, consumed) {
			return age
		}
	}
	return 0
}

// tokens has a bit for each level whose token a client holds.
type tokens int

const allTokens tokens = 0b111

func (n node) admits(held tokens) bool {
	for i, l := range n {
		if l.auth == on && held&(1<<i) == 0 {
			return false
		}
	}
	return true
}

func (n node) needs(level int) bool { return !n.admits(allTokens &^ (1 << level)) }

// escapes reports whether a message is kept for ever that would be deleted if the lower levels had no TTL.
func (n node) escapes() bool {
	return n.life(false) == 0 && (node{n[0], n[1]}.life(false) != 0 || node{n[0]}.life(false) != 0)
}

// oracle lists the harm of going from one node to another.
type oracle func(before, after node) []harm.Harm

func harmIf(harmful bool) []harm.Harm {
	if harmful {
		return []harm.Harm{{}}
	}
	return nil
}

func lostMessages(before, after node) (harms []harm.Harm) {
	for _, consumed := range []bool{false, true} {
		if age := after.life(consumed); age != 0 && !before.deletes(age, consumed) {
			harms = append(harms, harm.Harm{ShortTTL: andyx.Keep(age), OnlyConsumed: consumed})
		}
	}
	return harms
}

func lostWithin(limit andyx.TTL) oracle {
	return func(before, after node) []harm.Harm {
		return slices.DeleteFunc(lostMessages(before, after), func(h harm.Harm) bool { return h.ShortTTL.TTL >= limit })
	}
}

func keptBeyond(limit andyx.TTL) oracle {
	return func(before, after node) []harm.Harm {
		saved := func(age andyx.TTL) bool { return before.deletes(age, false) && !after.deletes(age, false) }
		if after.deletes(limit, false) || !slices.ContainsFunc(ages, saved) {
			return nil
		}
		life := after.life(false)
		return []harm.Harm{{LongTTL: andyx.OptionalTTL{TTL: life, Set: life != 0}}}
	}
}

func unlimited(before, after node) []harm.Harm {
	return harmIf(before.life(false) != 0 && after.life(false) == 0)
}

func escaped(before, after node) []harm.Harm { return harmIf(!before.escapes() && after.escapes()) }

func opened(before, after node) []harm.Harm { return harmIf(!before.admits(0) && after.admits(0)) }

func lockedOut(before, after node) (harms []harm.Harm) {
	if before[0].inactive == off && after[0].inactive == on {
		harms = append(harms, harm.Harm{Deactivation: true})
	}
	for i, path := range paths {
		if !before.needs(i) && after.needs(i) {
			harms = append(harms, harm.Harm{TokenOf: path})
		}
	}
	return harms
}

func droppedTokens(before, after node) (harms []harm.Harm) {
	for i, path := range paths {
		if before.needs(i) && !after.needs(i) && !after.admits(0) {
			harms = append(harms, harm.Harm{TokenOf: path})
		}
	}
	return harms
}

// since judges a node against a blameless one, and so finds all of its harm.
func (o oracle) since(blameless node) oracle {
	return func(_, after node) []harm.Harm { return o(blameless, after) }
}
