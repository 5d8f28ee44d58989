package argocd

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
	"github.com/livediff/livediff/normalize"
)

// The three lists of an ignoreDifferences entry.
const (
	jsonPointers          = "jsonPointers"
	jqPathExpressions     = "jqPathExpressions"
	managedFieldsManagers = "managedFieldsManagers"
)

type ignoreFunc = func(*unstructured.Unstructured) ([]string, error)

// selectKinds turns the group and kind globs of a setting into a selector, or
// lists the setting as unused if they can match nothing.
func selectKinds(s setting, group, kind string) (normalize.Selector, bool) {
	groups, groupOK := expandGlob(group)
	kinds, kindOK := expandGlob(kind)
	switch {
	case !groupOK || !kindOK:
		s.unused(badGlob)
	case kind == "" || strings.ContainsAny(kind, "._/"):
		s.unused(`it names no kind, so it matches nothing; "*" is any kind`)
	case group == "core" || group == "v1" || strings.Contains(group, "/"):
		s.unused(`it names no group, so it matches nothing; a group has no version, and the core group is written ""`)
	default:
		return normalize.Selector{Groups: groups, Kinds: kinds}, true
	}
	return normalize.Selector{}, false
}

// readIgnore adds the rules for one entry. Each jq expression is a rule of its
// own, so that an explanation or an error names it.
func (l *loader) readIgnore(entry setting, match normalize.Selector) {
	rule := normalize.Rule{Name: entry.String(), Match: match}
	add := func(from setting, find ignoreFunc) {
		l.rules = append(l.rules, normalize.Rule{Name: from.String(), Match: match, IgnoreFunc: find, Optional: true})
	}
	for _, item := range entry.get(jsonPointers).items() {
		pointer := item.text()
		tokens := strings.Split(pointer, "/")[1:]
		switch {
		case !strings.HasPrefix(pointer, "/") || !isValid(normalize.Rule{Ignore: []string{pointer}}):
			item.unused(`not a JSON pointer, which starts with "/" and writes "~" as ~0`)
		case slices.Contains(tokens, "*"):
			item.unused(`"*" is no wildcard in Argo CD's pointers: it matches only a key of that name`)
			add(item, followPointer(tokens))
		case slices.ContainsFunc(tokens, isNegative):
			add(item, followPointer(tokens))
		default:
			rule.Ignore = append(rule.Ignore, pointer)
		}
	}
	for _, item := range entry.get(jqPathExpressions).items() {
		find, err := compileJQ(item.text())
		if err != nil {
			item.fail(err)
		}
		add(item, find)
	}
	for _, item := range entry.get(managedFieldsManagers).items() {
		if manager := item.text(); manager == "" || hasWildcard(manager) {
			item.unused("Argo CD takes a manager's name literally, so this matches nothing")
		} else {
			// Argo CD drops only the fields that both sides have, with different values.
			rule.IgnoreManagers, rule.CountRemovals = append(rule.IgnoreManagers, manager), true
		}
	}
	// Added even if it is empty, to report once that the entry selects no object.
	l.rules = append(l.rules, rule)
}

func isNegative(token string) bool {
	n, err := strconv.Atoi(token)
	return err == nil && n < 0
}

// followPointer reads a pointer as Argo CD does and a rule does not: "*" is a
// plain key, and a negative index counts from the end.
func followPointer(tokens []string) ignoreFunc {
	return func(obj *unstructured.Unstructured) ([]string, error) {
		at := cursor{value: obj.Object}
		for _, token := range tokens {
			var found bool
			if _, isMap := at.value.(tree.Map); isMap {
				found = at.key(paths.UnescapeKey(token))
			} else if index, err := strconv.Atoi(token); err == nil {
				found = at.index(index)
			}
			if !found {
				return nil, nil
			}
		}
		return at.covered(), nil
	}
}

// cursor walks down an object. Each move reports whether it led somewhere.
type cursor struct {
	value any
	path  paths.Path
	// sliced says that value is part of the list at path, starting at offset.
	sliced bool
	offset int
}

func (c *cursor) key(key string) bool {
	fields, _ := c.value.(tree.Map)
	value, found := fields[key]
	*c = cursor{value: value, path: append(c.path, paths.Field(key))}
	return found
}

func (c *cursor) index(i int) bool {
	list, _ := c.value.([]any)
	if i < 0 {
		i += len(list)
	}
	if i < 0 || i >= len(list) {
		return false
	}
	*c = cursor{value: list[i], path: append(c.path, paths.Item(c.offset+i))}
	return true
}

func (c *cursor) slice(start, end int) bool {
	list, _ := c.value.([]any)
	clamp := func(i int) int {
		if i < 0 {
			i += len(list)
		}
		return min(max(i, 0), len(list))
	}
	if start, end = clamp(start), clamp(end); start >= end {
		return false
	}
	c.value, c.sliced, c.offset = list[start:end], true, c.offset+start
	return true
}

// covered returns the rule paths for where the cursor stands.
func (c *cursor) covered() []string {
	if len(c.path) == 0 {
		return []string{".*"}
	}
	if !c.sliced {
		return []string{c.path.String()}
	}
	list, _ := c.value.([]any)
	items := make([]string, len(list))
	for i := range items {
		items[i] = append(slices.Clip(c.path), paths.Item(c.offset+i)).String()
	}
	return items
}
