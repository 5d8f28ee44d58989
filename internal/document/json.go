package document

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

var (
	errJSON     = errors.New("invalid JSON")
	errJSONEnds = fmt.Errorf("%w: the text ends before the value does; it may be cut short", errJSON)
)

// jsonReader builds values and their positions from the library's tokens.
type jsonReader struct {
	*builder
	whole fragment
	// last is the last place that was asked for.
	last       Place
	lastOffset int
}

func (p *parser) fromJSON(f fragment) Parsed {
	r := jsonReader{builder: p.newBuilder(), whole: f, last: f.at}
	// As for kubectl, a key may be repeated, and half a surrogate pair is U+FFFD.
	r.tokens.Reset(strings.NewReader(f.text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	at := r.here()
	value := r.value(rootPath, 1)
	if r.failure == nil && strings.TrimLeft(f.text[r.tokens.InputOffset():], " \t\n") != "" {
		r.fail(r.here(), fmt.Errorf("%w: expected nothing more after the value", errJSON))
	}
	return r.finish(value, at)
}

// meantAsJSON tells JSON from flow-style YAML by the quotes of its first key.
func meantAsJSON(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, "{[ \t\n"), `"`)
}

// here returns the place of the next token.
func (r *jsonReader) here() Place {
	text, next := r.whole.text, int(r.tokens.InputOffset())
	for ; next < len(text) && (text[next] <= ' ' || text[next] == ','); next++ {
		if text[next] == '\n' {
			indent := indentOf(text[next+1:])
			r.last.Line += int32(strings.Count(text[r.lastOffset:next], "\n"))
			next += indent
			r.last, r.lastOffset = Place{r.last.Line + 1, int32(indent) + 1}, next+1
		}
	}
	if next > r.lastOffset {
		r.last, r.lastOffset = fragment{text[r.lastOffset:], r.last}.from(next-r.lastOffset).at, next
	}
	return r.last
}

func (r *jsonReader) value(path pathHash, depth int) any {
	kind := r.tokens.PeekKind()
	switch {
	case kind != '{' && kind != '[':
		return r.scalar()
	case depth > maxDepth:
		r.fail(r.here(), errDepth)
		return nil
	}
	first := len(r.open)
	for r.bracket(); r.failure == nil; {
		if next := r.tokens.PeekKind(); next == '}' || next == ']' {
			break
		}
		m := member{at: r.here()}
		if kind == '{' {
			m.key, _ = r.word()
			m.value = r.value(r.mark(path.key(m.key), m.at), depth+1)
		} else {
			m.value = r.value(r.mark(path.index(len(r.open)-first), m.at), depth+1)
		}
		r.open = append(r.open, m)
	}
	if r.bracket(); kind == '{' {
		return r.closeMap(first, depth)
	}
	return r.closeList(first, depth)
}

func (r *jsonReader) bracket() {
	if _, err := r.tokens.ReadToken(); err != nil {
		r.explain(err)
	}
}

// word returns the next token, unquoted if it is a string. It is a part of the text, unless it had escapes.
func (r *jsonReader) word() (word string, isString bool) {
	raw, err := r.tokens.ReadValue()
	if err != nil {
		r.explain(err)
		return "", false
	}
	end := int(r.tokens.InputOffset())
	switch word = r.whole.text[end-len(raw) : end]; {
	case word[0] != '"':
		return word, false
	case !strings.Contains(word, `\`):
		return word[1 : len(word)-1], true
	}
	r.unquoted, _ = jsontext.AppendUnquote(r.unquoted[:0], raw) // it objects only to half a surrogate pair
	return string(r.unquoted), true
}

func (r *jsonReader) scalar() any {
	word, isString := r.word()
	switch {
	case r.failure != nil:
		return nil
	case isString, r.verbatim && word != "null":
		return r.shared.text(word)
	case word == "null":
		return nil
	case word == "true", word == "false":
		return word == "true"
	}
	if n, err := strconv.ParseInt(word, 10, 64); err == nil {
		return n
	}
	f, err := strconv.ParseFloat(word, 64)
	if err != nil {
		r.fail(r.last, fmt.Errorf("%w: expected a value", errJSON))
	}
	return asSent(f)
}

// explain finds words of our own for the library's error, which quotes the input.
func (r *jsonReader) explain(err error) {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok || errors.Is(err, io.ErrUnexpectedEOF) {
		r.fail(r.whole.from(len(strings.TrimRight(r.whole.text, " \t\n"))).at, errJSONEnds)
		return
	}
	expected := "a value"
	kind, members := r.tokens.StackIndex(r.tokens.StackDepth())
	switch message := syntax.Err.Error(); {
	case strings.Contains(message, "in string"):
		expected = "a string with valid escapes, closed on its line"
	case strings.Contains(message, "expecting ':'"):
		expected = "a colon"
	case strings.Contains(message, "expecting ','"):
		expected = "a comma or a closing bracket"
	case kind == '{' && members%2 == 0:
		expected = "a key in double quotes"
	}
	r.fail(r.whole.from(int(syntax.ByteOffset)).at, fmt.Errorf("%w: expected %s", errJSON, expected))
}
