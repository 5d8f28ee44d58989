package health

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/health/internal/rules"
)

// ParseRules reads health rules from a YAML document:
//
//	version: 1
//	health:
//	- match: {groups: [example.com], kinds: [Widget]}
//	  verdicts:
//	  - Degraded: {field: .status.phase, is: [Jammed, Bent]}
//	  - Healthy: {condition: Spinning, is: True}
//	  - Progressing: otherwise
//
// The first test that passes gives the verdict. If none does, the Func returns
// false and [Assess] goes on to its next layer. docs/health.md has the format.
//
// Top-level keys other than version and health are left alone, so text may be
// a whole configuration file. Anything wrong inside health is an error that
// starts with filename:line:column. The Func is safe for concurrent use.
func ParseRules(filename string, text []byte) (Func, error) {
	set, err := rules.Parse(filename, text)
	if err != nil {
		return nil, err
	}
	return func(obj *unstructured.Unstructured) (Result, bool) {
		if obj == nil || len(set) == 0 {
			return Result{}, false
		}
		o := read(obj)
		result, current, ok := byRules(set, o)
		if stale, isStale := staleness(o, result); ok && isStale && !current {
			result = withLastFailure(stale, result)
		}
		return o.checked(result), ok
	}, nil
}

// knownKind judges a custom kind that has Go code or embedded rules.
func knownKind(o *object) (Result, bool) {
	if judge := findCode(operatorKinds[:], o); judge != nil {
		return unlessStale(o, judge(o)), true
	}
	set, err := rules.Embedded(o.group)
	if err != nil {
		return verdict(Unknown, "BadRule", err.Error()), true
	}
	return byEmbeddedRules(set, o)
}

func byEmbeddedRules(set rules.Set, o *object) (Result, bool) {
	result, current, ok := byRules(set, o)
	if !ok {
		return result, false
	}
	// Records a fault for malformed conditions. A user's kind may have any shape.
	o.root.Map("status").Conditions()
	if current {
		return result, true
	}
	return unlessStale(o, result), true
}

// byRules also tells whether the verdict holds whatever generation the status claims.
func byRules(set rules.Set, o *object) (result Result, current, ok bool) {
	if !set.Covers(o.group, o.kind) {
		return Result{}, false, false
	}
	found, ok := set.Judge(rules.Subject{
		Group: o.group, Kind: o.kind, Generation: o.generation,
		Root: &o.root, Fault: &o.fault, Secret: o.isSecret(),
	})
	if !ok {
		return Result{}, false, o.fault != ""
	}
	result = verdict(Status(found.Status), found.Reason, found.Message)
	return result, found.Current && result.Status != Healthy, true
}
