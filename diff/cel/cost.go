package cel

import (
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// costs prices a call by the size of what it reads and writes, about as the
// server does. cel-go's own prices need checked types.
type costs struct{}

func (costs) CallCost(function, _ string, args []ref.Val, result ref.Val) *uint64 {
	cost := uint64(1)
	switch function {
	case "size", "type", "dyn", operators.Index, operators.OptIndex:
	case "matches", "find", "findAll", "contains", "sets.contains", "sets.equivalent", "sets.intersects":
		for _, arg := range args {
			cost *= 1 + size(arg)
		}
	case operators.Equals, operators.NotEquals, "startsWith", "endsWith":
		if len(args) == 2 {
			cost += min(size(args[0]), size(args[1]))
		}
	case operators.Add:
		// Lists are joined without a copy, and macros build theirs item by item.
		if _, isList := result.(traits.Lister); isList {
			cost += min(size(args[0]), size(args[1]))
		} else {
			cost += size(result)
		}
	default:
		for _, arg := range args {
			cost += size(arg)
		}
		cost += size(result)
	}
	return &cost
}

// size counts a list's items, or a text's bytes in tens.
func size(v ref.Val) uint64 {
	switch v := v.(type) {
	case types.String:
		return uint64(len(v)) / 10
	case types.Bytes:
		return uint64(len(v)) / 10
	case traits.Lister:
		count, _ := v.Size().(types.Int)
		return uint64(count)
	}
	return 0
}
