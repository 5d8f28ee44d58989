package admission

import (
	"errors"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"k8s.io/apiserver/pkg/cel/lazy"

	"github.com/livediff/livediff/internal/apiserver/celenv"
)

// evaluation runs one list of a policy's expressions, which share variables and a budget.
type evaluation struct {
	review     *review
	invocation invocation
	scope      celenv.Scope
	budget     uint64
	variables  *lazy.MapValue
	// hidesNamespace makes namespaceObject null, as it is in match conditions.
	hidesNamespace bool
}

func (r *review) newEvaluation(in invocation, budget uint64) *evaluation {
	e := &evaluation{review: r, invocation: in, budget: budget}
	e.scope.Lookup = e.lookup
	return e
}

// explained is an error whose words quote no value.
type explained string

func (e explained) Error() string { return string(e) }

const (
	errBudget  explained = "the policy is past the cost limit for one request"
	errUnknown undecided = "it needs the user's identity, the authorizer, or a value that is encrypted or not at hand"
)

func (e *evaluation) eval(x *expression) (ref.Val, error) {
	if err := x.problem(e.review.Release); isUndecided(err) {
		return nil, err
	} else if err != nil {
		return nil, explained(err.Error())
	}
	if e.scope.Cost > e.budget {
		return nil, errBudget
	}
	value, err := x.program.Eval(&e.scope)
	switch {
	case e.scope.Cost > e.budget:
		return nil, errBudget
	case err == nil && types.IsUnknown(value):
		return nil, errUnknown
	case err == nil:
		return value, nil
	case errors.Is(err, celenv.ErrWork):
		return nil, undecided(err.Error())
	case isUndecided(err), errors.As(err, new(explained)): // from a variable
		return nil, err
	}
	return nil, explained(celenv.Explain(err, x.text))
}

func (e *evaluation) lookup(name string) (any, bool) {
	switch name {
	case "object", "oldObject", "request", "namespaceObject":
		if e.hidesNamespace && name == "namespaceObject" {
			return nil, true
		}
		return e.review.input(name), true
	case "params":
		return orNull(e.invocation.params), true
	case "authorizer", "authorizer.requestResource":
		return celenv.Unknown, true
	case "variables":
		if e.variables == nil {
			e.variables = e.newVariables()
		}
		return e.variables, true
	}
	return nil, false
}

func (e *evaluation) newVariables() *lazy.MapValue {
	compiled := e.invocation.policy.compiled()
	variables := lazy.NewMapValue(compiled.variablesType)
	for i, x := range compiled.variables {
		isRunning := false
		variables.Append(e.invocation.policy.Variables[i].Name, func(*lazy.MapValue) ref.Val {
			if isRunning {
				return types.WrapErr(explained("a variable depends on itself"))
			}
			isRunning = true
			value, err := e.eval(x)
			if isUndecided(err) {
				return celenv.Unknown
			} else if err != nil {
				return types.WrapErr(err)
			}
			return value
		})
	}
	return variables
}
