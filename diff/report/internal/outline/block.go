package outline

import (
	"cmp"
	"slices"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
)

const (
	// minSharers is how many objects must have a change for it to be shown once.
	minSharers = 3
	// Past either of these, a block gives way to those that can be read at a glance.
	maxShortChanges = 12
	maxShortBytes   = 8 << 10
)

// Block is what a report says under one heading: all of one object, the problems
// and changes that several objects share, or the caller's findings of one level.
type Block struct {
	entries  []*entry
	changes  []change // most severe first
	problems []problem
	Findings []Finding
	Severity Severity
}

// IsShared reports whether the block is about several objects.
func (b *Block) IsShared() bool { return len(b.entries) > 1 }

// Object returns the one object that the block is about, or nil, and the one that it is renamed from.
func (b *Block) Object() (result, renamedFrom *diff.Result) {
	if len(b.entries) != 1 {
		return nil, nil
	}
	return b.entries[0].Result, b.entries[0].renamedFrom
}

// Objects returns a block for each object, in the report's order.
func (d *Outline) Objects() []*Block {
	blocks := make([]*Block, len(d.entries))
	for i, e := range d.entries {
		blocks[i] = newBlock([]*entry{e}, e.problems, e.changes)
	}
	return blocks
}

// Ranked returns a block for each object and for the findings, most severe first.
func (d *Outline) Ranked() []*Block { return d.withFindings(sortBySeverity(d.Objects())) }

// Folded is like Ranked, but has only the blocks with something to say, and
// shows once what many objects share.
func (d *Outline) Folded() []*Block { return d.withFindings(sharedBlocks(d.entries)) }

func newBlock(entries []*entry, problems []problem, changes []change) *Block {
	b := &Block{entries: entries, problems: problems, changes: changes, Severity: Nothing}
	if len(changes) > 0 {
		b.Severity = changes[0].severity()
	}
	if (b.Severity == Spec || b.Severity == Data) && isLong(changes) {
		b.Severity = LongChange
	}
	if e := entries[0]; !b.IsShared() {
		if b.Severity = min(b.Severity, e.ownSeverity); e.ownSeverity == ByController {
			b.Severity = ByController
		}
	}
	if b.whyImmutable() != "" {
		b.Severity = min(b.Severity, Refusal)
	}
	for _, p := range problems {
		b.Severity = min(b.Severity, p.severity())
	}
	return b
}

func isLong(changes []change) bool {
	size := 0
	for _, c := range changes {
		size += len(tree.GetString(c.From)) + len(tree.GetString(c.To))
	}
	return size > maxShortBytes || len(changes) > maxShortChanges
}

func sortBySeverity(blocks []*Block) []*Block {
	among := func(b *Block) Severity {
		switch b.Severity {
		case Restart:
			if b.entries[0].renamedFrom != nil { // the cause of restarts
				return Image
			}
			return b.changes[0].topic
		case Image:
			if b.entries[0].Key.Kind == "Job" { // mostly hooks, which run once
				return Spec
			}
		case Spec, Creation: // access, networking and workloads before dashboards and alerts
			if key := b.entries[0].Key; holdsOnlyData(key) {
				return Data
			} else if _, builtin := new(catalog.Set).Scope(key.Group, key.Kind); !builtin {
				return Spec
			}
		default:
		}
		return 0
	}
	slices.SortStableFunc(blocks, func(a, b *Block) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(among(a), among(b)))
	})
	return besideRestarts(blocks)
}
