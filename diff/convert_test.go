package diff_test

import (
	"testing"

	"github.com/livediff/livediff/diff"
)

func TestAnAutoscalerIsConverted(t *testing.T) {
	const (
		v1, v2 = "apiVersion: autoscaling/v1\n", "apiVersion: autoscaling/v2\n"
		scales = "maxReplicas: 4, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}"
		cpu    = "{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}"
		queue  = "{type: External, external: {metric: {name: queue}, target: {type: Value, value: '5'}}}"
		carry  = `metadata: {annotations: {autoscaling.alpha.kubernetes.io/metrics: '[{"type":"External","external":{"metricName":"queue","targetValue":"5"}}]'}}` + "\n"
	)
	target := func(percent string) string {
		return v1 + "spec: {" + scales + ", targetCPUUtilizationPercentage: " + percent + "}"
	}
	metrics := func(list string) string {
		return v2 + "spec: {" + scales + ", minReplicas: 1, metrics: [" + list + "]}"
	}
	for _, c := range []struct {
		reason, last, live, desired string
		changes                     []string
	}{
		{reason: "the same target", last: target("60"), live: metrics(cpu), desired: target("60")},
		{reason: "another target", last: target("60"), live: metrics(cpu), desired: target("70"), changes: []string{"replace .spec.targetCPUUtilizationPercentage"}},
		{reason: "no target is the default", last: target("60"), live: metrics(cpu), desired: v1 + "spec: {" + scales + "}", changes: []string{"replace .spec.targetCPUUtilizationPercentage"}},
		{reason: "an apply in v1 leaves the other metrics", last: target("60"), live: metrics(cpu + ", " + queue), desired: target("60")},
		{reason: "a manifest may carry them", last: carry + target("60"), live: metrics(queue + ", " + cpu), desired: carry + target("60")},
		{reason: "a dump in v1", last: metrics(cpu + ", " + queue), live: carry + target("60"), desired: metrics(cpu + ", " + queue)},
		{reason: "which has lost a metric", last: metrics(cpu), live: target("60"), desired: metrics(cpu + ", " + queue), changes: []string{"add .spec.metrics[1]"}},
	} {
		t.Run(c.reason, func(t *testing.T) {
			desired, live := build(autoscaler, c.desired), withRecord(build(autoscaler, c.live), build(autoscaler, c.last))
			result := mustCompare(t, diff.Options{}, desired, live)
			expect(t, "error", nil, result.Err)
			expect(t, "changes", c.changes, changesOf(result))
			for _, next := range []*object{must(result.Predicted()), must(newDiffer(diff.Options{}).Apply(desired, live))} {
				expect(t, "version", live.GetAPIVersion(), next.GetAPIVersion())
				expect(t, "once it is applied", diff.InSync, mustCompare(t, diff.Options{}, desired, next).Status)
			}
		})
	}

	moved := mustCompare(t, diff.Options{}, build(autoscaler, v1+"spec: {"+scales+"}"), withManagers(build(autoscaler, metrics(cpu)), "kubectl Apply {f:spec: {f:metrics: {}}}"))
	expect(t, "a server-side apply that moves to v1 prunes no metric", nil, changesOf(moved))

	live := withManagers(build(autoscaler, metrics(cpu)), "tuner Apply {f:spec: {f:metrics: {}}}")
	result := mustCompare(t, diff.Options{Mode: diff.ServerSide}, build(autoscaler, target("70")), live)
	expect(t, "who holds the metrics holds the target", []string{"conflict .spec.targetCPUUtilizationPercentage"}, refusalsOf(result))
	expect(t, "the patch is for the live object", `{"spec":{"metrics":[{"resource":{"name":"cpu","target":{"averageUtilization":70,"type":"Utilization"}},"type":"Resource"}]}}`,
		string(must(result.MergePatch())))
}
