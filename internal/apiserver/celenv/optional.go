package celenv

import (
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
)

// toOptional names the call that makes a value optional, unless it is.
const toOptional = "@optional"

// markFallbacks lets "or" and "orValue" take a value that is not optional, as in a.b.orValue(c).
// The server's cel-go gives that value and published policies rely on it, but ours gives an error.
func markFallbacks(expression *cel.Ast, steps map[int64]replacement) {
	factory, id := ast.NewExprFactory(), ast.MaxID(expression.NativeRep())
	for _, e := range Nodes(expression) {
		call := e.AsCall()
		if name := call.FunctionName(); (name == "or" || name == "orValue") && call.IsMemberFunction() && call.Target().AsCall().FunctionName() != operators.OptSelect {
			id++
			e.SetKindCase(factory.NewMemberCall(e.ID(), name, factory.NewCall(id, toOptional, call.Target()), call.Args()...))
			steps[id] = freeCall(asOptional)
		}
	}
}

func asOptional(v ref.Val) ref.Val {
	if _, isOptional := v.(*types.Optional); isOptional {
		return v
	}
	return types.OptionalOf(v)
}
