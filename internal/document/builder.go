package document

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/livediff/livediff/internal/tree"
)

// ErrRepeatedKey is the remark for a key that a map has twice.
var ErrRepeatedKey = errors.New("a key is repeated here; its last value counts, as it does for kubectl")

var errAppended = errors.New(`a second object starts here with no "---" line before it: put one between appended files`)

// builder makes the maps and lists of one document for either syntax, and
// gathers its positions and problems.
type builder struct {
	shared   *sharedValues
	verbatim bool
	// open is a stack of the members of the maps and lists being read.
	open    []member
	marks   []mark
	remarks []Problem
	failure *Problem
	// These buffers are for JSON.
	tokens   *jsontext.Decoder
	unquoted []byte
}

// member is a map's entry, or with only a value, a list's item.
type member struct {
	key    string
	value  any
	at     Place
	merged bool // it came by "<<", so it may override or be overridden
}

var builders = sync.Pool{New: func() any { return &builder{tokens: new(jsontext.Decoder)} }}

func (p *parser) newBuilder() *builder {
	b := builders.Get().(*builder)
	b.shared, b.verbatim = p.shared, p.verbatim
	return b
}

// finish returns the document. The builder must not be used again.
func (b *builder) finish(value any, at Place) Parsed {
	result := Parsed{Failure: b.failure}
	if b.failure == nil {
		slices.SortStableFunc(b.remarks, func(x, y Problem) int { return cmp.Compare(x.At.Line, y.At.Line) })
		result = Parsed{Value: value, Remarks: b.remarks, Origin: Origin{At: at, path: rootPath, marks: &marks{all: slices.Clone(b.marks)}}}
	}
	b.tokens.Reset(strings.NewReader("")) // the pool must not keep the stream's text
	*b = builder{open: b.open[:0], marks: b.marks[:0], tokens: b.tokens, unquoted: b.unquoted}
	builders.Put(b)
	return result
}

func (b *builder) fail(at Place, err error) {
	if b.failure == nil {
		b.failure = &Problem{at, err}
	}
}

// mark records where a path is written, and returns the path for what lies inside.
func (b *builder) mark(path pathHash, at Place) pathHash {
	if path != unplaced {
		b.marks = append(b.marks, mark{path, at})
	}
	if path == managedFields {
		return unplaced
	}
	return path
}

// pop drops the open members from first on.
func (b *builder) pop(first int) {
	clear(b.open[first:])
	b.open = b.open[:first]
}

// closeList returns the list of the open members from first on.
func (b *builder) closeList(first, depth int) any {
	list := b.shared.list(b.open[first:], depth)
	b.pop(first)
	return list
}

// closeMap returns the map of the open members from first on.
func (b *builder) closeMap(first, depth int) tree.Map {
	members := b.open[first:]
	m := b.shared.object(members, depth)
	if len(m) < len(members) {
		b.noteRepeats(members, depth)
	}
	b.pop(first)
	return m
}

// noteRepeats remarks on each key that is written again. A repeat of the keys
// that say what a document is would make one object vanish behind the next.
func (b *builder) noteRepeats(members []member, depth int) {
	written := make(map[string]bool, len(members))
	var firstRepeat Place
	for _, m := range members {
		switch {
		case m.merged:
		case !written[m.key]:
			written[m.key] = true
		case depth == 1 && (m.key == "kind" || m.key == "items"):
			b.fail(cmp.Or(firstRepeat, m.at), errAppended)
		default:
			firstRepeat = cmp.Or(firstRepeat, m.at)
			b.remarks = append(b.remarks, Problem{m.at, ErrRepeatedKey})
		}
	}
}
