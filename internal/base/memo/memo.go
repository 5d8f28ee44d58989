// Package memo remembers values that are costly to build.
package memo

import "sync"

// Map is safe for concurrent use. The zero value is empty.
type Map[K comparable, V any] struct{ values sync.Map }

// Get returns the value under key, and builds it if there is none. Callers that come at
// once may each build one, and all get the same.
func (m *Map[K, V]) Get(key K, build func(K) V) V {
	found, ok := m.values.Load(key)
	if !ok {
		found, _ = m.values.LoadOrStore(key, build(key))
	}
	value, _ := found.(V)
	return value
}
