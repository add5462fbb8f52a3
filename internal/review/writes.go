package review

import (
	"cmp"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
)

// write is one side of a change to an object or a token: the new one, or the old one.
type write struct {
	finding.Resource
	place    andyx.Path // as far as it is known: the zero path is anywhere on the node
	settings []andyx.Setting
}

func (p *pass) writesAny() bool {
	return slices.ContainsFunc(p.objects, (*Change).writes) || slices.ContainsFunc(p.tokens, (*TokenChange).writes)
}

// writes lists where the apply sends something to the node.
func (p *pass) writes() (all []write) {
	for _, c := range p.writing() {
		settings := slices.Concat(c.written(), c.mayOverwrite())
		all = append(all, sides(c.Resource, c.Action, c.From, cmp.Or(c.To, c.Parent), settings)...)
	}
	for _, c := range p.tokens {
		if c.writes() {
			all = append(all, sides(c.Resource, c.Action, c.Prior.Scope, c.Planned.Scope, []andyx.Setting{andyx.SettingScope})...)
		}
	}
	return all
}

// mayOverwrite lists the settings of an object that the apply may adopt, and that the plan cannot read.
func (c *Change) mayOverwrite() []andyx.Setting {
	if c.UnknownID == "" || c.Adopts == No {
		return nil
	}
	return c.Kind.Settings()
}

func sides(resource finding.Resource, action Action, from, to andyx.Path, settings []andyx.Setting) (writes []write) {
	if action != Delete {
		writes = append(writes, write{resource, to, settings})
	}
	if from.IsObject() {
		writes = append(writes, write{resource, from, settings})
	}
	return writes
}
