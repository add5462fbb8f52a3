package review

import (
	"cmp"
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
)

var missingParent = &finding.Rule{
	Name: "missing-parent", Severity: finding.Error,
	Doc: finding.Doc{
		Meaning: "The parent of a new object, or the scope of a new token, may not exist when the apply needs it. It is neither on the node nor in a plan, or the same plan creates it and the new object does not refer to its resource. On a node that really deletes, a plan may also destroy it.",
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
	explained := map[parentUse]string{} // a thousand topics can share one mistake
	check := func(subject finding.Subject, what string, use parentUse) {
		if _, done := explained[use]; !done {
			explained[use] = cmp.Or(p.explainDeleted(use.parent, use.file), p.explainMissing(use.parent), p.explainUnordered(use))
		}
		if detail := explained[use]; detail != "" {
			findings = append(findings, finding.New(subject, fmt.Sprintf("%s cannot be created in %s", what, use.parent), detail))
		}
	}
	for _, c := range p.writing() {
		if parent := c.CreatesIn(); parent.IsObject() {
			check(c.subject(), newObjectName(c), parentUse{parent, c.File, c.Unordered})
		} else if c.Action == Update && p.explainDeleted(c.To, c.File) != "" {
			findings = append(findings, finding.New(c.subject(), fmt.Sprintf("%s cannot be updated", c.To), p.explainDeleted(c.To, c.File)))
		}
	}
	for _, c := range p.tokens {
		if c.issues() {
			check(c.newToken(), "This token", parentUse{c.Planned.Scope, c.File, c.Unordered})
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

// parentsNeeded lists the parents and scopes that the changes create something in.
func (p *pass) parentsNeeded() (parents []andyx.Path) {
	for _, c := range p.objects {
		if parent := c.CreatesIn(); parent.IsObject() {
			parents = append(parents, parent)
		}
	}
	for _, c := range p.tokens {
		if c.issues() {
			parents = append(parents, c.Planned.Scope)
		}
	}
	return slices.DeleteFunc(group.Distinct(parents), func(parent andyx.Path) bool { return p.declaredBy[parent] != nil })
}

// explainMissing is empty for a parent that the node or a plan has.
func (p *pass) explainMissing(parent andyx.Path) string {
	if p.declaredBy[parent] != nil {
		return ""
	}
	for _, path := range parent.Lineage() {
		if !p.created[path] && !p.isListed(path) {
			return "Neither the node nor a plan has it, so the apply will fail. " + p.suggest(path) +
				"If another plan creates it, apply that one first, or give review that plan too."
		}
	}
	return ""
}

// explainUnordered is empty unless the apply can reach a child while its parent is not on the node.
func (p *pass) explainUnordered(use parentUse) string {
	c := p.declaredBy[use.parent]
	if !use.unordered || c == nil {
		return ""
	}
	if c.isNew || c.replacesInPlace() && !p.limits.KeepsDeleted {
		return fmt.Sprintf("The same plan creates that as %s. Terraform waits only for what a resource refers to, so the apply can fail. "+
			"Use that resource's id, or add depends_on.", andyx.Quote(c.Address))
	}
	return ""
}

// explainDeleted is empty unless the node really deletes the object, or one above it, and the plan in file does not
// create it again afterwards. Plans are applied in any order, so only a plan's own delete can be known to come first.
func (p *pass) explainDeleted(object andyx.Path, file string) string {
	if p.limits.KeepsDeleted {
		return ""
	}
	var destroyer *Change
	for _, path := range object.Lineage() {
		destroyer = cmp.Or(p.destroyedBy[path], destroyer)
		declarer := p.declaredBy[path]
		createsAgain := declarer != nil && declarer.File == file && (declarer.creates() || declarer.replacesInPlace())
		if destroyer != nil && (destroyer.File != file || !createsAgain) {
			return fmt.Sprintf("The plan for %s destroys %s, and this node then deletes all that it holds, so the apply can fail. "+
				"Apply the destroy alone, and then plan this change again.", destroyer.Where(), destroyer.From)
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
