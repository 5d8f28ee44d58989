package diff

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/base/guard"
	"github.com/livediff/livediff/internal/object"
)

// role says which side an object was given as.
type role string

const (
	desiredRole   role = "desired"
	liveRole      role = "live"
	inventoryRole role = "inventory"
)

// input is one of the caller's objects. The zero value is an absent one.
type input struct {
	object.Object
	source *unstructured.Unstructured
	role   role
	index  int   // in the caller's list
	err    error // from reading the envelope
}

func readInput(source *unstructured.Unstructured, as role) input {
	in := input{source: source, role: as}
	if source != nil {
		in.Object, in.err = object.Read(source.Object)
	}
	return in
}

func (in *input) exists() bool { return in.source != nil }

func (in *input) fault(err error) error { return &inputError{in.source, in.role, err} }

// inputError is a fault in one of the two objects, until describe words it.
type inputError struct {
	source *unstructured.Unstructured
	role   role
	err    error
}

func (e *inputError) Error() string { return e.err.Error() }
func (e *inputError) Unwrap() error { return e.err }

// describe puts the file and the object before an error.
func (d *Differ) describe(err error, result *Result) error {
	if described := (*Error)(nil); errors.As(err, &described) && described.Key == result.Key {
		return described
	}
	var inInput *inputError
	if !errors.As(err, &inInput) {
		return &Error{Key: result.Key, Position: result.Position, Err: err}
	}
	var finding canon.Finding
	if envelope := (*object.EnvelopeError)(nil); !errors.As(err, &finding) && errors.As(err, &envelope) {
		finding.Path = envelope.Path
	}
	return &Error{
		Key: result.Key, InLive: inInput.role == liveRole, Path: pathOf(finding.Path), Position: d.locate(inInput.source, finding.Path.Pointer()),
		Err: errorOf(ErrMalformed, "%s object: %w", inInput.role, inInput.err), // the caller's error must not hold the object
	}
}

func (d *Differ) locate(obj *unstructured.Unstructured, pointer string) (position Position) {
	if d.options.Locate == nil || obj == nil {
		return Position{}
	}
	if err := guard.Run(func() error { position = d.options.Locate(obj, pointer); return nil }); err != nil {
		return Position{File: "(Options.Locate: " + err.Error() + ")"}
	}
	return position
}

// origin names where an object of a set came from.
func (d *Differ) origin(in *input) string {
	if position := d.locate(in.source, ""); position.File != "" {
		return position.String()
	}
	return fmt.Sprintf("%s[%d]", in.role, in.index)
}
