package health

import (
	"cmp"
	"slices"
)

// maxCauses bounds an object's causes. Without it, a long chain of owners would
// have each repeat all that is below it.
const maxCauses = 32

// causeList holds causes, deepest first.
type causeList []causeAtDepth

type causeAtDepth struct {
	*Cause
	depth int
}

// noCause is better than any cause.
var noCause = causeAtDepth{Cause: &Cause{Status: None}}

// worst returns the deepest of the worst causes, or noCause. Events are skipped,
// since their Status is their object's, unless they report a refusal.
func (list causeList) worst() causeAtDepth {
	worst := noCause
	for _, c := range list {
		if (!c.Event || c.Reason == "FailedCreate" && c.Status == Degraded) && Compare(c.Status, worst.Status) > 0 {
			worst = c
		}
	}
	return worst
}

func causesAmong(branches []*Branch) causeList {
	var list causeList
	ways := 0
	for _, b := range branches {
		if !b.IsCause {
			continue
		}
		ways++
		list = slices.Grow(list, len(b.causes)+1)
		for _, c := range b.causes {
			list = append(list, causeAtDepth{c.Cause, c.depth + 1})
		}
		if b.Event || Compare(b.Status, Healthy) > 0 {
			list = append(list, causeAtDepth{&b.Cause, 1})
		}
	}
	if ways > 1 {
		slices.SortStableFunc(list, func(a, b causeAtDepth) int { return cmp.Compare(b.depth, a.depth) })
		list = list.distinct()
	}
	if len(list) <= maxCauses {
		return list
	}
	kept := slices.Clone(list[:maxCauses])
	if worst := list.worst(); kept.worst().Status != worst.Status {
		kept[maxCauses-1] = worst
	}
	return kept
}

// distinct drops repeated causes, as of a Pod that is both owned and selected.
func (list causeList) distinct() causeList {
	seen := map[Cause]bool{}
	return slices.DeleteFunc(list, func(c causeAtDepth) bool {
		repeated := seen[*c.Cause]
		seen[*c.Cause] = true
		return repeated
	})
}
