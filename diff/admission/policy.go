package admission

import (
	"cmp"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	v1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/base/memo"
	"github.com/livediff/livediff/internal/tree"
)

// policySpec holds the fields of both kinds of policy.
type policySpec struct {
	v1.ValidatingAdmissionPolicySpec `json:",inline"`
	Mutations                        []mutationSpec `json:"mutations"`
	ReinvocationPolicy               string         `json:"reinvocationPolicy"`
}

type mutationSpec struct {
	PatchType          string         `json:"patchType"`
	ApplyConfiguration expressionSpec `json:"applyConfiguration"`
	JSONPatch          expressionSpec `json:"jsonPatch"`
}

type expressionSpec struct {
	Expression string `json:"expression"`
}

type policy struct {
	policySpec
	// title is the kind and the name.
	title, name string
	isMalformed bool
	match       matcher
	compiled    func() *programs
}

func readPolicy(kind string, object tree.Map) *policy {
	p := &policy{name: tree.GetString(object, "metadata", "name")}
	p.title = kind + " " + p.name
	p.isMalformed = !readSpec(object, &p.policySpec) || p.MatchConstraints == nil
	p.match = newMatcher(p.MatchConstraints)
	p.compiled = sync.OnceValue(p.compile)
	return p
}

func (p *policy) ignoresFailure() bool {
	return p.FailurePolicy != nil && *p.FailurePolicy == v1.Ignore
}

type binding struct {
	v1.ValidatingAdmissionPolicyBindingSpec
	name        string
	isMalformed bool
	match       matcher
	params      selector
}

func readBinding(_ string, object tree.Map) *binding {
	b := &binding{name: tree.GetString(object, "metadata", "name")}
	b.isMalformed = !readSpec(object, &b.ValidatingAdmissionPolicyBindingSpec)
	b.match = newMatcher(b.MatchResources)
	if b.ParamRef != nil {
		b.params = newSelector(b.ParamRef.Selector)
	}
	return b
}

func (b *binding) denies() bool { return slices.Contains(b.ValidationActions, v1.Deny) }

// readSpec reports success. The converter's error may quote a value, so it is not passed on.
func readSpec(object tree.Map, spec any) bool {
	return runtime.DefaultUnstructuredConverter.FromUnstructured(tree.GetMap(object, "spec"), spec) == nil
}

// source reads one kind of policy, and its bindings, from the cluster.
type source struct {
	kind string
	// read holds each policy and binding by its tree's address, so that none is read or compiled twice.
	read memo.Map[any, any]
	// latest serves until a request sees other policies, which only a deploy that changes them causes.
	latest atomic.Pointer[policySet]
}

// policySet is the policies that a request sees.
type policySet struct {
	kind                      string
	policyTrees, bindingTrees []tree.Map
	all                       []boundPolicy
	// unbound holds the bindings of a dump that has no policies, and unchecked what cannot be read.
	unbound   []*binding
	unchecked []string
	index     memo.Map[target, []boundPolicy]
}

type boundPolicy struct {
	*policy
	bindings []*binding
}

// policies returns nil if the cluster has none.
func (s *source) policies(cluster admit.Cluster) *policySet {
	policies, bindings := cluster.List(admit.Group, s.kind, ""), cluster.List(admit.Group, s.kind+"Binding", "")
	if len(policies)+len(bindings) == 0 {
		return nil
	}
	if set := s.latest.Load(); set != nil && sameTrees(set.policyTrees, policies) && sameTrees(set.bindingTrees, bindings) {
		return set
	}
	set := &policySet{kind: s.kind, policyTrees: policies, bindingTrees: bindings}
	byPolicy := map[string][]*binding{}
	for _, object := range bindings {
		switch b := readOnce(s, object, readBinding); {
		case b.isMalformed:
			set.unchecked = append(set.unchecked, s.kind+"Binding "+b.name+" is unchecked: its spec is malformed")
		case len(policies) == 0:
			set.unbound = append(set.unbound, b)
		default:
			byPolicy[b.PolicyName] = append(byPolicy[b.PolicyName], b)
		}
	}
	for _, object := range policies {
		if p := readOnce(s, object, readPolicy); p.isMalformed {
			set.unchecked = append(set.unchecked, p.title+" is unchecked: its spec is malformed")
		} else {
			set.all = append(set.all, boundPolicy{p, byPolicy[p.name]})
		}
	}
	slices.SortStableFunc(set.all, func(a, b boundPolicy) int { return cmp.Compare(a.name, b.name) })
	s.latest.Store(set)
	return set
}

func sameTrees(a, b []tree.Map) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0] || slices.EqualFunc(a, b, tree.SameMap))
}

func readOnce[T any](s *source, object tree.Map, read func(kind string, object tree.Map) *T) *T {
	return s.read.Get(reflect.ValueOf(object).UnsafePointer(), func(any) any { return read(s.kind, object) }).(*T)
}

// target is what a rule matches, short of the version and the name.
type target struct {
	operation       admit.Operation
	group, resource string
}

// candidates returns the policies that have a rule for a target.
func (s *policySet) candidates(t target) []boundPolicy {
	return s.index.Get(t, func(t target) []boundPolicy {
		return slices.DeleteFunc(slices.Clone(s.all), func(p boundPolicy) bool { return !slices.ContainsFunc(p.match.ResourceRules, t.isIn) })
	})
}
