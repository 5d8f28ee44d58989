package document

import (
	"cmp"
	"hash/maphash"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"

	"github.com/livediff/livediff/internal/tree/paths"
)

// Place is a line and a column, in characters, both counted from one.
type Place struct{ Line, Column int32 }

// offset turns a place within a fragment that starts at p into one in the file.
func (p Place) offset(line, column int) Place {
	if line == 1 {
		column += int(p.Column) - 1
	}
	return Place{p.Line + int32(line) - 1, int32(column)}
}

// pathHash stands for a path from the root of a document. Keeping this in place
// of the path makes a field's position cost 12 bytes that the collector need
// not scan. A collision could only misplace a message.
type pathHash uint32

// Half of a dump's keys lie inside managedFields, which nobody edits. They all have the path unplaced.
var managedFields = rootPath.key("metadata").key("managedFields")

const (
	unplaced pathHash = iota
	rootPath
)

func (h pathHash) key(key string) pathHash {
	if h == unplaced {
		return unplaced
	}
	return pathHash(mix(uint64(h), maphash.String(seed, key)))
}

func (h pathHash) index(i int) pathHash { return h.key(strconv.Itoa(i)) }

type mark struct {
	path pathHash
	at   Place
}

// marks holds the place of every key and list item of a document.
type marks struct {
	all    []mark
	sorted sync.Once
}

// find returns the last place written for a path, since the last of repeated keys wins.
func (m *marks) find(path pathHash) (Place, bool) {
	const fasterUnsorted = 512
	if len(m.all) <= fasterUnsorted {
		for _, written := range slices.Backward(m.all) {
			if written.path == path {
				return written.at, true
			}
		}
		return Place{}, false
	}
	m.sorted.Do(func() {
		slices.SortStableFunc(m.all, func(a, b mark) int { return cmp.Compare(a.path, b.path) })
	})
	i := sort.Search(len(m.all), func(i int) bool { return m.all[i].path > path })
	if i == 0 || m.all[i-1].path != path {
		return Place{}, false
	}
	return m.all[i-1].at, true
}

// Origin says where a value and everything in it were written.
type Origin struct {
	At    Place
	path  pathHash
	marks *marks
}

// Descend follows a JSON pointer as far as it leads.
func (o Origin) Descend(pointer string) Origin {
	rest, ok := strings.CutPrefix(pointer, "/")
	if !ok || o.marks == nil {
		return o
	}
	for segment := range strings.SplitSeq(rest, "/") {
		path := o.path.key(paths.UnescapeKey(segment))
		at, found := o.marks.find(path)
		if !found {
			break
		}
		o.path, o.At = path, at
	}
	return o
}
