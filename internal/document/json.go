package document

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/livediff/livediff/internal/tree"
)

var (
	errJSON     = errors.New("invalid JSON")
	errJSONEnds = fmt.Errorf("%w: the text ends before the value does; it may be cut short", errJSON)
)

// jsonReader builds values and their positions in one pass. encoding/json gives
// no positions, and with the YAML library a run on a JSON dump takes 2.2 times the CPU time.
type jsonReader struct {
	*builder
	tree.Scanner
	start Place
	// last is the last place that was asked for, and lastPos its offset.
	last    Place
	lastPos int
}

func (p *parser) fromJSON(f fragment) Parsed {
	r := jsonReader{builder: p.newBuilder(), Scanner: tree.Scanner{Text: f.text}, start: f.at, last: f.at}
	at := r.here()
	value := r.value(rootPath, 1)
	if r.Peek(); r.Pos < len(r.Text) {
		r.expected("nothing more after the value")
	}
	return r.finish(value, at)
}

// meantAsJSON tells JSON from flow-style YAML by the quotes of its first key.
func meantAsJSON(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, "{[ \t\n"), `"`)
}

// here returns the place of the next token.
func (r *jsonReader) here() Place {
	r.Peek()
	if line := r.start.Line + int32(r.Lines); line != r.last.Line {
		indent := indentOf(r.Text[r.LineStart:])
		r.last, r.lastPos = Place{line, int32(indent) + 1}, r.LineStart+indent
	}
	r.last.Column += int32(utf8.RuneCountInString(r.Text[r.lastPos:r.Pos]))
	r.lastPos = r.Pos
	return r.last
}

func (r *jsonReader) expected(what string) {
	if r.Peek(); r.Pos == len(r.Text) {
		r.fail(fragment{r.Text, r.start}.from(len(strings.TrimSpace(r.Text))).at, errJSONEnds)
	}
	r.fail(r.here(), fmt.Errorf("%w: expected %s", errJSON, what))
}

func (r *jsonReader) value(path pathHash, depth int) any {
	c := r.Peek()
	switch {
	case c == '"':
		return r.shared.text(r.quoted())
	case c != '{' && c != '[':
		return r.literal()
	case depth > maxDepth:
		r.fail(r.here(), errDepth)
		return nil
	}
	r.Pos++
	if c == '{' {
		return r.object(path, depth)
	}
	return r.array(path, depth)
}

func (r *jsonReader) object(path pathHash, depth int) tree.Map {
	first := len(r.open)
	for more := !r.Take('}'); more; more = r.more('}') {
		if r.Peek() != '"' {
			r.expected("a key in double quotes")
			break
		}
		at, key := r.here(), r.quoted()
		if !r.Take(':') {
			r.expected("a colon")
			break
		}
		value := r.value(r.mark(path.key(key), at), depth+1)
		r.open = append(r.open, member{key: key, value: value, at: at})
	}
	return r.closeMap(first, depth)
}

func (r *jsonReader) array(path pathHash, depth int) any {
	first := len(r.open)
	for more := !r.Take(']'); more; more = r.more(']') {
		value := r.value(r.mark(path.index(len(r.open)-first), r.here()), depth+1)
		r.open = append(r.open, member{value: value})
	}
	return r.closeList(first, depth)
}

// more reads what follows a member, and reports whether another comes.
func (r *jsonReader) more(closing byte) bool {
	if r.failure != nil || r.Take(closing) {
		return false
	}
	if !r.Take(',') {
		r.expected("a comma or a closing bracket")
	}
	return r.failure == nil
}

func (r *jsonReader) quoted() string {
	start := r.Pos
	text, ok := r.Quoted("")
	if ok {
		return text
	}
	if r.Pos = start; closingQuote(r.Text, start) == len(r.Text) {
		r.fail(r.here(), errJSONEnds)
	}
	r.expected("a string with valid escapes, closed on its line")
	return ""
}

func (r *jsonReader) literal() any {
	start := r.Pos
	word := r.Word()
	switch word {
	case "null":
		return nil
	case "true", "false":
		return word == "true"
	}
	if json.Valid([]byte(word)) {
		if n, err := strconv.ParseInt(word, 10, 64); err == nil {
			return n
		}
		if f, err := strconv.ParseFloat(word, 64); err == nil {
			return asSent(f)
		}
	}
	r.Pos = start
	r.expected("a value")
	return nil
}
