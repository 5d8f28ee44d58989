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
	spelled map[namedValue]bool
	// sorted holds the values that are at least as long as a start, once all are added.
	sorted []string
	starts map[start]bool
	// sieve has a bit for each start, and so spares most of a text the lookup in starts.
	sieve [1 << sieveBits / 64]uint64
	// named holds the values that their field makes credentials.
	named map[namedValue]bool
	// mistyped maps each key that holds a secret to what is shown for it.
	mistyped map[string]string
	// inStatus says that a value came from an object's status.
	inStatus bool
	// incomplete says that an object was too malformed to search.
	incomplete bool
}

type namedValue struct{ key, value string }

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
	return &index{grades: map[string]grade{}, spelled: map[namedValue]bool{}, starts: map[start]bool{}, named: map[namedValue]bool{}, mistyped: map[string]string{}}
}

func (x *index) add(value string, g grade) {
	if value != "" {
		x.grades[value] = max(x.grades[value], g)
	}
}

// finish makes the index ready for searches. It stops following the values that the
// report shows anyway, as names.
func (x *index) finish(isShown func(value string) bool) {
	for value := range x.grades {
		if isShown(value) {
			x.grades[value] = common
		}
		if len(value) >= minTelling {
			word, bit := startOf(value).sieveBit()
			x.sorted, x.starts[startOf(value)] = append(x.sorted, value), true
			x.sieve[word] |= bit
		}
	}
	slices.Sort(x.sorted)
}

// span is where a secret stands in a text.
type span struct{ from, to int }

// ellipsis ends a message that was cut, perhaps within a secret.
const ellipsis = "..."

// maxWork is how many bytes a search may compare for each byte of its text. Only a
// text that all but repeats a secret many times over needs more. It is hidden whole.
const maxWork = 256

// find appends the places of the values of at least this grade. A common value
// counts only as a whole word.
func (x *index) find(found []span, text string, least grade) []span {
	if x == nil || len(x.grades) == 0 {
		return found
	}
	s := search{index: x, text: text, least: least, work: maxWork * len(text)}
	kept, wasCut := strings.CutSuffix(text, ellipsis)
	var window start
	for last := range len(text) {
		window = window.next(text[last])
		i := last + 1 - minTelling
		if word, bit := window.sieveBit(); i < 0 || x.sieve[word]&bit == 0 || !x.starts[window] {
			continue
		}
		if at, ok := s.longestAt(i); ok {
			found = append(found, at)
		}
		if wasCut && i < len(kept) && s.startsValue(kept[i:]) {
			found, wasCut = append(found, span{i, len(kept)}), false
		}
		if s.work < 0 {
			return append(found, span{0, len(text)})
		}
	}
	for i := 0; i < len(text) && least == common; i++ {
		for end := i + 1; end <= min(i+minTelling-1, len(text)) && (i == 0 || !isAlphanumeric(text[i-1])); end++ {
			if at := (span{i, end}); s.counts(at) {
				found = append(found, at)
			}
		}
	}
	return found
}

// search is one pass over a text.
type search struct {
	*index
	text  string
	least grade
	work  int
}

func (s *search) counts(at span) bool {
	g := s.grades[s.text[at.from:at.to]]
	return g >= s.least && (g > common || isWholeWord(s.text, at))
}

// longestAt returns the longest value that starts at an index. Any value that starts a
// text also starts the value that sorts just before that text.
func (s *search) longestAt(from int) (span, bool) {
	for rest := s.text[from:]; len(rest) >= minTelling && s.work >= 0; {
		i, isValue := slices.BinarySearch(s.sorted, rest)
		if isValue {
			s.work -= len(rest)
			if at := (span{from, from + len(rest)}); s.counts(at) {
				return at, true
			}
			rest = rest[:len(rest)-1]
			continue
		}
		s.alike(rest, i) // the search compared that too
		rest = rest[:s.alike(rest, i-1)]
	}
	return span{}, false
}

// alike counts the bytes with which both a text and the ith value start.
func (s *search) alike(text string, i int) (n int) {
	for i >= 0 && i < len(s.sorted) && n < min(len(text), len(s.sorted[i])) && text[n] == s.sorted[i][n] {
		n++
	}
	s.work -= n
	return n
}

func (s *search) startsValue(text string) bool {
	for i, _ := slices.BinarySearch(s.sorted, text); s.work >= 0 && s.alike(text, i) == len(text); i++ {
		if s.grades[s.sorted[i]] >= s.least {
			return true
		}
	}
	return false
}

func isAlphanumeric(c byte) bool { return c < utf8.RuneSelf && !endsWord(rune(c)) }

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
	// scattered takes a look at every object, so only a text with something random calls it.
	scattered func() *index
}

// find returns the places of the secrets, which may overlap.
func (f finder) find(text string) []span {
	found := f.shared.find(f.own.find(nil, text, f.ownGrade), text, f.sharedGrade)
	for part := range strings.SplitSeq(text, "=") { // a setting is not random for its operator
		if f.scattered != nil && looksRandom(part) {
			return f.scattered().find(found, text, f.sharedGrade)
		}
	}
	return found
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

// replace puts at each place in text what placeholder returns for the secret there.
func replace(text string, found []span, placeholder func(secret string) string) string {
	if len(found) == 0 {
		return text
	}
	var out strings.Builder
	end := 0
	for _, at := range join(found) {
		out.WriteString(text[end:at.from])
		out.WriteString(placeholder(text[at.from:at.to]))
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
