// Package rulefile reads a file that people write to configure livediff. Each
// error starts with filename:line:column.
package rulefile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/document"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// MaxBytes limits a file. With its aliases expanded it may have twice as many.
const MaxBytes = 4 << 20

// Format is what differs between kinds of file.
type Format struct {
	// Verbatim reads each scalar except null as the string that it is written as.
	Verbatim bool
	// Suggest returns the known key that an unknown one was meant as, or "". It may be nil.
	Suggest func(key string, known []string) string
}

type file struct {
	Format
	name   string
	origin document.Origin
}

// Node is a value of a file, which is nil if it is absent or null.
type Node struct {
	Value any
	file  *file
	at    paths.Path
}

// Read returns the root of the one YAML or JSON document in data.
func (f Format) Read(name string, data []byte) (Node, error) {
	if len(data) > MaxBytes {
		return Node{}, fmt.Errorf("%s: larger than %d MiB", name, MaxBytes>>20)
	}
	text, err := document.ReadText(bytes.NewReader(data), int64(len(data)), MaxBytes)
	if err != nil {
		return Node{}, fmt.Errorf("%s: %w", name, err)
	}
	parse := document.Parse
	if f.Verbatim {
		parse = document.ParseVerbatim
	}
	parsed := parse(text, 2*MaxBytes)
	source := &file{f, name, parsed.Origin}
	if parsed.Failure != nil {
		return Node{}, source.errorAt(parsed.Failure.At, parsed.Failure.Err)
	}
	for _, remark := range parsed.Remarks {
		if errors.Is(remark.Err, document.ErrRepeatedKey) {
			return Node{}, source.errorAt(remark.At, errors.New("a key is repeated here, which would drop its first value"))
		}
	}
	return Node{Value: parsed.Value, file: source}, nil
}

func (f *file) errorAt(at document.Place, err error) error {
	return fmt.Errorf("%s:%d:%d: %w", f.name, at.Line, at.Column, err)
}

// Key returns a member of a map.
func (n Node) Key(key string) Node {
	return Node{tree.Get(n.Value, key), n.file, append(slices.Clip(n.at), paths.Field(key))}
}

// Has reports whether a map has a key, even with nothing after it.
func (n Node) Has(key string) bool {
	_, found := tree.GetMap(n.Value)[key]
	return found
}

// Items returns the items of a list.
func (n Node) Items() []Node {
	values, _ := n.Value.([]any)
	items := make([]Node, len(values))
	for i, value := range values {
		items[i] = Node{value, n.file, append(slices.Clip(n.at), paths.Item(i))}
	}
	return items
}

// Name returns what messages call the value.
func (n Node) Name() string {
	if len(n.at) == 0 {
		return "the file"
	}
	return strings.TrimPrefix(n.at.String(), ".")
}

// Line returns filename:line.
func (n Node) Line() string { return fmt.Sprintf("%s:%d", n.file.name, n.place().Line) }

// Errorf places an error where the value, or its nearest ancestor, is written.
func (n Node) Errorf(format string, args ...any) error {
	return n.file.errorAt(n.place(), fmt.Errorf(format, args...))
}

func (n Node) place() document.Place { return n.file.origin.Descend(n.at.Pointer()).At }
