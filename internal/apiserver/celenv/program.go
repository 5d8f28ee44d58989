package celenv

import (
	"errors"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
)

var (
	// ErrCost says that the server would stop the evaluation.
	ErrCost = errors.New("it is past the cost limit")
	// ErrWork says that livediff stopped it, where the server might go on.
	ErrWork = errors.New("it is past the cost limit that livediff sets on time and memory")
)

// Program is a compiled expression. It is safe for concurrent use.
type Program struct{ program cel.Program }

// NewProgram plans an expression, whose types may or may not have been checked.
func NewProgram(env *cel.Env, expression *cel.Ast) (*Program, error) {
	loopConditions := map[int64]bool{}
	for _, e := range Nodes(expression) {
		if e.Kind() == ast.ComprehensionKind {
			loopConditions[e.AsComprehension().LoopCondition().ID()] = true
		}
	}
	program, err := env.Program(expression,
		cel.CostTrackerOptions(interpreter.OverloadCostTracker(constantCondition, func([]ref.Val, ref.Val) *uint64 { return new(uint64) })),
		cel.CustomDecorator(func(step interpreter.Interpretable) (interpreter.Interpretable, error) {
			if loopConditions[step.ID()] {
				return loopCondition{step}, nil
			}
			return meter(step), nil
		}))
	return &Program{program}, err
}

// Scope gives expressions their variables, and adds up what they spend.
type Scope struct {
	// Lookup returns a variable's value, and whether there is one.
	Lookup func(name string) (any, bool)
	// Cost is in the server's units.
	Cost uint64
	// Work is in bytes read or written. See MaxWork.
	Work int64
}

// scopeName is no CEL identifier, so only a metered call can ask for it.
const scopeName = "#scope"

// ResolveName implements cel.Activation.
func (s *Scope) ResolveName(name string) (any, bool) {
	if name == scopeName {
		return s, true
	}
	return s.Lookup(name)
}

// Parent implements cel.Activation.
func (s *Scope) Parent() cel.Activation { return nil }

// Eval returns the expression's value. An error may quote a value: see Explain.
func (p *Program) Eval(scope *Scope) (ref.Val, error) {
	value, details, err := p.program.Eval(scope)
	if cost := details.ActualCost(); cost != nil {
		scope.Cost += *cost
	}
	switch {
	case scope.Work > MaxWork:
		return nil, ErrWork
	case err != nil && errors.As(err, new(interpreter.EvalCancelledError)):
		return nil, ErrCost
	}
	return value, err
}

// loopCondition keeps a loop's time linear. cel-go's cost tracker leaves two values on its stack
// in each round and searches the stack at each step. It cuts the stack back to a call's
// arguments, so the condition poses as a call on its own value of the round before.
type loopCondition struct{ interpreter.Interpretable }

const constantCondition = "constant_condition"

func (c loopCondition) Function() string { return "" }

func (c loopCondition) Args() []interpreter.Interpretable {
	return []interpreter.Interpretable{c.Interpretable}
}

func (c loopCondition) OverloadID() string {
	if isConstant(c.Interpretable) {
		return constantCondition
	}
	return ""
}

func isConstant(step interpreter.Interpretable) bool {
	_, ok := step.(interpreter.InterpretableConst)
	return ok
}
