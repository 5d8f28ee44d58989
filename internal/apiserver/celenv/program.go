package celenv

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

var (
	// ErrCost says that the server would stop the evaluation.
	ErrCost = errors.New("it is past the cost limit")
	// ErrWork says that livediff stopped it, where the server might go on.
	ErrWork = errors.New("it is past the cost limit that livediff sets on time and memory")
)

// Program is a compiled expression. It is safe for concurrent use.
type Program struct {
	counted func() (cel.Program, error)
	// uncounted, which may be nil, gives the same value in a quarter of the time, since it
	// counts no cost. It is used while the work stays too small for the cost limit to matter.
	uncounted cel.Program
	smallWork int64
}

// NewProgram plans an expression, whose types may or may not have been checked. It alters the expression.
func NewProgram(env *cel.Env, expression *cel.Ast) (*Program, error) {
	p := newProgram(env, expression, decorate(expression))
	_, err := p.counted()
	return p, err
}

// NewFastProgram is NewProgram for a checked expression that uses only Base's functions and
// builds no struct. An evaluation that is far from the cost limit adds no Cost to its Scope.
func NewFastProgram(env *cel.Env, expression *cel.Ast) (*Program, error) {
	plain, err := uncountedEnv()
	if err != nil {
		return nil, err
	}
	decorator := decorate(expression)
	p := newProgram(env, expression, decorator)
	// A round of a loop is itemWork, and costs at most each node once.
	const mostPerNode, mostPerByte = common.StructCreateBaseCost, 32
	perRound := int64(len(expression.Source().Content()))
	for _, e := range Nodes(expression) {
		if perRound += 2; e.Kind() == ast.ListKind || e.Kind() == ast.MapKind {
			perRound += mostPerNode
		}
	}
	p.smallWork = (celconfig.PerCallLimit - perRound) / (perRound/itemWork + 1 + mostPerByte)
	p.uncounted, err = plain.Program(expression, cel.EvalOptions(cel.OptOptimize), decorator)
	return p, err
}

// uncountedEnv has Base's functions without its options, which turn counting on for good.
var uncountedEnv = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewCustomEnv(cel.CustomTypeProvider(Base().CELTypeProvider()), cel.OptionalTypes(),
		cel.FunctionDecls(slices.Collect(maps.Values(Base().Functions()))...))
})

func newProgram(env *cel.Env, expression *cel.Ast, decorator cel.ProgramOption) *Program {
	return &Program{counted: sync.OnceValues(func() (cel.Program, error) {
		return env.Program(expression, decorator,
			cel.CostTrackerOptions(interpreter.OverloadCostTracker(free, func([]ref.Val, ref.Val) *uint64 { return new(uint64) })))
	})}
}

func decorate(expression *cel.Ast) cel.ProgramOption {
	steps := markLoops(expression)
	markFallbacks(expression, steps)
	return cel.CustomDecoratorV2(func(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
		if replace := steps[step.ID()]; replace != nil {
			return replace(step), nil
		}
		return meter(step), nil
	})
}

// Scope gives expressions their variables, and adds up what they spend.
type Scope struct {
	// Lookup returns a variable's value, and whether there is one.
	Lookup func(name string) (any, bool)
	// Cost is in the server's units.
	Cost uint64
	// Work is in bytes read or written. See MaxWork.
	Work int64
	// stopAt is the Work at which the running program is stopped.
	stopAt int64
}

// spend pays for a call, or stops the evaluation as cel-go does: its Eval recovers.
func (s *Scope) spend(work int64) {
	if s.Work+work > s.stopAt {
		panic(interpreter.EvalCancelledError{Cause: interpreter.ContextCancelled})
	}
	s.Work += work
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
	if p.uncounted != nil {
		if value, err := scope.run(p.uncounted, min(scope.Work+p.smallWork, MaxWork)); !errors.Is(err, ErrWork) {
			return value, err
		}
	}
	counted, err := p.counted()
	if err != nil {
		return nil, err
	}
	value, err := scope.run(counted, MaxWork)
	if errors.Is(err, ErrWork) {
		scope.Work = MaxWork
	}
	return value, err
}

func (s *Scope) run(program cel.Program, stopAt int64) (ref.Val, error) {
	// A program may run inside another, to give it a variable.
	outer := s.stopAt
	s.stopAt = stopAt
	value, details, err := program.Eval(s)
	s.stopAt = outer
	if cost := details.ActualCost(); cost != nil {
		s.Cost += *cost
	}
	if err == nil {
		return value, nil
	}
	var stopped interpreter.EvalCancelledError
	switch {
	case !errors.As(err, &stopped):
		return nil, err
	case stopped.Cause == interpreter.CostLimitExceeded:
		return nil, ErrCost
	}
	return nil, ErrWork
}
