package document

import (
	"hash/maphash"
	"math/bits"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/livediff/livediff/internal/tree"
)

// sharedValues remembers recent values, so that an equal one need not be
// allocated again. Dumps repeat themselves: keys, managedFields, pod templates,
// a CRD's versions. It is a cache in which a value takes the slot of its hash,
// and all cores use it at once.
type sharedValues struct {
	slots []atomic.Pointer[sharedValue]
	// containers says that maps and lists are shared too, and not only strings.
	containers bool
	textBytes  int
}

type sharedValue struct {
	hash  uint64
	value any
}

// ownDepth is how many levels of an object are never shared, so that setting
// its name or namespace is safe all the same.
const ownDepth = 2

var seed = maphash.MakeSeed()

// expect sizes the cache for more text. It must not run beside the other methods.
func (s *sharedValues) expect(textBytes int) {
	const bytesPerSlot, maxSlots = 32, 1 << 17
	s.textBytes += textBytes
	if size := min(1<<bits.Len(uint(s.textBytes/bytesPerSlot)), maxSlots); size > len(s.slots) {
		s.slots = make([]atomic.Pointer[sharedValue], size)
	}
}

func (s *sharedValues) slot(hash uint64) *atomic.Pointer[sharedValue] {
	return &s.slots[hash&uint64(len(s.slots)-1)]
}

// find returns the value that was last kept with this hash, or nil.
func (s *sharedValues) find(hash uint64) any {
	if kept := s.slot(hash).Load(); kept != nil && kept.hash == hash {
		return kept.value
	}
	return nil
}

func (s *sharedValues) keep(hash uint64, value any) any {
	s.slot(hash).Store(&sharedValue{hash, value})
	return value
}

// text returns a string that does not hold on to the text it was cut from.
func (s *sharedValues) text(text string) any {
	hash := maphash.String(seed, text)
	found := s.find(hash)
	if known, ok := found.(string); ok && known == text {
		return found
	}
	return s.keep(hash, strings.Clone(text))
}

// object returns a map in which the last of repeated keys wins.
func (s *sharedValues) object(members []member, depth int) tree.Map {
	if !s.containers || depth <= ownDepth {
		return s.newObject(members)
	}
	hash := hashMembers('{', members)
	known, ok := s.find(hash).(tree.Map)
	differs := func(m member) bool {
		value, found := known[m.key]
		return !found || !tree.Same(value, m.value)
	}
	if ok && len(known) == len(members) && !slices.ContainsFunc(members, differs) {
		return known
	}
	return s.keep(hash, s.newObject(members)).(tree.Map)
}

func (s *sharedValues) newObject(members []member) tree.Map {
	out := make(tree.Map, len(members))
	for _, m := range members {
		out[s.text(m.key).(string)] = m.value
	}
	return out
}

func (s *sharedValues) list(items []member, depth int) any {
	if !s.containers || depth <= ownDepth {
		return newList(items)
	}
	hash := hashMembers('[', items)
	found := s.find(hash)
	if known, ok := found.([]any); ok && slices.EqualFunc(known, items, func(v any, m member) bool { return tree.Same(v, m.value) }) {
		return found
	}
	return s.keep(hash, newList(items))
}

func newList(items []member) []any {
	out := make([]any, len(items))
	for i, m := range items {
		out[i] = m.value
	}
	return out
}

// hashMembers does not descend: children that are equal were shared already,
// so their addresses stand for them.
func hashMembers(bracket byte, members []member) uint64 {
	hash := uint64(bracket)
	for _, m := range members {
		var value uint64
		switch v := m.value.(type) {
		case string, tree.Map, []any:
			value = uint64(reflect.ValueOf(v).Pointer())
		default:
			value = maphash.Comparable(seed, v)
		}
		hash = mix(hash^maphash.String(seed, m.key), value)
	}
	return hash
}

// mix makes one hash of two.
func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0xa0761d6478bd642f, b^0x9e3779b97f4a7c15)
	return high ^ low
}
