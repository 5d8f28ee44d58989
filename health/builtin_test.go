package health

import "testing"

const (
	generation2 = "metadata: {generation: 2}, "
	threeUp     = "observedGeneration: 2, replicas: 3, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3"
	wantThree   = generation2 + "spec: {replicas: 3}, "
)

func TestWorkloads(t *testing.T) {
	deployments := []verdictCase{
		{"a ReplicaSet that cannot be created is not stamped", Degraded, generation2 + "status: {observedGeneration: 1, " + conditionsOf("Progressing False ReplicaSetCreateError") + "}", ""},
		{"all replicas are updated and available", Healthy, wantThree + "status: {" + threeUp + "}", ""},
		{"no status is not healthy", Progressing, "spec: {replicas: 0}", "NoStatus"},
		{"scaled to zero", Healthy, generation2 + "spec: {replicas: 0}, status: {observedGeneration: 2}", ""},
		{"replicas defaults to 1", Progressing, generation2 + "status: {observedGeneration: 2}", "0 of 1"},
		{"a stale status is never healthy", Progressing, "metadata: {generation: 3}, spec: {replicas: 3}, status: {" + threeUp + "}", "generation 2, the spec is at 3"},
		{"an old failure does not count against a new spec", Progressing, generation2 + "status: {observedGeneration: 1, conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]}", "StaleStatus"},
		{"paused", Suspended, "spec: {paused: true}", ""},
		{"past its deadline", Degraded, wantThree + "status: {observedGeneration: 2, replicas: 3, updatedReplicas: 3, availableReplicas: 1, conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]}", "ProgressDeadlineExceeded: 1 of 3 replicas available"},
		{"a failed rollout says that old pods serve", Degraded, wantThree + "status: {observedGeneration: 2, replicas: 4, updatedReplicas: 1, availableReplicas: 3, conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]}", "1 updated, 3 old"},
		{"pods cannot be created", Degraded, wantThree + "status: {observedGeneration: 2, conditions: [{type: ReplicaFailure, status: 'True', reason: FailedCreate, message: over quota}]}", "over quota"},
		{"old pods remain", Progressing, wantThree + "status: {observedGeneration: 2, replicas: 4, updatedReplicas: 3, availableReplicas: 4}", "1 of 4 replicas are old"},
		{"an unfinished scale-down", Progressing, generation2 + "spec: {replicas: 1}, status: {" + threeUp + "}", "from 3 to 1"},
		{"the condition outweighs the counters", Progressing, wantThree + "status: {" + threeUp + ", conditions: [{type: Available, status: 'False'}]}", ""},
	}
	daemonSets := []verdictCase{
		{"no status is not healthy", Progressing, "", "NoStatus"},
		{"the zeros that the server writes are no status", Progressing, "status: {desiredNumberScheduled: 0, numberReady: 0}", "NoStatus"},
		{"no node is selected", Healthy, generation2 + "status: {observedGeneration: 2, desiredNumberScheduled: 0}", ""},
		{"rolling", Progressing, generation2 + "status: {observedGeneration: 2, desiredNumberScheduled: 2, updatedNumberScheduled: 1, numberAvailable: 2}", "1 of 2 pods updated"},
		{"OnDelete with no pod available", Progressing, generation2 + "spec: {updateStrategy: {type: OnDelete}}, status: {observedGeneration: 2, desiredNumberScheduled: 2}", "0 of 2"},
		{"OnDelete with old pods up", Healthy, generation2 + "spec: {updateStrategy: {type: OnDelete}}, status: {observedGeneration: 2, desiredNumberScheduled: 2, numberAvailable: 2}", ""},
	}
	replicaSets := []verdictCase{
		{"all available", Healthy, wantThree + "status: {" + threeUp + "}", ""},
		{"too few", Progressing, wantThree + "status: {observedGeneration: 2, replicas: 3, availableReplicas: 2}", "2 of 3"},
		{"pods cannot be created", Degraded, wantThree + "status: {observedGeneration: 2, conditions: [{type: ReplicaFailure, status: 'True'}]}", ""},
	}
	const revisions = "observedGeneration: 2, replicas: 3, readyReplicas: 3, currentRevision: a, updateRevision: b"
	checkVerdicts(t, map[string][]verdictCase{
		"apps/v1 Deployment": deployments, "extensions/v1beta1 Deployment": deployments,
		"apps/v1 DaemonSet": daemonSets, "extensions/v1beta1 DaemonSet": daemonSets,
		"apps/v1 ReplicaSet": replicaSets, "v1 ReplicationController": replicaSets,
		"apps/v1 StatefulSet": {
			{"all ready", Healthy, wantThree + "status: {" + threeUp + "}", ""},
			{"old controllers clear updatedReplicas", Healthy, wantThree + "status: {observedGeneration: 2, replicas: 3, readyReplicas: 3, currentReplicas: 3, currentRevision: a, updateRevision: a}", ""},
			{"ready is not yet available", Progressing, wantThree + "status: {observedGeneration: 2, replicas: 3, readyReplicas: 3, availableReplicas: 2}", "2 of 3"},
			{"rolling", Progressing, wantThree + "status: {" + revisions + ", updatedReplicas: 1}", "1 of 3 replicas updated"},
			{"the partition is reached", Healthy, generation2 + "spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}}, status: {" + revisions + ", updatedReplicas: 1}", ""},
			{"an unfinished scale-down", Progressing, generation2 + "spec: {replicas: 2}, status: {" + threeUp + "}", "ScalingDown"},
			{"OnDelete with old pods up", Healthy, generation2 + "spec: {replicas: 3, updateStrategy: {type: OnDelete}}, status: {" + revisions + "}", ""},
			{"OnDelete with no pod ready", Progressing, generation2 + "spec: {updateStrategy: {type: OnDelete}}, status: {observedGeneration: 2, replicas: 1}", ""},
		},
	})
}

