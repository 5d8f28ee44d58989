package diff

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Managers returns the names in Manager.
func (c Change) Managers() []string {
	if c.Manager == "" {
		return nil
	}
	return strings.Split(c.Manager, ", ")
}

// Leaves splits a change of a whole map or list into one change for each scalar,
// empty map or empty list in it. A check of a field thus also sees that field in
// a new item, such as the image of a new container. Any other change, and a
// Reorder, is its own only leaf.
//
// Items that all have a name of their own go by it, and others by index. The
// other fields are those of c; [Result.Locate] gives a leaf's own position.
func (c Change) Leaves() []Change {
	if c.Op == Reorder || (!hasParts(c.From) && !hasParts(c.To)) {
		return []Change{c}
	}
	var leaves []Change
	if c.Op != Add {
		eachLeaf(c.From, c.Path.steps(), func(path paths.Path, value any) {
			leaves = append(leaves, c.leaf(Remove, path, value, nil))
		})
	}
	if c.Op != Remove {
		eachLeaf(c.To, c.Path.steps(), func(path paths.Path, value any) {
			leaves = append(leaves, c.leaf(Add, path, nil, value))
		})
	}
	return leaves
}

func (c Change) leaf(op Op, path paths.Path, from, to any) Change {
	c.Op, c.Path, c.From, c.To = op, pathOf(path), from, to
	c.Masked = c.Masked && (tree.IsPlaceholder(from) || tree.IsPlaceholder(to))
	return c
}

func hasParts(v any) bool { return tree.IsContainer(v) && !tree.IsZero(v) }

func eachLeaf(v any, path paths.Path, visit func(paths.Path, any)) {
	if !hasParts(v) || len(path) > tree.MaxDepth {
		visit(path, v)
		return
	}
	eachChild(v, func(step paths.Step, child any) { eachLeaf(child, append(path, step), visit) })
}

// eachChild names the items of a list by their names, if each has its own.
func eachChild(v any, visit func(paths.Step, any)) {
	fields, items := tree.GetMap(v), tree.GetList(v)
	for _, key := range tree.SortedKeys(fields) {
		visit(paths.Field(key), fields[key])
	}
	named := haveOwnNames(items)
	for i, item := range items {
		step := paths.Item(i)
		if named {
			step.Filter = []paths.Term{{Key: "name", Value: tree.Get(item, "name")}}
		}
		visit(step, item)
	}
}

func haveOwnNames(items []any) bool {
	seen := map[string]bool{"": true}
	return !slices.ContainsFunc(items, func(item any) bool {
		name := tree.GetString(item, "name")
		taken := seen[name] || tree.IsPlaceholder(name)
		seen[name] = true
		return taken
	})
}
