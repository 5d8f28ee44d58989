package outline

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report/internal/layout"
)

// sameChange is equal for the changes that read the same.
type sameChange struct {
	op                                      diff.Op
	label, item, from, to, manager, follows string
	restartsPods, immutable                 bool
}

func (c change) key() sameChange {
	return sameChange{c.Op, c.label, c.item, layout.Inline(c.From), layout.Inline(c.To), c.Manager, c.followsText(), c.RestartsPods, c.Immutable}
}

// anyContainer finds a container's name, which most charts vary from one workload to the next.
var anyContainer = regexp.MustCompile(`(\.containers|\.initContainers)\[name="[^"]*"\]`)

func withAnyContainer(label string) string {
	if !strings.Contains(label, "ontainers[") { // the search is slow
		return label
	}
	return anyContainer.ReplaceAllString(label, "${1}[*]")
}

// sharing is a change or a problem, and the indexes of the entries that have it.
type sharing[T any] struct {
	item    T
	holders []int
}

// share returns what enough entries have alike, and what is left to each. keyOf says what
// makes two items alike, or false for one that is never shared. label returns an item's path.
func share[T any, K comparable](entries []*entry, itemsOf func(*entry) []T, keyOf func(*entry, T) (K, bool), label func(*T) *string) (shared []*sharing[T], own [][]T) {
	known, of := map[K]*sharing[T]{}, make([][]*sharing[T], len(entries))
	for i, e := range entries {
		for _, item := range itemsOf(e) {
			key, ok := keyOf(e, item)
			s := known[key]
			if s == nil || !ok {
				s = &sharing[T]{item: item}
				if shared = append(shared, s); ok {
					known[key] = s
				}
			}
			if of[i] = append(of[i], s); *label(&item) != *label(&s.item) {
				*label(&s.item) = withAnyContainer(*label(&item))
			}
			if n := len(s.holders); n == 0 || s.holders[n-1] != i {
				s.holders = append(s.holders, i)
			}
		}
	}
	isRare := func(s *sharing[T]) bool { return len(s.holders) < minSharers }
	own = make([][]T, len(entries))
	for i, e := range entries {
		for j, item := range itemsOf(e) {
			if isRare(of[i][j]) {
				own[i] = append(own[i], item)
			}
		}
	}
	return slices.DeleteFunc(shared, isRare), own
}

func changeKey(e *entry, c change) (sameChange, bool) {
	// Masked values only look alike, and a schema is summed up as a whole.
	if c.Masked || c.topic == SchemaChange || e.ownSeverity == ByController || c.Immutable && (e.whyImmutable == "" || e.Recreates()) {
		return sameChange{}, false
	}
	c.label = withAnyContainer(c.label)
	return c.key(), true
}

func problemKey(e *entry, p problem) (problem, bool) {
	// The refusal of a malformed manifest stands for its error.
	return problem{isStall: p.isStall, label: withAnyContainer(p.label), reason: p.reason, message: p.message}, e.Status != diff.Unknown
}

// sharedBlocks returns, most severe first, the blocks that have something to say. A problem
// or a change that many objects have leaves their blocks, for one that it shares with all
// else that just those objects have.
func sharedBlocks(entries []*entry) []*Block {
	problems, ownProblems := share(entries, func(e *entry) []problem { return e.problems }, problemKey, func(p *problem) *string { return &p.label })
	changes, ownChanges := share(entries, func(e *entry) []change { return e.changes }, changeKey, func(c *change) *string { return &c.label })
	var blocks []*Block
	byHolders := map[string]*Block{}
	blockOf := func(holders []int) *Block {
		key := fmt.Sprint(holders)
		if byHolders[key] == nil {
			b := &Block{}
			for _, i := range holders {
				b.entries = append(b.entries, entries[i])
			}
			byHolders[key], blocks = b, append(blocks, b)
		}
		return byHolders[key]
	}
	for _, s := range problems {
		b := blockOf(s.holders)
		b.problems = append(b.problems, s.item)
	}
	for _, s := range changes {
		b := blockOf(s.holders)
		b.changes = append(b.changes, s.item)
	}
	for i, b := range blocks {
		blocks[i] = newBlock(b.entries, b.problems, b.changes)
	}
	slices.SortStableFunc(blocks, func(a, b *Block) int { return len(b.entries) - len(a.entries) })
	for i, e := range entries {
		if b := newBlock([]*entry{e}, ownProblems[i], ownChanges[i]); b.Severity != Nothing {
			blocks = append(blocks, b)
		}
	}
	return sortBySeverity(blocks)
}
