package cel

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
)

// kubernetesFunctions reimplements Kubernetes' CEL libraries, since k8s.io/apiserver
// requires k8s.io/api and client-go.
func kubernetesFunctions() []cel.EnvOption {
	return slices.Concat(listFunctions(), regexFunctions(), urlFunctions(), addressFunctions(),
		quantityFunctions(), semverFunctions(), formatFunctions())
}

// opaqueType is a CEL type whose values are Go values of type T.
type opaqueType[T any] struct {
	*cel.Type
	equal func(a, b T) bool
}

func newOpaqueType[T any](name string, equal func(a, b T) bool) *opaqueType[T] {
	return &opaqueType[T]{cel.OpaqueType(name), equal}
}

func (t *opaqueType[T]) of(value T) ref.Val { return opaque[T]{t, value} }

// parser declares name(string), which gives a value of the type, and
// predicate(string), which tells whether it would.
func (t *opaqueType[T]) parser(name, predicate string, parse func(string) (T, error)) []cel.EnvOption {
	return []cel.EnvOption{
		function(name, t.Type, func(args ...ref.Val) ref.Val { return t.parsed(parse(text(args[0]))) }, cel.StringType),
		function(predicate, cel.BoolType, func(args ...ref.Val) ref.Val { return parses(parse(text(args[0]))) }, cel.StringType),
	}
}

func (t *opaqueType[T]) parsed(value T, err error) ref.Val {
	switch {
	case errors.Is(err, errTooCostly):
		return types.WrapErr(err)
	case err != nil:
		return fault("a string is not a valid " + t.TypeName())
	}
	return t.of(value)
}

func parses[T any](_ T, err error) ref.Val {
	if errors.Is(err, errTooCostly) {
		return types.WrapErr(err)
	}
	return types.Bool(err == nil)
}

// getter declares a method without arguments.
func (t *opaqueType[T]) getter(name string, result *cel.Type, get func(T) any) cel.EnvOption {
	return method(name, result, func(args ...ref.Val) ref.Val {
		return types.DefaultTypeAdapter.NativeToValue(get(args[0].Value().(T)))
	}, t.Type)
}

// ordering declares the methods that compare two values.
func (t *opaqueType[T]) ordering(compare func(a, b T) int) []cel.EnvOption {
	order := func(args []ref.Val) int { return compare(args[0].Value().(T), args[1].Value().(T)) }
	return []cel.EnvOption{
		method("compareTo", cel.IntType, func(args ...ref.Val) ref.Val { return types.Int(order(args)) }, t.Type, t.Type),
		method("isLessThan", cel.BoolType, func(args ...ref.Val) ref.Val { return types.Bool(order(args) < 0) }, t.Type, t.Type),
		method("isGreaterThan", cel.BoolType, func(args ...ref.Val) ref.Val { return types.Bool(order(args) > 0) }, t.Type, t.Type),
	}
}

type opaque[T any] struct {
	typ   *opaqueType[T]
	value T
}

func (o opaque[T]) Type() ref.Type { return o.typ.Type }
func (o opaque[T]) Value() any     { return o.value }

func (o opaque[T]) Equal(other ref.Val) ref.Val {
	twin, ok := other.(opaque[T])
	return types.Bool(ok && o.typ.equal(o.value, twin.value))
}

func (o opaque[T]) ConvertToNative(to reflect.Type) (any, error) {
	return nil, fmt.Errorf("%s does not convert to %s", o.typ.Type, to)
}

func (o opaque[T]) ConvertToType(to ref.Type) ref.Val {
	if to == types.TypeType {
		return o.typ.Type
	}
	return types.NoSuchOverloadErr()
}

// function declares name(params...). cel-go calls it only with arguments of those types.
func function(name string, result *cel.Type, call func(...ref.Val) ref.Val, params ...*cel.Type) cel.EnvOption {
	return cel.Function(name, cel.Overload(fmt.Sprint(name, params), params, result, cel.FunctionBinding(call)))
}

// method declares params[0].name(params[1:]...).
func method(name string, result *cel.Type, call func(...ref.Val) ref.Val, params ...*cel.Type) cel.EnvOption {
	return cel.Function(name, cel.MemberOverload(fmt.Sprint(".", name, params), params, result, cel.FunctionBinding(call)))
}

func text(v ref.Val) string { return string(v.(types.String)) }
