package strategy

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// maxSearched bounds the lists that are searched once for each change, which
// would otherwise take quadratic time.
const maxSearched = 100

// frozen is a kind with fields that never change and no other behaviour.
func frozen(fields ...string) Kind { return Kind{fixed: fields} }

// change is one place that an update changes, with the arguments of Kind.Refuses.
type change struct {
	paths.Path
	next, live, status tree.Map
	running            release.Release
}

// withRefuses joins a kind's fixed fields and its refuses.
func withRefuses(kind Kind) Kind {
	if kind.fixed == nil && kind.refuses == nil {
		return kind
	}
	places := make([][]string, len(kind.fixed))
	for i, field := range kind.fixed {
		places[i] = strings.Split(field, ".")
	}
	kind.Refuses = func(path paths.Path, next, live, status tree.Map, running release.Release) bool {
		c := change{path, next, live, status, running}
		return slices.ContainsFunc(places, func(keys []string) bool { return c.alters(keys...) }) || kind.refuses != nil && kind.refuses(c)
	}
	return kind
}

// alters reports whether a change gives the field under keys another value.
func (c change) alters(keys ...string) bool {
	return c.Under(keys...) || c.Touches(keys...) && !tree.Equal(tree.Get(c.next, keys...), tree.Get(c.live, keys...))
}

// altersOnceSet is alters for a field that may be set while it is empty.
func (c change) altersOnceSet(keys ...string) bool {
	return !tree.IsZero(tree.Get(c.live, keys...)) && c.alters(keys...)
}

// keyAt returns the key of one of the path's steps, or "" if the step is not to a key.
func (c change) keyAt(depth int) string {
	if depth < 0 || depth >= len(c.Path) {
		return ""
	}
	return c.Path[depth].Key
}

// adds reports whether the change gives a new member to the list under keys, which validation reads as a set.
func (c change) adds(identity func(item any) string, keys ...string) bool {
	return c.isOnlyOn(paths.After, paths.Before, identity, keys)
}

// removes is the reverse of adds.
func (c change) removes(identity func(item any) string, keys ...string) bool {
	return c.isOnlyOn(paths.Before, paths.After, identity, keys)
}

func (c change) isOnlyOn(side, other paths.Side, identity func(item any) string, keys []string) bool {
	objects := [...]tree.Map{paths.Before: c.live, paths.After: c.next}
	members, candidates := tree.GetList(objects[side], keys...), tree.GetList(objects[other], keys...)
	if len(c.Path) > len(keys) {
		item := c.Path[len(keys)]
		if members = only(members, item.Index[side]); len(candidates) > maxSearched {
			candidates = only(candidates, item.Index[other])
		}
	}
	present := make(map[string]bool, len(candidates))
	for _, candidate := range candidates {
		present[identity(candidate)] = true
	}
	return slices.ContainsFunc(members, func(member any) bool { return !present[identity(member)] })
}

// only returns the part of list that holds the item at index, if it has one.
func only(list []any, index int) []any {
	if index < 0 || index >= len(list) {
		return nil
	}
	return list[index : index+1]
}

func byValue(item any) string { return tree.GetString(item) }
func byName(item any) string  { return tree.GetString(item, "name") }
