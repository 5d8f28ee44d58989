package outline

import (
	"encoding/binary"
	"regexp"
	"slices"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report/internal/layout"
)

// sameChange is equal for the changes that read the same.
type sameChange struct {
	op                             diff.Op
	label, item, from, to, manager string
	restartsPods                   bool
}

func (c change) key() sameChange {
	return sameChange{c.Op, c.label, c.item, layout.Inline(c.From), layout.Inline(c.To), c.Manager, c.RestartsPods}
}

// anyContainer finds a container's name, which most charts vary from one workload to the next.
var anyContainer = regexp.MustCompile(`(\.containers|\.initContainers)\[name="[^"]*"\]`)

// sharing is a change and the indexes of the entries that have it.
type sharing struct {
	change
	holders []int
}

// sharedBlocks returns, most severe first, the blocks that have something to say.
// A change that many objects have leaves their blocks, for one that it shares
// with the other changes of just those objects.
func sharedBlocks(entries []*entry) []*Block {
	all, of := findSharings(entries)
	var shared, blocks []*Block
	for i, e := range entries {
		var own []change
		for j, c := range e.changes {
			if s := of[i][j]; s == nil || len(s.holders) < minSharers {
				own = append(own, c)
			}
		}
		if len(own) > 0 || e.ownSeverity != Nothing {
			blocks = append(blocks, newBlock([]*entry{e}, own))
		}
	}
	var groups [][]*sharing
	groupOf := map[string]int{}
	for _, s := range all {
		if len(s.holders) < minSharers {
			continue
		}
		var holders []byte
		for _, i := range s.holders {
			holders = binary.AppendVarint(holders, int64(i))
		}
		if _, seen := groupOf[string(holders)]; !seen {
			groupOf[string(holders)], groups = len(groups), append(groups, nil)
		}
		at := groupOf[string(holders)]
		groups[at] = append(groups[at], s)
	}
	for _, group := range groups {
		var holders []*entry
		for _, i := range group[0].holders {
			holders = append(holders, entries[i])
		}
		var changes []change
		for _, s := range group {
			changes = append(changes, s.change)
		}
		shared = append(shared, newBlock(holders, changes))
	}
	slices.SortStableFunc(shared, func(a, b *Block) int { return len(b.entries) - len(a.entries) })
	return sortBySeverity(append(shared, blocks...))
}

// findSharings returns each distinct change, and which of them each change of
// each entry is: nil for one that is never shared.
func findSharings(entries []*entry) (all []*sharing, of [][]*sharing) {
	known := map[sameChange]*sharing{}
	of = make([][]*sharing, len(entries))
	for i, e := range entries {
		of[i] = make([]*sharing, len(e.changes))
		for j, c := range e.changes {
			// Masked values only look alike, and a schema is summed up as a whole.
			if c.Masked || c.Immutable || c.topic == SchemaChange || e.ownSeverity == ByController {
				continue
			}
			key := c.key()
			key.label = anyContainer.ReplaceAllString(c.label, "${1}[*]")
			s := known[key]
			if s == nil {
				s = &sharing{change: c}
				known[key], all = s, append(all, s)
			}
			if of[i][j] = s; c.label != s.label {
				s.label = key.label
			}
			if n := len(s.holders); n == 0 || s.holders[n-1] != i {
				s.holders = append(s.holders, i)
			}
		}
	}
	return all, of
}
