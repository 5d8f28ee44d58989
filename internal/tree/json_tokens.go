package tree

import (
	"encoding/json"

	"github.com/go-json-experiment/json/jsontext"
)

// peek passes white space and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for ; p.rest != ""; p.rest = p.rest[1:] {
		if c := p.rest[0]; c > ' ' || (c != ' ' && c != '\n' && c != '\t' && c != '\r') {
			return c
		}
	}
	return 0
}

// take reads c if it comes next.
func (p *parser) take(c byte) bool {
	isNext := p.peek() == c
	if isNext {
		p.rest = p.rest[1:]
	}
	return isNext
}

func (p *parser) expect(c byte) {
	if !p.take(c) {
		p.fail(errSyntax)
	}
}

// word reads what stands where a number, a boolean or null should.
func (p *parser) word() (word string) {
	end := 0
	for end < len(p.rest) && p.rest[end] > ' ' && p.rest[end] != ',' && p.rest[end] != '}' && p.rest[end] != ']' {
		end++
	}
	word, p.rest = p.rest[:end], p.rest[end:]
	return word
}

// quoted reads a string. It allocates only for one that has escapes and is not known.
func (p *parser) quoted(known string) string {
	if p.peek() == '"' {
		text, hasEscapes := p.rest, false
		for end := 1; end < len(text) && text[end] >= ' '; end++ {
			switch text[end] {
			case '\\':
				end, hasEscapes = end+1, true
			case '"':
				if p.rest = text[end+1:]; hasEscapes {
					return p.unquote(text[:end+1], known)
				}
				return text[1:end]
			}
		}
	}
	p.fail(errSyntax)
	return ""
}

func (p *parser) unquote(quoted, known string) string {
	var err error
	// The library also objects to half a surrogate pair, which kubectl reads as U+FFFD.
	if p.scratch, err = jsontext.AppendUnquote(p.scratch[:0], quoted); err != nil && !json.Valid([]byte(quoted)) {
		p.fail(errSyntax)
	}
	if string(p.scratch) == known {
		return known
	}
	return string(p.scratch)
}
