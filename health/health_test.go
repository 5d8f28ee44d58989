package health

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func always(result Result) Func {
	return func(*unstructured.Unstructured) (Result, bool) { return result, true }
}

func TestLayersAreAskedInOrder(t *testing.T) {
	notMine := func(*unstructured.Unstructured) (Result, bool) { return Result{Status: Degraded}, false }
	suspend := always(Result{Status: Suspended, Basis: BasisGeneric})
	for _, c := range []struct {
		reason, kind, body string
		custom             []Func
		status             Status
		basis              Basis
	}{
		{"deletion comes first", "v1 ConfigMap", "metadata: {deletionTimestamp: '2024-01-01T00:00:00Z'}", []Func{suspend}, Progressing, BasisMetadata},
		{"then the caller's functions, in order", "v1 Service", "", []Func{nil, notMine, suspend, always(Result{Status: Degraded})}, Suspended, BasisCustom},
		{"then the built-in kinds", "v1 Service", "", []Func{notMine}, Healthy, BasisBuiltin},
		{"a custom kind of the same name is not built in", "example.com/v1 Service", "", nil, None, ""},
		{"then the rules", "cert-manager.io/v1 Issuer", "", nil, Progressing, BasisRule},
		{"then the generic reader", "cert-manager.io/v1 Issuer", "status: {conditions: [{type: Ready, status: 'True'}]}", nil, Healthy, BasisGeneric},
	} {
		obj := build(t, c.kind, c.body)
		obj.SetResourceVersion("41")
		if got := Assess(obj, c.custom...); got.Status != c.status || got.Basis != c.basis || got.ResourceVersion != "41" {
			t.Errorf("%s: got %+v, want %s by %q at 41", c.reason, got, c.status, c.basis)
		}
	}
	if got := Assess(nil, suspend); got.Status != Missing {
		t.Errorf("nil is Missing: got %+v", got)
	}
	if got := Assess(&unstructured.Unstructured{}); got.Status != Unknown {
		t.Errorf("an object with no kind is Unknown: got %+v", got)
	}
}

func TestFaultyCustomFuncGivesUnknown(t *testing.T) {
	for reason, custom := range map[string]Func{
		"a panic":            func(obj *unstructured.Unstructured) (Result, bool) { panic(obj.Object["data"]) },
		"no status":          always(Result{}),
		"an invented status": always(Result{Status: "hunter2"}),
	} {
		got := Assess(build(t, "v1 Secret", "data: {password: hunter2}"), custom)
		if got.Status != Unknown || strings.Contains(got.Message, "hunter2") {
			t.Errorf("%s must give Unknown and quote nothing: got %+v", reason, got)
		}
	}
}

func TestWrongShapeIsUnknownWithItsPath(t *testing.T) {
	shared := []verdictCase{
		{"status", Unknown, "status: fine", ".status is a string, not a map"},
		{"metadata", Unknown, "metadata: []", ".metadata is a list, not a map"},
		{"conditions", Unknown, "status: {observedGeneration: 1, conditions: 3}", ".status.conditions is a number, not a list"},
		{"a condition", Unknown, "status: {observedGeneration: 1, conditions: [{}, Ready]}", ".status.conditions[1] is a string, not a map"},
		{"a condition's type", Unknown, "status: {observedGeneration: 1, conditions: [{type: [a]}]}", ".status.conditions[0].type is a list, not a string"},
	}
	checkVerdicts(t, map[string][]verdictCase{
		"apps/v1 Deployment": shared, "cert-manager.io/v1 Certificate": shared, "example.com/v1 Kiln": shared,
		"apps/v1 ReplicaSet": {{"a count", Unknown, "status: {observedGeneration: 1, replicas: 1.5}", ".status.replicas is a number, not a whole number"}},
		"batch/v1 CronJob":   {{"a time", Unknown, "status: {lastScheduleTime: noon}", "not an RFC 3339 time"}},
	})
}

