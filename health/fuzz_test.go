package health

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/livediff/livediff/health/internal/kinds"
)

func checkResult(t *testing.T, got Result) {
	t.Helper()
	if !got.Status.valid() {
		t.Fatalf("not a verdict: %+v", got)
	}
	if len(got.Message) > maxMessage || len(got.Reason) > maxReason || strings.ContainsAny(got.Message, "\r\n") || !utf8.ValidString(got.Message) {
		t.Fatalf("not one bounded line: %+v", got)
	}
}

// everyKind returns the apiVersion and kind of one object for each piece of code and each rule.
func everyKind(tb testing.TB) [][2]string {
	tb.Helper()
	all := [][2]string{{"example.com/v1", "Kiln"}}
	for _, table := range []kindTable{codeTable(kinds.Builtin), codeTable(kinds.Operators), ruleTable(tb)} {
		for _, group := range slices.Sorted(maps.Keys(table)) {
			for _, kind := range table[group] {
				all = append(all, [2]string{strings.TrimPrefix(group+"/v1", "/"), kind})
			}
		}
	}
	return all
}

// FuzzAssess tries a tree as it is, and as one of the known kinds.
func FuzzAssess(f *testing.F) {
	kinds := everyKind(f)
	for i := range uint16(32) {
		f.Add(i*i, `{"metadata":{"generation":2},"spec":{"replicas":2,"updateStrategy":{"partition":"5%"}},"status":{"observedGeneration":2,"replicas":2,
			"conditions":[{"type":"Ready","status":"False","reason":"NotFound","message":"m","observedGeneration":2}]}}`)
		f.Add(i, `{"kind":"Pod","status":{"phase":"Running","health":{"status":"red"},"errors":["e"],"containerStatuses":[{"state":{"waiting":{"reason":"Err"}}}],
			"parents":[{"controllerName":"c","conditions":{"ready":{"status":true}}}]}}`)
	}
	f.Fuzz(func(t *testing.T, pick uint16, text string) {
		var tree map[string]any
		if json.Unmarshal([]byte(text), &tree) != nil || tree == nil {
			return
		}
		known := maps.Clone(tree)
		kind := kinds[int(pick)%len(kinds)]
		known["apiVersion"], known["kind"] = kind[0], kind[1]
		for _, obj := range []*unstructured.Unstructured{{Object: tree}, {Object: known}} {
			before := obj.DeepCopy()
			got := Assess(obj)
			checkResult(t, got)
			if !reflect.DeepEqual(before, obj) {
				t.Fatal("the input was modified")
			}
			if again := Assess(obj); again != got {
				t.Fatalf("one object got two verdicts: %+v and %+v", got, again)
			}
		}
	})
}

// FuzzAssessAll tries a list of objects that refer to each other.
func FuzzAssessAll(f *testing.F) {
	seed, err := json.Marshal(buildSet(f,
		entry{"apps/v1 StatefulSet web", ownedBy("Pod", "a"), noneUp},
		entry{"v1 Pod a", webLabels + ", " + ownedBy("StatefulSet", "web"), mounting("data")},
		entry{"v1 Pod b", webLabels + ", " + ownedBy("StatefulSet", "web"), crashing(2)},
		entry{"v1 PersistentVolumeClaim data", ownedBy("Pod", "a"), "status: {phase: Lost}"},
		entry{"v1 Service web", "", "spec: {selector: {app: web}}"},
		entry{"v1 Endpoints web", "", "subsets: [{notReadyAddresses: [{}]}]"},
		eventOn("Pod", "a", "FailedMount", "no volume")))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, text []byte) {
		var trees []map[string]any
		if json.Unmarshal(text, &trees) != nil {
			return
		}
		objects := make([]*unstructured.Unstructured, len(trees))
		for i, tree := range trees {
			objects[i] = &unstructured.Unstructured{Object: tree}
		}
		assessments := AssessAll(objects)
		Fold(assessments)
		for _, a := range assessments {
			checkResult(t, a.Strict())
			for steps, owner := 0, a.Owner; owner != nil; steps, owner = steps+1, owner.Owner {
				if steps > len(objects) {
					t.Fatal("the owners form a cycle")
				}
			}
		}
	})
}

func FuzzParseRules(f *testing.F) {
	for _, verdict := range []string{
		"Healthy: otherwise",
		"{Degraded: {condition: [A, 'R*'], isNot: True, withReason: x}, reason: R, message: 'a {.status.list[0].n}', evenIfStale: true}",
		"Progressing: {all: [&t {field: .status.n, lessThan: .spec.n}, {not: *t}]}",
		"Unknown: {anyItem: /status/list, where: {any: [{field: .n, differsFrom: .m}, {field: '.[*]', exists: true}]}}",
	} {
		f.Add(ruleHead + verdict)
	}
	obj := build(f, "example.com/v1 Kiln", "spec: {'n': 2}, status: {'n': 1, list: [{'n': 1, m: a}, 3], conditions: [{type: Ready, status: 'False', reason: x}]}")
	f.Fuzz(func(t *testing.T, text string) {
		judge, err := ParseRules("rules.yaml", []byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "rules.yaml:") {
				t.Fatalf("an error must name its file: %v", err)
			}
			return
		}
		judge(obj) // Assess would hide a panic.
		checkResult(t, Assess(obj, judge))
	})
}
