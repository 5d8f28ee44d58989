package tree

import (
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// NewDecoder reads the tokens of JSON text. As for kubectl, a key may be
// repeated, and half a surrogate pair is U+FFFD.
func NewDecoder(text string) *jsontext.Decoder {
	d := decoders.Get().(*jsontext.Decoder)
	d.Reset(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return d
}

// Release lets a later NewDecoder use d's buffer.
func Release(d *jsontext.Decoder) {
	d.Reset(strings.NewReader(""))
	decoders.Put(d)
}

// ReadScalar returns the next token of a decoder of text, unquoted if it is a
// string. The result is a part of text, unless it had escapes.
func ReadScalar(d *jsontext.Decoder, text string) (word string, isString bool, err error) {
	raw, err := d.ReadValue()
	if err != nil {
		return "", false, err
	}
	end := int(d.InputOffset())
	switch word = text[end-len(raw) : end]; {
	case word[0] != '"':
		return word, false, nil
	case !strings.Contains(word, `\`):
		return word[1 : len(word)-1], true, nil
	}
	unquoted, _ := jsontext.AppendUnquote(make([]byte, 0, len(raw)), raw) // it objects only to half a surrogate pair
	return string(unquoted), true, nil
}
