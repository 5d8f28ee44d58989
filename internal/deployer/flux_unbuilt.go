package deployer

import (
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst/parse"

	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

const noKustomization = "Flux may substitute a variable, and the dump lacks the Kustomization that would tell"

// unbuilt reads a manifest whose Kustomization is not at hand, so that ${x} may be a
// variable or a script's own. The live object often tells which.
type unbuilt struct {
	// unknownKey is the first map that has a key which is not known.
	unknownKey compare.Unknowns
}

// value is given the live values at the same keys, in any item of the lists on the way.
func (u *unbuilt) value(v any, stored []any, path paths.Path) any {
	if !holdsRewritten(v) {
		return v
	}
	switch v := v.(type) {
	case tree.Map:
		edit := tree.Edit{Map: v}
		for _, key := range tree.SortedKeys(v) {
			var inner []any
			for _, parent := range stored {
				if child := tree.Get(parent, key); child != nil {
					inner = append(inner, child)
				}
			}
			if hasExpression(key) && inner == nil && u.unknownKey.Count == 0 {
				u.unknownKey = compare.Unknowns{Count: 1, Path: slices.Clone(path), Why: noKustomization}
			}
			if changed := u.value(v[key], inner, append(path, paths.Field(key))); !tree.Same(changed, v[key]) {
				edit.Set(key, changed)
			}
		}
		return edit.Map
	case []any:
		var items []any
		for _, list := range stored {
			items = append(items, tree.GetList(list)...)
		}
		return tree.MapItems(v, func(i int, item any) any { return u.value(item, items, append(path, paths.Item(i))) })
	}
	return afterAnyBuild(tree.GetString(v), stored)
}

// afterAnyBuild makes a text unknown if Flux may have made a stored value of it. One that
// differs whatever its variables hold stays as it is, so that the report shows the change.
func afterAnyBuild(text string, stored []any) any {
	isLiteral := func(v any) bool {
		return v == text || (hasExpression(tree.GetString(v)) && !strings.Contains(text, "$${"))
	}
	if slices.ContainsFunc(stored, isLiteral) || escapeCost(text) > maxSubstitutionCost {
		return text
	}
	parsed, err := parse.Parse(text)
	if err != nil {
		return text // no build that substitutes would take it
	}
	literals := literalsOf(parsed.Root, []string{""})
	switch mayBeStored := slices.ContainsFunc(stored, func(v any) bool { return fits(v, literals) }); {
	case len(literals) == 1 && mayBeStored:
		return literals[0]
	case mayBeStored || !slices.ContainsFunc(literals, func(literal string) bool { return literal != "" }):
		return tree.Unknown(noKustomization)
	}
	return text
}

// literalsOf appends the text before, between and after a node's expressions.
func literalsOf(node parse.Node, literals []string) []string {
	switch node := node.(type) {
	case *parse.TextNode:
		literals[len(literals)-1] += node.Value
	case *parse.ListNode:
		for _, child := range node.Nodes {
			literals = literalsOf(child, literals)
		}
	default:
		literals = append(literals, "")
	}
	return literals
}

// fits reports whether a scalar is the literals with anything between them.
func fits(v any, literals []string) bool {
	text, isText := v.(string)
	if !isText && !tree.IsContainer(v) {
		text = string(tree.AppendScalar(nil, v))
	}
	rest, found := strings.CutPrefix(text, literals[0])
	last := len(literals) - 1
	if last == 0 {
		return found && rest == ""
	}
	for i := 1; i < last && found; i++ {
		_, rest, found = strings.Cut(rest, literals[i])
	}
	return found && strings.HasSuffix(rest, literals[last])
}

// holdsRewritten reports whether a substitution would rewrite any key or string in v.
func holdsRewritten(v any) bool {
	for key, child := range tree.GetMap(v) {
		if isRewritten(key) || holdsRewritten(child) {
			return true
		}
	}
	return isRewritten(tree.GetString(v)) || slices.ContainsFunc(tree.GetList(v), holdsRewritten)
}
