package compare

import (
	"strings"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Rewrite returns a checked tree with each value in it passed through change, the
// innermost first. change is told the value's key, "" for an item, and whether
// its place is secret. What does not change is shared.
func Rewrite(content any, masks rules.State, change func(key string, v any, secret bool) any) any {
	return rewriter(change).value(content, place{typ: catalog.Unknown, rules: masks})
}

type rewriter func(key string, v any, secret bool) any

func (change rewriter) value(v any, at place) any {
	fields, isMap := v.(tree.Map)
	if !isMap {
		return tree.MapItems(v, func(i int, item any) any {
			next := at.item(rules.Only(paths.Before, i, item))
			return change("", change.value(item, next), next.secrecy == object.Secret)
		})
	}
	return tree.MapValues(fields, func(key string, child any) any {
		meant := key
		if child == nil {
			meant, _, _ = strings.Cut(key, ":") // {password:hunter2} lacks a space
		}
		next := at.field(meant, fields, nil)
		return change(key, change.value(child, next), next.secrecy == object.Secret)
	})
}
