// Package manifest reads Kubernetes objects from files, folders and streams,
// and remembers where each of their fields was written.
//
//	set, err := manifest.Load(manifest.Options{}, "testdata/app")
//	for _, obj := range set.Objects {
//		fmt.Println(obj.GetKind(), obj.GetName())
//	}
//
// YAML means what it means to kubectl. Nothing is dropped silently: whatever
// does not become an object is a [Note] or an [Error], and neither quotes the
// input, which may hold Secrets.
package manifest

import (
	"errors"
	"io"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/document"
	"github.com/livediff/livediff/internal/object"
)

const defaultMaxStreamBytes = 1 << 30

// Options adjusts [Load] and [Read]. The zero value is ready to use.
type Options struct {
	// MaxStreamBytes limits each file or stream, with YAML aliases counted as
	// expanded. Zero means 1 GiB.
	MaxStreamBytes int64
	// AllowEmpty accepts input that holds no object. See [ErrEmpty].
	AllowEmpty bool
	// Stdin is what the path "-" reads. Nil means [os.Stdin].
	Stdin io.Reader
	// ShareValues lets equal maps and lists be one and the same, which saves
	// most of a large dump's memory. DeepCopy an object before you modify it.
	// No package of this module modifies its input.
	ShareValues bool
	// Kustomize builds a folder that has a kustomization; kustomize.Build fits.
	// If it is nil, and for [LoadFS], such a folder is read like any other.
	Kustomize func(folder string, opts Options) (*Build, error)
}

var (
	// ErrEmpty reports input with no object in it, which is what a failed
	// render looks like. An empty List is an answer from a cluster and not an
	// error; so is the empty file that kubectl diff writes for an absent object.
	ErrEmpty = errors.New("no Kubernetes objects found")
	// ErrStreamLimit reports a file or stream past [Options.MaxStreamBytes].
	ErrStreamLimit = document.ErrStreamLimit
)

// Error is a file, document or List item that could not be read.
type Error struct {
	Position diff.Position // Line is zero when the whole file is meant
	Err      error
}

func (e *Error) Error() string { return e.Position.String() + ": " + e.Err.Error() }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// Note tells of input that was skipped, or read in a way that may surprise.
type Note struct {
	Position diff.Position // Line is zero when the whole file is meant
	Message  string
}

func (n Note) String() string { return n.Position.String() + ": " + n.Message }

// Set is what was read. Its methods are safe for concurrent use.
type Set struct {
	// Objects are in input order, with Lists flattened and duplicates kept.
	// Their values are nil, bool, int64, float64, string, []any and map[string]any.
	Objects []*unstructured.Unstructured
	Notes   []Note
	// Coverage is nil unless the input has a dump that the kubectl plugin saved.
	Coverage *Coverage

	origins map[*unstructured.Unstructured]origin
	// absence records that a cluster answered "no such objects".
	absence bool
}

// Load reads each path: a file, a pipe, "-" for standard input, or a folder.
// A folder is read recursively in name order, and what is not a manifest in it
// is skipped with a note.
//
// The Set is never nil. It holds every object that could be read, even when
// the error, which joins one [*Error] for each failure, is not nil.
func Load(opts Options, paths ...string) (*Set, error) {
	l := newLoader(opts)
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = l.loadPath(path)
	}
	return l.finish(strings.Join(names, ", "))
}

// Read reads one stream of YAML or JSON, which positions and errors call name.
// Its results are those of [Load].
func Read(name string, r io.Reader, opts Options) (*Set, error) {
	l := newLoader(opts)
	l.loadStream(source{name: name}, r, 0)
	return l.finish(name)
}

// Locate returns where the field at a JSON pointer is written, or its nearest
// ancestor if the field is absent or inside managedFields. The pointer "" is the
// object itself. The position is zero unless obj is one of the pointers in s.Objects.
// It fits [diff.Options.Locate].
func (s *Set) Locate(obj *unstructured.Unstructured, pointer string) diff.Position {
	o, ok := s.origins[obj]
	if !ok {
		return diff.Position{}
	}
	if o.built != nil {
		return o.built.Locate(obj, pointer)
	}
	return position(o.file, o.Descend(pointer).At)
}

// origin says where an object and its fields were written.
type origin struct {
	file string
	document.Origin
	// built takes their place for an object that kustomize made.
	built *Build
	chart *object.ChartSource
}

func position(file string, at document.Place) diff.Position {
	return diff.Position{File: file, Line: int(at.Line), Column: int(at.Column)}
}

// loader gathers the results of all the streams of one call.
type loader struct {
	opts   Options
	files  fileSystem
	reader document.Reader
	set    *Set
	errs   []error
	// kustomizations holds the folders that are still to be built.
	kustomizations []string
	// schemas is nil unless they are looked for.
	schemas *Schemas
}

func newLoader(opts Options) *loader {
	if opts.MaxStreamBytes <= 0 {
		opts.MaxStreamBytes = defaultMaxStreamBytes
	}
	return &loader{
		opts:   opts,
		files:  hostFiles{},
		reader: document.Reader{Limit: opts.MaxStreamBytes, Share: opts.ShareValues},
		set:    &Set{origins: map[*unstructured.Unstructured]origin{}},
	}
}

func (l *loader) fail(at diff.Position, err error) {
	l.errs = append(l.errs, &Error{Position: at, Err: err})
}

func (l *loader) note(at diff.Position, message string) {
	l.set.Notes = append(l.set.Notes, Note{Position: at, Message: message})
}

func (l *loader) finish(name string) (*Set, error) {
	if len(l.errs) == 0 && len(l.set.Objects) == 0 && !l.set.absence && !l.opts.AllowEmpty {
		l.fail(diff.Position{File: name}, ErrEmpty)
	}
	return l.set, errors.Join(l.errs...)
}
