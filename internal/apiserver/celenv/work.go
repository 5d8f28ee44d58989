package celenv

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/google/cel-go/common/functions"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/interpreter"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/livediff/livediff/internal/tree"
)

// MaxWork bounds the bytes that the calls in one Scope read and write. The server's cost is no
// bound: it is counted after a call, and prices many calls by less than they do.
const MaxWork = 64 << 20

// itemWork is what an item of a list or a map counts for, beyond its text.
const itemWork = 16

// bindings holds the implementations of Base's functions, by name and by overload.
var bindings = sync.OnceValue(func() map[string]*functions.Overload {
	all := map[string]*functions.Overload{}
	for _, function := range Base().Functions() {
		bound, _ := function.Bindings() // Base has been validated
		for _, overload := range bound {
			all[overload.Operator] = overload
		}
	}
	// The interpreter has these two built in.
	all[operators.Equals] = &functions.Overload{Binary: func(a, b ref.Val) ref.Val { return equals(a, b, true) }}
	all[operators.NotEquals] = &functions.Overload{Binary: func(a, b ref.Val) ref.Val { return equals(a, b, false) }}
	return all
})

// equals is == or !=. cel-go's own give an answer although a list or a map has an Unknown in it.
func equals(a, b ref.Val, wantEqual bool) ref.Val {
	if holdsUnknown(a) || holdsUnknown(b) {
		return Unknown
	}
	return types.Bool((types.Equal(a, b) == types.True) == wantEqual)
}

func holdsUnknown(v ref.Val) bool {
	if container, ok := v.(traits.Iterable); ok {
		mapper, isMap := v.(traits.Mapper)
		for items := container.Iterator(); items.HasNext() == types.True; {
			if item := items.Next(); holdsUnknown(item) || isMap && holdsUnknown(mapper.Get(item)) {
				return true
			}
		}
	}
	return types.IsUnknown(v)
}

// soleOverloads gives a call its price where no types were checked: cel-go prices by overload.
var soleOverloads = sync.OnceValue(func() map[string]string {
	sole := map[string]string{overloads.Matches: overloads.MatchesString}
	for name, function := range Base().Functions() {
		if declared := function.OverloadDecls(); len(declared) == 1 {
			sole[name] = declared[0].ID()
		}
	}
	return sole
})

// meteredCall pays for a call before it is made.
type meteredCall struct {
	interpreter.InterpretableCall
	args     []interpreter.InterpretableV2
	binding  *functions.Overload
	overload string
}

func meter(step interpreter.InterpretableV2) interpreter.InterpretableV2 {
	call, ok := step.(interpreter.InterpretableCall)
	if !ok {
		return step
	}
	binding, args := cmp.Or(bindings()[call.OverloadID()], bindings()[call.Function()]), slices.Clone(call.Args())
	switch call.Function() {
	case operators.LogicalNot, "type", "dyn", "value", "hasValue", "first", "last", "optional.of", "optional.ofNonZeroValue":
		return step
	case operators.Equals, operators.NotEquals:
		if slices.ContainsFunc(args, isScalarConstant) {
			return step
		}
	case "matches", "find", "findAll":
		if len(args) < 2 {
			return step
		}
		if constant, ok := args[1].(interpreter.InterpretableConst); ok && call.Function() == "matches" {
			if pattern, err := regexp.Compile(text(constant.Value())); err == nil {
				binding = &functions.Overload{OperandTrait: traits.MatcherType, Binary: func(s, _ ref.Val) ref.Val {
					return types.Bool(pattern.MatchString(text(s)))
				}}
			}
		}
		// cel-go would replace a call whose pattern is a constant.
		args[1] = struct{ interpreter.InterpretableV2 }{args[1]}
	}
	if binding == nil || binding.NonStrict || len(args) == 0 {
		return step
	}
	return &meteredCall{call, args, binding, cmp.Or(call.OverloadID(), soleOverloads()[call.Function()])}
}

func (c *meteredCall) Args() []interpreter.InterpretableV2 { return c.args }

func (c *meteredCall) OverloadID() string { return c.overload }

func (c *meteredCall) Eval(variables interpreter.Activation) ref.Val {
	return c.Exec(interpreter.AsFrame(variables))
}

