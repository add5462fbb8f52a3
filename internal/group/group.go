// Package group sorts items into groups and keeps their order, so that no output depends on the order of a map.
package group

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

// Distinct lists each item once, and leaves out the zero value.
func Distinct[T comparable](items []T) (distinct []T) {
	var zero T
	seen := map[T]bool{zero: true}
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			distinct = append(distinct, item)
		}
	}
	return distinct
}
