package layout

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"
)

// Edit is one line of a line diff: unmarked, removed, added, or a header.
type Edit struct {
	Mark Mark
	Text string
}

// DiffLines returns every line of both sides, with removals before additions.
//
// The library's search is linear because it gives up after about a hundred
// edits, and then replaces all that lies between. So it is given only the lines
// that both sides have: rewritten lines, however many, cost it nothing.
func DiffLines(before, after []string) []Edit {
	old, current := sharedLines(before, after)
	edits := make([]Edit, 0, max(len(before), len(after)))
	var nextBefore, nextAfter int
	replaceUpTo := func(endBefore, endAfter int) {
		for ; nextBefore < endBefore; nextBefore++ {
			edits = append(edits, Edit{Removed, before[nextBefore]})
		}
		for ; nextAfter < endAfter; nextAfter++ {
			edits = append(edits, Edit{Added, after[nextAfter]})
		}
	}
	var i, j int
	for _, gap := range append(lcs.DiffRunes(old.ids, current.ids), lcs.Diff{Start: len(old.ids)}) {
		for ; i < gap.Start; i, j = i+1, j+1 {
			replaceUpTo(old.indexes[i], current.indexes[j])
			edits = append(edits, Edit{Unmarked, before[nextBefore]})
			nextBefore, nextAfter = nextBefore+1, nextAfter+1
		}
		i, j = gap.End, gap.ReplEnd
	}
	replaceUpTo(len(before), len(after))
	return edits
}

// numbered holds some of a side's lines: a number for each text, and its index.
type numbered struct {
	ids     []rune
	indexes []int
}

func (n *numbered) add(id rune, index int) {
	n.ids, n.indexes = append(n.ids, id), append(n.indexes, index)
}

func sharedLines(before, after []string) (old, current numbered) {
	ids := make(map[string]rune, len(before))
	for i, text := range before {
		ids[text] = rune(i)
	}
	shared := make([]bool, len(before))
	for i, text := range after {
		if id, ok := ids[text]; ok {
			shared[id] = true
			current.add(id, i)
		}
	}
	for i, text := range before {
		if id := ids[text]; shared[id] {
			old.add(id, i)
		}
	}
	return old, current
}

// maxEdits bounds the library's time, which grows with edits times size. The
// lines after that many edits show as replaced.
const maxEdits = 2000

// Hunks returns a unified diff's lines, less the two that name the files.
func Hunks(before, after []string, context int) []Edit {
	var old, rest strings.Builder
	var edits []udiff.Edit
	for _, run := range SplitRuns(DiffLines(before, after)) {
		m, start, text := run[0].Mark, old.Len(), joinRun(run, "\n")
		if m != Added {
			old.WriteString(text)
		}
		if m == Removed {
			text = ""
		}
		switch {
		case len(edits) == maxEdits:
			edits[maxEdits-1].End = old.Len()
			rest.WriteString(text)
		case m != Unmarked:
			edits = append(edits, udiff.Edit{Start: start, End: old.Len(), New: text})
		}
	}
	if len(edits) == 0 {
		return nil
	}
	edits[len(edits)-1].New += rest.String()
	unified, err := udiff.ToUnified("", "", old.String(), edits, context)
	if err != nil {
		return []Edit{{Header, "(no diff: " + err.Error() + ")"}}
	}
	var lines []Edit
	for _, text := range SplitLines(unified)[2:] {
		if m := Mark(text[:1]); m == Header {
			lines = append(lines, Edit{Header, text})
		} else {
			lines = append(lines, Edit{m, text[1:]})
		}
	}
	return lines
}
