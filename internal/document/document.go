// Package document turns YAML and JSON text into the trees that kubectl would
// send, and remembers where each field was written. No error quotes the text.
package document

import (
	"errors"
	"iter"
)

// Parsed is a document or a List's item, or the reason why there is none.
type Parsed struct {
	Value   any
	Origin  Origin
	Remarks []Problem
	Failure *Problem
	// Items is not nil if Value is a List or an array whose items were taken out.
	Items []Parsed
}

// Problem is an error or a remark at a place in a text.
type Problem struct {
	At  Place
	Err error
}

func failed(at Place, err error) Parsed { return Parsed{Failure: &Problem{at, err}} }

// Reader parses one stream after another.
type Reader struct {
	// Limit is the most bytes that a stream may have, with its aliases expanded.
	Limit int64
	// Share lets equal maps and lists be one. Equal strings always may.
	Share bool

	shared sharedValues
	budget aliasBudget
}

func (r *Reader) parser(text string) *parser {
	r.shared.expect(len(text))
	r.shared.containers = r.Share
	r.budget.startStream(int64(len(text)), r.Limit)
	return &parser{budget: &r.budget, shared: &r.shared}
}

// Documents yields each document of a text from ReadText, in order.
func (r *Reader) Documents(text string) iter.Seq[Parsed] {
	return func(yield func(Parsed) bool) {
		p := r.parser(text)
		for batch := range batches(splitDocuments(text), 512) {
			for _, doc := range parseAll(p, batch, (*parser).document) {
				if !yield(doc) {
					return
				}
			}
		}
	}
}

var errDocuments = errors.New("expected one YAML document")

// Parse reads a text that holds at most one document, which need not be an
// object. It may have limit bytes with its aliases expanded.
func Parse(text string, limit int64) Parsed {
	return (&Reader{Limit: limit}).parser(text).only(text)
}

// ParseVerbatim is [Parse], but each scalar except null is the string that it is
// written as: True is "True", and 1.10 is "1.10".
func ParseVerbatim(text string, limit int64) Parsed {
	p := (&Reader{Limit: limit}).parser(text)
	p.verbatim = true
	return p.only(text)
}

func (p *parser) only(text string) Parsed {
	only := Parsed{Origin: Origin{At: Place{1, 1}}}
	for doc := range splitDocuments(text) {
		if only.Value != nil {
			return failed(doc.at, errDocuments)
		}
		if only = p.piece(doc.fragment, false); only.Failure != nil {
			break
		}
	}
	return only
}
