package tree

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Scanner reads the tokens of JSON text, for ParseLike and for the reader of manifests.
type Scanner struct {
	Text string
	Pos  int
	// Lines counts the line ends that were passed, and LineStart is the offset after the last.
	Lines, LineStart int
	scratch          []byte
}

// Peek passes white space and returns the next byte, or 0 at the end.
func (s *Scanner) Peek() byte {
	for ; s.Pos < len(s.Text); s.Pos++ {
		switch c := s.Text[s.Pos]; c {
		case ' ', '\t', '\r':
		case '\n':
			s.Lines, s.LineStart = s.Lines+1, s.Pos+1
			s.Pos += LeadingSpaces(s.Text[s.LineStart:])
		default:
			return c
		}
	}
	return 0
}

// LeadingSpaces counts the spaces that start a text. They are half of what kubectl prints.
func LeadingSpaces(text string) int {
	const run = "    "
	n := 0
	for n+len(run) <= len(text) && text[n:n+len(run)] == run {
		n += len(run)
	}
	for n < len(text) && text[n] == ' ' {
		n++
	}
	return n
}

// Take reads c if it comes next.
func (s *Scanner) Take(c byte) bool {
	if isNext := s.Pos < len(s.Text) && s.Text[s.Pos] == c; !isNext && s.Peek() != c {
		return false
	}
	s.Pos++
	return true
}

// Word reads what stands where a number, a boolean or null should.
func (s *Scanner) Word() string {
	start := s.Pos
	for s.Pos < len(s.Text) && s.Text[s.Pos] > ' ' && s.Text[s.Pos] != ',' && s.Text[s.Pos] != '}' && s.Text[s.Pos] != ']' {
		s.Pos++
	}
	return s.Text[start:s.Pos]
}

// Quoted reads a string. It allocates only for one that has escapes and is not known.
func (s *Scanner) Quoted(known string) (text string, ok bool) {
	if !s.Take('"') {
		return "", false
	}
	s.scratch = s.scratch[:0]
	for {
		rest := s.Text[s.Pos:]
		end := Unescaped(rest)
		if end == len(rest) || rest[end] < ' ' {
			return "", false
		}
		if s.Pos += end + 1; rest[end] == '"' && len(s.scratch) == 0 {
			return rest[:end], true
		}
		if s.scratch = append(s.scratch, rest[:end]...); rest[end] == '"' {
			break
		}
		r, ok := s.escape()
		if !ok {
			return "", false
		}
		s.scratch = utf8.AppendRune(s.scratch, r)
	}
	if string(s.scratch) == known {
		return known, true
	}
	return string(s.scratch), true
}

// Unescaped counts the bytes before the first quote, backslash or control character.
func Unescaped(text string) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	n := 0
	// Eight at a time: the subtraction sets the high bit of the first byte that is too small.
	for ; n+8 <= len(text); n += 8 {
		word := binary.LittleEndian.Uint64([]byte(text[n : n+8]))
		quotes, backslashes := word^(ones*'"'), word^(ones*'\\')
		if found := ((quotes - ones) | (backslashes - ones) | (word - ones*' ')) &^ word & highBits; found != 0 {
			return n + bits.TrailingZeros64(found)/8
		}
	}
	for n < len(text) && text[n] >= ' ' && text[n] != '"' && text[n] != '\\' {
		n++
	}
	return n
}

// escape reads what follows a backslash.
func (s *Scanner) escape() (rune, bool) {
	if s.Pos < len(s.Text) {
		if i := strings.IndexByte(`"\/bfnrt`, s.Text[s.Pos]); i >= 0 {
			s.Pos++
			return rune("\"\\/\b\f\n\r\t"[i]), true
		}
	}
	first, ok := codeUnit(s.Text[s.Pos:], "u")
	if !ok {
		return 0, false
	}
	s.Pos += len("u0000")
	second, _ := codeUnit(s.Text[s.Pos:], `\u`)
	if pair := utf16.DecodeRune(first, second); pair != utf8.RuneError {
		s.Pos += len(`\u0000`)
		return pair, true
	}
	return first, true
}

func codeUnit(text, prefix string) (rune, bool) {
	digits, ok := strings.CutPrefix(text, prefix)
	if !ok || len(digits) < 4 {
		return 0, false
	}
	n, err := strconv.ParseUint(digits[:4], 16, 16)
	return rune(n), err == nil
}
