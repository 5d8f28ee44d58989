package report

import (
	"cmp"
	"encoding/binary"
	"regexp"
	"slices"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
)

const (
	// minSharers is how many objects must have a change for it to be shown once.
	minSharers = 3
	// Past either of these, a block gives way to those that can be read at a glance.
	maxGlanceChanges = 12
	maxGlanceBytes   = 8 << 10
)

// block is what a report says under one heading: all of one object, the changes
// that several objects share, or the caller's findings of one level.
type block struct {
	entries  []*entry
	changes  []change // gravest first
	findings []Finding
	// sharedElsewhere counts the one object's changes that other blocks show.
	sharedElsewhere int
	gravity         gravity
}

func (b *block) isShared() bool { return len(b.entries) > 1 }

// blockOf returns an object with all its changes.
func blockOf(e *entry) *block { return newBlock([]*entry{e}, e.changes) }

func newBlock(entries []*entry, changes []change) *block {
	b := &block{entries: entries, changes: changes, gravity: ofNothing}
	if len(changes) > 0 {
		b.gravity = changes[0].gravity()
	}
	if (b.gravity == ofSpec || b.gravity == ofData) && isBulky(changes) {
		b.gravity = ofBulk
	}
	if e := entries[0]; !b.isShared() {
		b.sharedElsewhere = len(e.changes) - len(changes)
		if b.gravity = min(b.gravity, e.standing); e.standing == ofChild {
			b.gravity = ofChild
		}
	}
	return b
}

func isBulky(changes []change) bool {
	size := 0
	for _, c := range changes {
		size += len(tree.GetString(c.From)) + len(tree.GetString(c.To))
	}
	return size > maxGlanceBytes || len(changes) > maxGlanceChanges
}

// blocksOf returns a block for each object, gravest first.
func blocksOf(entries []*entry) []*block {
	blocks := make([]*block, len(entries))
	for i, e := range entries {
		blocks[i] = blockOf(e)
	}
	return gravestFirst(blocks)
}

func gravestFirst(blocks []*block) []*block {
	among := func(b *block) gravity {
		switch b.gravity {
		case ofRestart:
			if b.entries[0].renamedFrom != nil { // the cause of restarts
				return ofImage
			}
			return b.changes[0].topic
		case ofImage:
			if b.entries[0].Key.Kind == "Job" { // mostly hooks, which run once
				return ofSpec
			}
		case ofSpec, ofCreation: // access, networking and workloads before dashboards and alerts
			if key := b.entries[0].Key; holdsOnlyData(key) {
				return ofData
			} else if _, builtin := new(catalog.Set).Scope(key.Group, key.Kind); !builtin {
				return ofSpec
			}
		default:
		}
		return 0
	}
	slices.SortStableFunc(blocks, func(a, b *block) int {
		return cmp.Or(cmp.Compare(a.gravity, b.gravity), cmp.Compare(among(a), among(b)))
	})
	return blocks
}

// sameChange is equal for the changes that read the same.
type sameChange struct {
	op                             diff.Op
	label, item, from, to, manager string
	restartsPods                   bool
}

func (c change) key() sameChange {
	return sameChange{c.Op, c.label, c.item, inline(c.From), inline(c.To), c.Manager, c.RestartsPods}
}

// anyContainer finds a container's name, which most charts vary from one workload to the next.
var anyContainer = regexp.MustCompile(`(\.containers|\.initContainers)\[name="[^"]*"\]`)

// sharing is a change and the indexes of the entries that have it.
type sharing struct {
	change
	holders []int
}

// sharedBlocks returns, gravest first, the blocks that have something to say.
// A change that many objects have leaves their blocks, for one that it shares
// with the other changes of just those objects.
func sharedBlocks(entries []*entry) []*block {
	all, of := findSharings(entries)
	var shared, blocks []*block
	for i, e := range entries {
		var own []change
		for j, c := range e.changes {
			if s := of[i][j]; s == nil || len(s.holders) < minSharers {
				own = append(own, c)
			}
		}
		if len(own) > 0 || e.standing != ofNothing {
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
	slices.SortStableFunc(shared, func(a, b *block) int { return len(b.entries) - len(a.entries) })
	return gravestFirst(append(shared, blocks...))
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
			if c.Masked || c.Immutable || c.topic == ofSchema || e.standing == ofChild {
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
