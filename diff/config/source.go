package config

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/livediff/livediff/internal/document"
	"github.com/livediff/livediff/internal/tree/paths"
)

const (
	maxBytes         = 4 << 20
	maxExpandedBytes = 2 * maxBytes // with aliases
)

var errRepeated = errors.New("a key is repeated here, which would drop its first value")

// source is a rule file's values, and where each was written.
type source struct {
	name   string
	root   any
	origin document.Origin
}

func readSource(name string, data []byte) (*source, error) {
	if len(data) > maxBytes {
		return nil, fmt.Errorf("%s: larger than %d MiB", name, maxBytes>>20)
	}
	text, err := document.ReadText(bytes.NewReader(data), int64(len(data)), maxBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	parsed := document.Parse(text, maxExpandedBytes)
	s := &source{name: name, root: parsed.Value, origin: parsed.Origin}
	if parsed.Failure != nil {
		return nil, s.errorAt(parsed.Failure.At, parsed.Failure.Err)
	}
	for _, remark := range parsed.Remarks {
		if errors.Is(remark.Err, document.ErrRepeatedKey) {
			return nil, s.errorAt(remark.At, errRepeated)
		}
	}
	return s, nil
}

// errorf places an error where a value, or its nearest ancestor, is written.
func (s *source) errorf(at paths.Path, format string, args ...any) error {
	return s.errorAt(s.origin.Descend(at.Pointer()).At, fmt.Errorf(format, args...))
}

func (s *source) errorAt(at document.Place, err error) error {
	return fmt.Errorf("%s:%d:%d: %w", s.name, at.Line, at.Column, err)
}
