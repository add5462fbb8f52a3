package review

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/prose"
)

var dependentsLeft = &finding.Rule{
	Name: "dependents-left", Severity: finding.Danger, LosesMessages: true,
	Doc: finding.Doc{
		Meaning: "A destroyed or renamed object holds objects that no plan destroys. On a node that really deletes, the apply fails, so it is an error, also if they may be destroyed too late: by another plan, or by a resource that does not refer to its parent. It is only a warning if each of them is a producer or subscription that is marked as deleted, is not connected, and is in no plan.",
		Example: "A product retires a topic to which another team still has a subscription.",
		Fix:     "Ask the owners to remove theirs first. On v3.0.x, you can give `review` their plans too.",
	},
}

func findDependentsLeft(p *pass) (findings []finding.Finding) {
	outcome, severity := "Andy X v3.0.x continues to serve them, inside an object that nobody manages. On other versions the apply fails.", finding.Danger
	if !p.limits.KeepsDeleted && !p.offline {
		outcome, severity = "This node would delete them with it, so the provider sends no delete, and the apply fails.", finding.Error
	}
	for _, c := range p.objects {
		if !c.destroys() || c.replacesInPlace() && p.limits.KeepsDeleted {
			continue
		}
		left := p.childrenLeft(c.From)
		if len(left) == 0 {
			findings = append(findings, p.destroyedTooLate(c)...)
			continue
		}
		f := finding.About(finding.Object(c.Resource, c.From), fmt.Sprintf("%s is destroyed, but still holds %s", c.From, andyx.Count(len(left), "object")))
		f.Severity = finding.Warning
		lines := andyx.Strings(left)
		for i, child := range left {
			if p.mayBeGone(child) {
				lines[i] += " (marked as deleted)"
			} else {
				f.Severity = severity
			}
		}
		f.Detail = prose.List("No plan destroys these:", lines...).
			Then(outcome + " " + howToEmpty(c))
		if c.Kind.IsLevel() {
			f.Topics, f.Unaffected = p.splitTopics(c.From)
		}
		findings = append(findings, f)
	}
	return findings
}

func howToEmpty(parent *Change) string {
	if parent.replacesInPlace() {
		return "To keep it, leave out -replace, or run `terraform untaint`. To replace it with all that it holds, name those in -replace too."
	}
	return "Another team may manage them, or a client may have created them. Ask their owners to move or destroy them first."
}

// destroyedTooLate reports the children that a plan destroys, but perhaps only after the parent's delete has failed.
func (p *pass) destroyedTooLate(parent *Change) []finding.Finding {
	if p.limits.KeepsDeleted || p.offline {
		return nil
	}
	var lines []string
	for _, child := range p.children(parent.From) {
		if c := p.destroyedBy[child]; c.File != parent.File || c.OutlastsParent {
			lines = append(lines, fmt.Sprintf("%s, as %s", child, c.Where()))
		}
	}
	if lines == nil {
		return nil
	}
	f := finding.About(finding.Object(parent.Resource, parent.From), fmt.Sprintf("%s may still hold %s when it is destroyed", parent.From, andyx.Count(len(lines), "object")))
	f.Severity = finding.Error
	f.Detail = prose.List("Nothing makes its delete wait for these, which are in another plan or do not refer to it:", lines...).
		Then("The apply fails if it comes first. Destroy those in one change, and this in the next.")
	return []finding.Finding{f}
}

// childrenLeft lists the children that no plan destroys. One that a plan destroys gets a finding of its own.
func (p *pass) childrenLeft(parent andyx.Path) []andyx.Path {
	return slices.DeleteFunc(p.children(parent), func(child andyx.Path) bool { return p.destroyedBy[child] != nil })
}

// splitTopics separates the topics in the children that are left from the children with topics that are destroyed.
func (p *pass) splitTopics(level andyx.Path) (left []andyx.Path, others []finding.Effect) {
	for _, child := range p.children(level) {
		if topics := p.topicsIn(child); p.destroyedBy[child] == nil {
			left = append(left, topics...)
		} else if len(topics) > 0 {
			others = append(others, finding.Effect{Path: child})
		}
	}
	return left, others
}

func needContents(p *pass) (n needs) {
	for _, c := range p.objects {
		if c.destroys() && c.Kind.IsLevel() {
			n.topics = append(n.topics, c.From)
		} else if c.destroys() {
			n.children = append(n.children, c.From)
		}
	}
	return n
}

func needClientsLeft(p *pass) (n needs) {
	for _, c := range p.objects {
		if c.destroys() && c.Kind == andyx.Topic {
			n.clients = append(n.clients, p.childrenLeft(c.From)...)
		}
	}
	return n
}

// markWhatStays keeps one block for a destroy from standing for all that the object holds, if some of that is not destroyed.
func (p *pass) markWhatStays(findings []finding.Finding) {
	for i, f := range findings {
		if !f.Rule.TakesContents || f.Kind == andyx.TokenKind || p.destroyedBy[f.Path] == nil {
			continue
		}
		for _, child := range p.childrenLeft(f.Path) {
			findings[i].Unaffected = append(findings[i].Unaffected, finding.Effect{Path: child})
		}
	}
}
