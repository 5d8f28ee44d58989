package mask

import (
	"slices"
	"strings"
	"sync"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/mask/credential"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// The search of an object for its secret values costs as much as comparing it, and most
// objects have none. So a probe first looks for a sign of one.

// A value built by hand may hold itself. Past this many values, a probe gives way
// to the full search, which has limits.
const maxProbed = 10_000

type probe struct {
	budget int
	// forCredentials also looks for those, apart from Secrets inside the object.
	forCredentials bool
}

// finds reports whether either side of a pair has a sign of a secret.
func (p probe) finds(subject *rules.Subject) bool {
	for _, root := range [...]tree.Map{subject.Live.Root, subject.Desired.Root} {
		for key, v := range root {
			if key != "metadata" && key != "status" && p.value(field{}.child(key, v, root), v) {
				return true
			}
		}
		annotations := tree.GetMap(root, "metadata", "annotations")
		for key, v := range annotations {
			if p.forCredentials && !object.HoldsCopyOfObject(key) && p.value(field{}.child(key, v, annotations), v) {
				return true
			}
		}
	}
	return false
}

func (p *probe) value(at field, v any) bool {
	if p.budget--; p.budget < 0 {
		return true
	}
	switch v := v.(type) {
	case tree.Map:
		for key, child := range v {
			if p.value(at.child(key, child, v), child) || key == "kind" && object.IsSecret(v) {
				return true
			}
		}
		return false
	case []any:
		for i, item := range v {
			if p.value(at.item(v, i), item) {
				return true
			}
		}
		return false
	}
	text := tree.GetString(v)
	if p.forCredentials && (at.holdsCredential(v) || len(credential.Find(text)) > 0) {
		return true
	}
	if len(text) < minEncoded {
		return strings.HasPrefix(text, tree.Masked)
	}
	for _, decoded := range encodedParts(text) {
		if mentionsSecret(decoded) {
			return true
		}
	}
	return mentionsSecret(text)
}

// mayHoldSecret reports whether the pair is worth a search.
func (s *Secrets) mayHoldSecret() bool {
	s.holds.once.Do(func() { s.holds.found = s.expected || probe{maxProbed, true}.finds(s.subject) })
	return s.holds.found
}

// mayQuoteSecret reports whether a message is worth a search of the pair. No message of a
// built-in kind quotes the text that it holds, and one in plain words quotes no credential.
func (s *Secrets) mayQuoteSecret(text string) bool {
	if s == nil || text == "" || s.expected {
		return false
	}
	s.embeds.once.Do(func() {
		_, builtin := (*catalog.Set)(nil).Scope(s.subject.Group, s.subject.Kind)
		s.embeds.found = !builtin && probe{budget: maxProbed}.finds(s.subject)
	})
	return s.embeds.found || (looksRandom(text) || strings.ContainsAny(text, `"'`)) && s.mayHoldSecret()
}

// mayRepeatSecret reports whether a value may be or hold one that is followed into other fields.
func mayRepeatSecret(v any) bool {
	for key, child := range tree.GetMap(v) {
		if looksRandom(key) || mayRepeatSecret(child) || key == "kind" {
			return true
		}
	}
	text := tree.GetString(v)
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '.' || r == '/' || r == ':' || r == '_' }) {
		if len(part) >= minPhrase || len(part) >= minNamedPhrase && !strings.Contains(part, "-") {
			return true
		}
	}
	return looksRandom(text) || slices.ContainsFunc(tree.GetList(v), mayRepeatSecret)
}

type probed struct {
	once  sync.Once
	found bool
}
