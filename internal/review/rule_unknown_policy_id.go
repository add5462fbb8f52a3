package review

import (
	"context"
	"fmt"
	"slices"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/parallel"
	"terraform-provider-andyx/internal/policy"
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

func findUnknownPolicyIDs(p *pass) (findings []finding.Finding) {
	for _, b := range p.unknownIDs {
		findings = append(findings, AboutUnknownID(b, "Neither the node nor a plan has that id"))
	}
	return findings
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

// readUnknownIDs finds the blocks whose id is neither on the node nor declared.
func (r *reader) readUnknownIDs(ctx context.Context, blocks []policy.Block) (unknown []policy.Block, _ error) {
	declared := func(p andyx.Path) bool { return r.declaredBy[p] != nil }
	blocks = slices.DeleteFunc(slices.Clone(blocks), func(b policy.Block) bool { return b.TokenKey == "" && slices.ContainsFunc(namedBy(b), declared) })
	var paths []andyx.Path
	for _, b := range blocks {
		paths = append(paths, namedBy(b)...)
	}
	if err := r.readExistence(ctx, paths); err != nil {
		return nil, err
	}
	keys, err := r.readTokenKeys(ctx, blocks)
	for _, b := range blocks {
		if !slices.ContainsFunc(namedBy(b), r.exists) || b.TokenKey != "" && !keys[b.TokenKey] {
			unknown = append(unknown, b)
		}
	}
	return unknown, err
}

// readTokenKeys lists the tokens of the existing levels in which blocks name one.
func (r *reader) readTokenKeys(ctx context.Context, blocks []policy.Block) (map[string]bool, error) {
	var levels []andyx.Path
	for _, b := range blocks {
		if b.TokenKey != "" && r.exists(b.Scope) {
			levels = append(levels, b.Scope)
		}
	}
	tokens, err := parallel.FlatMap(ctx, group.Distinct(levels), r.node.Tokens)
	keys := map[string]bool{}
	for _, token := range tokens {
		keys[token.Key] = true
	}
	return keys, err
}

// namedBy lists what a block's id can name: five names are a producer or a subscription.
func namedBy(b policy.Block) (paths []andyx.Path) {
	for _, kind := range b.Scope.Parent().Kind().Children() {
		if p, err := b.Scope.Parent().Child(kind, b.Scope.Name()); err == nil {
			paths = append(paths, p)
		}
	}
	return paths
}

// ReadUnknownIDs finds the require and owner blocks whose id is not on the node.
func ReadUnknownIDs(ctx context.Context, node Node, rules *policy.Policy) ([]policy.Block, error) {
	return newReader(node, newChangeSet(), time.Time{}).readUnknownIDs(ctx, rules.OwnersAndRequires())
}