func (c *meteredCall) Exec(variables *interpreter.ExecutionFrame) ref.Val {
	args := make([]ref.Val, len(c.args))
	for i, arg := range c.args {
		args[i] = arg.Exec(variables)
	}
	if i := slices.IndexFunc(args, types.IsUnknownOrError); i >= 0 {
		return args[i]
	}
	// There is no scope while cel-go folds constants.
	if found, ok := variables.ResolveName(scopeName); ok {
		if leastCost(c.Function(), args) > celconfig.PerCallLimit {
			panic(interpreter.EvalCancelledError{Cause: interpreter.CostLimitExceeded})
		}
		found.(*Scope).spend(work(c.Function(), args))
	}
	switch b := c.binding; {
	case b.OperandTrait != 0 && !args[0].Type().HasTrait(b.OperandTrait):
	case len(args) == 1 && b.Unary != nil:
		return b.Unary(args[0])
	case len(args) == 2 && b.Binary != nil:
		return b.Binary(args[0], args[1])
	case b.Function != nil:
		return b.Function(args...)
	}
	return types.NoSuchOverloadErr()
}

// leastCost returns what the server would charge, once they had run, for the calls that can take longest.
func leastCost(function string, args []ref.Val) int64 {
	first, second := args[0], args[min(1, len(args)-1)]
	switch function {
	case "sets.contains", "sets.equivalent", "sets.intersects", "distinct":
		return count(first) * count(second)
	case "lists.range":
		n, _ := first.(types.Int)
		return int64(n)
	case "matches", "find", "findAll":
		return int64(utf8.RuneCountInString(text(first))/10) * int64(utf8.RuneCountInString(text(second))/4)
	}
	return 0
}

// work returns about the most that a call can read and write.
func work(function string, args []ref.Val) int64 {
	first, second := args[0], args[min(1, len(args)-1)]
	switch function {
	case "startsWith", "endsWith":
		return length(first)/8 + length(second)
	case toOptional:
		return 0
	case "size":
		return length(first) / itemWork
	case operators.Add:
		// Lists are joined without a copy, and macros build theirs item by item.
		return length(first) + length(second) + itemWork*count(second)
	case operators.In:
		if _, isMap := second.(traits.Mapper); isMap {
			return length(first)
		}
	case "cel.@mapInsert":
		return itemWork * (1 + count(second))
	case "lists.range":
		return itemWork * max(leastCost(function, args), 0)
	case loopRange:
		return itemWork * count(first)
	case "quantity", "isQuantity":
		// tree.Quantity has the limits, but is stricter than the server about digits.
		if _, err := tree.Quantity("0" + strings.TrimLeft(text(first), "+-")); errors.Is(err, tree.ErrQuantityLimit) {
			return MaxWork + 1
		}
	}
	var read int64
	for _, arg := range args {
		read = addWeight(read, arg)
	}
	switch function {
	case "replace":
		return read + int64(strings.Count(text(first), text(second)))*length(args[min(2, len(args)-1)])
	case "split":
		return read + itemWork*int64(strings.Count(text(first), text(second)))
	case "contains":
		return read + length(first)*length(second)/100
	case "sort", "@sortByAssociatedKeys":
		return read + count(first)*count(first)/8
	case "join":
		return read + count(first)*length(second)
	case "matches", "find", "findAll", "indexOf", "lastIndexOf":
		return read + length(first)*length(second)/4
	case "sets.contains", "sets.equivalent", "sets.intersects", "distinct":
		return read + min(count(first)*addWeight(0, second), count(second)*addWeight(0, first))
	}
	return read
}

func isConstant(step interpreter.InterpretableV2) bool {
	_, ok := step.(interpreter.InterpretableConst)
	return ok
}

func isScalarConstant(step interpreter.InterpretableV2) bool {
	constant, ok := step.(interpreter.InterpretableConst)
	return ok && count(constant.Value()) == 0
}

func text(v ref.Val) string {
	s, _ := v.(types.String)
	return string(s)
}

func length(v ref.Val) int64 {
	b, _ := v.(types.Bytes)
	return int64(len(b) + len(text(v)))
}

// count returns the number of items in a list or a map.
func count(v ref.Val) int64 {
	if _, isContainer := v.(traits.Iterable); !isContainer {
		return 0
	}
	n, _ := v.(traits.Sizer).Size().(types.Int)
	return int64(n)
}

// Weight returns a value's size in the units of MaxWork. It stops counting past that limit.
func Weight(v ref.Val) int64 { return addWeight(0, v) }

func addWeight(total int64, v ref.Val) int64 {
	if optional, ok := v.(*types.Optional); ok && optional.HasValue() {
		return addWeight(total, optional.GetValue())
	}
	total += length(v) + itemWork*count(v)
	if container, ok := v.(traits.Iterable); ok && total <= MaxWork {
		mapper, isMap := v.(traits.Mapper)
		for items := container.Iterator(); total <= MaxWork && items.HasNext() == types.True; {
			item := items.Next()
			if total = addWeight(total, item); isMap {
				total = addWeight(total, mapper.Get(item))
			}
		}
	}
	return total
}