func TestPods(t *testing.T) {
	const ready = "phase: Running, conditions: [{type: Ready, status: 'True'}]"
	checkVerdicts(t, map[string][]verdictCase{"v1 Pod": {
		{"ready", Healthy, "status: {" + ready + "}", ""},
		{"an old crash is forgiven once ready", Healthy, "status: {" + ready + ", containerStatuses: [{ready: true, lastState: {terminated: {exitCode: 1}}}]}", ""},
		{"a task is not done while it runs", Progressing, "spec: {restartPolicy: Never}, status: {" + ready + "}", ""},
		{"a task marked as long-running", Healthy, "metadata: {annotations: {argocd.argoproj.io/ignore-restart-policy: 'true'}}, spec: {restartPolicy: Never}, status: {" + ready + "}", ""},
		{"a crash-looping init container", Degraded, "spec: {restartPolicy: OnFailure}, status: {phase: Pending, initContainerStatuses: [{name: seed, state: {waiting: {reason: CrashLoopBackOff}}}]}", "init container seed"},
		{"an image that cannot be pulled, under any policy", Degraded, "spec: {restartPolicy: Never}, status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: ErrImagePull, message: no such tag}}}]}", "no such tag"},
		{"a missing ConfigMap", Degraded, "status: {phase: Pending, containerStatuses: [{state: {waiting: {reason: CreateContainerConfigError}}}]}", ""},
		{"between two back-offs", Degraded, "status: {phase: Running, containerStatuses: [{name: app, state: {running: {}}, lastState: {terminated: {exitCode: 137, reason: OOMKilled}}}]}", "OOMKilled: container app exited with code 137"},
		{"a crash loop", Degraded, crashing(41), "CrashLoopBackOff: container app exited with code 137 (OOMKilled); restarted 41 times"},
		{"OnFailure is meant to retry", Progressing, "spec: {restartPolicy: OnFailure}, status: {phase: Running, containerStatuses: [{state: {waiting: {reason: CrashLoopBackOff}}}]}", ""},
		{"unschedulable may pass, as nodes are added", Progressing, "status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: no room}]}", "no room"},
		{"evicted", Degraded, "status: {phase: Failed, reason: Evicted, message: low on disk}", "Evicted: low on disk"},
		{"failed", Degraded, "status: {phase: Failed, containerStatuses: [{name: app, state: {terminated: {exitCode: 2}}}]}", "code 2"},
		{"completed", Healthy, "status: {phase: Succeeded}", ""},
		{"its node is out of reach", Unknown, "status: {phase: Unknown}", ""},
	}})
}

