// Package rfc6902 generates JSON patches, which json-patch can only apply.
package rfc6902

import (
	"encoding/json"
	"slices"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Between returns the patch that turns before into after. If it changes anything,
// it first tests that the places in guards have their values of before.
//
// keysOf names the fields that tell a list's items apart. Unless it is nil, the patch
// tests those of each item that it addresses, or the whole item if it has none.
func Between(before, after tree.Map, keysOf func(list paths.Path) []string, guards ...paths.Path) []byte {
	g := generator{out: []byte{'['}, keysOf: keysOf}
	if len(guards) > 0 && !tree.Equal(before, after) {
		for _, guard := range guards {
			g.test(guard, guard.Get(before, paths.Before))
		}
	}
	g.object(before, after)
	return append(g.out, ']')
}

// Overwritten returns the places whose values the patch between two objects replaces
// or removes. A list counts as a whole, since its items are addressed by index.
func Overwritten(before, after tree.Map) []paths.Path {
	var places []paths.Path
	for _, key := range tree.SortedKeys(before) {
		old, next := tree.GetMap(before, key), tree.GetMap(after, key)
		switch {
		case tree.Equal(before[key], after[key]):
		case isAddressable(old) && isAddressable(next):
			for _, inner := range Overwritten(old, next) {
				places = append(places, slices.Concat(paths.Of(key), inner))
			}
		default:
			places = append(places, paths.Of(key))
		}
	}
	return places
}

// isAddressable reports whether m is a map whose keys a pointer can name.
// Implementations disagree on a pointer to the key "", so none is written.
func isAddressable(m tree.Map) bool {
	_, hasBlankKey := m[""]
	return m != nil && !hasBlankKey
}

type generator struct {
	out    []byte
	path   paths.Path
	keysOf func(paths.Path) []string
}

func (g *generator) emit(op string, step paths.Step, value any) {
	g.write(op, append(g.path, step), value)
}

// test takes a value apart if it has a list that holds null: json-patch, which servers use too, panics on comparing those.
func (g *generator) test(path paths.Path, value any) {
	if !holdsNullItem(value) {
		g.write("test", path, value)
		return
	}
	for _, key := range tree.SortedKeys(tree.GetMap(value)) {
		if key != "" {
			g.test(append(slices.Clip(path), paths.Field(key)), tree.Get(value, key))
		}
	}
	for i, item := range tree.GetList(value) {
		g.test(append(slices.Clip(path), paths.Item(i)), item)
	}
}

func holdsNullItem(v any) bool {
	for _, child := range tree.GetMap(v) {
		if holdsNullItem(child) {
			return true
		}
	}
	return slices.ContainsFunc(tree.GetList(v), func(item any) bool { return item == nil || holdsNullItem(item) })
}

func (g *generator) write(op string, path paths.Path, value any) {
	if len(g.out) > 1 {
		g.out = append(g.out, ',')
	}
	g.out = tree.AppendString(append(g.out, `{"op":"`+op+`","path":`...), path.Pointer())
	switch op {
	case "remove":
	case "test":
		// A server compares the bytes, so they must be escaped as its own encoder does.
		text, _ := json.Marshal(value) // a tree always encodes
		g.out = append(append(g.out, `,"value":`...), text...)
	default:
		g.out = tree.AppendJSON(append(g.out, `,"value":`...), value)
	}
	g.out = append(g.out, '}')
}

func (g *generator) value(step paths.Step, before, after any) {
	if tree.Same(before, after) {
		return
	}
	oldMap, newMap := tree.GetMap(before), tree.GetMap(after)
	oldList, wasList := before.([]any)
	newList, isList := after.([]any)
	switch {
	case isAddressable(oldMap) && isAddressable(newMap):
		g.path = append(g.path, step)
		g.object(oldMap, newMap)
	case wasList && isList:
		g.path = append(g.path, step)
		g.list(oldList, newList)
	default:
		if !tree.Equal(before, after) {
			g.emit("replace", step, after)
		}
		return
	}
	g.path = g.path[:len(g.path)-1]
}

func (g *generator) object(before, after tree.Map) {
	for _, key := range tree.SortedKeys(before) {
		if _, kept := after[key]; !kept {
			g.emit("remove", paths.Field(key), nil)
		}
	}
	for _, key := range tree.SortedKeys(after) {
		if old, had := before[key]; had {
			g.value(paths.Field(key), old, after[key])
		} else {
			g.emit("add", paths.Field(key), after[key])
		}
	}
}

// testItem makes the patch fail if another item has come to stand at an index.
func (g *generator) testItem(index int, item any) {
	if g.keysOf == nil {
		return
	}
	path, isTested := append(slices.Clip(g.path), paths.Item(index)), false
	for _, key := range g.keysOf(g.path) {
		if v := tree.Get(item, key); v != nil {
			g.test(append(path, paths.Field(key)), v)
			isTested = true
		}
	}
	if !isTested {
		g.test(path, item)
	}
}

// list leaves the equal items at both ends alone, and edits those between by position.
func (g *generator) list(before, after []any) {
	whole, start := before, 0
	for start < min(len(before), len(after)) && tree.Equal(before[start], after[start]) {
		start++
	}
	before, after = before[start:], after[start:]
	for len(before) > 0 && len(after) > 0 && tree.Equal(before[len(before)-1], after[len(after)-1]) {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	shared := min(len(before), len(after))
	for i, item := range before {
		if i >= shared || !tree.Equal(item, after[i]) {
			g.testItem(start+i, item)
		}
	}
	if neighbour := max(start-1, 0); len(before) == 0 && len(after) > 0 && len(whole) > 0 {
		g.testItem(neighbour, whole[neighbour])
	}
	for i := range shared {
		g.value(paths.Item(start+i), before[i], after[i])
	}
	// From the end, since each removal moves the items behind it.
	for i := range slices.Backward(before[shared:]) {
		g.emit("remove", paths.Item(start+shared+i), nil)
	}
	for i, item := range after[shared:] {
		g.emit("add", paths.Item(start+shared+i), item)
	}
}
