package diff

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/normalize"
)

// OptionError is the error of [New].
type OptionError struct {
	// Option is the name of the faulty field of [Options].
	Option string
	Err    error
}

func (e *OptionError) Error() string { return "Options." + e.Option + ": " + e.Err.Error() }

// Unwrap returns the cause.
func (e *OptionError) Unwrap() error { return e.Err }

// check finds the first fault in the options that need no parsing.
func (o *Options) check() error {
	for _, fault := range []OptionError{
		{"Mode", o.Mode.validate()},
		{"Deployer", o.Deployer.validate()},
		{"FieldManager", o.checkFieldManager()},
		{"Namespace", checkNamespace(o.Namespace)},
		{"Scheme", errorIf(isNilPointer(o.Scheme), "it is a nil pointer")},
		{"CEL", errorIf(o.CEL != nil && reflect.ValueOf(*o.CEL).IsZero(), "it is empty: make it with cel.New")},
		{"Admission", errorIf(o.Admission != nil && reflect.ValueOf(*o.Admission).IsZero(), "it is empty: make it with admission.New")},
		{"Exclude", errorIf(slices.ContainsFunc(o.Exclude, selectsAll), "an empty selector would leave out every object")},
		{"Health", errorIf(slices.ContainsFunc(o.Health, func(f health.Func) bool { return f == nil }), "a check is nil")},
	} {
		if fault.Err != nil {
			return &fault
		}
	}
	return nil
}

// maxFieldManager is the server's limit, in bytes.
const maxFieldManager = 128

func (o *Options) checkFieldManager() error {
	if o.Mode == Update && o.FieldManager == "" && o.Deployer == "" && o.Policy == nil {
		return errUpdaterUnnamed
	}
	if len(o.FieldManager) > maxFieldManager || strings.ContainsFunc(o.FieldManager, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return fmt.Errorf("a server takes a field manager of up to %d bytes, all printable", maxFieldManager)
	}
	return nil
}

func checkNamespace(name string) error {
	if name != "" && len(validation.IsDNS1123Label(name)) > 0 {
		return fmt.Errorf("no namespace can be named %q: use up to 63 lower-case letters, digits and inner hyphens", name)
	}
	return nil
}

func selectsAll(s normalize.Selector) bool {
	return len(s.Groups)+len(s.Kinds)+len(s.Namespaces)+len(s.Names)+len(s.Labels) == 0
}

func isNilPointer(v any) bool {
	value := reflect.ValueOf(v)
	return value.Kind() == reflect.Pointer && value.IsNil()
}

func errorIf(isFaulty bool, message string) error {
	if isFaulty {
		return errors.New(message)
	}
	return nil
}
