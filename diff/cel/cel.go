// Package cel evaluates the CEL rules of CRDs (x-kubernetes-validations) for
// [diff.Result.Refusals], with the API server's own libraries. It is a package
// of its own because it links those and cel-go.
//
//	differ, err := diff.New(diff.Options{KubeVersion: "1.34", CEL: cel.New(), Locate: set.Locate})
package cel

import (
	"errors"
	"slices"
	"sync"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"k8s.io/apiserver/pkg/cel/common"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/apiserver/celenv"
	"github.com/livediff/livediff/internal/apiserver/custom"
	"github.com/livediff/livediff/internal/base/memo"
)

// New returns a value for [diff.Options.CEL]. It compiles a rule when an object
// first reaches it, and keeps the program, so share it between Differs.
func New() *diff.CEL { return (*diff.CEL)(custom.NewCEL(&compiler{})) }

// compiler compiles each expression once.
type compiler struct {
	programs memo.Map[string, func() (custom.Program, error)]
	checked  memo.Map[string, outline]
}

func (c *compiler) Compile(expression string) (custom.Program, error) {
	return c.programs.Get(expression, func(string) func() (custom.Program, error) {
		return sync.OnceValues(func() (custom.Program, error) { return compile(expression) })
	})()
}

type program struct {
	compiled    *celenv.Program
	expression  string
	usesOldSelf bool
}

// compile does not check types: the server did when it accepted the CRD, and
// values carry theirs. One program thus serves every place that has the rule.
func compile(expression string) (custom.Program, error) {
	parsed, err := celenv.Parse(celenv.Base(), expression)
	if err != nil {
		return nil, err
	}
	compiled, err := celenv.NewProgram(celenv.Base(), parsed)
	usesOldSelf := slices.ContainsFunc(celenv.Nodes(parsed), func(e ast.Expr) bool { return e.AsIdent() == "oldSelf" })
	return &program{compiled, expression, usesOldSelf}, err
}

func (p *program) UsesOldSelf() bool { return p.usesOldSelf }

func (p *program) Eval(v custom.Variables) (value any, cost uint64, err error) {
	schema := typed(v.Schema)
	variables := map[string]any{"self": common.UnstructuredToVal(v.Self, schema)}
	switch {
	case v.OldSelfIsOptional && v.OldSelf == nil:
		variables["oldSelf"] = types.OptionalNone
	case v.OldSelfIsOptional:
		variables["oldSelf"] = types.OptionalOf(common.UnstructuredToVal(v.OldSelf, schema))
	case v.OldSelf != nil:
		variables["oldSelf"] = common.UnstructuredToVal(v.OldSelf, schema)
	}
	scope := &celenv.Scope{Lookup: func(name string) (any, bool) { return variables[name], variables[name] != nil }}
	result, err := p.compiled.Eval(scope)
	// Work counts towards the object's limit too: the most for one rule is about its most cost.
	cost = max(scope.Cost, uint64(scope.Work)/64)
	switch {
	case err == nil:
		return result.Value(), cost, nil
	case errors.Is(err, celenv.ErrCost), errors.Is(err, celenv.ErrWork):
		// Without types, the cost is only near the server's.
		return nil, cost, err
	case celenv.IsTypeError(err):
		return nil, cost, errors.New("it uses a function, a type or a variable that livediff lacks")
	}
	return nil, cost, custom.Fault(celenv.Explain(err, p.expression))
}
