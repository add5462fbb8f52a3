package review

import (
	"fmt"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
)

// Destroyed is the rule destroyed.
var Destroyed = &finding.Rule{
	Name: "destroyed", Severity: finding.Warning, LosesMessages: true, TakesContents: true,
	Doc: finding.Doc{
		Meaning: "An object is destroyed, or replaced under its own name. On v3.0.x it is still served afterwards, and its name stays taken. On a node that really deletes, this is a danger if a topic, producer or subscription goes, because messages are lost or clients are disconnected.",
		Example: "A topic's block is removed from the configuration.",
		Fix:     "To stop managing it without a delete, use a `removed` block or `terraform state rm`.",
	},
}

func findDestroyed(p *pass) (findings []finding.Finding) {
	for _, c := range p.objects {
		if c.destroys() && (!c.creates() || p.forbidsOnlyDestroys()) {
			outcome, detail := p.describeDestroy(c)
			findings = append(findings, p.aboutDestroyed(c, fmt.Sprintf("%s %s", c.From, outcome), c.explainUnknownID(), detail))
		}
	}
	for _, c := range p.tokens {
		if c.Action == Replace && !c.Planned.Scope.IsObject() {
			findings = append(findings, finding.New(c.newToken(), fmt.Sprintf("%s will be replaced, because its scope is not known", c.Prior.TokenID),
				explainUnknown("scope_id", c.Prior.Scope.ID())))
		}
	}
	return findings
}

// forbidsOnlyDestroys reports whether the apply would stop at the delete of a rename that the policy lets pass.
func (p *pass) forbidsOnlyDestroys() bool {
	failOn := p.policy.FailOn
	return failOn.Includes(Destroyed, Destroyed.Severity) && !failOn.Includes(Renamed, Renamed.Severity)
}

func (p *pass) describeDestroy(c *Change) (outcome, detail string) {
	detail = p.afterDelete(c.Kind)
	switch {
	case c.UnknownID != "":
		return "will be replaced, because its id is not known", detail
	case !c.replacesInPlace() && p.limits.KeepsDeleted:
		return "will still be served after its destroy", detail
	case !c.replacesInPlace():
		return "will be deleted permanently", detail
	case p.limits.KeepsDeleted:
		return "will be reused, not replaced", Reused(c.Kind)
	}
	return "will be deleted permanently and created again", detail + " The name is the same, so that cannot work with create_before_destroy."
}

// aboutDestroyed is a finding about the object that a change destroys. It is a danger if messages or clients go, and a
// level is only ever deleted empty.
func (p *pass) aboutDestroyed(c *Change, summary string, detail ...string) finding.Finding {
	f := finding.About(finding.Object(c.Resource, c.From), summary, detail...)
	if !p.limits.KeepsDeleted && !c.Kind.IsLevel() {
		f.Severity = finding.Danger
	}
	return f
}

func (p *pass) afterDelete(kind andyx.Kind) string {
	if p.limits.KeepsDeleted {
		return StillServed(kind)
	}
	return loss(kind)
}

func (c *Change) explainUnknownID() string {
	switch c.UnknownID {
	case "":
		return ""
	case "name":
		return explainUnknown(c.UnknownID, c.From.Name())
	}
	return explainUnknown(c.UnknownID, c.From.Parent().ID())
}

func explainUnknown(argument, current string) string {
	return fmt.Sprintf("Its %s is %q now and is not known until apply, so Terraform must plan a replacement. If the value "+
		"comes from a data source that is read during the apply, use that data source's .id, which is known in the plan, "+
		"in place of .uri or .name. Otherwise first apply what the value depends on, with -target.", argument, current)
}

// StillServed says what a delete leaves behind on a node that does not carry it out.
func StillServed(kind andyx.Kind) string {
	return fmt.Sprintf("Andy X v3.0.x never removes what is deleted. Clients that keep their tokens can go on using the %s, and "+
		"anything else that is destroyed, and the names stay taken. To manage it again, import it or set adopt_existing. "+
		"A soft TTL still waits for a destroyed subscription.", kind)
}

// Reused says what a replacement under the same name does on such a node.
func Reused(kind andyx.Kind) string {
	return fmt.Sprintf("The node never frees the name of a deleted %s. So the provider reuses the same %[1]s and updates it to "+
		"match the configuration. The messages are still there. For an empty one, use a new name.", kind)
}

// loss is what goes with an object on a node that carries deletes out.
func loss(kind andyx.Kind) string {
	switch kind {
	case andyx.Producer:
		return "Its connected instances are disconnected. The topic keeps its messages."
	case andyx.Subscription:
		return "Its position in the topic is lost, and the soft TTL no longer waits for it."
	case andyx.Topic:
		return "Its messages are lost. The apply fails if it still holds a producer or subscription."
	}
	return "Its retention and tokens go with it. The apply fails if it still holds another object."
}
