package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

var protected = register(Rule{
	Name: "protected", Severity: Error, Modes: Plan,
	Doc: Doc{
		Meaning: "The plan destroys or replaces a resource whose state has `deletion_protection = true`.",
		Example: "A protected topic gets a new name.",
		Fix:     "First apply only `deletion_protection = false`.",
	},
	check: func(_ context.Context, in *input) ([]Finding, error) { return in.checkProtection(), nil },
})

// CheckProtection runs the one rule that needs no node.
func (c *Change) CheckProtection() []Finding { return c.attribute(protected, c.checkProtection()) }

func (c *Change) checkProtection() []Finding {
	switch {
	case !c.Protected || !c.destroys():
		return nil
	case c.UnknownID != "":
		return newFinding(fmt.Sprintf("%s is protected, and would be replaced", c.From), c.explainUnknownID())
	}
	return withPath(c.From, newFinding(fmt.Sprintf("%s is protected from deletion", c.From),
		"Its deletion_protection is true, and this would destroy or replace it. If you intend that, first apply only "+
			"deletion_protection = false, with the resource's block in place and its name and parent unchanged. If the "+
			"resource is tainted, run `terraform untaint` on it before that.",
		"If Terraform calls this object \"deposed\", create_before_destroy has replaced it already, and no apply can change "+
			"its protection. Then run `terraform state rm ADDRESS`, which forgets the old and the new object and deletes "+
			"neither, and `terraform import ADDRESS NEW_ID`. The old object stays on the node."))
}

func (c *Change) explainUnknownID() string {
	current := c.From.Parent().ID()
	if c.Token != nil {
		current = c.From.ID()
	} else if c.UnknownID == "name" {
		current = c.From.Name()
	}
	return fmt.Sprintf("Its %s is %q now and is not known until apply, so Terraform must plan a replacement. If the value "+
		"comes from a data source that is read during the apply, use that data source's .id, which is known in the plan, "+
		"in place of .uri or .name. Otherwise first apply what the value depends on, with -target.", c.UnknownID, current)
}

var _ = register(Rule{
	Name: "destroyed", Severity: Warning, Modes: Plan | Review,
	Doc: Doc{
		Meaning: "An object is destroyed, or replaced under its own name. On v3.0.x it is still served afterwards, and its name stays taken.",
		Example: "A topic's block is removed from the configuration.",
		Fix:     "To stop managing it without a delete, use a `removed` block or `terraform state rm`.",
	},
	check: func(ctx context.Context, in *input) ([]Finding, error) {
		var summary, detail string
		switch {
		case in.Token != nil && in.Action == Replace && in.UnknownID != "":
			return newFinding(fmt.Sprintf("%s will be replaced, because its scope is not known", in.Token), in.explainUnknownID()), nil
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
			if in.Mode == Plan {
				detail += " The name is the same, so the apply fails if create_before_destroy applies to this resource."
			}
		}
		return in.destroyFinding(ctx, fmt.Sprintf("%s %s", in.From, summary), detail)
	},
})

var _ = register(Rule{
	Name: "renamed", Severity: Warning, Modes: Plan | Review,
	Doc: Doc{
		Meaning: "A name or a parent changes. The node cannot rename or move anything, so nothing is carried over. `review` also pairs a destroy with a create of the same kind in one parent.",
		Example: "The topic `placed` becomes `order-placed`.",
		Fix:     "Declare the new object beside the old one, move the clients, and then remove the old one.",
	},
	check: func(ctx context.Context, in *input) ([]Finding, error) {
		if created := in.created[in.siblings()]; in.Action == Delete && in.Token == nil && len(created) > 0 && !in.isCreatedAgain() {
			return newFinding(fmt.Sprintf("Destroying %s may be a rename", in.From), fmt.Sprintf("The same plan creates %s "+
				"beside it, such as %q. The node cannot rename anything, so nothing is carried over, and clients must be changed to use "+
				"the new name.", andyx.Count(len(created), in.Kind.String()), created[0].To.Name())), nil
		}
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
		if in.exists || in.Kind.IsLeaf() {
			summary = fmt.Sprintf("%s %s switches to another %s", verb, in.From, in.Kind)
		}
		return in.destroyFinding(ctx, summary, fmt.Sprintf("The node cannot rename or move anything. Nothing is carried over to %q, and "+
			"clients must be changed to use it.", in.To.ID()), "The old one is destroyed. "+in.afterDelete(), moved)
	},
})

func (in *input) isCreatedAgain() bool {
	_, declared := in.owners.Load(in.From)
	return declared
}

// describeMove says what an object inherits differently in its new place.
func (in *input) describeMove(ctx context.Context) (string, error) {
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
	if next = in.chainAfter(next); old.Retention().Retention != next.Retention().Retention {
		texts = append(texts, fmt.Sprintf("It inherits another retention there. Before: %s. After: %s.", old.Retention(), next.Retention()))
	}
	if !slices.Equal(old.RequiredTokens(), next.RequiredTokens()) {
		texts = append(texts, fmt.Sprintf("Its clients need other tokens there. Before: %s. After: %s.", Access.Describe(old), Access.Describe(next)))
	}
	return andyx.Paragraphs(texts...), nil
}

// destroyFinding is a finding about the object that a change gives up. A provider cannot see what else the plan destroys,
// so it names a topic's clients instead.
func (in *input) destroyFinding(ctx context.Context, summary string, detail ...string) ([]Finding, error) {
	var clients []andyx.Path
	var err error
	if in.Kind == andyx.Topic && in.Mode == Plan {
		clients, err = in.children(ctx, in.From)
	}
	if len(clients) > 0 {
		detail = append(detail, "It has these producers and subscriptions, which other states may manage:\n"+listed(clients))
	}
	findings := withPath(in.From, newFinding(summary, detail...))
	if in.Kind == andyx.Topic {
		findings[0].Topics = []andyx.Path{in.From}
	}
	return findings, err
}

func listed(paths []andyx.Path) string {
	lines := make([]string, len(paths))
	for i, p := range paths {
		lines[i] = "  " + p.String()
	}
	return strings.Join(lines, "\n")
}

func (in *input) afterDelete() string {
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
