package diff_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
)

// The ways in which an object gets written.
var writers = map[string]diff.Options{
	"kubectl":             {},
	"kubectl server-side": {Mode: diff.ServerSide},
	"Helm 3":              {Deployer: diff.Helm},
	"Helm 4":              {Deployer: diff.Helm, Mode: diff.ServerSide},
	"Flux":                {Deployer: diff.Flux},
	"Argo CD":             {Deployer: diff.ArgoCD},
	"an applier":          {Mode: diff.ServerSide, FieldManager: "operator"},
	"an updater":          {Mode: diff.Update, FieldManager: "operator"},
}

func mustApply(t *testing.T, options diff.Options, desired, live *object) *object {
	t.Helper()
	inputs := []*object{clone(desired), clone(live)}
	stored, err := newDiffer(options).Apply(desired, live)
	if err != nil {
		t.Fatalf("Apply: %v\n%s", err, showPair(desired, live))
	}
	expect(t, "inputs", inputs, []*object{desired, live})
	return stored
}

func valueAt(obj *object, keys ...string) any {
	v, _, _ := unstructured.NestedFieldNoCopy(obj.Object, keys...)
	return v
}

func managersOf(obj *object) (out []string) {
	for _, entry := range obj.GetManagedFields() {
		out = append(out, fmt.Sprint(entry.Manager, " ", entry.Operation, " ", string(entry.FieldsV1.Raw)))
	}
	return out
}

// workload returns a valid Deployment's spec, with more fields in it and in its container.
func workload(spec, container string) string {
	return "spec: {" + spec + " selector: {matchLabels: {a: x}}, template: {metadata: {labels: {a: x}}, spec: {containers: [{name: app, image: a, " + container + "}]}}}"
}

func TestApplyFailsOnWhatIsRefused(t *testing.T) {
	terminating := put(snapshot("7", build(configMap, "")), "2020-01-01T00:00:00Z", "metadata", "deletionTimestamp")
	for name, options := range writers {
		live := mustApply(t, options, build(deployment, workload("", "")), nil)
		for _, c := range []struct {
			desired, live *object
			path          string
		}{
			{build(deployment, workload("replicas: -1,", "")), nil, ".spec.replicas"},
			{build(deployment, workload("replicas: -1,", "")), live, ".spec.replicas"},
			{build(configMap, "metadata: {finalizers: [a.io/a]}"), terminating, ".metadata.finalizers"},
			{snapshot("6", build(configMap, "data: {a: x}")), snapshot("7", build(configMap, "")), ".metadata.resourceVersion"},
		} {
			stored, err := newDiffer(options).Apply(c.desired, c.live)
			if stored != nil || !errors.Is(err, diff.ErrRefused) || !strings.Contains(err.Error(), c.path) {
				t.Errorf("%s, %s: got %v", name, c.path, err)
			}
		}
	}
}

// Whoever writes, a removal is seen, and one write ends it.
func TestEachWriterSeesRemovalsAndSettles(t *testing.T) {
	for _, c := range []struct{ kind, before, after, change string }{
		{configMap, "data: {a: x, b: x}", "data: {a: x}", "remove .data.b"},
		{configMap, "metadata: {labels: {a: x}}", "", "remove .metadata.labels.a"},
		{deployment, workload("", "env: [{name: A}, {name: B}]"), workload("", "env: [{name: A}]"), "remove " + app + `.env[name="B"]`},
		{deployment, workload("", "securityContext: {privileged: true}"), workload("", ""), "remove " + app + ".securityContext"},
		{deployment, workload("replicas: 3,", ""), workload("", ""), "replace .spec.replicas"},
		{service, "spec: {ports: [{name: a, port: 1}, {name: b, port: 2}]}", "spec: {ports: [{name: a, port: 1}]}", `remove .spec.ports[port=2,protocol="TCP"]`},
		{widget, "spec: {color: red, steps: [{name: a}]}", "spec: {steps: [{name: a}]}", "remove .spec.color"},
	} {
		for name, options := range writers {
			t.Run(name+": "+c.change, func(t *testing.T) {
				before, after := build(c.kind, c.before), build(c.kind, c.after)
				live := mustApply(t, options, before, nil)
				expect(t, "after the create", nil, changesOf(mustCompare(t, options, before, live)))
				expect(t, "the removal", []string{c.change}, changesOf(mustCompare(t, options, after, live)))
				live = mustApply(t, options, after, live)
				expect(t, "after the write", nil, changesOf(mustCompare(t, options, after, live)))
				expect(t, "the way back", diff.OutOfSync, mustCompare(t, options, before, live).Status)
				expect(t, "a second write", live, mustApply(t, options, after, live))
			})
		}
	}
}

