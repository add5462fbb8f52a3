package review

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
)

var missingParent = &finding.Rule{
	Name: "missing-parent", Severity: finding.Error,
	Doc: finding.Doc{
		Meaning: "The parent of a new object, or the scope of a new token, may not exist when the apply needs it. It is neither on the node nor in a plan, or the same plan creates it and the new object's block, and each module call above it, has no reference and no `depends_on`. On a node that really deletes, a plan may also destroy it, or the scope of a token that stays.",
		Example: "A subscription has the `topic_id` `prod/shop/orders/plaecd`.",
		Fix:     "Correct the id, or refer to the parent's resource. If another team creates the parent, apply its plan first, or give `review` that plan too.",
	},
}

// parentUse is a plan's need for a parent or a scope.
type parentUse struct {
	parent    andyx.Path
	file      string
	unordered bool
}

func findMissingParents(p *pass) (findings []finding.Finding) {
	if p.offline {
		return nil
	}
	explain := group.Memoize(p.explainParent) // a thousand topics can share one mistake
	check := func(subject finding.Subject, what string, use parentUse) {
		if detail := explain(use); detail != "" {
			findings = append(findings, finding.New(subject, fmt.Sprintf("%s cannot be created in %s", what, use.parent), detail))
		}
	}
	for _, c := range p.objects {
		if parent := c.createsIn(); parent.IsObject() {
			check(c.subject(), newObjectName(c), parentUse{parent, c.File, c.Unordered})
		}
	}
	for _, c := range p.tokens {
		if c.issues() {
			check(c.newToken(), "This token", parentUse{c.Planned.Scope, c.File, c.Unordered})
		} else if destroyer := p.destroyedBy[c.Prior.Scope]; !c.writes() && destroyer != nil && !p.limits.KeepsDeleted {
			findings = append(findings, finding.New(finding.TokenOf(c.Resource, c.Prior.TokenID), fmt.Sprintf("%s stays in the configuration, but goes with its level", c.Prior.TokenID),
				fmt.Sprintf("The plan for %s destroys that level, and the node deletes its tokens with it. Destroy this resource too, or name it in -replace.", destroyer.Where())))
		}
	}
	return findings
}

func newObjectName(c *Change) string {
	if !c.To.IsObject() {
		return "This " + c.Kind.String()
	}
	return fmt.Sprintf("%s %s", c.Kind, andyx.Quote(c.To.Name()))
}

// needParents asks for the parents and scopes that the changes create something in, unless a plan declares them.
func needParents(p *pass) (n needs) {
	for _, c := range p.objects {
		n.existence = append(n.existence, c.createsIn())
	}
	for _, c := range p.tokens {
		if c.issues() {
			n.existence = append(n.existence, c.Planned.Scope)
		}
	}
	n.existence = slices.DeleteFunc(group.Distinct(n.existence), func(parent andyx.Path) bool { return p.declaredBy[parent] != nil })
	return n
}

// explainParent is empty for a parent that will be there when the apply needs it.
func (p *pass) explainParent(use parentUse) string {
	declarer, destroyer := p.declaredBy[use.parent], p.destroyedBy[use.parent]
	goes := destroyer != nil && !p.limits.KeepsDeleted
	switch {
	case goes && (destroyer.File != use.file || !destroyer.replacesInPlace()):
		return fmt.Sprintf("The plan for %s destroys that, so one of the two changes will fail.", destroyer.Where())
	case declarer == nil:
		return p.explainMissing(use.parent)
	case use.unordered && declarer.File == use.file && (declarer.isNew || goes):
		return fmt.Sprintf("The same plan creates that as %s. This resource refers to nothing, so Terraform does not wait, and the apply can fail. "+
			"Use that resource's id, or add depends_on.", andyx.Quote(declarer.Address))
	}
	return ""
}

func (p *pass) explainMissing(parent andyx.Path) string {
	for _, path := range parent.Lineage() {
		if !p.created[path] && !p.isListed(path) {
			return "Neither the node nor a plan has it, so the apply will fail. " + p.suggest(path) +
				"If another plan creates it, apply that one first, or give review that plan too."
		}
	}
	return ""
}

// suggest names the existing sibling whose name is nearest to that of a missing object.
func (p *pass) suggest(missing andyx.Path) string {
	var names []string
	for _, sibling := range slices.Concat(p.listed(listOf(missing)), p.newIn[missing.Parent()]) {
		names = append(names, sibling.Name())
	}
	name, _ := andyx.Nearest(missing.Name(), names)
	nearest, err := missing.Parent().Child(missing.Kind(), name)
	if err != nil { // there is no sibling
		return fmt.Sprintf("There is no %s. ", missing)
	}
	return fmt.Sprintf("There is no %s; the nearest name is %q, and letter case matters. ", missing, nearest.ID())
}
