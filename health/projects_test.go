package health

func knownKindCases() map[string][]verdictCase {
	with := func(conditions string) string { return "status: {conditions: [" + conditions + "]}" }
	const programmed = "conditions: [{type: Accepted, status: 'True'}, {type: Programmed, status: 'True'}]"
	return map[string][]verdictCase{
		"argoproj.io/v1alpha1 Application": {
			{"healthy, though out of sync", Healthy, "status: {health: {status: Healthy}, sync: {status: OutOfSync}}", ""},
			{"a warning is no failure", Healthy, "status: {health: {status: Healthy}, conditions: [{type: OrphanedResourceWarning}]}", ""},
			{"it cannot render", Degraded, "status: {health: {status: Healthy}, conditions: [{type: ComparisonError, message: no such path}]}", "ComparisonError: no such path"},
			{"the sync failed", Degraded, "status: {health: {status: Missing}, sync: {status: OutOfSync}, operationState: {phase: Failed, message: denied}}", "denied"},
			{"an old failed sync", Healthy, "status: {health: {status: Healthy}, sync: {status: Synced}, operationState: {phase: Failed}}", ""},
			{"syncing", Progressing, "status: {health: {status: Healthy}, operationState: {phase: Running}}", ""},
			{"never synced", Missing, "status: {health: {status: Missing}}", ""},
			{"new", Progressing, "", ""},
		},
		"argoproj.io/v1alpha1 AppProject": {{"it never gets a status", None, "", ""}},
		"argoproj.io/v1alpha1 Rollout": {
			{"its generation is a string", Progressing, generation2 + "status: {observedGeneration: '1', phase: Healthy}", "StaleStatus"},
			{"an old failure", Progressing, generation2 + "status: {observedGeneration: '1', phase: Degraded}", "StaleStatus"},
			{"an old pause", Progressing, generation2 + "status: {observedGeneration: '1', phase: Paused}", "StaleStatus"},
			{"at a pause step", Suspended, generation2 + "status: {observedGeneration: '2', phase: Paused}", ""},
			{"before 1.0, not promoted", Progressing, "status: {currentPodHash: b, blueGreen: {activeSelector: a}, replicas: 1, readyReplicas: 1}", ""},
		},
		"argoproj.io/v1alpha1 Workflow": {
			{"running", Progressing, "status: {phase: Running, conditions: [{type: PodRunning, status: 'True'}]}", ""},
			{"failed, and so completed", Degraded, "status: {phase: Failed, conditions: [{type: Completed, status: 'True'}]}", ""},
		},
		"cert-manager.io/v1 Certificate": {
			{"being issued", Progressing, with("{type: Ready, status: 'False', reason: DoesNotExist}, {type: Issuing, status: 'True'}"), ""},
			{"the renewal failed", Degraded, with("{type: Ready, status: 'True'}, {type: Issuing, status: 'False', reason: Failed}"), ""},
			{"ready for an older spec", Progressing, generation2 + with("{type: Ready, status: 'True', observedGeneration: 1}"), "StaleStatus"},
		},
		"cert-manager.io/v1 CertificateRequest": {{"approved is not issued", Progressing, with("{type: Approved, status: 'True'}"), ""}},
		"acme.cert-manager.io/v1 Challenge": {
			{"valid, but its record cannot be removed", Degraded, "status: {state: valid, processing: true, reason: 'Error cleaning up challenge: denied'}", ""},
			{"valid, and still at work", Progressing, "status: {state: valid, processing: true}", ""},
		},
		"acme.cert-manager.io/v1 Order": {
			{"ready only to be finalized", Progressing, "status: {state: ready}", ""},
			{"valid", Healthy, "status: {state: valid}", ""},
			{"expired", Degraded, "status: {state: expired}", ""},
		},
		"external-secrets.io/v1 ExternalSecret": {{"not synced", Degraded, with("{type: Ready, status: 'False', reason: SecretSyncedError}"), ""}},
		"monitoring.coreos.com/v1 Alertmanager": {
			{"up", Healthy, with("{type: Available, status: 'True'}, {type: Reconciled, status: 'True'}"), ""},
			{"some pods up", Progressing, with("{type: Available, status: Degraded}, {type: Reconciled, status: 'True'}"), ""},
			{"up with a configuration it cannot apply", Degraded, with("{type: Available, status: 'True'}, {type: Reconciled, status: 'False'}"), ""},
		},
		"kyverno.io/v1 Policy":                    {{"a status of zero values is no status", Progressing, "status: {autogen: {}, message: ''}", "NoStatus"}},
		"monitoring.coreos.com/v1 ServiceMonitor": {{"it needs no status", None, "", ""}},
		"gateway.networking.k8s.io/v1 Gateway": {
			{"the CRD's default status", Progressing, with("{type: Accepted, status: Unknown, reason: Pending}, {type: Programmed, status: Unknown, reason: Pending}"), ""},
			{"accepted is not programmed", Progressing, with("{type: Accepted, status: 'True'}"), ""},
			{"programmed", Healthy, "status: {" + programmed + ", listeners: [{name: web, " + programmed + "}]}", ""},
			{"a listener's certificate is missing", Degraded, "status: {" + programmed + ", listeners: [{name: web, conditions: [{type: ResolvedRefs, status: 'False', message: no Secret}]}]}", "web: no Secret"},
		},
		"gateway.networking.k8s.io/v1 HTTPRoute":           {{"no parent has taken it", Progressing, "status: {parents: []}", ""}},
		"gateway.networking.k8s.io/v1beta1 ReferenceGrant": {{"it never gets a status", None, "", ""}},
		"kustomize.toolkit.fluxcd.io/v1 Kustomization": {
			{"the CRD's default status", Progressing, "status: {observedGeneration: -1}", ""},
			{"suspended before its first run", Suspended, "spec: {suspend: true}", ""},
			{"waiting its turn", Progressing, "spec: {dependsOn: [{name: a}]}, " + with("{type: Ready, status: 'False', reason: DependencyNotReady}"), ""},
			{"only the condition knows of the failure", Degraded, generation2 + "status: {observedGeneration: 1, conditions: [{type: Ready, status: 'False', reason: BuildFailed, observedGeneration: 2}]}", ""},
		},
		"notification.toolkit.fluxcd.io/v1beta3 Alert": {{"it never gets a status", None, "", ""}},
		"velero.io/v1 Backup": {
			{"completed", Healthy, "status: {phase: Completed, warnings: 2}", ""},
			{"partly failed", Degraded, "status: {phase: PartiallyFailed, errors: 3}", "3 errors"},
			{"uploading", Progressing, "status: {phase: WaitingForPluginOperations}", ""},
			{"refused", Degraded, "status: {phase: FailedValidation}", ""},
		},
		"velero.io/v1 BackupStorageLocation": {{"out of reach", Degraded, "status: {phase: Unavailable}", ""}},
		"velero.io/v1 Schedule":              {{"enabled", Healthy, "status: {phase: Enabled}", ""}},
		"tekton.dev/v1 PipelineRun": {
			{"running", Progressing, with("{type: Succeeded, status: Unknown, reason: Running}"), ""},
			{"any false is final", Degraded, with("{type: Succeeded, status: 'False', reason: PipelineRunStopping}"), ""},
			{"done", Healthy, with("{type: Succeeded, status: 'True'}"), ""},
		},
		"longhorn.io/v1beta2 Volume": {
			{"at rest", Healthy, "status: {state: detached, robustness: unknown}", ""},
			{"a replica short", Degraded, "status: {state: attached, robustness: degraded}", ""},
			{"attaching", Progressing, "status: {state: attaching, robustness: unknown}", ""},
		},
		"cilium.io/v2 CiliumNetworkPolicy": {
			{"it needs no status", None, "", ""},
			{"invalid", Degraded, with("{type: Valid, status: 'False'}"), ""},
			{"a node refuses it", Degraded, "status: {nodes: {a: {ok: true}, b: {error: bad rule}}}", "bad rule"},
		},
		"cilium.io/v2 CiliumLoadBalancerIPPool": {
			{"counters are not doubts", Healthy, with("{type: cilium.io/PoolConflict, status: 'False'}, {type: cilium.io/IPsAvailable, status: Unknown}"), ""},
			{"widened, with no conflict before or after", Healthy, generation2 + with("{type: cilium.io/PoolConflict, status: 'False', observedGeneration: 1}, "+
				"{type: cilium.io/IPsTotal, status: Unknown, observedGeneration: 2}"), ""},
			{"edited, and overlapping still", Degraded, generation2 + with("{type: cilium.io/PoolConflict, status: 'True', message: overlaps b, observedGeneration: 1}, "+
				"{type: cilium.io/IPsTotal, status: Unknown, observedGeneration: 2}"), "overlaps b"},
			{"it overlaps another", Degraded, with("{type: cilium.io/PoolConflict, status: 'True'}"), ""},
		},
		"networking.istio.io/v1 VirtualService": {
			{"it needs no status", None, "", ""},
			{"an analysis error", Degraded, "status: {validationMessages: [{level: ERROR}]}", ""},
			{"a mere warning", Healthy, "status: {validationMessages: [{level: WARNING}], conditions: [{type: PassedAnalysis, status: 'False', reason: errorsFound}]}", ""},
		},
		"kyverno.io/v1 ClusterPolicy":             {{"not ready", Degraded, with("{type: Ready, status: 'False', reason: Failed}"), ""}},
		"policies.kyverno.io/v1 ValidatingPolicy": {{"ready", Healthy, "status: {conditionStatus: {ready: true}}", ""}},
		"ec2.aws.upbound.io/v1beta1 VPC": {
			{"new", Progressing, "spec: {forProvider: {region: a}}", ""},
			{"synced is not ready", Progressing, with("{type: Synced, status: 'True', reason: ReconcileSuccess}"), ""},
		},
		"rabbitmq.com/v1beta1 Queue":     {{"a failure leaves the generation behind", Degraded, generation2 + "status: {observedGeneration: 1, conditions: [{type: Ready, status: 'False'}]}", ""}},
		"serving.knative.dev/v1 Service": {{"an old failure", Progressing, generation2 + "status: {observedGeneration: 1, conditions: [{type: Ready, status: 'False'}]}", ""}},
		"gloo.solo.io/v1 Upstream":       {{"one installation of two is not done", Progressing, "status: {statuses: {a: {state: Accepted}, b: {state: Pending}}}", ""}},
		"apps.kruise.io/v1alpha1 CloneSet": {
			{"held by a partition in percent", Suspended, generation2 + "spec: {replicas: 10, updateStrategy: {partition: 55%}}, status: {observedGeneration: 2, updatedReplicas: 4}", ""},
			{"short of the partition", Progressing, generation2 + "spec: {replicas: 10, updateStrategy: {partition: 5}}, status: {observedGeneration: 2, updatedReplicas: 4}", "4 of 5"},
			{"done", Healthy, wantThree + "status: {" + threeUp + ", updatedReadyReplicas: 3}", ""},
		},
		"elasticsearch.k8s.elastic.co/v1 Elasticsearch": {
			{"green but a node set short", Progressing, "spec: {nodeSets: [{count: 1}, {count: 2}]}, status: {phase: Ready, health: green, availableNodes: 2}", "2 of 3"},
			{"red", Degraded, "status: {phase: Ready, health: red}", ""},
		},
		"opentelemetry.io/v1beta1 OpenTelemetryCollector": {
			{"some ready", Progressing, "status: {scale: {statusReplicas: 1/4}}", "1 of 4"},
			{"not a ratio", Unknown, "status: {scale: {statusReplicas: many}}", ".status.scale.statusReplicas"},
		},
	}
}
