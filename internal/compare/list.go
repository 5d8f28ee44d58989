package compare

import (
	"strings"

	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// list compares two lists item by item. The target has the items in their new order; one
// whose removal is dismissed stays after the item that it followed.
func (w *walker) list(before, after side, at place) (target any, changed bool) {
	run := listRun{walker: w, at: at, sides: [2]side{before, after}, alignment: w.align(tree.GetList(before.value), tree.GetList(after.value), at)}
	if w.builds {
		run.out = make([]any, 0, len(run.items[paths.After]))
	}
	if !run.inOrder() {
		run.reordered()
	}
	passed := 0 // unpaired items below this index have been visited
	visitUnpaired := func(upTo int) {
		for ; passed < len(run.items[paths.Before]) && (passed <= upTo || run.partner[paths.Before][passed] < 0); passed++ {
			if run.partner[paths.Before][passed] < 0 {
				run.visit(passed, paths.Absent)
			}
		}
	}
	visitUnpaired(paths.Absent)
	for j, i := range run.partner[paths.After] {
		if i < 0 {
			run.visit(paths.Absent, j)
			continue
		}
		run.visit(i, j)
		visitUnpaired(i)
	}
	visitUnpaired(len(run.items[paths.Before]))
	if after.stored == absent && len(run.out) == 0 {
		return absent, run.changed
	}
	return run.out, run.changed
}

type listRun struct {
	*walker
	alignment
	at      place
	sides   [2]side
	out     []any
	changed bool
	written [2]map[string]bool // each side's items as JSON, for explanations
}

func (r *listRun) item(of paths.Side, index int) side {
	if index == paths.Absent {
		return nothing
	}
	item := side{r.items[of][index], r.items[of][index]}
	if stored := tree.GetList(r.sides[of].stored); len(stored) == len(r.items[of]) {
		item.stored = stored[index]
	}
	return item
}

func (r *listRun) visit(i, j int) {
	before, after := r.item(paths.Before, i), r.item(paths.After, j)
	target := before.stored
	if !tree.Same(before.value, after.value) {
		item := rules.Item{Value: [2]any{before.value, after.value}, Index: [2]int{i, j}}
		r.path = append(r.path, paths.Step{IsItem: true, Index: item.Index, Filter: r.filter(item)})
		if at := r.at.item(item); r.isSkipped(item) {
			r.dismissSkipped(item, at)
		} else if child, differs := r.value(before, after, at); differs {
			target, r.changed = child, true
		}
		r.path = r.path[:len(r.path)-1]
	}
	if r.builds && target != absent {
		r.out = append(r.out, target)
	}
}

// sideOf returns a side that has the item.
func sideOf(item rules.Item) paths.Side {
	if item.Index[paths.Before] == paths.Absent {
		return paths.After
	}
	return paths.Before
}

func (r *listRun) isSkipped(item rules.Item) bool {
	of := sideOf(item)
	return r.partner[of][item.Index[of]] == skipped
}

func (r *listRun) dismissSkipped(item rules.Item, at place) {
	if !r.Explain {
		return
	}
	of := sideOf(item)
	other := 1 - of
	if r.written[other] == nil {
		r.written[other] = map[string]bool{}
		for _, v := range r.items[other] {
			r.written[other][string(tree.AppendJSON(nil, v))] = true
		}
	}
	if !r.written[other][string(tree.AppendJSON(nil, item.Value[of]))] {
		r.dismiss(item.Value[paths.Before], item.Value[paths.After], at, Ignored, r.at.rules.Skips(r.at.typ, item))
	}
}

// filter names an item by its keys, unless they would pick out several.
func (r *listRun) filter(item rules.Item) []paths.Term {
	v := item.Value[sideOf(item)]
	if r.keys == nil || r.repeated[r.at.typ.Identify(v, r.keys)] {
		return nil
	}
	return r.at.typ.Filter(v, r.keys)
}

func (r *listRun) reordered() {
	rule, unexplained := r.orderExcuse(r.at)
	if rule != nil && !r.Explain {
		if path := r.keepPath(); path != nil {
			if r.Reordered = append(r.Reordered, path); unexplained {
				r.Unexplained = append(r.Unexplained, path)
			}
		}
		return
	}
	before, after := r.sides[paths.Before].value, r.sides[paths.After].value
	if r.keys != nil {
		before, after = r.names(paths.Before), r.names(paths.After)
	}
	d := r.difference(before, after, r.at)
	d.Op = Reorder
	if rule != nil {
		r.excuse(d, Order, rule)
		return
	}
	// CEL's self == oldSelf ignores the order of a set or a map list.
	d.Immutable = d.Immutable && !r.at.typ.IsAssociative()
	r.Changes, r.changed = append(r.Changes, d), true
}

// names lists the keys of one side's items, as in "app" or "53/UDP".
func (r *listRun) names(of paths.Side) []any {
	names := make([]any, len(r.items[of]))
	for i, item := range r.items[of] {
		names[i] = r.at.typ.KeyValue(item, r.keys[0])
		if len(r.keys) == 1 {
			continue
		}
		parts := make([]string, len(r.keys))
		for k, key := range r.keys {
			parts[k] = strings.Trim(string(tree.AppendScalar(nil, r.at.typ.KeyValue(item, key))), `"`)
		}
		names[i] = strings.Join(parts, "/")
	}
	return names
}
