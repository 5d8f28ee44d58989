// Package celenv compiles and runs CEL as the API server does, with its libraries and
// its count of cost. It links cel-go, so only diff/cel and diff/admission import it.
package celenv

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/livediff/livediff/internal/apiserver/release"
)

// Release is the minor version of Kubernetes whose language Base has.
const Release = 34

// Base returns the server's environment, with no variables.
var Base = sync.OnceValue(func() *cel.Env {
	language := version.MajorMinor(1, Release)
	// A caller's build may pick k8s.io/apiserver 0.35 or later, where strict cost is no longer a choice.
	if build, takesStrictCost := any(environment.MustBaseEnvSet).(func(*version.Version, bool) *environment.EnvSet); takesStrictCost {
		return build(language, true).StoredExpressionsEnv()
	}
	return any(environment.MustBaseEnvSet).(func(*version.Version) *environment.EnvSet)(language).StoredExpressionsEnv()
})

// MayHaveMoreFunctions reports whether a release, which is 0 if it is not known, may be newer than Base.
func MayHaveMoreFunctions(running release.Release) bool { return !running.Before(Release + 1) }

// Parse reads an expression. Its error is one line.
func Parse(env *cel.Env, expression string) (*cel.Ast, error) {
	parsed, issues := env.Parse(expression)
	if issues.Err() != nil {
		return nil, errors.New(issues.Errors()[0].Message)
	}
	return parsed, nil
}

// The type checker's time grows faster than an expression, and each map whose keys are
// computed can double the size of a type.
const (
	maxCheckedNodes = 5000
	maxComputedKeys = 8
)

// IsCheckable reports whether an expression's types can be checked in bounded time.
func IsCheckable(parsed *cel.Ast) bool {
	nodes, computedKeys := Nodes(parsed), 0
	for _, e := range nodes {
		if slices.ContainsFunc(e.AsMap().Entries(), func(entry ast.EntryExpr) bool {
			return entry.AsMapEntry().Key().Kind() != ast.LiteralKind
		}) {
			computedKeys++
		}
	}
	return len(nodes) <= maxCheckedNodes && computedKeys <= maxComputedKeys
}

// Nodes returns an expression's parts, each before its own parts.
func Nodes(expression *cel.Ast) (nodes []ast.Expr) {
	ast.PreOrderVisit(expression.NativeRep().Expr(), ast.NewExprVisitor(func(e ast.Expr) { nodes = append(nodes, e) }))
	return nodes
}

// LacksFunction reports whether an expression calls a function that env lacks, as one
// for a newer release may.
func LacksFunction(env *cel.Env, parsed *cel.Ast) bool {
	return slices.ContainsFunc(Nodes(parsed), func(e ast.Expr) bool {
		call := e.AsCall()
		return e.Kind() == ast.CallKind && !env.HasFunction(call.FunctionName()) &&
			(!call.IsMemberFunction() || !env.HasFunction(call.Target().AsIdent()+"."+call.FunctionName()))
	})
}

// Explain puts an error of evaluation into words. cel-go's own can quote values.
func Explain(err error, expression string) string {
	text := err.Error()
	if key, ok := strings.CutPrefix(text, "no such key: "); ok {
		// A key that the expression spells out does not come from the object.
		if strings.Contains(expression, "."+key) || strings.Contains(expression, "'"+key+"'") || strings.Contains(expression, `"`+key+`"`) {
			return key + " is not set"
		}
		return "a key is not set"
	}
	for _, known := range []string{
		"index out of bounds", "index out of range", "division by zero", "modulus by zero", "integer overflow",
		"optional.none() dereference", "invalid substring range",
	} {
		if strings.HasPrefix(text, known) {
			return known
		}
	}
	if errors.Is(err, ErrCost) {
		return text
	}
	if IsTypeError(err) {
		return "a value has the wrong type"
	}
	return "a value cannot be converted or used"
}

// IsTypeError reports whether an error of evaluation is about a type or a name.
func IsTypeError(err error) bool {
	return slices.ContainsFunc([]string{"no such overload", "no such attribute", "invalid data", "internal error", "unknown type"},
		func(start string) bool { return strings.HasPrefix(err.Error(), start) })
}

// Unknown is a value that only the server has. What depends on it is Unknown too.
var Unknown = types.NewUnknown(0, nil)
