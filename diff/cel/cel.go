// Package cel evaluates the CEL rules of CRDs (x-kubernetes-validations) for
// [diff.Result.Refusals]. It is a package of its own because it links cel-go.
package cel

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/ext"
	"github.com/google/cel-go/interpreter"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/apiserver/custom"
)

// New returns a value for [diff.Options.CEL]. It compiles a rule when an object
// first reaches it, and keeps the program, so share it between Differs.
func New() *diff.CEL { return (*diff.CEL)(custom.NewCEL(&compiler{})) }

// costOfRule is the server's limit for one evaluation.
const costOfRule = 1_000_000

var errTooCostly = errors.New("it is past the cost limit")

// environment is the language that Kubernetes 1.34 gives a CRD's rules.
var environment = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(append(kubernetesFunctions(),
		cel.DefaultUTCTimeZone(true),
		cel.OptionalTypes(),
		ext.Strings(ext.StringsVersion(2)),
		ext.Sets(),
		ext.TwoVarComprehensions(),
		ext.Lists(ext.ListsVersion(3)),
	)...)
})

// compiler compiles each expression once.
type compiler struct {
	programs sync.Map // of string to func() (custom.Program, error)
}

func (c *compiler) Compile(expression string) (custom.Program, error) {
	compiled, ok := c.programs.Load(expression)
	if !ok {
		compiled, _ = c.programs.LoadOrStore(expression, sync.OnceValues(func() (custom.Program, error) { return compile(expression) }))
	}
	return compiled.(func() (custom.Program, error))()
}

type program struct {
	cel.Program
	expression  string
	usesOldSelf bool
}

// compile does not check types: the server did when it accepted the CRD, and
// values carry theirs. One program thus serves every place that has the rule.
func compile(expression string) (custom.Program, error) {
	env, err := environment()
	if err != nil {
		return nil, err
	}
	parsed, issues := env.Parse(expression)
	if issues.Err() != nil {
		return nil, errors.New(issues.Errors()[0].Message)
	}
	p, loops := &program{expression: expression}, false
	ast.PreOrderVisit(parsed.NativeRep().Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		p.usesOldSelf = p.usesOldSelf || e.Kind() == ast.IdentKind && e.AsIdent() == "oldSelf"
		loops = loops || e.Kind() == ast.ComprehensionKind
	}))
	options := []cel.ProgramOption{cel.EvalOptions(cel.OptOptimize)}
	// Without a loop each call runs once, and counting would cost more than the rule.
	if loops {
		options = append(options, cel.CostTracking(costs{}), cel.CostLimit(costOfRule))
	}
	p.Program, err = env.Program(parsed, options...)
	return p, err
}

func (p *program) UsesOldSelf() bool { return p.usesOldSelf }

func (p *program) Eval(v custom.Variables) (value any, cost uint64, err error) {
	typed := adapter{v.Schema}
	variables := map[string]any{"self": typed.NativeToValue(v.Self)}
	switch {
	case v.OldSelfIsOptional && v.OldSelf == nil:
		variables["oldSelf"] = types.OptionalNone
	case v.OldSelfIsOptional:
		variables["oldSelf"] = types.OptionalOf(typed.NativeToValue(v.OldSelf))
	case v.OldSelf != nil:
		variables["oldSelf"] = typed.NativeToValue(v.OldSelf)
	}
	result, details, err := p.Program.Eval(variables)
	if spent := details.ActualCost(); spent != nil {
		cost = *spent
	}
	if err != nil {
		return nil, cost, explain(err, p.expression)
	}
	return result.Value(), cost, nil
}

// explain returns a Fault for an error that the server would meet too. cel-go's texts
// can quote values, so none is passed on.
func explain(err error, expression string) error {
	var fault custom.Fault
	if errors.As(err, &fault) {
		return fault
	}
	if errors.As(err, new(interpreter.EvalCancelledError)) || errors.Is(err, errTooCostly) {
		return errTooCostly
	}
	text := err.Error()
	if key, ok := strings.CutPrefix(text, "no such key: "); ok {
		// A key that the rule spells out comes from the CRD, not from the object.
		if strings.Contains(expression, "."+key) || strings.Contains(expression, "'"+key+"'") {
			return custom.Fault(fmt.Sprintf("%s is not set", key))
		}
		return custom.Fault("a key is not set")
	}
	for _, known := range []string{
		"index out of bounds", "index out of range", "division by zero", "modulus by zero", "integer overflow",
		"optional.none() dereference", "invalid substring range",
	} {
		if strings.HasPrefix(text, known) {
			return custom.Fault(known)
		}
	}
	if strings.HasPrefix(text, "type conversion error from 'string' to") || strings.HasPrefix(text, "invalid RFC 3339 timestamp") {
		return custom.Fault("a string cannot be converted")
	}
	return errors.New("it uses a function, a type or a variable that livediff lacks")
}
