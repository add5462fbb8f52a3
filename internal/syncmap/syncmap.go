// Package syncmap is sync.Map with types.
package syncmap

import "sync"

// Map is safe for concurrent use, and its zero value is empty.
type Map[K comparable, V any] struct{ entries sync.Map }

// Load returns the zero value for a key that is absent.
func (m *Map[K, V]) Load(key K) (V, bool) {
	stored, ok := m.entries.Load(key)
	return as[V](stored), ok
}

// LoadOrStore returns the key's value, which is the given one if it had none.
func (m *Map[K, V]) LoadOrStore(key K, value V) V {
	stored, _ := m.entries.LoadOrStore(key, value)
	return as[V](stored)
}

// Store sets the key's value.
func (m *Map[K, V]) Store(key K, value V) { m.entries.Store(key, value) }

// Delete drops the key.
func (m *Map[K, V]) Delete(key K) { m.entries.Delete(key) }

// All yields each entry, in no order.
func (m *Map[K, V]) All(yield func(K, V) bool) {
	m.entries.Range(func(key, value any) bool { return yield(as[K](key), as[V](value)) })
}

func as[T any](stored any) T {
	value, _ := stored.(T)
	return value
}
