package argocd

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/livediff/livediff/diff/manifest"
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

func (s setting) keys() []string { return slices.Sorted(maps.Keys(as[tree.Map](s, "a map"))) }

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

// embedded reads the YAML that a string holds. It wraps it in an object, to get package
// manifest's parser and limits.
func (s setting) embedded() setting {
	const envelope, envelopeLines, maxBytes = "apiVersion: v1\nkind: Setting\nvalue:\n", 3, 4 << 20
	var text strings.Builder
	text.WriteString(envelope)
	begun := false
	for line := range strings.Lines(s.text()) {
		content := strings.TrimSpace(line)
		if content == "---" && !begun {
			line = "\n"
		} else if content != "" && content[0] != '#' {
			begun = true
		}
		text.WriteString(" " + line)
	}
	s.value = nil
	set, err := manifest.Read(s.path, strings.NewReader(text.String()), manifest.Options{MaxStreamBytes: maxBytes})
	var failure *manifest.Error
	switch {
	case errors.As(err, &failure):
		s.fail(fmt.Errorf("line %d: %w", max(failure.Position.Line-envelopeLines, 1), failure.Err))
	case len(set.Objects) != 1 || len(set.Objects[0].Object) != envelopeLines:
		s.fail(errors.New("expected one YAML document"))
	default:
		s.value = set.Objects[0].Object["value"]
	}
	return s
}
