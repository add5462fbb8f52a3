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
	Name: "unknown-policy-id", Severity: finding.Warning,
	Doc: finding.Doc{
		Meaning: "A block of the policy file names an id that is neither on the node nor in a plan, so the block has no effect. A plan that restores a lost node is not checked.",
		Example: "`require \"Prod\"` for the tenant `prod`.",
		Fix:     "Correct the id, or remove the block.",
	},
}

func findUnknownPolicyIDs(p *pass) (findings []finding.Finding) {
	for _, b := range p.unknownIDs {
		resource := finding.Resource{Address: b.Header, File: b.File}
		subject := finding.Object(resource, b.Scope)
		if b.TokenKey != "" {
			subject = finding.TokenOf(resource, andyx.TokenID{Scope: b.Scope, Key: b.TokenKey})
		}
		findings = append(findings, finding.New(subject, fmt.Sprintf("The policy names %q, which does not exist", b.ID()), fmt.Sprintf("Neither the node nor a plan has "+
			"that id, so the block on line %d has no effect. Check the id for a typing mistake; letter case matters. If the object "+
			"is gone, remove the block.", b.Line)))
	}
	return findings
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

// NoteUnknownIDs has a note for each require or owner block whose id is not on the node.
func NoteUnknownIDs(ctx context.Context, node Node, rules *policy.Policy) (notes []string, _ error) {
	blocks := slices.DeleteFunc(slices.Clone(rules.Blocks), func(b policy.Block) bool { return b.Type == "accept" })
	unknown, err := newReader(node, newChangeSet(), time.Time{}).readUnknownIDs(ctx, blocks)
	for _, b := range unknown {
		notes = append(notes, fmt.Sprintf("The policy's %s block on line %d %s nothing, because this node has no %s. "+
			"Check the id for a typing mistake; letter case matters.", b.Type, b.Line, map[string]string{"require": "checks", "owner": "owns"}[b.Type], b.Scope))
	}
	return notes, err
}
