package mask

import (
	"iter"
	"regexp"
	"strings"
	"sync"

	yaml "go.yaml.in/yaml/v2"

	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/document"
	"github.com/livediff/livediff/internal/tree"
)

// embedded is JSON or YAML within a text, which may have secret places of its
// own: it is a Secret, or a copy of an object that a rule masks.
type embedded struct {
	span
	// value is nil if the document mentions a Secret and does not parse, as in a
	// template or a script.
	value  any
	isJSON bool
}

// Text within text, with aliases at each level, would multiply without these limits.
const maxNesting, maxExpansion = 4, 4

// documents yields those of a text that are worth a look. The text itself stands
// within nesting others.
func documents(text string, masks rules.State, nesting int) iter.Seq[embedded] {
	return func(yield func(embedded) bool) {
		if !mentionsSecret(text) && !mayHoldMasked(text, masks) {
			return
		}
		for at := range splitAtMarkers(text) {
			part := text[at.from:at.to]
			suspect := mentionsSecret(part)
			if !suspect && !mayHoldMasked(part, masks) {
				continue
			}
			value, isJSON := parse(part, nesting), strings.IndexAny(strings.TrimSpace(part), "{[") == 0
			if (value != nil || suspect) && !yield(embedded{at, value, isJSON}) {
				return
			}
		}
	}
}

func mayHoldMasked(text string, masks rules.State) bool {
	if len(masks) == 0 || !strings.Contains(text, ":") {
		return false
	}
	// A colon with nothing of these is an image's or an address's.
	return (strings.ContainsAny(text, "{\n") || strings.Contains(text, ": ")) && masks.IsNamedIn(text)
}

func splitAtMarkers(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		var at span
		for line := range strings.Lines(text) {
			if rest, ok := strings.CutPrefix(line, "---"); ok && (strings.TrimSpace(rest) == "" || strings.HasPrefix(rest, " #")) {
				if !yield(at) {
					return
				}
				at.from = at.to + len(line)
			}
			at.to += len(line)
		}
		yield(at)
	}
}

// These allow for any quoting, at any depth of escapes, and for a YAML anchor.
var (
	kindBefore = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(kind[\\"']*\s*[:=]|&\w+\s)[\s\\"']*s$`) })
	dataKey    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`data[\\"']*\s*[:=]|/(string)?data\b`) })
)

// mentionsSecret reports whether a text has both a Secret's kind and a key such as data.
func mentionsSecret(text string) bool {
	const tail, window = "ecret", 48
	for from := 0; ; from += len(tail) {
		n := strings.Index(text[from:], tail)
		if n < 0 {
			return false
		}
		from += n
		next, before := text[from+len(tail):], text[max(0, from-window):from]
		next = strings.TrimPrefix(next, "List")
		if (next == "" || endsWord(rune(next[0]))) && (strings.Contains(before, "ind") || strings.Contains(before, "&")) && kindBefore().MatchString(before) {
			return mentionsData(text)
		}
	}
}

func mentionsData(text string) bool {
	return dataKey().MatchString(strings.ReplaceAll(strings.ToLower(text), "metadata", ""))
}

// parse returns a map or a list, or nil.
func parse(text string, nesting int) any {
	if nesting >= maxNesting {
		return nil
	}
	// Last-applied is the usual case, and needs no positions.
	if strings.HasPrefix(text, `{"`) {
		if value, err := tree.ParseLike(text, nil); err == nil {
			return value
		}
	}
	parsed := document.Parse(text, int64(maxExpansion*len(text)))
	if parsed.Failure != nil || !tree.IsContainer(parsed.Value) {
		return nil
	}
	return parsed.Value
}

// encode writes a value in the document's notation.
func (d embedded) encode(value any) string {
	if !d.isJSON {
		if text, err := yaml.Marshal(value); err == nil {
			return string(text)
		}
	}
	return string(tree.AppendJSON(nil, value))
}
