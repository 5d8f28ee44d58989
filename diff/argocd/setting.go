package argocd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/document"
	"github.com/livediff/livediff/internal/tree"
)

// setting is a value in one of the two objects, and its name for messages.
// Reading it as the wrong type fails the loader and gives the zero value.
type setting struct {
	loader       *loader
	source, path string
	value        any
}

func (l *loader) setting(source, path string, value any) setting {
	s := setting{loader: l, source: source, path: path}
	var err error
	if s.value, err = tree.Coerce(value); err != nil {
		s.fail(err)
	}
	return s
}

func (s setting) String() string { return strings.TrimSpace(s.source + " " + s.path) }

func (s setting) absent() bool { return s.value == nil }

func (s setting) fail(err error) { s.loader.fail(fmt.Errorf("%s: %w", s, err)) }

func (s setting) unused(reason string) {
	s.loader.Unused = append(s.loader.Unused, s.String()+": "+reason)
}

func as[T any](s setting, want string) T {
	typed, ok := s.value.(T)
	if !ok && !s.absent() {
		s.fail(fmt.Errorf("must be %s, not %s", want, tree.Describe(s.value)))
	}
	return typed
}

func (s setting) text() string { return as[string](s, "a string") }

func (s setting) get(key string) setting {
	return s.loader.setting(s.source, strings.TrimPrefix(s.path+"."+key, "."), as[tree.Map](s, "a map")[key])
}

func (s setting) keys() []string { return tree.SortedKeys(as[tree.Map](s, "a map")) }

// only reports every key but the known ones as unused.
func (s setting) only(known ...string) {
	for _, key := range s.keys() {
		if !slices.Contains(known, key) {
			s.get(key).unused(unknownSetting)
		}
	}
}

func (s setting) items() []setting {
	list := as[[]any](s, "a list")
	items := make([]setting, len(list))
	for i, item := range list {
		items[i] = s.loader.setting(s.source, fmt.Sprintf("%s[%d]", s.path, i), item)
	}
	return items
}

// embedded reads the YAML that a string holds.
func (s setting) embedded() setting {
	const maxBytes = 4 << 20
	text, err := document.ReadText(strings.NewReader(s.text()), 0, maxBytes)
	parsed := document.Parse(text, maxBytes)
	if parsed.Failure != nil {
		err = fmt.Errorf("line %d: %w", parsed.Failure.At.Line, parsed.Failure.Err)
	}
	if s.value = parsed.Value; err != nil {
		s.fail(err)
	}
	return s
}
