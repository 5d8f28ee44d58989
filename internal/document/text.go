package document

import (
	"errors"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const byteOrderMark = "\ufeff"

var errNotText = errors.New("the text is not valid UTF-8, nor UTF-16 with a byte order mark: " +
	"save it as UTF-8 if it is UTF-32 or another encoding, or unpack it if it is an archive")

// YAML reads all three line ends alike, and JSON allows them only as space.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ReadText returns all of r as UTF-8 with "\n" line ends. r may hold limit
// bytes, and is expected to hold size if that is not zero.
func ReadText(r io.Reader, size, limit int64) (string, error) {
	if size > limit {
		return "", streamLimitError(limit)
	}
	var raw strings.Builder
	raw.Grow(int(size))
	switch n, err := io.Copy(&raw, io.LimitReader(r, min(limit, math.MaxInt64-1)+1)); {
	case err != nil:
		return "", err
	case n > limit:
		return "", streamLimitError(limit)
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), raw.String())
	if strings.Contains(text, "\r") { // Replace would copy the text even if it has none
		text = lineEnds.Replace(text)
	}
	return text, err
}

// checkText refuses bytes that kubectl would replace, which changes a value.
func checkText(f fragment) *Problem {
	isText := func(s string) bool { return utf8.ValidString(s) && !strings.Contains(s, "\x00") }
	if isText(f.text) {
		return nil
	}
	for offset, line := range lines(f.text) {
		if !isText(line) {
			f = f.from(offset)
			break
		}
	}
	return &Problem{f.at, errNotText}
}
