package difftest

import (
	"errors"
	"go/token"
	"reflect"
	"slices"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/mask"
	"github.com/livediff/livediff/internal/tree"
)

const transformName = "difftest.Equate"

// Equate returns an option that compares objects by their canonical form: values and pointers
// of [unstructured.Unstructured], and of any struct with a TypeMeta and an ObjectMeta, such as
// corev1.Secret. An object with no canonical form, such as a malformed one, is equal only to
// an identical one, and the output says what is wrong with it. With bad options, such as a
// malformed rule, no objects are equal, and the output says why.
//
// Secret values are compared, and [cmp.Diff] does not print them. To that end
// the option replaces the whole of a compared value that holds any, so it cannot
// be combined with another transformer of that value: sort a slice of objects
// beforehand, not with cmpopts.SortSlices. It cannot reach an object that cmp
// prints without comparing it: one behind an unexported field, or one compared
// with an untyped nil.
func Equate(opts Options) cmp.Option {
	e := &equater{Options: opts}
	if compiled, err := opts.compile(); err != nil {
		e.fault = badOptions(err.Error())
	} else {
		e.masks = mask.NewSet(compiled, (*catalog.Set)(opts.Schemas))
	}
	return cmp.Options{
		cmp.FilterPath(e.needsReplacing, cmp.Transformer(transformName, e.replaced)),
		cmp.FilterPath(endsAtTyped, cmp.Transformer(transformName, e.untyped)),
	}
}

type equater struct {
	Options
	masks        *mask.Set
	fault        badOptions
	placeholders placeholders
}

// badOptions is an error's text that equals nothing, so that cmp prints it.
type badOptions string

// Equal is how cmp compares.
func (badOptions) Equal(badOptions) bool { return false }

func endsAtTyped(path cmp.Path) bool { return isTyped(pointee(path.Last().Type())) }

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// needsReplacing is true of an Unstructured, and of anything that holds a secret object:
// cmp prints an element that only one side has without applying any option to it.
func (e *equater) needsReplacing(path cmp.Path) bool {
	if isTransformed(path) || endsAtTyped(path) {
		return false
	}
	if pointee(path.Last().Type()) == unstructuredType() {
		return true
	}
	x, y := path.Last().Values()
	return holdsObject(x, e.mayHaveSecret) || holdsObject(y, e.mayHaveSecret)
}

// replaced returns a value of the same type in which no object can show a secret.
func (e *equater) replaced(value any) any {
	if value == nil {
		return nil
	}
	return replaceObjects(reflect.ValueOf(value), func(obj reflect.Value) reflect.Value {
		switch {
		case obj.Type() == unstructuredType():
			return reflect.ValueOf(e.comparedForm(obj))
		case e.mayHaveSecret(obj):
			return e.placeholders.add(obj)
		}
		return obj
	}).Interface()
}

// untyped returns the compared form of a typed object, or of the one that it is a placeholder for.
func (e *equater) untyped(value any) any {
	obj := reflect.Indirect(reflect.ValueOf(value))
	if !obj.IsValid() {
		return nil
	}
	return e.comparedForm(e.placeholders.original(obj)).Object
}

// isTransformed reports whether an earlier transform reached the end of path.
func isTransformed(path cmp.Path) bool {
	for _, step := range slices.Backward(path) {
		switch step := step.(type) {
		case cmp.Transform:
			if step.Name() == transformName {
				return true
			}
		case cmp.StructField:
			if !token.IsExported(step.Name()) {
				return false
			}
		}
	}
	return false
}

func (e *equater) mayHaveSecret(obj reflect.Value) bool {
	f, err := e.forms(obj)
	return err != nil || !tree.Equal(f.shown, f.masked)
}

// forms masks the second form as a report would.
func (e *equater) forms(obj reflect.Value) (forms, error) {
	if e.fault != "" {
		return forms{}, errors.New(string(e.fault))
	}
	converted, err := e.convert(obj)
	if err != nil {
		return forms{}, err
	}
	secrets := e.masks.ForObject(converted)
	f, err := newSteadier(e.Options).forms(converted)
	f.masked, _ = secrets.Objects(f.masked, nil)
	return f, secrets.Error(err)
}

func (e *equater) comparedForm(obj reflect.Value) unstructured.Unstructured {
	switch f, err := e.forms(obj); {
	case e.fault != "":
		return unstructured.Unstructured{Object: tree.Map{"error": e.fault}}
	case err != nil:
		return unstructured.Unstructured{Object: tree.Map{"error": err.Error(), "object": seal(obj.Interface())}}
	default:
		return unstructured.Unstructured{Object: tree.GetMap(sealSecrets(f.shown, f.masked))}
	}
}