func TestUpdaterHasNoHotLoop(t *testing.T) {
	updater := writers["an updater"]
	for reason, desired := range map[string]*object{
		"a Job's derived labels":        build("batch/v1 Job", "spec: {template: {metadata: {labels: {a: x}}, spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}"),
		"a claim's finalizer":           build("v1 PersistentVolumeClaim", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"),
		"what admission adds":           build(pod, "spec: {containers: [{name: a, image: a}]}"),
		"stringData":                    build(secret, "stringData: {a: x}"),
		"the blanks of a Go type":       build(service, "{metadata: {creationTimestamp: null}, spec: {ports: [{port: 1, targetPort: 0}]}, status: {loadBalancer: {}}}"),
		"a null in raw JSON":            build("apps/v1 ControllerRevision", "{revision: 1, data: {a: null, b: [{c: null}]}}"),
		"a field that it does not have": build(configMap, "typo: 1"),
	} {
		expect(t, reason, nil, changesOf(mustCompare(t, updater, desired, mustApply(t, updater, desired, nil))))
	}
	tell(t, []story{
		{reason: "a null leaves what another manager fills in", kind: clusterRole, options: updater, managers: []string{"aggregator Apply {f:rules: {}}"},
			live: "rules: [{verbs: [get]}]", desired: "rules: null", mode: diff.Update},
		{reason: "what it writes to status is not ours to remove", kind: configMap, options: updater, managers: []string{"operator Update/status {f:data: {f:a: {}}}"}, live: "data: {a: x}"},
		{reason: "what it once applied is ours", kind: configMap, options: updater, managers: []string{"operator Apply {f:data: {f:a: {}}}"}, live: "data: {a: x}", changes: []string{"remove .data.a"}},
		{reason: "a label that admission added outlives ours", kind: configMap, options: updater, managers: []string{"operator Update {f:metadata: {f:labels: {.: {}, f:a: {}}}}"},
			live: "metadata: {labels: {a: x, b: x}}", changes: []string{"remove .metadata.labels.a"}},
	})
	nulls := build("example.com/v1 Gear", "spec: {values: {a: null, b: x}}")
	stored := mustApply(t, updater, nulls, nil)
	expect(t, "a null that is stored stays", stored, mustApply(t, updater, nulls, stored))
	repeats := build(deployment, workload("", "env: [{name: A}, {name: A}]"))
	expect(t, "an update may repeat a key", nil, warningsOf(mustCompare(t, updater, repeats, mustApply(t, updater, repeats, nil))))
	_, err := diff.New(diff.Options{Mode: diff.Update})
	expectError(t, err, "field manager")
}

// The field sets are those that a 1.34 server records.
func TestApplyKeepsTheBooks(t *testing.T) {
	const lastApplied = `"f:` + lastAppliedKey + `":{}`
	ab, a := build(configMap, "data: {a: x, b: x}"), build(configMap, "data: {a: z}")

	live := mustApply(t, writers["kubectl"], ab, nil)
	expect(t, "last-applied", `{"apiVersion":"v1","data":{"a":"x","b":"x"},"kind":"ConfigMap","metadata":{"annotations":{},"name":"web"}}`+"\n", live.GetAnnotations()[lastAppliedKey])
	expect(t, "a client-side create", []string{
		`kubectl-client-side-apply Update {"f:data":{".":{},"f:a":{},"f:b":{}},"f:metadata":{"f:annotations":{".":{},` + lastApplied + `}}}`,
	}, managersOf(live))

	live = mustApply(t, writers["kubectl server-side"], a, live)
	expect(t, "the migration prunes", any(fields{"a": "z"}), live.Object["data"])
	expect(t, "the migration", []string{
		`kubectl Apply {"f:data":{"f:a":{}}}`, `kubectl-last-applied Apply {"f:metadata":{"f:annotations":{` + lastApplied + `}}}`,
	}, managersOf(live))
	expect(t, "the way that is detected next", diff.ServerSide, mustCompare(t, diff.Options{}, a, live).Mode)

	live = mustApply(t, writers["an updater"], ab, live)
	expect(t, "an update takes what it changes", []string{
		`kubectl-last-applied Apply {"f:metadata":{"f:annotations":{` + lastApplied + `}}}`, `operator Update {"f:data":{"f:a":{},"f:b":{}}}`,
	}, managersOf(live))

	untracked := snapshot("7", build(configMap, "{data: {b: x}, status: {a: 1}}"))
	live = mustApply(t, writers["an applier"], a, untracked)
	expect(t, "the first apply to an untracked object", []string{
		`operator Apply {"f:data":{"f:a":{}}}`, `before-first-apply Update {"f:data":{".":{},"f:b":{}}}`,
	}, managersOf(live))
	expect(t, "status and resourceVersion stay", []any{untracked.Object["status"], "7"}, []any{live.Object["status"], live.GetResourceVersion()})
}

func TestApplyCreates(t *testing.T) {
	job := func(image string) *object {
		return build("batch/v1 Job", "spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: "+image+"}]}}}")
	}
	live := mustApply(t, diff.Options{}, job("a"), nil)
	const uidLabel = "batch.kubernetes.io/controller-uid"
	uid := valueAt(live, "spec", "selector", "matchLabels", uidLabel)
	if uid == nil || uid != valueAt(live, "spec", "template", "metadata", "labels", uidLabel) {
		t.Errorf("the Job's selector does not match its pods: %s", toJSON(live))
	}
	_, err := newDiffer(withRules("[{ignore: [.spec]}]")).Apply(job("b"), live)
	expectError(t, err, "Job", "image", "immutable")

	admitted := mustApply(t, diff.Options{}, build(pod, "spec: {containers: [{name: a, image: a}]}"), nil)
	expect(t, "a Pod's account, priority and tolerations", []any{"default", int64(0), 2},
		[]any{valueAt(admitted, "spec", "serviceAccountName"), valueAt(admitted, "spec", "priority"), len(valueAt(admitted, "spec", "tolerations").([]any))})

	headless := mustApply(t, writers["an updater"], build(service, "spec: {clusterIP: None, selector: {a: x}}"), nil)
	expect(t, "nobody holds the addresses that the server lists", []string{
		`operator Update {"f:spec":{"f:clusterIP":{},"f:internalTrafficPolicy":{},"f:selector":{},"f:sessionAffinity":{},"f:type":{}}}`,
	}, managersOf(headless))

	byFlux := mustApply(t, writers["Flux"], build(service, "spec: {ports: [{port: 1}]}"), nil)
	expect(t, "Flux sends a port's protocol and its blank target", []string{
		`kustomize-controller Apply {"f:spec":{"f:ports":{"k:{\"port\":1,\"protocol\":\"TCP\"}":{".":{},"f:port":{},"f:protocol":{},"f:targetPort":{}}}}}`,
	}, managersOf(byFlux))

	_, err = newDiffer(diff.Options{}).Apply(nil, live)
	expectError(t, err, "nil")
	_, err = newDiffer(diff.Options{Mode: diff.Manifests}).Apply(job("a"), nil)
	expectError(t, err, "Manifests")
}

func ExampleDiffer_Apply() {
	differ, err := diff.New(diff.Options{Mode: diff.ServerSide, FieldManager: "operator"})
	if err != nil {
		panic(err)
	}
	var live *unstructured.Unstructured // nil: the first apply is a create
	for _, data := range []map[string]any{{"color": "red", "debug": "on"}, {"color": "blue"}} {
		desired := &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": "settings"}, "data": data,
		}}
		if live, err = differ.Apply(desired, live); err != nil {
			panic(err)
		}
	}
	fmt.Println(live.Object["data"], string(live.GetManagedFields()[0].FieldsV1.Raw))
	// Output: map[color:blue] {"f:data":{"f:color":{}}}
}
