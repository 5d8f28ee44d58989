package compare

import (
	"slices"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Each difference has its own copy of its path, so many of them below one long or deep
// path would cost the product. Such paths share a budget, and once that is spent, the
// value at which a path gets long is one change. A CRD's whole schema fits.
const (
	longPathBytes  = 512
	longPathBudget = 8 << 20
	// stepBytes is what a step counts for, apart from its text.
	stepBytes = 16
)

// keepPath returns a copy of the walker's path, or nil if that is past the budget.
func (w *walker) keepPath() paths.Path {
	size := 0
	for i, step := range w.path[:max(len(w.path)-1, 0)] {
		size += stepBytes + len(step.Key)
		for _, term := range step.Filter {
			size += len(term.Key) + len(tree.GetString(term.Value))
		}
		if size > longPathBytes && w.spent > longPathBudget {
			w.wholeAt = i + 1
			return nil
		}
	}
	if size > longPathBytes {
		w.spent += size
	}
	return slices.Clone(w.path)
}

// asWhole makes one change of those from the first on, if keepPath asked for that here.
func (w *walker) asWhole(first int, before, after side, at place) {
	if w.wholeAt != len(w.path) {
		return
	}
	if w.wholeAt = 0; len(w.Changes) > first {
		at.immutable = slices.ContainsFunc(w.Changes[first:], func(d Difference) bool { return d.Immutable })
		w.Changes = append(w.Changes[:first], w.difference(before.value, after.value, at))
	}
}
