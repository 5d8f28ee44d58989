package admission

import (
	"errors"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiserver/pkg/cel/lazy"

	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/apiserver/celenv"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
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
	case "object", "oldObject", "request":
		return e.review.input(name), true
	case "namespaceObject":
		if e.hidesNamespace {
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

func orNull(m tree.Map) any {
	if m == nil {
		return nil
	}
	return m
}

// input returns a variable that does not depend on the policy.
func (r *review) input(name string) any {
	value, ok := r.inputs[name]
	if ok {
		return value
	}
	switch name {
	case "object":
		value = r.asServerHolds(r.object, r.isFinal || r.Operation != admit.Create)
	case "oldObject":
		value = r.asServerHolds(r.OldObject, true)
	case "request":
		value = r.attributes()
	case "namespaceObject":
		value = r.namespaceObject()
	}
	if r.inputs == nil {
		r.inputs = map[string]any{}
	}
	r.inputs[name] = value
	return value
}

// asServerHolds adds what the server has set by now, and makes Unknown what livediff cannot see.
func (r *review) asServerHolds(m tree.Map, hasIdentity bool) any {
	if m == nil {
		return nil
	}
	metadata := tree.Edit{Map: tree.GetMap(m, "metadata")}
	if hasIdentity {
		for _, key := range []string{"uid", "creationTimestamp"} {
			if metadata.Map[key] == nil {
				metadata.Set(key, celenv.Unknown)
			}
		}
		if metadata.Map["name"] == nil {
			metadata.Set("name", r.name())
		}
	}
	root := tree.Edit{Map: tree.GetMap(withUnknowns(m))}
	if metadata.Owned {
		root.Set("metadata", withUnknowns(metadata.Map))
	}
	return root.Map
}

// name returns the object's name, or one of the form that the server generates.
func (r *review) name() string {
	const suffix, maxPrefix = "xxxxx", 58
	prefix := tree.GetString(r.object, "metadata", "generateName")
	if r.ID.Name != "" || prefix == "" || !r.isFinal {
		return r.ID.Name
	}
	return prefix[:min(len(prefix), maxPrefix)] + suffix
}

// withUnknowns replaces the values that are encrypted or masked.
func withUnknowns(v any) any {
	if !tree.HoldsStandIn(v) {
		return v
	}
	switch v := v.(type) {
	case tree.Map:
		out := make(tree.Map, len(v))
		for key, child := range v {
			out[key] = withUnknowns(child)
		}
		return out
	case []any:
		out := slices.Clone(v)
		for i, item := range v {
			out[i] = withUnknowns(item)
		}
		return out
	}
	return celenv.Unknown
}

func (r *review) attributes() tree.Map {
	_, version := object.SplitAPIVersion(r.APIVersion)
	kind := tree.Map{"group": r.ID.Group, "version": version, "kind": r.ID.Kind}
	resource := tree.Map{"group": r.ID.Group, "version": version, "resource": r.Resource}
	attributes := tree.Map{
		"kind": kind, "requestKind": kind, "resource": resource, "requestResource": resource,
		"operation": string(r.Operation), "dryRun": false, "userInfo": celenv.Unknown, "options": celenv.Unknown,
	}
	if name := r.name(); name != "" {
		attributes["name"] = name
	}
	if r.isNamespace() {
		attributes["namespace"] = r.ID.Name
	} else if r.ID.Namespace != "" {
		attributes["namespace"] = r.ID.Namespace
	}
	return attributes
}

func (r *review) namespaceObject() any {
	if r.ID.Namespace == "" {
		return nil
	}
	if namespace := r.namespace(); namespace != nil {
		return tree.With(namespace, r.ID.Namespace, "metadata", "labels", corev1.LabelMetadataName)
	}
	metadata := tree.Map{"name": r.ID.Namespace}
	for _, key := range []string{"labels", "annotations", "finalizers", "resourceVersion", "creationTimestamp", "deletionTimestamp"} {
		metadata[key] = celenv.Unknown
	}
	return tree.Map{"metadata": metadata, "spec": celenv.Unknown, "status": celenv.Unknown}
}