func TestJobs(t *testing.T) {
	const missed = "lastScheduleTime: '2024-05-02T10:00:00Z', lastSuccessfulTime: '2024-05-01T10:00:09Z'"
	checkVerdicts(t, map[string][]verdictCase{
		"batch/v1 Job": {
			{"running", Progressing, "status: {active: 1, failed: 2}", "1 active"},
			{"resumed, with the old condition still there", Progressing, "spec: {suspend: false}, status: {conditions: [{type: Suspended, status: 'True'}]}", ""},
			{"resumed", Progressing, "spec: {suspend: false}, status: {active: 1, conditions: [{type: Suspended, status: 'False'}]}", ""},
			{"suspended before the controller says so", Suspended, "spec: {suspend: true}", ""},
			{"a finished job stays finished", Healthy, "spec: {suspend: true}, status: {conditions: [{type: Complete, status: 'True'}]}", ""},
			{"about to fail", Degraded, "status: {conditions: [{type: FailureTarget, status: 'True', reason: DeadlineExceeded}]}", "DeadlineExceeded"},
			{"a false condition is no failure", Progressing, "status: {conditions: [{type: Failed, status: 'False'}]}", ""},
		},
		"batch/v1 CronJob": {
			{"never scheduled", Healthy, "", ""},
			{"suspended", Suspended, "spec: {suspend: true}, status: {" + missed + "}", ""},
			{"the last run failed", Degraded, "status: {" + missed + "}", "2024-05-02T10:00:00Z"},
			{"the last run is still going", Healthy, "status: {" + missed + ", active: [{name: a}]}", ""},
			{"no run ever succeeded", Degraded, "status: {lastScheduleTime: '2024-05-02T10:00:00Z'}", ""},
			{"times are compared as times", Healthy, "status: {lastScheduleTime: '2024-05-02T12:00:00+02:00', lastSuccessfulTime: '2024-05-02T10:00:09Z'}", ""},
		},
		"batch/v1beta1 CronJob": {{"old servers record no successes", Healthy, "status: {lastScheduleTime: '2019-05-02T10:00:00Z'}", ""}},
	})
}

func TestScaling(t *testing.T) {
	const able = "{type: AbleToScale, status: 'True', reason: ReadyForNewScale}"
	const annotation = "metadata: {annotations: {autoscaling.alpha.kubernetes.io/conditions: "
	checkVerdicts(t, map[string][]verdictCase{
		"autoscaling/v2 HorizontalPodAutoscaler": {
			{"no conditions yet", Progressing, "status: {desiredReplicas: 0}", ""},
			{"a failure after a good condition", Degraded, "status: {conditions: [" + able + ", {type: ScalingActive, status: 'False', reason: AmbiguousSelector}]}", "AmbiguousSelector"},
			{"a failure before a good condition", Degraded, "status: {conditions: [{type: ScalingActive, status: 'False', reason: FailedGetPodsMetric}, " + able + "]}", ""},
			{"a failure is not stamped", Degraded, generation2 + "status: {observedGeneration: 1, conditions: [{type: AbleToScale, status: 'False', reason: FailedGetScale}]}", ""},
			{"held at a limit", Healthy, "status: {conditions: [" + able + ", {type: ScalingLimited, status: 'True', reason: TooManyReplicas}]}", ""},
			{"its target is at zero on purpose", Healthy, "status: {conditions: [" + able + ", {type: ScalingActive, status: 'False', reason: ScalingDisabled}]}", ""},
			{"resting after a rescale", Healthy, "status: {conditions: [{type: AbleToScale, status: 'False', reason: BackoffBoth}]}", ""},
		},
		"autoscaling/v1 HorizontalPodAutoscaler": {
			{"conditions are in an annotation", Degraded, annotation + `'[{"type":"AbleToScale","status":"False","reason":"FailedGetScale"}]'}}`, "FailedGetScale"},
			{"a broken annotation", Unknown, annotation + `'[{'}}`, "not a JSON list"},
		},
		"policy/v1 PodDisruptionBudget": {
			{"met with no slack", Healthy, generation2 + "status: {observedGeneration: 2, currentHealthy: 2, desiredHealthy: 2, disruptionsAllowed: 0}", ""},
			{"not met", Degraded, generation2 + "status: {observedGeneration: 2, currentHealthy: 1, desiredHealthy: 2}", "1 of 2"},
			{"a failed sync never catches up", Degraded, generation2 + "status: {conditions: [{type: DisruptionAllowed, status: 'False', reason: SyncFailed}]}", ""},
			{"just created", Progressing, generation2 + "status: {currentHealthy: 0, desiredHealthy: 0}", ""},
		},
	})
}

