package cel

import (
	"errors"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/livediff/livediff/internal/tree"
)

func parseQuantity(s string) (resource.Quantity, error) {
	// tree.Quantity has the limits, but is stricter than the server about digits.
	if _, err := tree.Quantity("0" + strings.TrimLeft(s, "+-")); errors.Is(err, tree.ErrQuantityLimit) {
		return resource.Quantity{}, errTooCostly
	}
	return resource.ParseQuantity(s)
}

func quantityFunctions() []cel.EnvOption {
	t := newOpaqueType("quantity", resource.Quantity.Equal)
	options := slices.Concat(
		t.parser("quantity", "isQuantity", parseQuantity),
		t.ordering(func(a, b resource.Quantity) int { return a.Cmp(b) }),
		[]cel.EnvOption{
			function("sign", cel.IntType, func(args ...ref.Val) ref.Val {
				q := args[0].Value().(resource.Quantity)
				return types.Int(q.Sign())
			}, t.Type),
			t.getter("asApproximateFloat", cel.DoubleType, func(q resource.Quantity) any { return q.AsApproximateFloat64() }),
			t.getter("isInteger", cel.BoolType, func(q resource.Quantity) any {
				_, ok := q.AsInt64()
				return ok
			}),
			t.getter("asInteger", cel.IntType, func(q resource.Quantity) any {
				if whole, ok := q.AsInt64(); ok {
					return whole
				}
				return fault("a quantity is not an integer")
			}),
		})
	arithmetic := func(name string, operate func(*resource.Quantity, resource.Quantity)) {
		call := func(args ...ref.Val) ref.Val {
			result := args[0].Value().(resource.Quantity).DeepCopy()
			operand, ok := args[1].Value().(resource.Quantity)
			if !ok {
				operand = *resource.NewQuantity(args[1].Value().(int64), resource.DecimalExponent)
			}
			operate(&result, operand)
			return t.of(result)
		}
		options = append(options, method(name, t.Type, call, t.Type, t.Type), method(name, t.Type, call, t.Type, cel.IntType))
	}
	arithmetic("add", (*resource.Quantity).Add)
	arithmetic("sub", (*resource.Quantity).Sub)
	return options
}

func semverFunctions() []cel.EnvOption {
	t := newOpaqueType("semantic version", semver.Version.EQ)
	parse := func(args []ref.Val) (semver.Version, error) {
		// Unlike ParseTolerant, the server trims no spaces.
		if s := text(args[0]); args[1] == types.True && s == strings.TrimSpace(s) {
			return semver.ParseTolerant(s)
		}
		return semver.Parse(text(args[0]))
	}
	return slices.Concat(t.parser("semver", "isSemver", semver.Parse), t.ordering(semver.Version.Compare), []cel.EnvOption{
		function("semver", t.Type, func(args ...ref.Val) ref.Val { return t.parsed(parse(args)) }, cel.StringType, cel.BoolType),
		function("isSemver", cel.BoolType, func(args ...ref.Val) ref.Val { return parses(parse(args)) }, cel.StringType, cel.BoolType),
		t.getter("major", cel.IntType, func(v semver.Version) any { return int64(v.Major) }),
		t.getter("minor", cel.IntType, func(v semver.Version) any { return int64(v.Minor) }),
		t.getter("patch", cel.IntType, func(v semver.Version) any { return int64(v.Patch) }),
	})
}
