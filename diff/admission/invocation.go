package admission

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	v1 "k8s.io/api/admissionregistration/v1"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// invocation is one run of a policy: for one binding, with one parameter object.
type invocation struct {
	// forbids says that the failed validation names another status than Invalid.
	forbids bool
	policy  *policy
	binding *binding
	params  tree.Map
	// doubt says why the policy may not apply. What it would deny is then unchecked.
	doubt string
}

// undecided is the error for what only the server can tell. Any other is one that the server
// meets too, and that the failurePolicy decides. None quotes a value.
type undecided string

func (u undecided) Error() string { return string(u) }

func isUndecided(err error) bool { return errors.As(err, new(undecided)) }

func (in invocation) title() string {
	return in.policy.title + " (binding " + in.binding.name + ")"
}

func (r *review) deny(in invocation, path paths.Path, message string) {
	if in.doubt != "" {
		r.skip(fmt.Sprintf("%s is unchecked: %s. If it applies, it %s", in.title(), in.doubt, message))
		return
	}
	r.Denials = append(r.Denials, admit.Denial{Reason: admit.Policy, Path: path, Message: in.title() + " " + message, IsInvalid: !in.forbids})
}

func (r *review) fail(in invocation, path paths.Path, err error) {
	switch {
	case isUndecided(err):
		r.skip(fmt.Sprintf("%s is unchecked: %v", in.title(), err))
	case !in.policy.ignoresFailure():
		r.deny(in, path, fmt.Sprintf("fails, and its failurePolicy is Fail: %v", err))
	}
}

// isExempt reports whether no policy applies to a kind: the server keeps policies
// themselves open to repair, and never stops a review of credentials.
func isExempt(id object.ID) bool {
	return id.Group == admit.Group && strings.Contains(id.Kind, "AdmissionPolicy") ||
		id.Group == "authentication.k8s.io" || id.Group == "authorization.k8s.io"
}

// invocations returns the runs that a request calls for, by policy, binding and parameter name.
func (r *review) invocations(set *policySet) (all []invocation) {
	if set == nil || isExempt(r.ID) {
		return nil
	}
	r.Unchecked = append(r.Unchecked, set.unchecked...)
	for _, b := range set.unbound {
		if (b.denies() || !r.isFinal) && r.match(&b.match).applies && !r.Cluster.IsAbsent(object.ID{Group: admit.Group, Kind: set.kind, Name: b.PolicyName}) {
			r.skip(fmt.Sprintf("%s %s is unchecked: only its binding %s is at hand", set.kind, b.PolicyName, b.name))
		}
	}
	candidates := set.candidates(r.target())
	all = make([]invocation, 0, len(candidates))
	for _, p := range candidates {
		matched := r.match(&p.match)
		if !matched.applies {
			continue
		}
		if len(set.bindingTrees) == 0 && !r.Cluster.IsAbsent(object.ID{Group: admit.Group, Kind: set.kind + "Binding"}) {
			r.skip(p.title + " is unchecked: no binding is at hand")
		}
		for _, b := range p.bindings {
			bound := r.match(&b.match)
			in := invocation{policy: p.policy, binding: b, doubt: cmp.Or(matched.doubt, bound.doubt)}
			switch {
			case !bound.applies:
			case matched.version != "" && !r.convertsByName():
				r.failIfEnforced(in, undecided("the server would first convert the object to "+matched.version))
			case p.ParamKind == nil || b.ParamRef == nil:
				all = append(all, in)
			default:
				for _, in.params = range r.params(in) {
					all = append(all, in)
				}
			}
		}
	}
	return all
}

// failIfEnforced passes over a validating binding that only warns or audits.
func (r *review) failIfEnforced(in invocation, err error) {
	if in.binding.denies() || !r.isFinal {
		r.fail(in, nil, err)
	}
}

// params returns a binding's parameter objects. A fault in finding them denies a
// request even if the binding only warns.
func (r *review) params(in invocation) (found []tree.Map) {
	ref := in.binding.ParamRef
	group, _ := object.SplitAPIVersion(in.policy.ParamKind.APIVersion)
	id := object.ID{Group: group, Kind: in.policy.ParamKind.Kind, Name: ref.Name}
	namespaced, isKnown := new(catalog.Set).Scope(group, id.Kind)
	if !isKnown {
		namespaced = len(r.Cluster.List(group, id.Kind, "")) == 0
	}
	if namespaced {
		id.Namespace = cmp.Or(ref.Namespace, r.ID.Namespace)
	}
	switch {
	case namespaced && isKnown && id.Namespace == "":
		r.fail(in, nil, errors.New("its paramRef needs a namespace, since the object has none"))
		return nil
	case !namespaced && ref.Namespace != "":
		r.fail(in, nil, errors.New("its paramRef has a namespace, and "+id.Kind+" is cluster-scoped"))
		return nil
	case ref.Name == "" && (ref.Selector == nil || in.binding.params.isMalformed):
		r.fail(in, nil, undecided("its paramRef is malformed"))
		return nil
	case ref.Name != "":
		if params := r.Cluster.Get(id); params != nil {
			return []tree.Map{params}
		}
	default:
		listed := r.Cluster.List(group, id.Kind, id.Namespace)
		found = slices.DeleteFunc(slices.Clone(listed), func(params tree.Map) bool { return !in.binding.params.Matches(labelsOf(params)) })
		if len(found) > 0 {
			return found
		}
	}
	what := id.String()
	if ref.Name == "" {
		what = "each " + id.Kind + " that its selector picks"
	}
	deniesIfAbsent := ref.ParameterNotFoundAction != nil && *ref.ParameterNotFoundAction == v1.DenyAction
	switch isAbsent := r.Cluster.IsAbsent(id); {
	case isAbsent && deniesIfAbsent:
		r.fail(in, nil, fmt.Errorf("it needs parameters from %s, and finds none; create them first", what))
	case !isAbsent && (deniesIfAbsent || in.binding.denies() || !r.isFinal):
		r.fail(in, nil, undecided(fmt.Sprintf("it needs parameters from %s, and none are at hand", what)))
	}
	return nil
}

// meetsConditions evaluates the matchConditions. One that is false outweighs the errors of the
// others. One that is undecided leaves a doubt.
func (r *review) meetsConditions(in *invocation) bool {
	conditions := in.policy.compiled().conditions
	if len(conditions) == 0 {
		return true
	}
	e := r.newEvaluation(*in, celconfig.RuntimeCELCostBudgetMatchConditions)
	e.hidesNamespace = true
	var failure error
	for i, condition := range conditions {
		value, err := e.eval(condition)
		if err != nil {
			err = fmt.Errorf("in the match condition %s, %w", in.policy.MatchConditions[i].Name, err)
		}
		switch {
		case value == types.False:
			return false
		case isUndecided(err):
			in.doubt = cmp.Or(in.doubt, err.Error())
		case err != nil:
			failure = cmp.Or(failure, err)
		}
	}
	if failure != nil {
		r.failIfEnforced(*in, failure)
	}
	return failure == nil
}
