package admission

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/common/types"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/livediff/livediff/internal/apiserver/openapi"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

func (r *review) validate(set *policySet) {
	for _, in := range r.invocations(set) {
		// An audit annotation that fails denies the request, whatever the binding's actions.
		hasAnnotations := len(in.policy.AuditAnnotations) > 0 && !in.policy.ignoresFailure()
		if !in.binding.denies() && !hasAnnotations || !r.meetsConditions(&in) {
			continue
		}
		if in.binding.denies() {
			r.runValidations(in)
		}
		if hasAnnotations {
			r.runAnnotations(in)
		}
	}
}

func (r *review) runValidations(in invocation) {
	e, earlier := r.newEvaluation(in, celconfig.RuntimeCELCostBudget), len(r.Denials)
	for i, x := range in.policy.compiled().validations {
		value, err := e.eval(x)
		if value == types.True || err != nil && !isUndecided(err) && !errors.Is(err, errBudget) && in.policy.ignoresFailure() {
			continue
		}
		rule := oneLine(cmp.Or(in.policy.Validations[i].Message, x.text))
		switch {
		case errors.Is(err, errBudget):
			// The server then drops what the policy has found so far.
			r.Denials = r.Denials[:earlier]
			r.fail(in, nil, err)
			return
		case isUndecided(err):
			r.fail(in, nil, fmt.Errorf("%w, in the rule: %s", err, rule))
		case err != nil:
			path, who := r.blame(e, x)
			r.fail(in, path, fmt.Errorf("%w%s, in the rule: %s", err, who, rule))
		default:
			path, who := r.blame(e, x)
			denying, reason := in, in.policy.Validations[i].Reason
			denying.forbids = reason != nil && *reason != "Invalid"
			r.deny(denying, path, fmt.Sprintf("denies this%s: %s", who, e.message(i)))
		}
	}
}

func (r *review) runAnnotations(in invocation) {
	e := r.newEvaluation(in, celconfig.RuntimeCELCostBudget)
	for i, x := range in.policy.compiled().annotations {
		// Annotations often record the user, which is no reason to doubt the request.
		if _, err := e.eval(x); err != nil && !isUndecided(err) {
			r.fail(in, x.reads, fmt.Errorf("%w, in the audit annotation %s", err, in.policy.AuditAnnotations[i].Key))
		}
	}
}

// message prefers a validation's messageExpression and, as the server does, passes over one that fails.
func (e *evaluation) message(i int) string {
	p := e.invocation.policy
	if x := p.compiled().messages[i]; x.program != nil && e.isQuotable() {
		value, _ := e.eval(x)
		text, _ := value.(types.String)
		if line := strings.TrimSpace(string(text)); line != "" && len(line) <= celconfig.MaxEvaluatedMessageExpressionSizeBytes && !strings.Contains(line, "\n") {
			return line
		}
	}
	return oneLine(cmp.Or(p.Validations[i].Message, "it must meet the rule "+p.Validations[i].Expression))
}

// isQuotable reports whether nothing that a message can read is masked. A computed message
// may hold any part of a value in any spelling, so no search would find it.
func (e *evaluation) isQuotable() bool {
	r := e.review
	return !slices.ContainsFunc([]tree.Map{r.object, r.OldObject, e.invocation.params, r.namespace()}, func(m tree.Map) bool {
		return m != nil && (object.IsSecret(m) || r.HasMasked != nil && r.HasMasked(m))
	})
}

func oneLine(text string) string { return openapi.Brief(strings.Join(strings.Fields(text), " ")) }
