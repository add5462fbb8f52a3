package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/parallel"
)

var _ = register(Rule{
	Name: "unknown-key", Severity: Error,
	Doc: Doc{
		Meaning: "`retention` or `storage` holds a misspelt key, which Terraform drops without an error. `review` sees this only in a constant, and not through a variable.",
		Example: "`retention = { soft_ttl = \"1d\", hard_tll = \"30d\" }` sets no hard TTL.",
		Fix:     "Correct the key.",
	},
}, PlanCheck(func(_ context.Context, in *planInput) (findings []Finding, _ error) {
	for _, s := range in.steps {
		for _, key := range s.Block.UnknownKeys {
			outer, name := andyx.Setting(key).Split()
			var allowed []string
			for _, setting := range s.Kind.Settings() {
				if argument, inner := setting.Split(); argument == outer {
					allowed = append(allowed, inner)
				}
			}
			f := newFinding(fmt.Sprintf("The %s of this %s has the unknown key %s", outer, s.Kind, andyx.Quote(name)),
				fmt.Sprintf("Terraform drops that key without an error, so it sets nothing. Correct it to one of %s.", strings.Join(allowed, ", ")))
			f.Resource, f.Path, f.kind = s.Resource, s.subject(), s.Kind.String()
			findings = append(findings, f)
		}
	}
	return findings, nil
}))

var _ = register(Rule{
	Name: "dependents-left", Severity: Danger,
	Doc: Doc{
		Meaning: "A destroyed or renamed object holds objects that no plan destroys.",
		Example: "A product retires a topic to which another team still has a subscription.",
		Fix:     "Ask the owners to remove theirs first, or give `review` their plans too.",
	},
}, PlanCheck(func(ctx context.Context, in *planInput) ([]Finding, error) {
	destroying := slices.DeleteFunc(slices.Clone(in.steps), func(s step) bool { return !s.destroys() })
	return parallel.FlatMap(ctx, destroying, in.findDependents)
}))

func (in *planInput) findDependents(ctx context.Context, s step) ([]Finding, error) {
	keepsDeleted := s.version.Limits().KeepsDeleted
	if s.replaced && keepsDeleted {
		return nil, nil
	}
	left, err := in.childrenLeft(ctx, s.From)
	if len(left) == 0 || err != nil {
		return nil, err
	}
	outcome := "The node deletes them with it, and their messages are lost."
	if keepsDeleted {
		outcome = "This node continues to serve them, inside an object that nobody manages. A node version that removes deleted objects would remove them too."
	}
	f := newFinding(fmt.Sprintf("%s is destroyed, but still holds %s", s.From, andyx.Count(len(left), "object")),
		"No plan destroys these. Another team may manage them, or a client may have created them:\n"+listed(left),
		outcome+" Ask their owners to move or destroy them first.").about(s.Resource, s.From)
	f.narrow = true
	if s.Kind.IsLevel() {
		f.Topics, err = parallel.FlatMap(ctx, left, func(ctx context.Context, p andyx.Path) ([]andyx.Path, error) {
			return in.descendants(ctx, p, andyx.Topic)
		})
		for p, destroyed := range in.destroyed {
			if destroyed && p.Kind() == andyx.Topic && s.From.Contains(p) && !slices.Contains(f.Topics, p) {
				f.unaffected = append(f.unaffected, p)
			}
		}
	}
	return []Finding{f}, err
}

// childrenLeft lists the children of a destroyed object that no plan destroys. One that a plan destroys gets a finding of its own.
func (in *planInput) childrenLeft(ctx context.Context, parent andyx.Path) ([]andyx.Path, error) {
	children, err := in.children(ctx, parent)
	children = slices.DeleteFunc(children, func(child andyx.Path) bool { return in.destroyed[child] })
	if err != nil || parent.Kind() != andyx.Topic {
		return children, err
	}
	return parallel.FlatMap(ctx, children, func(ctx context.Context, p andyx.Path) ([]andyx.Path, error) {
		if o, err := in.node.Get(ctx, p); err != nil || o.Deleted {
			return nil, err
		}
		return []andyx.Path{p}, nil
	})
}

var _ = register(Rule{
	Name: "unknown-policy-id", Severity: Warning,
	Doc: Doc{
		Meaning: "A block of the policy file names an id that is neither on the node nor in a plan, so the block has no effect. A plan that restores a lost node is not checked.",
		Example: "`require \"Prod\"` for the tenant `prod`.",
		Fix:     "Correct the id, or remove the block.",
	},
}, PlanCheck(func(ctx context.Context, in *planInput) ([]Finding, error) {
	if in.offline || in.restoring {
		return nil, nil
	}
	return parallel.FlatMap(ctx, in.Policy.blocks, func(ctx context.Context, b block) ([]Finding, error) {
		if b.token == nil && slices.ContainsFunc(b.paths(), func(p andyx.Path) bool { _, declared := in.owners.Load(p); return declared }) {
			return nil, nil
		}
		if exists, err := b.isOnNode(ctx, in.node); exists || err != nil {
			return nil, err
		}
		f := newFinding(fmt.Sprintf("The policy names %q, which does not exist", b.id()), fmt.Sprintf("Neither the node nor a plan has "+
			"that id, so the block on line %d has no effect. Check the id for a typing mistake; letter case matters. If the object "+
			"is gone, remove the block.", b.line))
		f.Resource, f.Path, f.noBlock = Resource{Address: b.Header, File: b.file}, b.scope, true
		if b.token != nil {
			f.TokenKey = b.token.Key
		}
		return one(f)
	})
}))
