// Package resemble detects renamed objects of one kind, without comparing every pair.
package resemble

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/tree"
)

// Object is an object's name and content, as hashes.
type Object struct {
	// stem is the name without a hash suffix.
	stem  string
	words traits
	// content has a trait for each value, and for each line of a text. defaults
	// has those of them that the author did not write.
	content, defaults traits
	// ownName has the places that repeat the name, as labels do.
	ownName traits
}

// traits is a sorted set of hashes.
type traits []hash

// hash is FNV-1a, which unlike maphash gives the same pairs in every run.
type hash uint64

const (
	emptyHash hash = 14695981039346656037
	fnvPrime  hash = 1099511628211
)

func (h hash) with(text string) hash {
	for i := range len(text) {
		h = (h ^ hash(text[i])) * fnvPrime
	}
	return (h ^ 0xff) * fnvPrime
}

// Of hashes an object, given in canonical form and as written.
func Of(name string, canonical, written tree.Map) Object {
	o := Object{stem: withoutHashSuffix(name)}
	for word := range strings.FieldsFuncSeq(o.stem, func(r rune) bool { return strings.ContainsRune("-.:_", r) }) {
		o.words = append(o.words, emptyHash.with(word))
	}
	for key, value := range canonical {
		switch {
		case key == "apiVersion" || key == "kind" || key == "metadata": // a chart gives all its objects the same labels
		case written[key] == nil && tree.IsContainer(value): // written under another key, as stringData is
			o.add(emptyHash.with(key), value, value)
		default:
			o.add(emptyHash.with(key), value, written[key])
		}
	}
	for _, set := range []*traits{&o.words, &o.content, &o.defaults, &o.ownName} {
		slices.Sort(*set)
		*set = slices.Compact(*set)
	}
	return o
}

// withoutHashSuffix drops what kustomize's generators add: ten hex digits, with
// those that could spell a word replaced.
func withoutHashSuffix(name string) string {
	if i := strings.LastIndexByte(name, '-'); i > 0 && len(name)-i == 11 && strings.Trim(name[i+1:], "2456789bcdfghkmt") == "" {
		return name[:i]
	}
	return name
}

// add leaves list indexes out of the hash, so that an inserted item changes no other's.
func (o *Object) add(place hash, value, written any) {
	from := len(o.content)
	switch value := value.(type) {
	case tree.Map:
		for key, child := range value {
			o.add(place.with(key), child, tree.Get(written, key))
		}
		return
	case []any:
		writtenItems := tree.GetList(written)
		for i, item := range value {
			if len(writtenItems) == len(value) {
				written = writtenItems[i]
			} else if written != nil {
				written = item
			}
			o.add(place, item, written)
		}
		return
	case string:
		if value == o.stem {
			o.ownName = append(o.ownName, place)
		}
		// Commas split a one-line file, such as JSON.
		for piece := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == '\n' || r == ',' }) {
			o.content = append(o.content, place.with(piece))
		}
	default:
		o.content = append(o.content, place.with(string(tree.AppendScalar(nil, value))))
	}
	if written == nil {
		o.defaults = append(o.defaults, o.content[from:]...)
	}
}

func (t traits) has(h hash) bool {
	_, found := slices.BinarySearch(t, h)
	return found
}

// common counts the shared traits, in time proportional to the smaller set.
func common(a, b traits, counts func(hash) bool) (n int) {
	if len(b) < len(a) {
		a, b = b, a
	}
	for _, trait := range a {
		if b.has(trait) && (counts == nil || counts(trait)) {
			n++
		}
	}
	return n
}
