package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

var _ = register(Rule{
	Name: "unknown-key", Severity: Error, Modes: Review,
	Doc: Doc{
		Meaning: "`retention` or `storage` holds a misspelt key, which Terraform drops without an error. `review` sees this only in a constant, and not through a variable.",
		Example: "`retention = { soft_ttl = \"1d\", hard_tll = \"30d\" }` sets no hard TTL.",
		Fix:     "Correct the key.",
	},
	check: func(_ context.Context, in *input) (findings []Finding, _ error) {
		for _, key := range in.UnknownKeys {
			outer, name := andyx.Setting(key).Split()
			var allowed []string
			for _, setting := range in.Kind.Settings() {
				if argument, inner := setting.Split(); argument == outer {
					allowed = append(allowed, inner)
				}
			}
			findings = append(findings, newFinding(fmt.Sprintf("The %s of this %s has the unknown key %s", outer, in.Kind, andyx.Quote(name)),
				fmt.Sprintf("Terraform drops that key without an error, so it sets nothing. Correct it to one of %s.", strings.Join(allowed, ", ")))...)
		}
		return findings, nil
	},
})

var dependentsLeft = register(Rule{
	Name: "dependents-left", Severity: Danger, Modes: Review,
	Doc: Doc{
		Meaning: "A destroyed or renamed object holds objects that no plan destroys.",
		Example: "A product retires a topic to which another team still has a subscription.",
		Fix:     "Ask the owners to remove theirs first, or give `review` their plans too.",
	},
	check: func(ctx context.Context, in *input) ([]Finding, error) {
		if !in.destroys() || in.To == in.From && in.limits.KeepsDeleted {
			return nil, nil
		}
		left, err := in.childrenLeft(ctx)
		if len(left) == 0 {
			return nil, err
		}
		topics := []andyx.Path{in.From}
		if in.Kind != andyx.Topic {
			topics, err = flatMap(ctx, left, func(ctx context.Context, p andyx.Path) ([]andyx.Path, error) {
				return in.descendants(ctx, p, andyx.Topic)
			})
		}
		outcome := "The node deletes them with it, and their messages are lost."
		if in.limits.KeepsDeleted {
			outcome = "This node continues to serve them, inside an object that nobody manages. A node version that removes deleted objects would remove them too."
		}
		findings := withPath(in.From, newFinding(fmt.Sprintf("%s is destroyed, but still holds %s", in.From, andyx.Count(len(left), "object")),
			"No plan destroys these. Another team may manage them, or a client may have created them:\n"+listed(left),
			outcome+" Ask their owners to move or destroy them first."))
		findings[0].Topics = topics
		for p := range in.destroyed {
			if in.Kind.IsLevel() && p.Kind() == andyx.Topic && in.From.Contains(p) && !slices.Contains(topics, p) {
				findings[0].unaffected = append(findings[0].unaffected, p)
			}
		}
		return findings, err
	},
})

// childrenLeft lists the children of a destroyed object that no plan destroys. One that a plan destroys gets a finding of its own.
func (in *input) childrenLeft(ctx context.Context) ([]andyx.Path, error) {
	children, err := in.children(ctx, in.From)
	if err != nil {
		return nil, err
	}
	children = slices.DeleteFunc(children, func(child andyx.Path) bool { return in.destroyed[child] != nil })
	if in.Kind != andyx.Topic {
		return children, nil
	}
	return flatMap(ctx, children, func(ctx context.Context, p andyx.Path) ([]andyx.Path, error) {
		if o, err := in.Node.Get(ctx, p); err != nil || o.Deleted {
			return nil, err
		}
		return []andyx.Path{p}, nil
	})
}