func TestObjectsBuiltByHand(t *testing.T) {
	type phase string
	three := int32(3)
	for _, c := range []struct {
		reason string
		object map[string]any
		want   Status
	}{
		{"numbers of any type", map[string]any{
			"apiVersion": "apps/v1", "kind": "Deployment", "metadata": map[string]any{"generation": 2.0},
			"spec":   map[string]any{"replicas": &three},
			"status": map[string]any{"observedGeneration": 2, "replicas": uint8(3), "updatedReplicas": json.Number("3"), "availableReplicas": float32(3)},
		}, Healthy},
		{"a float64 generation is not zero", map[string]any{
			"apiVersion": "example.com/v1", "kind": "Kiln", "metadata": map[string]any{"generation": 2.0},
			"status": map[string]any{"observedGeneration": 1, "phase": "Ready"},
		}, Progressing},
		{"typed lists and maps", map[string]any{
			"apiVersion": "batch/v1", "kind": "Job",
			"status": map[string]any{"conditions": []map[string]string{{"type": "Failed", "status": "True"}}},
		}, Degraded},
		{"a named string", map[string]any{"apiVersion": "v1", "kind": "Pod", "status": map[string]phase{"phase": "Succeeded"}}, Healthy},
		{"typed values under a rule", map[string]any{
			"apiVersion": "velero.io/v1", "kind": "Schedule", "status": map[string]any{"validationErrors": []string{"bad cron"}},
		}, Degraded},
		{"one integer annotation hides no other", map[string]any{
			"apiVersion": "autoscaling/v1", "kind": "HorizontalPodAutoscaler",
			"metadata": map[string]any{"annotations": map[string]any{"n": 1, "autoscaling.alpha.kubernetes.io/conditions": `[{"type":"AbleToScale","status":"True"}]`}},
		}, Healthy},
		{"a value with no JSON form", map[string]any{"apiVersion": "v1", "kind": "Pod", "status": make(chan int)}, Unknown},
	} {
		if got := Assess(&unstructured.Unstructured{Object: c.object}); got.Status != c.want {
			t.Errorf("%s: got %+v, want %s", c.reason, got, c.want)
		}
	}
}

func TestMessageIsOneBoundedLine(t *testing.T) {
	obj := build(t, "v1 Pod", "")
	if got := Assess(obj, always(Result{Status: Degraded, Message: "\n a\r\n\tb\x1b \n"})); got.Message != "a b" {
		t.Errorf("control characters must become single spaces: got %q", got.Message)
	}
	long := strings.Repeat("é", 5000)
	got := Assess(obj, always(Result{Status: Degraded, Reason: long, Message: long}))
	if len(got.Message) > maxMessage || len(got.Reason) > maxReason || !utf8.ValidString(got.Message) || !strings.HasSuffix(got.Message, "...") {
		t.Errorf("a long text must be cut between characters, and say so: got %+v", got)
	}
}

func TestWorstFollowsTheOrder(t *testing.T) {
	order := []Status{None, Healthy, Suspended, Progressing, Missing, Degraded, Unknown}
	for i, a := range order {
		for _, b := range order[i+1:] {
			if Compare(a, b) >= 0 || Compare(b, a) <= 0 || Worst(a, b) != b || Worst(b, a) != b {
				t.Errorf("%s must be worse than %s", b, a)
			}
		}
	}
	if got, want := []Status{Worst(), Worst(""), Worst(Healthy, "typo")}, []Status{None, None, Unknown}; !slices.Equal(got, want) {
		t.Errorf("the total is always a verdict: got %v, want %v", got, want)
	}
}

func BenchmarkAssess(b *testing.B) {
	for _, c := range []struct{ name, kind, body string }{
		{"Deployment", "apps/v1 Deployment", wantThree + "status: {" + threeUp + ", conditions: [{type: Available, status: 'True'}, {type: Progressing, status: 'True', reason: NewReplicaSetAvailable}]}"},
		{"Pod", "v1 Pod", "status: {phase: Running, conditions: [{type: Ready, status: 'True'}, {type: PodScheduled, status: 'True'}], containerStatuses: [{name: app, ready: true}]}"},
		{"Service", "v1 Service", "spec: {type: ClusterIP}"},
		{"ConfigMap", "v1 ConfigMap", "data: {a: b}"},
		{"Role", "rbac.authorization.k8s.io/v1 Role", ""},
		{"NetworkPolicy", "networking.k8s.io/v1 NetworkPolicy", "spec: {podSelector: {}, policyTypes: [Ingress]}"},
		{"Rule", "cert-manager.io/v1 Certificate", "status: {conditions: [{type: Ready, status: 'True', reason: Ready}]}"},
		{"Generic", "example.com/v1 Kiln", "status: {phase: Running, conditions: [{type: Ready, status: 'True', reason: Ready}]}"},
	} {
		b.Run(c.name, func(b *testing.B) {
			obj := build(b, c.kind, c.body)
			b.ReportAllocs()
			for b.Loop() {
				Assess(obj)
			}
		})
	}
}
