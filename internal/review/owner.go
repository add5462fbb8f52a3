package review

import "terraform-provider-andyx/internal/andyx"

// owner is an owner block of the policy.
type owner struct {
	block
	name       string
	acceptFile string // empty if it has none
}

// OwnerOf names the nearest owner at or above an object. It is empty if there is none.
func (p *Policy) OwnerOf(object andyx.Path) string {
	for ; known(object); object = object.Parent() {
		if o := p.owners[object]; o != nil {
			return o.name
		}
	}
	return ""
}

// keeperOf is the nearest owner that has an accept file. Where none has, it stands for the policy file itself.
func (p *Policy) keeperOf(object andyx.Path) owner {
	for ; known(object); object = object.Parent() {
		if o := p.owners[object]; o != nil && o.acceptFile != "" {
			return *o
		}
	}
	return owner{acceptFile: p.File}
}

func (p *Policy) hasKeeperBelow(object andyx.Path) bool {
	for scope, o := range p.owners {
		if o.acceptFile != "" && scope != object && object.Contains(scope) {
			return true
		}
	}
	return false
}
