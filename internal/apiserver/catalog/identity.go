package catalog

import (
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Identity tells a list's item from the others. It is comparable.
type Identity struct {
	first, rest any
	occurrence  int
}

// IsZero reports whether the item had no value for its keys.
func (id Identity) IsZero() bool { return tree.IsZero(id.first) && tree.IsZero(id.rest) }

// Identify returns the identity of an item of the list type t by the given
// keys or, with none, by its whole value.
func (t *Type) Identify(item any, keys []string) Identity {
	switch len(keys) {
	case 0:
		return Identity{first: hashable(item)}
	case 1:
		return Identity{first: hashable(t.KeyValue(item, keys[0]))}
	case 2:
		return Identity{first: hashable(t.KeyValue(item, keys[0])), rest: hashable(t.KeyValue(item, keys[1]))}
	}
	var text []byte
	for _, key := range keys {
		text = append(tree.AppendJSON(text, t.KeyValue(item, key)), ',')
	}
	return Identity{first: encoded(text)}
}

type encoded string

func hashable(v any) any {
	if tree.IsContainer(v) {
		return encoded(tree.AppendJSON(nil, v))
	}
	return v
}

// KeyValue returns a key field of an item of the list type t, or its default.
func (t *Type) KeyValue(item any, key string) any {
	fields, _ := item.(tree.Map)
	if v := fields[key]; v != nil {
		return v
	}
	return t.Item().Unset(key)
}

// Filter returns the terms that pick out an item by keys, or nil if a key's
// value cannot be written in a path.
func (t *Type) Filter(item any, keys []string) []paths.Term {
	var terms []paths.Term
	for _, key := range keys {
		v := t.KeyValue(item, key)
		if v == nil || tree.IsContainer(v) {
			return nil
		}
		terms = append(terms, paths.Term{Key: key, Value: v})
	}
	return terms
}

// Index finds a list's items by identity.
type Index struct {
	IDs           []Identity
	HasDuplicates bool
	first         map[Identity]int // nil for a list short enough to scan
}

// ShortList is the length up to which scanning a list beats hashing it.
const ShortList = 12

// Index indexes the items of a list of type t. buffer, which may be nil, saves
// an allocation.
func (t *Type) Index(items []any, keys []string, buffer []Identity) Index {
	ids := buffer[:0]
	if len(items) > cap(ids) {
		ids = make([]Identity, 0, len(items))
	}
	for _, item := range items {
		ids = append(ids, t.Identify(item, keys))
	}
	return indexOf(ids)
}

func indexOf(ids []Identity) Index {
	index := Index{IDs: ids}
	if len(ids) > ShortList {
		index.first = make(map[Identity]int, len(ids))
		for i := len(ids) - 1; i >= 0; i-- {
			index.first[ids[i]] = i
		}
		index.HasDuplicates = len(index.first) < len(ids)
		return index
	}
	for i := 1; i < len(ids) && !index.HasDuplicates; i++ {
		index.HasDuplicates = index.Find(ids[i]) < i
	}
	return index
}

// Find returns the position of the first item with this identity, or paths.Absent.
func (x Index) Find(id Identity) int {
	if x.first != nil {
		if i, ok := x.first[id]; ok {
			return i
		}
		return paths.Absent
	}
	for i := range x.IDs {
		if x.IDs[i] == id {
			return i
		}
	}
	return paths.Absent
}

// Has reports whether an item has this identity.
func (x Index) Has(id Identity) bool { return x.Find(id) != paths.Absent }

// Numbered returns an index in which items of one identity are told apart by
// their order.
func (x Index) Numbered() Index {
	if !x.HasDuplicates {
		return x
	}
	ids, seen := make([]Identity, len(x.IDs)), make([]int, len(x.IDs))
	for i, id := range x.IDs {
		first := x.Find(id)
		id.occurrence = seen[first]
		seen[first]++
		ids[i] = id
	}
	return indexOf(ids)
}
