package tree

import (
	"errors"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

var errSyntax = errors.New("not valid JSON")

// ParseLike parses JSON text, and returns like's own part wherever the two are
// equal, so that Same finds what is unchanged. Errors never quote the text.
func ParseLike(text string, like any) (any, error) {
	p := parsers.Get().(*parser)
	p.text, p.tokens = text, NewDecoder(text)
	v := p.value(like, 1)
	if strings.TrimLeft(text[p.tokens.InputOffset():], " \t\r\n") != "" {
		p.fail(errSyntax)
	}
	err := p.err
	Release(p.tokens)
	*p = parser{open: p.open}
	parsers.Put(p)
	if err != nil {
		return nil, err
	}
	return v, nil
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

type member struct {
	key   string
	value any
}

type parser struct {
	text   string
	tokens *jsontext.Decoder
	err    error
	open   []member // members of the maps and lists being read
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *parser) bracket() {
	if _, err := p.tokens.ReadToken(); err != nil {
		p.fail(errSyntax)
	}
}

func (p *parser) value(like any, depth int) (v any) {
	kind, start := p.tokens.PeekKind(), len(p.open)
	switch {
	case kind != '{' && kind != '[':
		return p.scalar(like)
	case depth > MaxDepth:
		p.fail(ErrTooDeep)
		return nil
	}
	if p.bracket(); kind == '{' {
		v = p.object(like, depth)
	} else {
		v = p.list(like, depth)
	}
	p.bracket()
	clear(p.open[start:])
	p.open = p.open[:start]
	return v
}

func (p *parser) object(like any, depth int) any {
	known, same := like.(Map)
	start, ascending := len(p.open), true
	for p.err == nil && p.tokens.PeekKind() == '"' {
		key, _, err := ReadScalar(p.tokens, p.text)
		if err != nil {
			p.fail(errSyntax)
		}
		ascending = ascending && (len(p.open) == start || p.open[len(p.open)-1].key < key)
		counterpart, found := known[key]
		v := p.value(counterpart, depth+1)
		same = same && found && Same(v, counterpart)
		p.open = append(p.open, member{key, v})
	}
	members := p.open[start:]
	// kubectl sorts the keys, which shows that none is repeated.
	if same && ascending && len(members) == len(known) {
		return like
	}
	out := make(Map, len(members))
	for _, m := range members {
		out[m.key] = m.value
	}
	if same && len(out) == len(known) {
		return like
	}
	return out
}

func (p *parser) list(like any, depth int) any {
	known, same := like.([]any)
	start := len(p.open)
	for i := 0; p.err == nil && p.tokens.PeekKind() != ']'; i++ {
		var counterpart any
		if i < len(known) {
			counterpart = known[i]
		}
		v := p.value(counterpart, depth+1)
		same = same && Same(v, counterpart)
		p.open = append(p.open, member{value: v})
	}
	members := p.open[start:]
	if same && len(members) == len(known) {
		return like
	}
	out := make([]any, len(members))
	for i, m := range members {
		out[i] = m.value
	}
	return out
}

func (p *parser) scalar(like any) any {
	word, isString, err := ReadScalar(p.tokens, p.text)
	switch {
	case err != nil:
		p.fail(errSyntax)
		return nil
	case isString:
		if known, ok := like.(string); ok && known == word {
			return like
		}
		return word
	case word == "null":
		return nil
	case word == "true", word == "false":
		return word == "true"
	}
	if n, err := strconv.ParseInt(word, 10, 64); err == nil && like == n {
		return like
	}
	n, err := parseNumber(word)
	if err != nil {
		p.fail(errSyntax)
	}
	return n
}
