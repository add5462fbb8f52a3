// Package group sorts items into groups and keeps their order, so that no output depends on the order of a map.
package group

import "slices"

// By groups the items that have the same key. The groups are in the order of their first items.
func By[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		i, found := index[k]
		if !found {
			i = len(groups)
			index[k] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// Distinct lists each item once.
func Distinct[T comparable](items []T) (distinct []T) {
	seen := map[T]bool{}
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			distinct = append(distinct, item)
		}
	}
	return distinct
}

// DistinctNonZero is Distinct without the zero value.
func DistinctNonZero[T comparable](items []T) []T {
	var zero T
	return Distinct(slices.DeleteFunc(slices.Clone(items), func(item T) bool { return item == zero }))
}

// Identity is equal for two slices that are the same in memory, so that work on a shared one can be done once.
type Identity[T any] struct {
	first  *T
	length int
}

// IdentityOf is zero for an empty slice.
func IdentityOf[T any](items []T) Identity[T] {
	if len(items) == 0 {
		return Identity[T]{}
	}
	return Identity[T]{&items[0], len(items)}
}

// ConcatOnce joins slices, and takes one that is shared only once.
func ConcatOnce[T any](lists [][]T) (all []T) {
	for _, same := range By(lists, IdentityOf) {
		all = append(all, same[0]...)
	}
	return all
}

// Memoize calls compute once for each key.
func Memoize[K comparable, V any](compute func(K) V) func(K) V {
	results := map[K]V{}
	return func(key K) V {
		result, known := results[key]
		if !known {
			result = compute(key)
			results[key] = result
		}
		return result
	}
}
