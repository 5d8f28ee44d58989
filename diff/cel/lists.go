package cel

import (
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

func listFunctions() []cel.EnvOption {
	list := cel.ListType(cel.DynType)
	ofItems := func(name string, result *cel.Type, call func([]ref.Val) ref.Val) cel.EnvOption {
		return method(name, result, func(args ...ref.Val) ref.Val { return call(itemsOf(args[0].(traits.Lister))) }, list)
	}
	search := func(name string, backward bool) cel.EnvOption {
		return method(name, cel.IntType, func(args ...ref.Val) ref.Val {
			order := slices.All[[]ref.Val]
			if backward {
				order = slices.Backward[[]ref.Val]
			}
			for i, item := range order(itemsOf(args[0].(traits.Lister))) {
				if types.Equal(item, args[1]) == types.True {
					return types.Int(i)
				}
			}
			return types.IntNegOne
		}, list, cel.DynType)
	}
	return []cel.EnvOption{
		ofItems("isSorted", cel.BoolType, isSorted),
		ofItems("sum", cel.DynType, sum),
		ofItems("min", cel.DynType, func(items []ref.Val) ref.Val { return extreme(items, types.IntNegOne) }),
		ofItems("max", cel.DynType, func(items []ref.Val) ref.Val { return extreme(items, types.IntOne) }),
		search("indexOf", false),
		search("lastIndexOf", true),
	}
}

func compare(a, b ref.Val) ref.Val {
	if a, ok := a.(traits.Comparer); ok {
		return a.Compare(b)
	}
	return types.MaybeNoSuchOverloadErr(a)
}

func isSorted(items []ref.Val) ref.Val {
	for i := 1; i < len(items); i++ {
		switch order := compare(items[i-1], items[i]); {
		case types.IsError(order):
			return order
		case order == types.IntOne:
			return types.False
		}
	}
	return types.True
}

func sum(items []ref.Val) ref.Val {
	if len(items) == 0 {
		return types.IntZero
	}
	total := items[0]
	for _, item := range items[1:] {
		adder, ok := total.(traits.Adder)
		if !ok {
			return types.MaybeNoSuchOverloadErr(total)
		}
		total = adder.Add(item)
	}
	return total
}

// extreme returns the least item for a direction of -1, and the greatest for 1.
func extreme(items []ref.Val, direction types.Int) ref.Val {
	if len(items) == 0 {
		return fault("an empty list has no minimum or maximum")
	}
	best := items[0]
	for _, item := range items[1:] {
		switch order := compare(item, best); {
		case types.IsError(order):
			return order
		case order == direction:
			best = item
		}
	}
	return best
}
