package mask

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/livediff/livediff/internal/tree"
)

// index holds secret values, and finds any number of them in one pass over a text.
type index struct {
	grades map[string]grade
	// spelled holds the values whose spellings have been added.
	spelled map[string]bool
	// lengths maps a start to the lengths of the values that have it. short holds
	// the values that are shorter than a start.
	lengths map[start][]int
	short   []string
	// sieve has a bit for each start, and so spares most of a text the lookup in lengths.
	sieve [1 << sieveBits / 64]uint64
	// mistyped maps each key that holds a secret to what is shown for it.
	mistyped map[string]string
	// inStatus says that a value came from an object's status.
	inStatus bool
	// incomplete says that an object was too malformed to search.
	incomplete bool
}

// start is the first minTelling bytes of a text.
type start uint64

func startOf(text string) (s start) {
	for i := range minTelling {
		s = s.next(text[i])
	}
	return s
}

// next returns the start of the text that begins one byte later and ends in c.
func (s start) next(c byte) start { return (s<<8 | start(c)) & (1<<(8*minTelling) - 1) }

const sieveBits = 12

func (s start) sieveBit() (word int, bit uint64) {
	hash := uint64(s) * 0x9e3779b97f4a7c15 >> (64 - sieveBits)
	return int(hash / 64), 1 << (hash % 64)
}

func newIndex() *index {
	return &index{grades: map[string]grade{}, spelled: map[string]bool{}, lengths: map[start][]int{}, mistyped: map[string]string{}}
}

func (x *index) add(value string, g grade) {
	known := x.grades[value]
	if value == "" || known >= g {
		return
	}
	switch x.grades[value] = g; {
	case known != 0:
	case len(value) < minTelling:
		x.short = append(x.short, value)
	case !slices.Contains(x.lengths[startOf(value)], len(value)):
		x.lengths[startOf(value)] = append(x.lengths[startOf(value)], len(value))
		word, bit := startOf(value).sieveBit()
		x.sieve[word] |= bit
	}
}

// publish stops following the values that the report shows anyway, as names.
func (x *index) publish(isShown func(value string) bool) {
	for value := range x.grades {
		if isShown(value) {
			x.grades[value] = common
		}
	}
}

// span is where a secret stands in a text.
type span struct{ from, to int }

// ellipsis ends a message that was cut, perhaps within a secret.
const ellipsis = "..."

// find appends the places of the values of at least this grade. A common value
// counts only as a whole word.
func (x *index) find(found []span, text string, least grade) []span {
	if x == nil || len(x.grades) == 0 {
		return found
	}
	try := func(at span) {
		if g := x.grades[text[at.from:at.to]]; g >= least && (g > common || isWholeWord(text, at)) {
			found = append(found, at)
		}
	}
	kept, wasCut := strings.CutSuffix(text, ellipsis)
	var window start
	for last := range len(text) {
		window = window.next(text[last])
		i := last + 1 - minTelling
		if word, bit := window.sieveBit(); i < 0 || x.sieve[word]&bit == 0 {
			continue
		}
		lengths := x.lengths[window]
		for _, n := range lengths {
			if i+n <= len(text) {
				try(span{i, i + n})
			}
		}
		if wasCut && len(lengths) > 0 && i < len(kept) && x.hasValueStarting(kept[i:], least) {
			found, wasCut = append(found, span{i, len(kept)}), false
		}
	}
	if least > common {
		return found
	}
	for _, value := range x.short {
		for from := 0; ; from += len(value) {
			n := strings.Index(text[from:], value)
			if n < 0 {
				break
			}
			from += n
			try(span{from, from + len(value)})
		}
	}
	return found
}

func (x *index) hasValueStarting(prefix string, least grade) bool {
	for value, g := range x.grades {
		if g >= least && strings.HasPrefix(value, prefix) {
			return true
		}
	}
	return false
}

func isWholeWord(text string, at span) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at.from])
	after, _ := utf8.DecodeRuneInString(text[at.to:])
	return endsWord(before) && endsWord(after)
}

// finder looks for an object's own secrets and for those of the others in its
// set, each from some grade up. Either index may be nil.
type finder struct {
	own, shared           *index
	ownGrade, sharedGrade grade
}

func (f finder) isEmpty() bool {
	return (f.own == nil || len(f.own.grades) == 0) && (f.shared == nil || len(f.shared.grades) == 0)
}

// find returns the places of the secrets, which may overlap.
func (f finder) find(text string) []span {
	return f.shared.find(f.own.find(nil, text, f.ownGrade), text, f.sharedGrade)
}

// join puts places in order, and makes one of those that overlap.
func join(found []span) []span {
	slices.SortFunc(found, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	joined := found[:0]
	for _, at := range found {
		if last := len(joined) - 1; last >= 0 && at.from <= joined[last].to {
			joined[last].to = max(joined[last].to, at.to)
		} else {
			joined = append(joined, at)
		}
	}
	return joined
}

// replace puts at each place in text what standIn returns for the secret there.
func replace(text string, found []span, standIn func(secret string) string) string {
	if len(found) == 0 {
		return text
	}
	var out strings.Builder
	end := 0
	for _, at := range join(found) {
		out.WriteString(text[end:at.from])
		out.WriteString(standIn(text[at.from:at.to]))
		end = at.to
	}
	return out.String() + text[end:]
}

func (f finder) hide(text string) string {
	return replace(text, f.find(text), func(string) string { return tree.Masked })
}

// key returns what is shown for a map's key.
func (f finder) key(key string) string {
	if f.own != nil && f.own.mistyped[key] != "" {
		return f.own.mistyped[key]
	}
	return f.hide(key)
}
