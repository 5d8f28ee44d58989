package admission

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"

	"github.com/livediff/livediff/internal/apiserver/celenv"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// A search for containers evaluates a rule once for each, so it is made only where that is cheap.
const (
	maxBlamedContainers = 32
	maxBlameCost        = 100_000
	maxBlameWork        = 1 << 20
)

// podSpecs lists where Pods and workloads keep a Pod's spec.
var podSpecs = [][]string{{"spec"}, {"spec", "template", "spec"}, {"spec", "jobTemplate", "spec", "template", "spec"}}

// blame says where an object fails a validation. A policy does not tell, so if the rule holds
// with no containers, those are to blame with which alone it fails. who is "" or names them.
func (r *review) blame(failed *evaluation, x *expression) (path paths.Path, who string) {
	i := slices.IndexFunc(podSpecs, func(keys []string) bool { return tree.GetList(tree.Get(r.object, keys...), "containers") != nil })
	if i < 0 || failed.scope.Cost > maxBlameCost || failed.scope.Work > maxBlameWork {
		return x.reads, ""
	}
	keys := podSpecs[i]
	spec := tree.GetMap(r.object, keys...)
	empty, count := spec, 0
	for _, list := range containerLists {
		if containers := tree.GetList(spec, list); containers != nil {
			empty, count = tree.With(empty, []any{}, list), count+len(containers)
		}
	}
	holds := func(spec tree.Map) bool {
		trial := &review{Request: r.Request, object: tree.With(r.object, spec, keys...), isFinal: true}
		value, _ := trial.newEvaluation(failed.invocation, maxBlameCost).eval(x)
		return value == types.True
	}
	if count > maxBlamedContainers || !holds(empty) {
		return x.reads, ""
	}
	var names []string
	for _, list := range containerLists {
		for i, container := range tree.GetList(spec, list) {
			if count > 1 && holds(tree.With(empty, []any{container}, list)) {
				continue
			}
			if names = append(names, fmt.Sprintf("%q", tree.GetString(container, "name"))); path == nil {
				path = append(paths.Of(keys...), paths.Field(list), paths.Item(i))
			}
		}
	}
	switch len(names) {
	case 0:
		return x.reads, ""
	case 1:
		return path, " for container " + names[0]
	}
	return path, " for containers " + strings.Join(names, ", ")
}

// fieldRead returns the field of the object that an expression reads, if all that it reads,
// apart from the kind, lies on the way to that one.
func fieldRead(parsed *cel.Ast) paths.Path {
	var longest []string
	for _, e := range celenv.Nodes(parsed) {
		keys, ok := keysOfObject(e)
		shared := min(len(keys), len(longest))
		switch {
		case !ok || len(keys) == 0 || keys[0] == "kind":
		case !slices.Equal(keys[:shared], longest[:shared]):
			return nil
		case len(keys) > len(longest):
			longest = keys
		}
	}
	if longest == nil {
		return nil
	}
	return paths.Of(longest...)
}

func keysOfObject(e ast.Expr) (keys []string, ok bool) {
	switch call := e.AsCall(); {
	case e.Kind() == ast.SelectKind:
		keys, ok = keysOfObject(e.AsSelect().Operand())
		return append(keys, e.AsSelect().FieldName()), ok
	case slices.Contains([]string{operators.OptSelect, operators.Index, operators.OptIndex}, call.FunctionName()):
		key, isText := call.Args()[1].AsLiteral().(types.String)
		keys, ok = keysOfObject(call.Args()[0])
		return append(keys, string(key)), ok && isText
	}
	return nil, e.AsIdent() == "object"
}