func TestOtherBuiltinKinds(t *testing.T) {
	ingresses := []verdictCase{
		{"no address yet", Progressing, "status: {loadBalancer: {}}", ""},
		{"an entry with no address", Healthy, "status: {loadBalancer: {ingress: [{}]}}", ""},
		{"a port in error", Degraded, "status: {loadBalancer: {ingress: [{ports: [{port: 443, error: BadCert}]}]}}", "port 443"},
	}
	checkVerdicts(t, map[string][]verdictCase{
		"networking.k8s.io/v1 Ingress": ingresses, "extensions/v1beta1 Ingress": ingresses,
		"v1 Service": {
			{"nothing to wait for", Healthy, "", ""},
			{"no address yet", Progressing, "spec: {type: LoadBalancer}", ""},
		},
		"v1 PersistentVolumeClaim": {
			{"bound", Healthy, "status: {phase: Bound}", ""},
			{"pending", Progressing, "status: {phase: Pending}", ""},
			{"lost", Degraded, "status: {phase: Lost}", ""},
			{"resizing", Progressing, "status: {phase: Bound, conditions: [{type: Resizing, status: 'True'}]}", ""},
			{"the resize failed", Degraded, "status: {phase: Bound, conditions: [{type: Resizing, status: 'True'}, {type: ControllerResizeError, status: 'True'}]}", ""},
			{"a resize that has not started", Progressing, "spec: {resources: {requests: {storage: 2Gi}}}, status: {phase: Bound, capacity: {storage: 1Gi}}", "1Gi of the 2Gi"},
			{"more than it asked for", Healthy, "spec: {resources: {requests: {storage: 1G}}}, status: {phase: Bound, capacity: {storage: 1Gi}}", ""},
			{"a resize that cannot work", Degraded, "status: {phase: Bound, allocatedResourceStatuses: {storage: NodeResizeInfeasible}, conditions: [{type: Resizing, status: 'True'}]}", "NodeResizeInfeasible"},
			{"a resize that waits for its node", Progressing, "status: {phase: Bound, allocatedResourceStatuses: {storage: NodeResizePending}}", ""},
			{"a class that is not applied yet", Progressing, "spec: {volumeAttributesClassName: gold}, status: {phase: Bound}", "gold"},
			{"a class that is applied", Healthy, "spec: {volumeAttributesClassName: gold}, status: {phase: Bound, currentVolumeAttributesClassName: gold}", ""},
			{"a class that cannot be applied", Degraded, "status: {phase: Bound, modifyVolumeStatus: {status: Infeasible, targetVolumeAttributesClassName: gold}}", "gold"},
			{"no such phase", Unknown, "status: {phase: Molten}", "Molten"},
		},
		"v1 PersistentVolume": {
			{"waiting for a claim", Healthy, "status: {phase: Available}", ""},
			{"not reclaimed", Degraded, "status: {phase: Failed}", ""},
		},
		"storage.k8s.io/v1 VolumeAttachment": {
			{"attached", Healthy, "status: {attached: true}", ""},
			{"refused", Degraded, "status: {attachError: {message: in use}}", "in use"},
		},
		"v1 Namespace": {{"active", Healthy, "status: {phase: Active}", ""}},
		"v1 Node": {
			{"silent", Degraded, "status: {conditions: [{type: Ready, status: Unknown}]}", ""},
			{"short of disk", Degraded, "status: {conditions: [{type: Ready, status: 'True'}, {type: DiskPressure, status: 'True'}]}", ""},
			{"cordoned", Suspended, "spec: {unschedulable: true}, status: {conditions: [{type: Ready, status: 'True'}]}", ""},
		},
		"apiextensions.k8s.io/v1 CustomResourceDefinition": {
			{"established", Healthy, "status: {conditions: [{type: Established, status: 'True'}]}", ""},
			{"installing", Progressing, "status: {conditions: [{type: Established, status: 'False', reason: Installing}]}", ""},
			{"its names are taken", Degraded, "status: {conditions: [{type: Established, status: 'True'}, {type: NamesAccepted, status: 'False'}]}", ""},
			{"a schema violation", Degraded, "status: {conditions: [{type: Established, status: 'True'}, {type: NonStructuralSchema, status: 'True'}]}", ""},
		},
		"apiregistration.k8s.io/v1beta1 APIService": {
			{"available", Healthy, "status: {conditions: [{type: Available, status: 'True'}]}", ""},
			{"its pods are not up", Progressing, "status: {conditions: [{type: Available, status: 'False', reason: MissingEndpoints}]}", ""},
		},
		"certificates.k8s.io/v1 CertificateSigningRequest": {
			{"approved is not issued", Progressing, "status: {conditions: [{type: Approved, status: 'True'}]}", "signer"},
			{"denied", Degraded, "status: {conditions: [{type: Denied}]}", ""},
		},
		"v1 ConfigMap":     {{"nothing to judge", None, "data: {status: Failed}", ""}},
		"v1 ResourceQuota": {{"a status that says nothing of health", None, "status: {hard: {pods: '3'}}", ""}},
	})
}
