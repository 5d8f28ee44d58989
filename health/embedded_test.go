package health

import (
	"maps"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/generic"
	"github.com/livediff/livediff/health/internal/kinds"
)

// projectCases holds objects of our own for the well-known custom kinds, by "apiVersion Kind".
func projectCases() map[string][]verdictCase {
	all := map[string][]verdictCase{}
	for _, byKind := range []map[string][]verdictCase{
		knownKindCases(), deliveryCases(), platformCases(), infrastructureCases(), ownWordsCases(), unseenCases(),
		applicationCases(), computeCases(), dataCases(), networkAndPolicyCases(), sourceCases(),
	} {
		for kind, cases := range byKind {
			all[kind] = append(all[kind], cases...)
		}
	}
	return all
}

func TestKnownKinds(t *testing.T) { checkVerdicts(t, projectCases()) }

// A line that no object needs only repeats the generic reader, or has no test.
func TestEachLineOfEachEmbeddedRuleIsNeeded(t *testing.T) {
	type example struct {
		obj *unstructured.Unstructured
		verdictCase
	}
	var examples []example
	for kind, cases := range projectCases() {
		for _, c := range cases {
			examples = append(examples, example{build(t, kind, c.body), c})
		}
	}
	sets := embeddedRules(t)
	for _, domain := range slices.Sorted(maps.Keys(sets)) {
		own := slices.DeleteFunc(slices.Clone(examples), func(e example) bool {
			o := fields.Read(e.obj.Object)
			return !sets[domain].Covers(o.Group, o.Kind) || kinds.Operators.Find(o) != nil
		})
		for line, rest := range sets[domain].Omissions() {
			goesWrong := func(e example) bool {
				o := fields.Read(e.obj.Object)
				got, ok := byEmbeddedRules(rest, o)
				if !ok {
					got = generic.Judge(o)
				}
				return !e.holdsFor(checked(o, got))
			}
			if !slices.ContainsFunc(own, goesWrong) {
				t.Errorf("%s: no case fails without this line: delete it, or add an object that needs it", line)
			}
		}
	}
}
