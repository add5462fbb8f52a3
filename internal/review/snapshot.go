package review

import (
	"context"

	"terraform-provider-andyx/internal/andyx"
)

// Snapshot is a Node in memory. Its zero value is empty. Fill it before anything reads it.
type Snapshot struct {
	NodeVersion andyx.Version
	Offline     []string

	implied  map[andyx.Path]bool
	objects  map[andyx.Path]andyx.Object
	children map[andyx.Path][]andyx.Path
	tokens   map[andyx.TokenID]andyx.Token
}

// Put adds an object, and those of its ancestors that are not there yet, with their defaults.
func (s *Snapshot) Put(o andyx.Object) {
	if s.objects == nil {
		s.objects, s.children = map[andyx.Path]andyx.Object{}, map[andyx.Path][]andyx.Path{}
		s.implied = map[andyx.Path]bool{}
	}
	for _, p := range o.Path.Lineage() {
		if _, ok := s.objects[p]; !ok {
			s.objects[p] = andyx.Object{Path: p, Settings: andyx.Defaults(p.Kind())}
			s.implied[p] = true
			s.children[p.Parent()] = append(s.children[p.Parent()], p)
		}
	}
	s.objects[o.Path] = o
	delete(s.implied, o.Path)
}

// Implied reports whether an object is there only as the ancestor of another.
func (s *Snapshot) Implied(p andyx.Path) bool { return s.implied[p] }

// PutToken adds a token.
func (s *Snapshot) PutToken(token andyx.Token) {
	if s.tokens == nil {
		s.tokens = map[andyx.TokenID]andyx.Token{}
	}
	s.tokens[token.TokenID] = token
}

func (s *Snapshot) Version(context.Context) (andyx.Version, error) { return s.NodeVersion, nil }

func (s *Snapshot) OfflinePeers(context.Context) ([]string, error) { return s.Offline, nil }

func (s *Snapshot) Get(_ context.Context, p andyx.Path) (andyx.Object, error) {
	return find(s.objects, p)
}

func (s *Snapshot) Token(_ context.Context, id andyx.TokenID) (andyx.Token, error) {
	return find(s.tokens, id)
}

func (s *Snapshot) Names(_ context.Context, parent andyx.Path, kind andyx.Kind) (map[string]int, error) {
	names := map[string]int{}
	for _, child := range s.children[parent] {
		if child.Kind() == kind {
			names[child.Name()]++
		}
	}
	return names, nil
}

func find[K comparable, V any](in map[K]V, key K) (V, error) {
	value, ok := in[key]
	if !ok {
		return value, andyx.ErrMissing
	}
	return value, nil
}
