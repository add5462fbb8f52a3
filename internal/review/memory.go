package review

import (
	"context"

	"terraform-provider-andyx/internal/andyx"
)

// memory is a Node that sends no request. Fill it before anything reads it.
type memory struct {
	version  andyx.Version
	info     andyx.NodeInfo
	objects  map[andyx.Path]andyx.Object
	children map[andyx.Path][]andyx.Path
	tokens   map[andyx.TokenID]andyx.Token
	implied  map[andyx.Path]bool // there only as the ancestor of another
}

func newMemory() *memory {
	return &memory{
		version: "v3.0.0", objects: map[andyx.Path]andyx.Object{}, children: map[andyx.Path][]andyx.Path{},
		tokens: map[andyx.TokenID]andyx.Token{}, implied: map[andyx.Path]bool{},
	}
}

// put adds an object, and those of its ancestors that are not there yet, with their defaults.
func (m *memory) put(o andyx.Object) {
	if _, listed := m.objects[o.Path]; !listed {
		parent := o.Path.Parent()
		if _, listed := m.objects[parent]; !listed && known(parent) {
			m.put(andyx.Object{Path: parent, Settings: andyx.Defaults(parent.Kind())})
			m.implied[parent] = true
		}
		m.children[parent] = append(m.children[parent], o.Path)
	}
	m.objects[o.Path] = o
	delete(m.implied, o.Path)
}

func (m *memory) Version(context.Context) (andyx.Version, error) { return m.version, nil }

func (m *memory) Info(context.Context) (andyx.NodeInfo, error) { return m.info, nil }

func (m *memory) Connections(context.Context) (andyx.Connections, error) { return nil, nil }

func (m *memory) Get(_ context.Context, p andyx.Path) (andyx.Object, error) {
	return find(m.objects, p)
}

func (m *memory) Token(_ context.Context, id andyx.TokenID) (andyx.Token, error) {
	return find(m.tokens, id)
}

func (m *memory) Tokens(_ context.Context, level andyx.Path) (tokens []andyx.Token, _ error) {
	for id, token := range m.tokens {
		if id.Scope == level {
			tokens = append(tokens, token)
		}
	}
	return tokens, nil
}

func (m *memory) Names(_ context.Context, parent andyx.Path, kind andyx.Kind) (map[string]int, error) {
	names := map[string]int{}
	for _, child := range m.children[parent] {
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
