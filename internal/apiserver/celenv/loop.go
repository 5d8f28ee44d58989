package celenv

import (
	"cmp"
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/functions"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/interpreter"
)

const (
	// loopRange names the call through which a loop gets its list or map.
	loopRange = "@range"
	// free is the overload of the calls that livediff adds, which cost nothing.
	free = "@free"
)

type replacement func(interpreter.InterpretableV2) interpreter.InterpretableV2

// freeCall implements a call that livediff has added.
func freeCall(function functions.UnaryOp) replacement {
	return func(step interpreter.InterpretableV2) interpreter.InterpretableV2 {
		call := step.(interpreter.InterpretableCall)
		return &meteredCall{call, call.Args(), &functions.Overload{Unary: function}, free}
	}
}

// markLoops puts a call around each loop's range, and returns by ID the steps to replace.
func markLoops(expression *cel.Ast) map[int64]replacement {
	steps := map[int64]replacement{}
	factory, id := ast.NewExprFactory(), ast.MaxID(expression.NativeRep())
	for _, e := range Nodes(expression) {
		if e.Kind() != ast.ComprehensionKind {
			continue
		}
		id++
		loop := e.AsComprehension()
		e.SetKindCase(factory.NewComprehensionTwoVar(e.ID(), factory.NewCall(id, loopRange, loop.IterRange()),
			loop.IterVar(), loop.IterVar2(), loop.AccuVar(), loop.AccuInit(), loop.LoopCondition(), loop.LoopStep(), loop.Result()))
		steps[id] = freeCall(inOrder)
		steps[loop.LoopCondition().ID()] = func(step interpreter.InterpretableV2) interpreter.InterpretableV2 { return loopCondition{step} }
	}
	return steps
}

// inOrder gives a map's keys an order, so that a message or a patch is the same on every run.
func inOrder(v ref.Val) ref.Val {
	if m, ok := v.(traits.Mapper); ok {
		return sortedMap{m}
	}
	return v
}

type sortedMap struct{ traits.Mapper }

func (m sortedMap) Iterator() traits.Iterator {
	var keys []ref.Val
	for all := m.Mapper.Iterator(); all.HasNext() == types.True; {
		keys = append(keys, all.Next())
	}
	slices.SortFunc(keys, func(a, b ref.Val) int {
		return cmp.Compare(text(a.ConvertToType(types.StringType)), text(b.ConvertToType(types.StringType)))
	})
	return types.NewRefValList(types.DefaultTypeAdapter, keys).Iterator()
}

// loopCondition keeps a loop's time linear. cel-go's cost tracker leaves two values on its stack
// in each round and searches the stack at each step. It cuts the stack back to a call's
// arguments, so the condition poses as a call on its own value of the round before.
type loopCondition struct{ interpreter.InterpretableV2 }

func (c loopCondition) Function() string { return "" }

func (c loopCondition) Args() []interpreter.InterpretableV2 {
	if call, ok := c.InterpretableV2.(interpreter.InterpretableCall); ok {
		if _, readsVariable := call.Args()[0].(interpreter.InterpretableAttribute); readsVariable {
			return nil // the next read of the variable cuts the stack back to this one
		}
	}
	return []interpreter.InterpretableV2{c.InterpretableV2}
}

func (c loopCondition) OverloadID() string {
	if isConstant(c.InterpretableV2) {
		return free
	}
	return ""
}
