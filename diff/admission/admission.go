// Package admission judges requests by Pod Security and by the cluster's validating and
// mutating admission policies, as the API server does. It is a package of its own because
// it links cel-go, k8s.io/api and the server's CEL libraries.
//
//	differ, err := diff.New(diff.Options{Admission: admission.New()})
//
// A rule that needs the user's identity or the authorizer is reported as unchecked.
package admission

import (
	"slices"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/tree"
)

// New returns a value for diff.Options.Admission. It holds no state: a run compiles each
// policy when a request first matches it, and forgets it at its end.
func New() *diff.Admission {
	return (*diff.Admission)(admit.NewFactory(func() admit.Plugin {
		return &plugin{validating: source{kind: "ValidatingAdmissionPolicy"}, mutating: source{kind: "MutatingAdmissionPolicy"}}
	}))
}

type plugin struct{ validating, mutating source }

func (p *plugin) Mutate(request *admit.Request) (tree.Map, admit.Verdict) {
	r := &review{Request: request, object: request.Object}
	if request.Object != nil {
		r.mutate(p.mutating.policies(request.Cluster))
	}
	return r.object, r.Verdict
}

func (p *plugin) Validate(request *admit.Request) admit.Verdict {
	r := &review{Request: request, object: request.Object, isFinal: true}
	r.checkPodSecurity()
	r.checkCompiles()
	r.validate(p.validating.policies(request.Cluster))
	if len(r.Denials) == 0 {
		return r.Verdict
	}
	if _, mutated := p.Mutate(request); len(mutated.Unchecked) > 0 {
		for _, denial := range r.Denials {
			r.skip(denial.Message + " (unless a mutating policy that is unchecked mends that)")
		}
		r.Denials = nil
	}
	return r.Verdict
}

// review is a request and what has been found in it.
type review struct {
	*admit.Request
	admit.Verdict
	// object is the request's, after the mutations so far.
	object tree.Map
	// isFinal says that mutation is over, and the server has named the object.
	isFinal        bool
	foundNamespace tree.Map
	// inputs caches the variables that all policies share.
	inputs map[string]any
}

func (r *review) skip(message string) {
	if !slices.Contains(r.Unchecked, message) {
		r.Unchecked = append(r.Unchecked, message)
	}
}
