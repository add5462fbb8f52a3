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
		Meaning: "The parent of a new object, or the scope of a new token, is neither on the node nor in a plan. Or a plan destroys it, on a node that really deletes.",
		Example: "A subscription has the `topic_id` `prod/shop/orders/plaecd`.",
		Fix:     "Correct the id. If another team creates the parent, apply its plan first, or give `review` that plan too.",
	},
}

func findMissingParents(p *pass) (findings []finding.Finding) {
	if p.offline {
		return nil
	}
	explained := map[andyx.Path]string{} // a thousand topics can share one mistake
	check := func(subject finding.Subject, parent andyx.Path) {
		if _, done := explained[parent]; !done {
			explained[parent] = p.explainMissing(parent)
		}
		if detail := explained[parent]; detail != "" {
			findings = append(findings, finding.New(subject, fmt.Sprintf("This %s cannot be created in %s", subject.Kind, parent), detail))
		}
	}
	for _, c := range p.objects {
		if parent := c.createsIn(); parent.IsObject() {
			check(c.subject(), parent)
		} else if c.Action == Update && c.writes() && p.explainDeleted(c.To) != "" {
			findings = append(findings, finding.New(c.subject(), fmt.Sprintf("%s cannot be updated", c.To), p.explainDeleted(c.To)))
		}
	}
	for _, c := range p.tokens {
		if c.issues() {
			check(c.newToken(), c.Planned.Scope)
		}
	}
	return findings
}

// parentsNeeded lists the parents and scopes that the changes create something in.
func (p *pass) parentsNeeded() (parents []andyx.Path) {
	for _, c := range p.objects {
		if parent := c.createsIn(); parent.IsObject() {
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

// explainMissing is empty for a parent that will be there.
func (p *pass) explainMissing(parent andyx.Path) string {
	if detail := p.explainDeleted(parent); detail != "" || p.declaredBy[parent] != nil {
		return detail
	}
	for _, path := range parent.Lineage() {
		if !p.created[path] && !p.isListed(path) {
			return "Neither the node nor a plan has it, so the apply will fail. " + p.suggest(path) +
				"If another plan creates it, apply that one first, or give review that plan too."
		}
	}
	return ""
}

// explainDeleted is empty unless the node really deletes the object, or one above it, and no plan creates it again.
func (p *pass) explainDeleted(object andyx.Path) string {
	var destroyer *Change
	for _, path := range object.Lineage() {
		destroyer = cmp.Or(destroyer, p.destroyedBy[path])
		declarer := p.declaredBy[path]
		if destroyer != nil && !p.limits.KeepsDeleted && (declarer == nil || !declarer.creates() && !declarer.replacesInPlace()) {
			return fmt.Sprintf("The plan for %s destroys %s, and this node then deletes all that it holds, so the apply can fail. "+
				"Make the two changes in separate applies.", destroyer.Where(), destroyer.From)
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
