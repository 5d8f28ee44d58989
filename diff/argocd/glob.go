package argocd

import (
	"strings"

	"github.com/livediff/livediff/internal/base/glob"
)

const (
	maxGlobs = 1024
	badGlob  = "a glob in it is malformed or has too many alternatives"
)

func hasWildcard(text string) bool { return !glob.IsLiteral(text) }

// expandGlob rewrites one of Argo CD's globs, which may have {a,b}, [a-z] and
// [!a], as a list of globs that have only * and ?, as a Selector's do.
func expandGlob(text string) ([]string, bool) {
	e := expander{rest: text}
	expanded := e.sequence(false)
	return expanded, !e.failed
}

type expander struct {
	rest   string
	groups int
	failed bool
}

// sequence reads up to the end or, within braces, of one alternative.
func (e *expander) sequence(inBraces bool) []string {
	expanded := []string{""}
	for e.rest != "" && !e.failed && (!inBraces || e.rest[0] != ',' && e.rest[0] != '}') {
		choices := e.term()
		if e.failed = e.failed || len(choices) == 0 || len(expanded)*len(choices) > maxGlobs; e.failed {
			return nil
		}
		var longer []string
		for _, start := range expanded {
			for _, choice := range choices {
				longer = append(longer, start+choice)
			}
		}
		expanded = longer
	}
	return expanded
}

// term returns the spellings of the next part, or none if it is malformed.
func (e *expander) term() []string {
	switch first := e.cut(1); first {
	case "{":
		return e.alternatives()
	case "[":
		return e.class()
	case `\`:
		if escaped := e.cut(1); escaped != "" && !hasWildcard(escaped) {
			return []string{escaped}
		}
		return nil
	default:
		plain := strings.IndexAny(e.rest+"{", `{}[,\`)
		return []string{first + e.cut(plain)}
	}
}

func (e *expander) cut(n int) string {
	n = min(n, len(e.rest))
	head := e.rest[:n]
	e.rest = e.rest[n:]
	return head
}

func (e *expander) alternatives() []string {
	var all []string
	for e.groups++; e.groups <= maxGlobs && len(all) <= maxGlobs; {
		all = append(all, e.sequence(true)...)
		if end := e.cut(1); end == "}" {
			return all
		} else if end != "," {
			break
		}
	}
	return nil
}

// class lists the members that a group, a kind or a URL can hold.
func (e *expander) class() []string {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._:/"
	body, rest, closed := strings.Cut(e.rest, "]")
	if e.rest = rest; !closed {
		return nil
	}
	body, negated := strings.CutPrefix(body, "!")
	isRange := len(body) == 3 && body[1] == '-'
	var members []string
	for _, c := range []byte(alphabet) {
		if in := isRange && body[0] <= c && c <= body[2] || !isRange && strings.IndexByte(body, c) >= 0; in != negated {
			members = append(members, string(c))
		}
	}
	return members
}

// readGlobs takes an empty list for "*", which crosses dots and slashes.
func readGlobs(list setting) (all []string, ok bool) {
	for _, item := range list.items() {
		expanded, ok := expandGlob(item.text())
		if !ok {
			return nil, false
		}
		all = append(all, expanded...)
	}
	if all == nil {
		return []string{"*"}, true
	}
	return all, true
}
