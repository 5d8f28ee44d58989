package diff_test

import (
	"sync/atomic"
	"testing"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/health"
)

// compareCrashingApp compares a StatefulSet whose Pod, which has no manifest, cannot start.
func compareCrashingApp(options diff.Options) *diff.Report {
	const workload = "apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, namespace: shop, uid: u}"
	const pod = "apiVersion: v1, kind: Pod, metadata: {name: db-0, namespace: shop, ownerReferences: [{kind: StatefulSet, name: db, uid: u}], resourceVersion: "
	return newDiffer(options).CompareAll([]*object{parse("{" + workload + "}")}, diff.View{Objects: []*object{
		parse("{" + workload + ", status: {observedGeneration: 1, replicas: 1}}"),
		parse("{" + pod + "'1'}, status: {phase: Pending}}"),
		parse("{" + pod + "'2'}, status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: ErrImagePull, message: denied}}}]}}"),
	}})
}

func TestCausesComeFromTheNewestOfAllLiveObjects(t *testing.T) {
	report := compareCrashingApp(diff.Options{})
	expect(t, "total", health.Progressing, report.Health)
	expect(t, "causes", []health.Cause{{
		Kind: "Pod", Namespace: "shop", Name: "db-0", Status: health.Degraded, Reason: "ErrImagePull", Message: "container app: denied", Count: 1,
	}}, report.Results[0].Causes())
}

func TestStrictTakesTheWorstCause(t *testing.T) {
	report := compareCrashingApp(diff.Options{Strict: true})
	expect(t, "total", health.Degraded, report.Health)
	expect(t, "message", "Pod db-0: container app: denied", report.Results[0].Health.Message)
}

func TestACauseIsMaskedByTheRulesForItsOwnObject(t *testing.T) {
	options := withRules("[{match: {kinds: [Pod]}, mask: [.status]}]")
	options.Strict = true
	result := compareCrashingApp(options).Results[0]
	expect(t, "messages", []string{"***", "***"}, []string{result.Health.Message, result.Causes()[0].Message})
}

func TestCausesAreFoundOnlyOnRequest(t *testing.T) {
	var pods atomic.Int64
	count := func(obj *object) (health.Result, bool) {
		if obj.GetKind() == "Pod" {
			pods.Add(1)
		}
		return health.Result{}, false
	}
	result := compareCrashingApp(diff.Options{Health: []health.Func{count}}).Results[0]
	expect(t, "Pods judged before the request", 0, pods.Load())
	result.Causes()
	result.Causes()
	expect(t, "Pods judged after two", 1, pods.Load())
}

func TestACauseIsMaskedByTheRulesForItsOwners(t *testing.T) {
	const route = "apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, namespace: shop}, spec: {defaultBackend: {service: {name: web}}}"
	options := withRules("[{match: {kinds: [StatefulSet]}, mask: [.spec.serviceName]}]")
	options.Strict = true
	result := newDiffer(options).CompareAll([]*object{parse("{" + route + "}")}, diff.View{Objects: []*object{
		parse("{" + route + "}"),
		parse("{apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop}, spec: {selector: {app: web}}}"),
		parse("{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, namespace: shop}, spec: {serviceName: plover}}"),
		parse("{apiVersion: v1, kind: Pod, metadata: {name: db-0, namespace: shop, labels: {app: web}, ownerReferences: [{kind: StatefulSet, name: db}]}, " +
			"status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: ErrImagePull, message: no host plover}}}]}}"),
	}}).Results[0]
	expect(t, "messages", []string{"Pod db-0: container app: no host ***", "container app: no host ***"}, []string{result.Health.Message, result.Causes()[0].Message})
}
