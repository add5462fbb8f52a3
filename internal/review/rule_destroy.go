package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

var protected = register(Rule{
	Name: "protected", Severity: Error,
	Doc: Doc{
		Meaning: "The plan destroys or replaces a resource whose state has `deletion_protection = true`.",
		Example: "A protected topic gets a new name.",
		Fix:     "First apply only `deletion_protection = false`.",
	},
}, GateCheck(func(_ context.Context, in *objectInput) ([]Finding, error) { return in.findProtection(), nil }))

// CheckProtection runs the one rule that needs no node.
func (c *Change) CheckProtection() []Finding {
	var o outcome
	o.add(protected, c.findProtection(), nil)
	return o.findings
}

func (c *Change) findProtection() []Finding {
	if !c.Protected || !c.destroys() {
		return nil
	}
	f := newFinding(fmt.Sprintf("%s is protected from deletion", c.From),
		"Its deletion_protection is true, and this would destroy or replace it. If you intend that, first apply only "+
			"deletion_protection = false, with the resource's block in place and its name and parent unchanged. If the "+
			"resource is tainted, run `terraform untaint` on it before that.",
		"If Terraform calls this object \"deposed\", create_before_destroy has replaced it already, and no apply can change "+
			"its protection. Then run `terraform state rm ADDRESS`, which forgets the old and the new object and deletes "+
			"neither, and `terraform import ADDRESS NEW_ID`. The old object stays on the node.")

	if c.UnknownID != "" {
		f.write(fmt.Sprintf("%s is protected, and would be replaced", c.From), c.explainUnknownID())
	}
	f.Path = c.From
	return []Finding{f}
}

func (c *Change) explainUnknownID() string {
	if c.UnknownID == "name" {
		return explainUnknown(c.UnknownID, c.From.Name())
	}
	return explainUnknown(c.UnknownID, c.From.Parent().ID())
}

func explainUnknown(argument, current string) string {
	return fmt.Sprintf("Its %s is %q now and is not known until apply, so Terraform must plan a replacement. If the value "+
		"comes from a data source that is read during the apply, use that data source's .id, which is known in the plan, "+
		"in place of .uri or .name. Otherwise first apply what the value depends on, with -target.", argument, current)
}

var _ = register(Rule{
	Name: "destroyed", Severity: Warning,
	Doc: Doc{
		Meaning: "An object is destroyed, or replaced under its own name. On v3.0.x it is still served afterwards, and its name stays taken. On a node that really deletes, this is a danger if a topic, producer or subscription goes, because messages are lost or clients are disconnected.",
		Example: "A topic's block is removed from the configuration.",
		Fix:     "To stop managing it without a delete, use a `removed` block or `terraform state rm`.",
	},
}, ChangeCheck(func(ctx context.Context, in *objectInput) ([]Finding, error) {
	var summary, detail string
	switch {
	case !in.destroys() || in.creates():
		return nil, nil
	case in.UnknownID != "":
		summary, detail = "will be replaced, because its id is not known", andyx.Paragraphs(in.explainUnknownID(), in.afterDelete())
	case in.Action == Delete && in.limits.KeepsDeleted:
		summary, detail = "will still be served after its destroy", in.afterDelete()
	case in.Action == Delete:
		summary, detail = "will be deleted permanently", in.afterDelete()
	case in.limits.KeepsDeleted:
		summary, detail = "will be reused, not replaced", Reused(in.Kind)
	default:
		summary, detail = "will be deleted permanently and created again", in.afterDelete()
		if in.Block == nil {
			detail += " The name is the same, so the apply fails if create_before_destroy applies to this resource."
		}
	}
	return in.destroyFinding(ctx, fmt.Sprintf("%s %s", in.From, summary), detail)
}), TokenCheck(func(_ context.Context, in *tokenInput) ([]Finding, error) {
	if in.Action != Replace || known(in.Planned.Scope) {
		return nil, nil
	}
	return one(newFinding(fmt.Sprintf("%s will be replaced, because its scope is not known", in.Prior.TokenID), explainUnknown("scope_id", in.Prior.Scope.ID())))
}))

