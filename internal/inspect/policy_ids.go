package inspect

import (
	"context"
	"fmt"
	"sync"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/parallel"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/syncmap"
)

// UnknownPolicyID is the rule unknown-policy-id.
var UnknownPolicyID = &finding.Rule{
	Name: "unknown-policy-id", Severity: finding.Danger,
	Doc: finding.Doc{
		Meaning: "An `owner` or `require` block names an id that is neither on the node nor in a plan or state, so it protects nothing. For an `accept` block, `review` gives only a warning. A plan that restores a lost node is not checked.",
		Example: "`require \"Prod\"` for the tenant `prod`.",
		Fix:     "Correct the id, or remove the block. If the object comes later, accept the finding.",
	},
}

// AboutUnknownID is the finding for a block whose id names nothing. An accept block then only accepts less.
func AboutUnknownID(b policy.Block, cause string) finding.Finding {
	resource := finding.Resource{Address: b.Header, File: b.File}
	subject := finding.Object(resource, b.Scope)
	if b.TokenKey != "" {
		subject = finding.TokenOf(resource, andyx.TokenID{Scope: b.Scope, Key: b.TokenKey})
	}
	f := finding.New(subject, fmt.Sprintf("The policy names %q, which does not exist", b.ID()), fmt.Sprintf("%s, so the block on line %d "+
		"has no effect. Check the id for a typing mistake; letter case matters. If the object is gone, remove the block.", cause, b.Line))
	if b.Type == "accept" {
		f.Severity = finding.Warning
	}
	return f
}

// UnknownIDs finds the blocks whose id is not on the node.
func UnknownIDs(ctx context.Context, node Node, blocks []policy.Block) ([]policy.Block, error) {
	lists := &lists{node: node}
	return parallel.FlatMap(ctx, blocks, func(ctx context.Context, b policy.Block) ([]policy.Block, error) {
		for _, p := range b.Paths() {
			if found, err := lists.has(ctx, p, b.TokenKey); found || err != nil {
				return nil, err
			}
		}
		return []policy.Block{b}, nil
	})
}

// lists reads each of a node's lists once, because many blocks lie in one parent.
type lists struct {
	node Node
	read syncmap.Map[list, func() (map[string]int, error)]
}

// list is a parent's children of one kind, or with andyx.Node its tokens.
type list struct {
	parent andyx.Path
	kind   andyx.Kind
}

// has goes down from the tenant, and so asks nothing of a parent that is not there. The key may be empty.
func (l *lists) has(ctx context.Context, object andyx.Path, tokenKey string) (bool, error) {
	for _, p := range object.Lineage() {
		if found, err := l.includes(ctx, list{p.Parent(), p.Kind()}, p.Name()); !found {
			return false, err
		}
	}
	if tokenKey == "" {
		return true, nil
	}
	return l.includes(ctx, list{parent: object}, tokenKey)
}

func (l *lists) includes(ctx context.Context, in list, name string) (bool, error) {
	names, err := l.read.LoadOrStore(in, sync.OnceValues(func() (map[string]int, error) {
		if in.kind != andyx.Node {
			return l.node.Names(ctx, in.parent, in.kind)
		}
		tokens, err := l.node.Tokens(ctx, in.parent)
		keys := map[string]int{}
		for _, token := range tokens {
			keys[token.Key]++
		}
		return keys, err
	}))()
	return names[name] > 0, andyx.UnlessMissing(err)
}
