package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/review"
)

// nodeInfo says which node of a cluster a result is about.
type nodeInfo struct {
	ID          string   `json:"id"`
	Endpoint    string   `json:"endpoint"`
	UnreadPeers []string `json:"unread_peers"`
}

func readNodeInfo(ctx context.Context, node *client.Client) (*nodeInfo, error) {
	cluster, err := node.Cluster(ctx)
	info := &nodeInfo{Endpoint: node.Endpoint()}
	for _, replica := range cluster.Replicas() {
		if replica.Local {
			info.ID = replica.ID
		} else {
			info.UnreadPeers = append(info.UnreadPeers, replica.ID)
		}
	}
	info.UnreadPeers = sorted(info.UnreadPeers)
	return info, err
}

func (n *nodeInfo) describe(scopes []andyx.Path) string {
	text := fmt.Sprintf("This covers %s on the node %s at %q.", andyx.QuoteAll(andyx.IDs(scopes)), andyx.Quote(n.ID), n.Endpoint)
	if len(n.UnreadPeers) > 0 {
		text += fmt.Sprintf(" It did not read the cluster's other nodes, which can differ: %s. Run it against each of them too.", andyx.QuoteAll(n.UnreadPeers))
	}
	return text
}

// scanner reads a node once, and then stands in for it, so that the rules read no route again.
type scanner struct {
	review.Scan
	review.Snapshot
	node     *client.Client
	declared *review.Declared
}

func newScanner(node *client.Client, declared *review.Declared, scopes []andyx.Path, quick bool) *scanner {
	return &scanner{node: node, declared: declared, Scan: review.Scan{
		Scopes: scopes, Quick: quick, Objects: map[andyx.Path]andyx.Object{}, Damaged: map[andyx.Path]error{}, Unreachable: map[andyx.Path][]string{},
	}}
}

// Token asks the node, because the lists that were scanned lack a token's roles and its time of issue.
func (s *scanner) Token(ctx context.Context, id andyx.TokenID) (andyx.Token, error) {
	return s.node.Token(ctx, id)
}

func (s *scanner) scan(ctx context.Context) error {
	walk := client.WalkOptions{List: andyx.Kinds, Read: andyx.Kinds, Tokens: true, Once: true, Unread: func(p andyx.Path) bool {
		return p.Kind().IsLeaf() && !s.declared.Covers(p) && !s.declared.IsTopmostUndeclared(p, s.Scopes)
	}}
	if s.Quick {
		walk.List, walk.Read = []andyx.Kind{andyx.Topic}, andyx.Levels
	}
	for _, walk.Scope = range s.Scopes {
		if exists, err := s.readAncestors(ctx, walk.Scope); err != nil {
			return err
		} else if !exists {
			continue
		}
		found, err := s.node.Walk(ctx, walk)
		if err != nil {
			return err
		}
		s.Paths, s.Tokens = append(s.Paths, found.Paths...), append(s.Tokens, found.Tokens...)
		maps.Copy(s.Objects, found.Objects)
		maps.Copy(s.Damaged, found.Damaged)
		for _, skipped := range found.Skipped {
			s.Unreachable[skipped.Parent] = append(s.Unreachable[skipped.Parent], skipped.String())
		}
	}
	for p := range s.Damaged {
		if _, read := s.Objects[p]; !read && p.Kind().IsLevel() { // it still has its retention
			if err := s.readLevel(ctx, p); err != nil {
				return err
			}
		}
	}
	for _, p := range s.Paths {
		if !p.Kind().IsLeaf() {
			s.Put(andyx.Object{Path: p})
		}
	}
	for p, o := range s.Objects {
		if p.Kind().IsLevel() {
			s.Put(o)
		}
	}
	return nil
}

// readAncestors reads the levels above a scope, and reports whether the scope exists. One that is missing is an
// error unless a state has something there.
func (s *scanner) readAncestors(ctx context.Context, scope andyx.Path) (bool, error) {
	for _, p := range scope.Lineage() {
		names, err := s.node.Names(ctx, p.Parent(), p.Kind())
		switch {
		case err != nil:
			return false, err
		case names[p.Name()] == 0 && !s.declared.Covers(scope):
			return false, fmt.Errorf("%s %w, and no state holds anything in it; check --scope", p, andyx.ErrMissing)
		case names[p.Name()] == 0:
			return false, nil
		case !slices.Contains(s.Scopes, p):
			if err := s.readLevel(ctx, p); err != nil {
				return false, err
			}
		}
	}
	return true, nil
}

func (s *scanner) readLevel(ctx context.Context, p andyx.Path) error {
	o, err := s.node.Get(ctx, p)
	if s.Objects[p] = o; errors.Is(err, andyx.ErrDamaged) {
		s.Damaged[p] = err
		return nil
	}
	return err
}
