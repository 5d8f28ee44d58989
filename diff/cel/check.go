package cel

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/ext"
	"k8s.io/apiserver/pkg/cel/common"
	"k8s.io/apiserver/pkg/cel/library"
	"k8s.io/apiserver/pkg/cel/mutation"

	"github.com/livediff/livediff/internal/apiserver/celenv"
	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/tree"
)

// checkEnv has what any field of a built-in kind may use. Variables have no types here.
var checkEnv = sync.OnceValues(func() (*cel.Env, error) {
	options := []cel.EnvOption{ext.Bindings(), library.JSONPatch(), common.ResolverEnvOption(&mutation.DynamicTypeResolver{})}
	for _, name := range variableNames {
		options = append(options, cel.Variable(name, cel.DynType))
	}
	return celenv.Base().Extend(options...)
})

var variableNames = strings.Fields("self oldSelf object oldObject request namespaceObject authorizer params variables device")

// outline is what can be told of an expression wherever it stands.
type outline struct {
	problem                     string
	lacksFunction, isNeverTruth bool
	// reads holds each use of a variable: its name, and then the fields selected from it.
	reads [][]string
}

func (c *compiler) Check(e validate.Expression) string {
	found := c.checked.Get(e.Text, outlineOf)
	switch {
	case found.lacksFunction && celenv.MayHaveMoreFunctions(e.Release):
	case found.problem != "":
		return found.problem
	case e.IsCondition && found.isNeverTruth:
		return "must be a CEL expression that is true or false"
	}
	for _, read := range found.reads {
		schema, isDeclared := e.Variables[read[0]]
		if !isDeclared {
			return "uses an undeclared name: the variables here are " + strings.Join(slices.Sorted(maps.Keys(e.Variables)), ", ")
		}
		for i := 1; i < len(read) && declaresAllFields(schema, read[i]); i++ {
			if schema = tree.Get(schema, "properties", read[i]); schema == nil {
				return "reads a field of " + read[0] + " that is not declared"
			}
		}
	}
	return ""
}

// declaresAllFields reports whether a schema would have to declare this field.
// An object's envelope needs no declaration, and "__" escapes an unusual name.
func declaresAllFields(schema any, field string) bool {
	isClosed := tree.Get(schema, "type") == "object" && tree.Get(schema, "x-kubernetes-preserve-unknown-fields") != true
	return (isClosed || tree.Get(schema, "properties") != nil) && tree.Get(schema, "additionalProperties") == nil &&
		!slices.Contains([]string{"apiVersion", "kind", "metadata"}, field) && !strings.Contains(field, "__")
}

// outlineOf gives only the place of a fault, since cel-go's words can quote the expression.
func outlineOf(text string) (found outline) {
	env, err := checkEnv()
	if err != nil {
		return outline{problem: err.Error()}
	}
	place := func(issue *cel.Error) string {
		return fmt.Sprintf("line %d, column %d", issue.Location.Line(), issue.Location.Column()+1)
	}
	parsed, issues := env.Parse(text)
	if issues.Err() != nil {
		return outline{problem: "must be a CEL expression: check its quotes, brackets and operators at " + place(issues.Errors()[0])}
	}
	found.reads, found.lacksFunction = readsOf(parsed), celenv.LacksFunction(env, parsed)
	if !celenv.IsCheckable(parsed) {
		return found
	}
	checked, issues := env.Check(parsed)
	for _, issue := range issues.Errors() {
		switch {
		case strings.HasPrefix(issue.Message, "undeclared reference"):
			found.problem = "uses an undeclared name or function at " + place(issue)
		case strings.HasPrefix(issue.Message, "expected type"):
			// The items of a literal must have one type, which a variable's may be.
			continue
		default:
			found.problem = "has an operand or an argument of the wrong type or form at " + place(issue)
		}
		return found
	}
	found.isNeverTruth = issues.Err() == nil && !checked.OutputType().IsAssignableType(cel.BoolType)
	return found
}

// readsOf passes over a name that a macro binds anywhere in the expression.
func readsOf(parsed *cel.Ast) (reads [][]string) {
	nodes, bound := celenv.Nodes(parsed), map[string]bool{}
	for _, e := range nodes {
		if loop := e.AsComprehension(); e.Kind() == ast.ComprehensionKind {
			bound[loop.IterVar()], bound[loop.IterVar2()], bound[loop.AccuVar()] = true, true, true
		}
	}
	for _, e := range nodes {
		var read []string
		for ; e.Kind() == ast.SelectKind; e = e.AsSelect().Operand() {
			read = append(read, e.AsSelect().FieldName())
		}
		if name := e.AsIdent(); !bound[name] && slices.Contains(variableNames, name) {
			read = append(read, name)
			slices.Reverse(read)
			reads = append(reads, read)
		}
	}
	return reads
}
