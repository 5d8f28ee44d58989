package health

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/generic"
	"github.com/livediff/livediff/health/internal/kinds"
	"github.com/livediff/livediff/health/internal/rules"
	"github.com/livediff/livediff/health/internal/verdict"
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
		o := fields.Read(obj.Object)
		result, current, ok := set.Judge(o)
		if ok && !current {
			result = generic.UnlessOlder(o, result)
		}
		return checked(o, result), ok
	}, nil
}

// knownKind judges a custom kind that has Go code or embedded rules.
func knownKind(o *fields.Object) (verdict.Result, bool) {
	if judge := kinds.Operators.Find(o); judge != nil {
		return generic.UnlessStale(o, judge(o)), true
	}
	set, err := rules.Embedded(o.Group)
	if err != nil {
		return verdict.Unknown.With("BadRule", err.Error()), true
	}
	return byEmbeddedRules(set, o)
}

func byEmbeddedRules(set rules.Set, o *fields.Object) (verdict.Result, bool) {
	result, current, ok := set.Judge(o)
	if !ok {
		return result, false
	}
	// Records a fault for malformed conditions. A user's kind may have any shape.
	o.Root.Map("status").Conditions()
	result = generic.UnlessShort(o, result)
	if current {
		return result, true
	}
	return generic.UnlessStale(o, result), true
}
