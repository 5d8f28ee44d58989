package admit

import (
	"fmt"

	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// The built-in checks, in the server's order. A new one is a file, and a name here. One
// that needs CEL or Kubernetes' Go types belongs in the Plugin of package diff/admission.
var (
	mutators = [...]func(*Request, *Verdict){
		requireDefinition, requireNamespace, fillLimitRangeDefaults, resolveServiceAccount, resolvePriority,
		fillPodDefaults, fillStorageClass, resolveRuntimeClass, fillIngressClass,
	}
	validators = [...]func(*Request, *Verdict){
		protectNamespaces, checkLimitRanges, checkClaimGrowth, checkAllocations, listWebhooks, checkQuotas,
	}
)

// Mutate returns the request's Object as mutating admission leaves it. plugin may be nil.
func Mutate(r *Request, plugin Plugin) (tree.Map, Verdict) {
	verdict := runAll(mutators[:], r)
	if plugin == nil {
		return r.Object, verdict
	}
	mutated, more := plugin.Mutate(r)
	if verdict = verdict.and(more); len(verdict.Denials) > 0 || tree.SameMap(mutated, r.Object) {
		return mutated, verdict
	}
	// The server then starts over, so a container that a policy adds gets a LimitRange's defaults.
	r.Object = mutated
	verdict = verdict.and(runAll(mutators[:], r))
	return r.Object, verdict
}

func runAll(steps []func(*Request, *Verdict), r *Request) (verdict Verdict) {
	for _, step := range steps {
		step(r, &verdict)
	}
	return verdict
}

// Validate runs validating admission. It goes on after a denial, so that all can be mended at once.
func Validate(r *Request, plugin Plugin) Verdict {
	verdict := runAll(validators[:], r)
	if plugin == nil {
		listPluginsWork(r, &verdict)
		return verdict
	}
	return verdict.and(plugin.Validate(r))
}

func (v Verdict) and(other Verdict) Verdict {
	return Verdict{append(v.Denials, other.Denials...), append(v.Unchecked, other.Unchecked...), append(v.Doubts, other.Doubts...)}
}

func (v *Verdict) deny(reason validate.Reason, path paths.Path, format string, args ...any) {
	v.Denials = append(v.Denials, Denial{Reason: reason, Path: path, Message: fmt.Sprintf(format, args...)})
}

func (v *Verdict) skip(format string, args ...any) {
	v.Unchecked = append(v.Unchecked, fmt.Sprintf(format, args...))
}

// is reports whether the request is for a kind of the core group.
func (r *Request) is(kind string) bool { return r.ID.Group == "" && r.ID.Kind == kind }

func (r *Request) creates(kind string) bool { return r.Operation == Create && r.is(kind) }

func nameOf(obj tree.Map) string { return tree.GetString(obj, "metadata", "name") }
