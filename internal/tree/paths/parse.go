package paths

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/livediff/livediff/internal/tree"
)

// Parse reads a JSON pointer (/spec/replicas, with * for any key or index) or
// a dotted path (.spec.containers[name="app"].image). Only a dotted one has globs
// of keys ([checksum/*]) and steps at any depth (..image).
func Parse(text string) (Pattern, error) {
	var pattern Pattern
	var err error
	switch {
	case strings.HasPrefix(text, "/"):
		pattern, err = parsePointer(text)
	case strings.HasPrefix(text, "."):
		pattern, err = parseDotted(text)
	default:
		return nil, errors.New(`a path starts with "." (.spec.replicas) or "/" (/spec/replicas)`)
	}
	if err == nil && len(pattern) > tree.MaxDepth {
		return nil, tree.ErrTooDeep
	}
	return pattern, err
}

var anyStep = Matcher{IsAny: true, index: Absent}

func keyStep(key string) Matcher { return Matcher{Key: key, HasKey: true, index: Absent} }

func parsePointer(text string) (Pattern, error) {
	var pattern Pattern
	for token := range strings.SplitSeq(text[1:], "/") {
		if strings.Count(token, "~") != strings.Count(token, "~0")+strings.Count(token, "~1") {
			return nil, errors.New(`in a JSON pointer, "~" is written ~0 and "/" is written ~1`)
		}
		step := keyStep(UnescapeKey(token))
		if token == "*" {
			step = anyStep
		} else if index, ok := parseIndex(token); ok {
			step.index = index
		}
		pattern = append(pattern, step)
	}
	return pattern, nil
}

func parseIndex(token string) (int, bool) {
	if token == "" || token[0] < '0' || token[0] > '9' {
		return 0, false
	}
	index, err := strconv.Atoi(token)
	return index, err == nil && strconv.Itoa(index) == token
}

// scanner reads a dotted path, and keeps the first error.
type scanner struct {
	text, rest string
	err        error
}

func parseDotted(text string) (Pattern, error) {
	s := &scanner{text: text, rest: text}
	pattern := make(Pattern, 0, min(strings.Count(text, ".")+strings.Count(text, "["), tree.MaxDepth))
	descents := 0
	for s.rest != "" && s.err == nil {
		deep := s.descent()
		step := s.step()
		if step.IsDeep = deep; deep {
			descents++
		}
		pattern = append(pattern, step)
	}
	if s.err == nil && descents > maxDescents {
		return nil, fmt.Errorf(`a path may have ".." at most %d times`, maxDescents)
	}
	return pattern, s.err
}

// Each descent multiplies the ways in which a pattern can reach one place.
const maxDescents = 3

// descent consumes the ".." or ".**." before a step at any depth, except its last dot.
func (s *scanner) descent() bool {
	return (strings.HasPrefix(s.rest, "..") && s.take(".")) || (strings.HasPrefix(s.rest, ".**.") && s.take(".**"))
}

func (s *scanner) step() Matcher {
	if s.take(".[") || s.take("[") {
		defer s.expect("]")
		return s.bracket()
	}
	s.expect(".")
	if step, ok := s.glob("/"); ok {
		return step
	}
	return keyStep(s.name())
}

// glob reads an unquoted word with a "*", if one is next. punctuation lists the
// characters that it may have beyond a plain key's.
func (s *scanner) glob(punctuation string) (step Matcher, ok bool) {
	end := plainPrefix(s.rest)
	for end < len(s.rest) && strings.Contains("*?"+punctuation, s.rest[end:end+1]) {
		end += 1 + plainPrefix(s.rest[end+1:])
	}
	switch word := s.rest[:end]; {
	case !strings.Contains(word, "*"):
		return Matcher{}, false
	case word == "*":
		s.cut(end)
		return anyStep, true
	}
	return Matcher{glob: s.cut(end), index: Absent}, true
}

func (s *scanner) fail(want string) {
	if s.err == nil {
		s.err = fmt.Errorf(`at character %d: expected %s (write a key with dots or slashes as ["example.com/key"])`, len(s.text)-len(s.rest)+1, want)
	}
}

func (s *scanner) take(prefix string) bool {
	var found bool
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

func (s *scanner) expect(prefix string) {
	if !s.take(prefix) {
		s.fail(strconv.Quote(prefix))
	}
}

func (s *scanner) skipSpace() { s.rest = strings.TrimLeft(s.rest, " ") }

func (s *scanner) atQuote() bool {
	return strings.HasPrefix(s.rest, `"`) || strings.HasPrefix(s.rest, "'")
}

func (s *scanner) cut(n int) string {
	word := s.rest[:n]
	s.rest = s.rest[n:]
	return word
}

func (s *scanner) name() string {
	if s.atQuote() {
		return s.quoted()
	}
	word := s.cut(plainPrefix(s.rest))
	if word == "" {
		s.fail("a key")
	}
	return word
}

func (s *scanner) quoted() string {
	quote := s.rest[0]
	for i := 1; i < len(s.rest); i++ {
		switch {
		case s.rest[i] == '\\' && quote == '"':
			i++
		case s.rest[i] == quote && quote == '\'':
			return s.cut(i + 1)[1:i]
		case s.rest[i] == quote:
			v, err := tree.ParseLike(s.cut(i+1), nil)
			if err != nil {
				s.fail("a JSON string")
			}
			text, _ := v.(string)
			return text
		}
	}
	s.fail("a closing quote")
	return ""
}

func (s *scanner) bracket() Matcher {
	if s.skipSpace(); strings.HasPrefix(s.rest, "]") {
		return anyStep
	}
	if step, ok := s.glob("/.:"); ok {
		return step
	}
	quoted := s.atQuote()
	name := s.name()
	if s.skipSpace(); strings.HasPrefix(s.rest, "]") {
		if quoted {
			return keyStep(name)
		}
		index, ok := parseIndex(name)
		if !ok {
			s.fail(`an index, a quoted key or a filter such as name="app"`)
		}
		return Matcher{index: index}
	}
	step := Matcher{index: Absent}
	for s.err == nil {
		s.skipSpace()
		s.expect("=")
		s.take("=")
		step.Filter = append(step.Filter, Term{Key: name, Value: s.value()})
		if s.skipSpace(); !s.take(",") {
			break
		}
		s.skipSpace()
		name = s.name()
	}
	return step
}

// value reads a filter's value. Quotes are optional, since shells remove them.
func (s *scanner) value() any {
	if s.skipSpace(); s.atQuote() {
		return s.quoted()
	}
	word := strings.TrimSpace(s.cut(max(strings.IndexAny(s.rest, ",]"), 0)))
	if word == "" {
		s.fail("a value and a closing ]")
	}
	if v, err := tree.ParseLike(word, nil); err == nil && !tree.IsContainer(v) {
		return v
	}
	return word
}
