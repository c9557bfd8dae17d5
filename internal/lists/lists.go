// Package lists has the operations on slices that package slices lacks. None changes its argument.
package lists

import "slices"

// Keep returns a copy with only the wanted items. It is nil only if list is.
func Keep[T any](list []T, isWanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !isWanted(item) })
}

// Map returns the result of convert for each item. It is nil if there is none.
func Map[T, U any](list []T, convert func(T) U) []U {
	converted := slices.Grow([]U(nil), len(list))
	for _, item := range list {
		converted = append(converted, convert(item))
	}
	return converted
}

// Head returns the first n items, or all if there are fewer. It shares their memory.
func Head[T any](list []T, n int) []T { return list[:min(len(list), n)] }