var _ = register(Rule{
	Name: "renamed", Severity: Warning,
	Doc: Doc{
		Meaning: "A name or a parent changes. The node cannot rename or move anything, so nothing is carried over. `review` also pairs a destroy with a create of the same kind in one parent. On a node that really deletes, this is a danger if a topic, producer or subscription goes.",
		Example: "The topic `placed` becomes `order-placed`.",
		Fix:     "Declare the new object beside the old one, move the clients, and then remove the old one.",
	},
}, ChangeCheck(func(ctx context.Context, in *objectInput) ([]Finding, error) {
	if in.Action != Replace || !in.creates() {
		return nil, nil
	}
	moved, err := in.describeMove(ctx)
	if err != nil {
		return nil, err
	}
	verb := "Renaming"
	if in.From.Name() == in.To.Name() {
		verb = "Moving"
	}
	summary := fmt.Sprintf("%s %s creates a new, empty %s", verb, in.From, in.Kind)
	if !in.created || in.Kind.IsLeaf() {
		summary = fmt.Sprintf("%s %s switches to another %s", verb, in.From, in.Kind)
	}
	return in.destroyFinding(ctx, summary, fmt.Sprintf("The node cannot rename or move anything. Nothing is carried over to %q, and "+
		"clients must be changed to use it.", in.To.ID()), "The old one is destroyed. "+in.afterDelete(), moved)
}), PlanCheck(func(_ context.Context, in *planInput) (findings []Finding, _ error) {
	type siblings struct {
		parent andyx.Path
		kind   andyx.Kind
		file   string
	}
	created := map[siblings][]andyx.Path{}
	for _, s := range in.steps {
		if key := (siblings{s.To.Parent(), s.Kind, s.File}); s.Action == Create && known(s.To) {
			created[key] = append(created[key], s.To)
		}
	}
	for _, s := range in.steps {
		beside := created[siblings{s.From.Parent(), s.Kind, s.File}]
		if _, stays := in.owners.Load(s.From); s.Action != Delete || stays || len(beside) == 0 {
			continue
		}
		f := newFinding(fmt.Sprintf("Destroying %s may be a rename", s.From), fmt.Sprintf("The same plan creates %s "+
			"beside it, such as %q. The node cannot rename anything, so nothing is carried over, and clients must be changed to use "+
			"the new name.", andyx.Count(len(beside), s.Kind.String()), beside[0].Name()))
		f.Resource, f.Path = s.Resource, s.From
		findings = append(findings, f)
	}
	return findings, nil
}))

// describeMove says what an object inherits differently in its new place.
func (in *objectInput) describeMove(ctx context.Context) (string, error) {
	if in.From.Parent() == in.To.Parent() {
		return "", nil
	}
	old, err := in.chainBefore(ctx, in.From.Parent())
	if err != nil {
		return "", err
	}
	next, err := in.chainBefore(ctx, in.To.Parent())
	if err != nil {
		return "", err
	}
	var texts []string
	next = in.chainAfter(next)
	if old.Retention().Retention != next.Retention().Retention {
		texts = append(texts, fmt.Sprintf("It inherits another retention there. Before: %s. After: %s.", old.Retention(), next.Retention()))
	}
	if !slices.Equal(old.RequiredTokens(), next.RequiredTokens()) {
		texts = append(texts, fmt.Sprintf("Its clients need other tokens there. Before: %s. After: %s.", Access.Describe(old), Access.Describe(next)))
	}
	return andyx.Paragraphs(texts...), nil
}

// destroyFinding is a finding about the object that a change gives up. A provider cannot see what else the plan destroys,
// so it names a topic's clients instead.
func (in *objectInput) destroyFinding(ctx context.Context, summary string, detail ...string) ([]Finding, error) {
	var clients []andyx.Path
	var err error
	if in.Kind == andyx.Topic && in.Block == nil {
		clients, err = in.children(ctx, in.From)
	}
	if len(clients) > 0 {
		detail = append(detail, "It has these producers and subscriptions, which other states may manage:\n"+listed(clients))
	}
	f := newFinding(summary, detail...).about(in.Resource, in.From)
	f.withContents = true
	if in.Kind.IsLevel() && !in.limits.KeepsDeleted {
		f.Topics, err = in.descendants(ctx, in.From, andyx.Topic)
	}
	if (len(f.Topics) > 0 || in.Kind.IsLeaf()) && !in.limits.KeepsDeleted {
		f.Severity = Danger
	}
	return []Finding{f}, err
}

func listed(paths []andyx.Path) string {
	lines := make([]string, len(paths))
	for i, p := range paths {
		lines[i] = "  " + p.String()
	}
	return strings.Join(lines, "\n")
}

func (in *objectInput) afterDelete() string {
	if in.limits.KeepsDeleted {
		return StillServed(in.Kind)
	}
	return loss(in.Kind)
}

// StillServed says what a delete leaves behind on a node that does not carry it out.
func StillServed(kind andyx.Kind) string {
	text := fmt.Sprintf("Andy X v3.0.x never removes what is deleted: the %s is still served to clients, and its name "+
		"stays taken. To manage it again, import it or set adopt_existing.", kind)
	if kind == andyx.Subscription {
		text += " The soft TTL still waits for it, so only a hard TTL deletes the messages that it has not consumed."
	}
	return text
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
	}
	return "Its messages are lost, and so is everything in it, whether this configuration declares it or not."
}
