package review

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-andyx/internal/andyx"
)

// Memory is a Node that sends no request. Fill it before anything reads it.
type Memory struct {
	NodeVersion andyx.Version
	NodeInfo    andyx.NodeInfo
	Connected   andyx.Connections
	Objects     map[andyx.Path]andyx.Object

	children map[list][]string
	tokens   map[andyx.Path]map[string]andyx.Token
	known    map[andyx.Path]bool // the others are there only by their id
}

// NewMemory returns an empty v3.0.0 node.
func NewMemory() *Memory {
	return &Memory{
		NodeVersion: "v3.0.0", Objects: map[andyx.Path]andyx.Object{}, children: map[list][]string{},
		tokens: map[andyx.Path]map[string]andyx.Token{}, known: map[andyx.Path]bool{},
	}
}

// Put adds an object, and those of its ancestors that are not there yet, with their defaults.
func (m *Memory) Put(o andyx.Object) {
	m.imply(o.Path)
	m.Objects[o.Path] = o
	m.known[o.Path] = true
}

// imply adds an object of which only the id is known.
func (m *Memory) imply(p andyx.Path) {
	if _, listed := m.Objects[p]; listed || !p.IsObject() {
		return
	}
	m.imply(p.Parent())
	m.Objects[p] = andyx.Object{Path: p, Settings: andyx.Defaults(p.Kind())}
	m.children[listOf(p)] = append(m.children[listOf(p)], p.Name())
}

// PutToken adds a token and its level.
func (m *Memory) PutToken(token andyx.Token) {
	m.imply(token.Scope)
	if m.tokens[token.Scope] == nil {
		m.tokens[token.Scope] = map[string]andyx.Token{}
	}
	m.tokens[token.Scope][token.Key] = token
}

func (m *Memory) Version(context.Context) (andyx.Version, error) { return m.NodeVersion, nil }

func (m *Memory) Info(context.Context) (andyx.NodeInfo, error) { return m.NodeInfo, nil }

func (m *Memory) Fingerprint(context.Context) (andyx.Fingerprint, error) {
	return m.NodeInfo.Fingerprint, nil
}

func (m *Memory) Connections(context.Context) (andyx.Connections, error) { return m.Connected, nil }

func (m *Memory) Get(_ context.Context, p andyx.Path) (andyx.Object, error) {
	return find(m.Objects, p)
}

func (m *Memory) Token(_ context.Context, id andyx.TokenID) (andyx.Token, error) {
	return find(m.tokens[id.Scope], id.Key)
}

func (m *Memory) Tokens(_ context.Context, level andyx.Path) ([]andyx.Token, error) {
	return slices.Collect(maps.Values(m.tokens[level])), nil
}

func (m *Memory) Names(_ context.Context, parent andyx.Path, kind andyx.Kind) (map[string]int, error) {
	names := map[string]int{}
	for _, name := range m.children[list{parent, kind}] {
		names[name]++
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
