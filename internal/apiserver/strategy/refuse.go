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

func refuseFixed(kind Kind) Kind {
	if len(kind.fixed) == 0 {
		return kind
	}
	places := make([][]string, len(kind.fixed))
	for i, field := range kind.fixed {
		places[i] = strings.Split(field, ".")
	}
	refusesOther := kind.Refuses
	kind.Refuses = func(change paths.Path, next, live, status tree.Map, running release.Release) bool {
		return slices.ContainsFunc(places, func(keys []string) bool { return alters(change, next, live, keys...) }) ||
			refusesOther != nil && refusesOther(change, next, live, status, running)
	}
	return kind
}

// alters reports whether a change gives the field under keys another value.
func alters(change paths.Path, next, live tree.Map, keys ...string) bool {
	return change.Under(keys...) || change.Touches(keys...) && !tree.Equal(tree.Get(next, keys...), tree.Get(live, keys...))
}

// altersOnceSet is alters for a field that may be set while it is empty.
func altersOnceSet(change paths.Path, next, live tree.Map, keys ...string) bool {
	return !tree.IsZero(tree.Get(live, keys...)) && alters(change, next, live, keys...)
}

// keyAt returns the key of a path's step, or "" if the step is not to a key.
func keyAt(change paths.Path, depth int) string {
	if depth < 0 || depth >= len(change) {
		return ""
	}
	return change[depth].Key
}

// setChange is a change at, above or below a list that validation reads as a set.
type setChange struct {
	item     *paths.Step // nil for a change of the whole list
	lists    [2][]any    // by paths.Side
	identity func(item any) string
}

func changeInSet(change paths.Path, next, live tree.Map, identity func(any) string, keys ...string) setChange {
	set := setChange{identity: identity}
	set.lists[paths.Before], set.lists[paths.After] = tree.GetList(live, keys...), tree.GetList(next, keys...)
	if len(change) > len(keys) {
		set.item = &change[len(keys)]
	}
	return set
}

func (c setChange) removes() bool { return c.isOnlyOn(paths.Before, paths.After) }
func (c setChange) adds() bool    { return c.isOnlyOn(paths.After, paths.Before) }

// isOnlyOn reports whether a member that the change concerns is on one side
// and not on the other.
func (c setChange) isOnlyOn(side, other paths.Side) bool {
	members, candidates := c.lists[side], c.lists[other]
	if c.item != nil {
		members = only(members, c.item.Index[side])
		if len(candidates) > maxSearched {
			candidates = only(candidates, c.item.Index[other])
		}
	}
	present := make(map[string]bool, len(candidates))
	for _, candidate := range candidates {
		present[c.identity(candidate)] = true
	}
	return slices.ContainsFunc(members, func(member any) bool { return !present[c.identity(member)] })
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
