package review

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/prose"
)

// Renamed is the rule renamed.
var Renamed = &finding.Rule{
	Name: "renamed", Severity: finding.Warning, LosesMessages: true, TakesContents: true,
	Doc: finding.Doc{
		Meaning: "A name or a parent changes. The node cannot rename or move anything, so nothing is carried over. `review` also pairs a destroy with a create of the same kind in one parent. On a node that really deletes, this is a danger if a topic, producer or subscription goes.",
		Example: "The topic `placed` becomes `order-placed`.",
		Fix:     "Declare the new object beside the old one, move the clients, and then remove the old one.",
	},
}

func needBothParents(p *pass) (n needs) {
	for _, c := range p.objects {
		if c.moves() {
			n.lineages = append(n.lineages, c.From.Parent(), c.To.Parent())
		}
	}
	return n
}

// moves reports whether the resource gets another parent.
func (c *Change) moves() bool {
	return c.Action == Replace && c.creates() && c.From.Parent() != c.To.Parent()
}

func findRenamed(p *pass) (findings []finding.Finding) {
	for _, c := range p.objects {
		if c.Action != Replace || !c.creates() {
			continue
		}
		verb := "Renaming"
		if c.From.Name() == c.To.Name() {
			verb = "Moving"
		}
		summary := fmt.Sprintf("%s %s creates a new, empty %s", verb, c.From, c.Kind)
		if !c.isNew || c.Kind.IsLeaf() {
			summary = fmt.Sprintf("%s %s switches to another %s", verb, c.From, c.Kind)
		}
		old := "The old one is destroyed. "
		if p.limits.KeepsDeleted {
			old = "The old one is destroyed, but still served. "
		}
		findings = append(findings, p.aboutDestroyed(c, summary, fmt.Sprintf("The node cannot rename or move anything. Nothing is carried over to %q, and "+
			"clients must be changed to use it.", c.To.ID()), old+p.afterDelete(c.Kind)).With(p.describeMove(c)))
	}
	return findings
}

// describeMove says what an object inherits differently in its new place.
func (p *pass) describeMove(c *Change) prose.Text {
	if !c.moves() {
		return nil
	}
	old, next := p.lineage(c.From.Parent()).Before().Chain(), p.lineage(c.To.Parent()).After().Chain()
	var texts []string
	if old.Retention().Retention != next.Retention().Retention {
		texts = append(texts, fmt.Sprintf("It inherits another retention there. Before: %s. After: %s.", old.Retention(), next.Retention()))
	}
	if !slices.Equal(old.RequiredTokens(), next.RequiredTokens()) {
		texts = append(texts, fmt.Sprintf("Its clients need other tokens there. Before: %s. After: %s.", finding.Access.Describe(old), finding.Access.Describe(next)))
	}
	return prose.New(texts...)
}

// findLikelyRenames pairs a destroy with the creates of the same kind, parent and plan.
func findLikelyRenames(p *pass) (findings []finding.Finding) {
	type siblings struct {
		list
		file string
	}
	created := map[siblings][]andyx.Path{}
	for _, c := range p.objects {
		if key := (siblings{listOf(c.To), c.File}); c.Action == Create && c.To.IsObject() {
			created[key] = append(created[key], c.To)
		}
	}
	for _, c := range p.objects {
		beside := created[siblings{listOf(c.From), c.File}]
		if c.Action != Delete || !p.isRemoved(c.From) || len(beside) == 0 {
			continue
		}
		findings = append(findings, finding.New(c.subject(), fmt.Sprintf("Destroying %s may be a rename", c.From), fmt.Sprintf("The same plan creates %s "+
			"beside it, such as %q. The node cannot rename anything, so nothing is carried over, and clients must be changed to use "+
			"the new name.", andyx.Count(len(beside), c.Kind.String()), beside[0].Name())))
	}
	return findings
}
