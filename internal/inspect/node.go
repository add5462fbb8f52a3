// Package inspect holds the reads of a node that review, drift and report share.
package inspect

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/parallel"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/prose"
)

// Node is what is read. Its errors wrap andyx.ErrMissing and andyx.ErrDamaged where those apply.
type Node interface {
	Version(context.Context) (andyx.Version, error)
	Info(context.Context) (andyx.NodeInfo, error)
	Fingerprint(context.Context) (andyx.Fingerprint, error)
	Get(context.Context, andyx.Path) (andyx.Object, error)
	// Names counts how often a parent lists each name.
	Names(ctx context.Context, parent andyx.Path, kind andyx.Kind) (map[string]int, error)
	Token(context.Context, andyx.TokenID) (andyx.Token, error)
	// Tokens lists a level's tokens, dead ones too, without their roles and whom they were issued for.
	Tokens(ctx context.Context, level andyx.Path) ([]andyx.Token, error)
	Connections(context.Context) (andyx.Connections, error)
}

// Children lists, in order, a parent's children of one kind. A parent that is missing has none. With unnamed, it also
// has one whose name no URL reaches.
func Children(ctx context.Context, node Node, parent andyx.Path, kind andyx.Kind) (children []andyx.Path, unnamed bool, _ error) {
	names, err := node.Names(ctx, parent, kind)
	for name := range names {
		if child, err := parent.Child(kind, name); err == nil {
			children = append(children, child)
		} else {
			unnamed = true
		}
	}
	slices.SortFunc(children, andyx.Path.Compare)
	return children, unnamed, andyx.UnlessMissing(err)
}

// LiveTokens reads a level's live tokens, the first to expire first. It costs one request for the level, and one for
// each live token, because a list has no roles.
func LiveTokens(ctx context.Context, node Node, level andyx.Path, now time.Time) ([]andyx.Token, error) {
	listed, err := node.Tokens(ctx, level)
	if err != nil {
		return nil, andyx.UnlessMissing(err)
	}
	listed = slices.DeleteFunc(listed, func(token andyx.Token) bool { return !token.Live(now) })
	slices.SortFunc(listed, func(a, b andyx.Token) int { return cmp.Or(a.ExpiresAt.Compare(b.ExpiresAt), cmp.Compare(a.Key, b.Key)) })
	return parallel.Map(ctx, listed, func(ctx context.Context, token andyx.Token) (andyx.Token, error) {
		return node.Token(ctx, token.TokenID)
	})
}

// Connections reads who is connected, if a result names any topic. That only adds detail, so a failure gives a note.
func Connections(ctx context.Context, node Node, topics []finding.Topic, verdicts []policy.Verdict) (_ andyx.Connections, notes prose.Text) {
	if len(topics) == 0 && !slices.ContainsFunc(verdicts, func(v policy.Verdict) bool { return len(v.Topics) > 0 }) {
		return nil, nil
	}
	connections, err := node.Connections(ctx)
	if err != nil {
		return nil, prose.New(fmt.Sprintf("Who is connected could not be read: %s.", err))
	}
	return connections, nil
}
