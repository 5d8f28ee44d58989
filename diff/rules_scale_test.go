package diff_test

import (
	"fmt"
	"testing"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/normalize"
)

// BenchmarkScaleRules compares 1,000 objects under rules that select or reach almost nothing.
func BenchmarkScaleRules(b *testing.B) {
	desired, live := scaleApplication(b, 1000)
	for _, shape := range []struct{ name, rule string }{
		{"keys", `{ignore: ['.metadata.annotations["example.com/%d"]']}`},
		{"items", `{ignore: ['.spec.template.spec.containers[*].env[name=E%d].value']}`},
		{"anywhere", `{ignore: [..field%d]}`},
		{"selectors", `{match: {names: [other-%d-*]}, ignore: [.spec.replicas]}`},
	} {
		for _, count := range []int{0, 800} {
			b.Run(fmt.Sprintf("%s/%d", shape.name, count), func(b *testing.B) {
				var options diff.Options
				for i := range count {
					options.Rules = append(options.Rules, decode[normalize.Rule](fmt.Sprintf(shape.rule, i)))
				}
				differ := newDiffer(options)
				b.ReportAllocs()
				for b.Loop() {
					differ.CompareAll(desired, live)
				}
			})
		}
	}
}

// crowded returns a pair in which each key changes, and has a manager of its own.
func crowded(count int) (desired, live *object) {
	before, after, entries := fields{}, fields{}, make([]any, count)
	for i := range entries {
		key := fmt.Sprint("k", i)
		before[key], after[key] = "a", "b"
		entries[i] = fields{"manager": "of-" + key, "operation": "Apply", "fieldsV1": fields{"f:data": fields{"f:" + key: fields{}}}}
	}
	return put(build(configMap, ""), after, "data"), put(put(build(configMap, ""), before, "data"), entries, "metadata", "managedFields")
}

func BenchmarkScaleManagers(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			desired, live := crowded(count)
			for b.Loop() {
				must(diff.Compare(desired, live))
			}
		})
	}
}

func TestEachOfManyManagersIsNamed(t *testing.T) {
	changes := must(diff.Compare(crowded(40))).Changes
	expect(t, "changes", 40, len(changes))
	for _, change := range changes {
		expect(t, "manager", "of-"+change.Path.Steps()[1].Field, change.Manager)
	}
}

func TestRulesThatShareAPathKeepTheirOrder(t *testing.T) {
	options := withRules(`[{name: other, match: {names: [api]}, ignore: [.data.a]}, {name: first, match: {names: [w*]}, ignore: [..a]}, {name: second, ignore: [.data.a, .data.b]}]`)
	var rules []string
	for _, d := range mustCompare(t, options, build(configMap, `data: {a: z, b: z}`), build(configMap, `data: {a: x, b: x}`)).Dismissed() {
		rules = append(rules, d.Rule)
	}
	expect(t, "rules", []string{"first", "second"}, rules)
}
