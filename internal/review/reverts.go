package review

import (
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
)

const revertsDrift = "This undoes a change that was made outside Terraform. That change may have been an emergency fix, so " +
	"find out who made it. To keep it, put the node's value into the configuration."

// reverts reports whether a change writes over one of these settings, after that was changed outside Terraform.
func (c *Change) reverts(settings []andyx.Setting) bool {
	written := c.written()
	return slices.ContainsFunc(c.Drifted, func(s andyx.Setting) bool { return s.Among(settings) && s.Among(written) })
}

// markReverts looks at every level of the lineage, because a provider lays a harm on whichever change it meets last.
func (p *pass) markReverts(lineage harm.Lineage, aspect finding.Aspect, effects []harm.Effect) []harm.Effect {
	reverts := slices.ContainsFunc(lineage, func(level harm.Level) bool {
		return slices.ContainsFunc(level.Changes, func(change *harm.Change) bool {
			return p.causes[change] != nil && p.causes[change].reverts(aspect.Settings())
		})
	})
	for _, e := range effects {
		for i := range e.Harms {
			e.Harms[i].RevertsDrift = reverts
		}
	}
	return effects
}

// address names a resource among several plans.
type address struct{ file, resource string }

// explainReverts also marks what is not inherited: a finding about a setting that the change writes back, and one
// about a resource that is created again after it was removed outside Terraform.
func (p *pass) explainReverts(findings []finding.Finding) {
	for i := range findings {
		f := &findings[i]
		c := p.declaredBy[f.Path]
		f.RevertsDrift = p.recreated[address{f.File, f.Address}] || c != nil && c.Drifted != nil &&
			slices.ContainsFunc(f.Harms, func(h harm.Harm) bool { return c.reverts([]andyx.Setting{h.Setting}) })
		if f.Severity != finding.Error && (f.RevertsDrift || f.HasHarm(func(h harm.Harm) bool { return h.RevertsDrift })) {
			f.Detail = f.Detail.Then(revertsDrift)
		}
	}
}
