package tree

import (
	"encoding/json"
	"errors"
	"strconv"
	"sync"
)

var errSyntax = errors.New("not valid JSON")

// ParseLike parses JSON text, and returns like's own part wherever the two are
// equal, so that Same finds what is unchanged. Errors never quote the text.
//
// It finds the tokens itself because every client-side Compare reads last-applied. With
// jsontext's decoder that call takes about 5% longer.
func ParseLike(text string, like any) (any, error) {
	p := parsers.Get().(*parser)
	p.rest, p.err = text, nil
	v := p.value(like, 1)
	if p.peek(); p.rest != "" {
		p.fail(errSyntax)
	}
	err := p.err
	parsers.Put(p)
	if err != nil {
		return nil, err
	}
	return v, nil
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

type parser struct {
	rest    string
	err     error
	open    []Member // members of the maps and lists being read
	scratch []byte
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.rest = ""
}

func (p *parser) value(like any, depth int) any {
	c := p.peek()
	switch {
	case c == '"':
		known, isString := like.(string)
		s := p.quoted(known)
		if isString && s == known {
			return like
		}
		return s
	case c != '{' && c != '[':
		return p.literal(like)
	case depth > MaxDepth:
		p.fail(ErrTooDeep)
		return nil
	}
	p.take(c)
	start := len(p.open)
	var v any
	if c == '{' {
		v = p.object(like, depth)
	} else {
		v = p.list(like, depth)
	}
	clear(p.open[start:])
	p.open = p.open[:start]
	return v
}

func (p *parser) object(like any, depth int) any {
	known, same := like.(Map)
	start, ascending := len(p.open), true
	for p.err == nil && !p.take('}') {
		if len(p.open) > start {
			p.expect(',')
		}
		key := p.quoted("")
		ascending = ascending && (len(p.open) == start || p.open[len(p.open)-1].Key < key)
		p.expect(':')
		counterpart, found := known[key]
		v := p.value(counterpart, depth+1)
		same = same && found && Same(v, counterpart)
		p.open = append(p.open, Member{key, v})
	}
	members := p.open[start:]
	// kubectl sorts the keys, which shows that none is repeated.
	if same && ascending && len(members) == len(known) {
		return like
	}
	out := MapOf(members)
	if same && len(out) == len(known) {
		return like
	}
	return out
}

func (p *parser) list(like any, depth int) any {
	known, same := like.([]any)
	start := len(p.open)
	for i := 0; p.err == nil && !p.take(']'); i++ {
		if i > 0 {
			p.expect(',')
		}
		var counterpart any
		if i < len(known) {
			counterpart = known[i]
		}
		v := p.value(counterpart, depth+1)
		same = same && Same(v, counterpart)
		p.open = append(p.open, Member{Value: v})
	}
	members := p.open[start:]
	if same && len(members) == len(known) {
		return like
	}
	out := make([]any, len(members))
	for i, m := range members {
		out[i] = m.Value
	}
	return out
}

func (p *parser) literal(like any) any {
	word := p.word()
	switch word {
	case "true":
		return true
	case "false":
		return false
	case "null":
		return nil
	}
	if known, ok := like.(int64); ok {
		if p.scratch = strconv.AppendInt(p.scratch[:0], known, 10); string(p.scratch) == word {
			return like
		}
	}
	n, err := parseNumber(word)
	if err != nil || !json.Valid([]byte(word)) {
		p.fail(errSyntax)
	}
	return n
}
