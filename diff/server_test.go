package diff_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/livediff/livediff/diff"
)

// serverHistory is one object's past: applied was applied client-side, the
// server held live, and now desired is applied. Each leaves out the object's
// version, kind and name.
type serverHistory struct {
	reason  string
	kind    string // apiVersion and kind, if not those of the table
	applied string
	live    string // applied, if empty
	desired string // applied, if empty
	// manifests compares applied with desired, with no cluster.
	manifests bool
	// want lists the changes' pointers. "!" marks one that the server refuses,
	// and "~" one that restarts pods.
	want string
}

func serverObject(t *testing.T, kind, text string) *unstructured.Unstructured {
	t.Helper()
	obj := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte("{"+text+"}"), &obj.Object); err != nil {
		t.Fatal(err)
	}
	apiVersion, kind, _ := strings.Cut(kind, " ")
	obj.SetAPIVersion(apiVersion)
	obj.SetKind(kind)
	obj.SetName("a")
	return obj
}

func serverOr(text, fallback string) string {
	if text == "" {
		return fallback
	}
	return text
}

func (h serverHistory) compare(t *testing.T, kind string) *diff.Result {
	t.Helper()
	kind = serverOr(h.kind, kind)
	options, live := diff.Options{Mode: diff.Manifests}, serverObject(t, kind, serverOr(h.live, h.applied))
	if !h.manifests {
		options.Mode = diff.ClientSide
		record, err := json.Marshal(serverObject(t, kind, h.applied))
		if err != nil {
			t.Fatal(err)
		}
		err = unstructured.SetNestedField(live.Object, string(record), "metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration")
		if err != nil {
			t.Fatal(err)
		}
	}
	differ, err := diff.New(options)
	if err != nil {
		t.Fatal(err)
	}
	result, err := differ.Compare(serverObject(t, kind, serverOr(h.desired, h.applied)), live)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func serverReplay(t *testing.T, kind string, histories []serverHistory) {
	t.Helper()
	for _, history := range histories {
		t.Run(history.reason, func(t *testing.T) {
			var got []string
			for _, change := range history.compare(t, kind).Changes {
				mark := ""
				if change.Immutable {
					mark += "!"
				}
				if change.RestartsPods {
					mark += "~"
				}
				got = append(got, mark+change.Path.Pointer())
			}
			want := strings.Fields(history.want)
			slices.Sort(got)
			slices.Sort(want)
			if !slices.Equal(got, want) {
				t.Errorf("changes: got %v, want %v", got, want)
			}
		})
	}
}

func TestServerService(t *testing.T) {
	const (
		address   = "clusterIP: 10.0.0.9, clusterIPs: [10.0.0.9], ipFamilies: [IPv4], ipFamilyPolicy: SingleStack"
		dualStack = "clusterIP: 10.0.0.9, clusterIPs: [10.0.0.9, 'fd00::9'], ipFamilies: [IPv4, IPv6], ipFamilyPolicy: PreferDualStack"
		local     = "type: LoadBalancer, externalTrafficPolicy: Local"
		balancer  = "spec: {" + local + ", healthCheckNodePort: 31000, ports: [{port: 80, nodePort: 30080}], " + address + "}"
	)
	serverReplay(t, "v1 Service", []serverHistory{
		{
			reason:  "defaults spelled out are no change",
			applied: "spec: {type: LoadBalancer, sessionAffinity: ClientIP, ports: [{port: 80}]}", manifests: true,
			desired: `spec: {type: LoadBalancer, sessionAffinity: ClientIP, sessionAffinityConfig: {clientIP: {timeoutSeconds: 10800}},
				ports: [{port: 80, targetPort: 80}], externalTrafficPolicy: Cluster, internalTrafficPolicy: Cluster, allocateLoadBalancerNodePorts: true}`,
		},
		{
			reason:  "ending session affinity clears its configuration",
			applied: "spec: {sessionAffinity: ClientIP}", desired: "spec: {}",
			want: "/spec/sessionAffinity /spec/sessionAffinityConfig",
		},
		{
			reason:  "allocated values survive their removal from the manifest",
			applied: balancer, desired: "spec: {" + local + ", ports: [{port: 80}]}",
		},
		{
			reason:  "an empty address or node port asks for the one it has",
			applied: "spec: {" + local + ", clusterIP: '', ports: [{port: 80, nodePort: 0}]}", live: balancer,
		},
		{
			reason:  "a node port is not kept if another port takes it",
			applied: "spec: {type: NodePort, ports: [{name: a, port: 80, nodePort: 30080}, {name: b, port: 81, nodePort: 30081}]}",
			desired: "spec: {type: NodePort, ports: [{name: a, port: 80}, {name: b, port: 81, nodePort: 30080}]}",
			want:    "/spec/ports/0/nodePort /spec/ports/1/nodePort",
		},
		{
			reason:  "a balancer that allocates no node ports gives them up",
			applied: "spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: [{port: 80, nodePort: 30080}]}",
			desired: "spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: [{port: 80}]}",
			want:    "/spec/ports/0/nodePort",
		},
		{
			reason:  "becoming ClusterIP drops what only a balancer has",
			applied: "spec: {" + local + ", ports: [{port: 80}]}", live: balancer, desired: "spec: {ports: [{port: 80}]}",
			want: "/spec/type /spec/externalTrafficPolicy /spec/healthCheckNodePort /spec/allocateLoadBalancerNodePorts /spec/ports/0/nodePort",
		},
		{
			reason:  "becoming ExternalName releases the address",
			applied: "spec: {}", live: "spec: {" + address + "}", desired: "spec: {type: ExternalName, externalName: example.com}",
			want: "/spec/type /spec/externalName /spec/clusterIP /spec/clusterIPs /spec/ipFamilies /spec/ipFamilyPolicy /spec/internalTrafficPolicy",
		},
		{
			reason:  "the address cannot change",
			applied: "spec: {}", live: "spec: {" + address + "}", desired: "spec: {clusterIP: None, selector: {app: a}}",
			want: "!/spec/clusterIP !/spec/clusterIPs/0 /spec/selector/app",
		},
		{
			reason:  "naming only the primary address keeps the secondary",
			applied: "spec: {" + dualStack + "}", desired: "spec: {clusterIP: 10.0.0.9}",
		},
		{
			reason:  "going single-stack releases the secondary address",
			applied: "spec: {ipFamilyPolicy: PreferDualStack}", live: "spec: {" + dualStack + "}", desired: "spec: {ipFamilyPolicy: SingleStack}",
			want: "/spec/ipFamilyPolicy /spec/clusterIPs/1 /spec/ipFamilies/1",
		},
		{
			reason:  "a balancer's class and health check port cannot change",
			applied: "spec: {" + local + ", healthCheckNodePort: 31000}",
			desired: "spec: {" + local + ", healthCheckNodePort: 31001, loadBalancerClass: example.com/a}",
			want:    "!/spec/healthCheckNodePort !/spec/loadBalancerClass",
		},
		{
			reason:  "a manifest may pin the address that it was given",
			applied: "spec: {}", desired: "spec: {clusterIP: 10.0.0.9}", manifests: true,
			want: "/spec/clusterIP /spec/clusterIPs",
		},
	})
}

func TestServerPod(t *testing.T) {
	const (
		status   = "status: {phase: Pending}, "
		admitted = `tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300},
			{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}]`
		gated = "schedulingGates: [{name: a}], "
	)
	serverReplay(t, "v1 Pod", []serverHistory{
		{
			reason:  "requests come from limits, and host ports from the host's network",
			applied: "spec: {hostNetwork: true, containers: [{name: a, image: a, ports: [{containerPort: 80}], resources: {limits: {cpu: 1}}}]}",
			desired: `spec: {hostNetwork: true, containers: [{name: a, image: a, imagePullPolicy: Always, ports: [{containerPort: 80, hostPort: 80}],
				resources: {limits: {cpu: 1}, requests: {cpu: 1}}}]}`,
			manifests: true,
		},
		{
			reason: "the pod requests the most that its containers need at one time",
			applied: `spec: {resources: {limits: {cpu: 9, memory: 1Gi}}, containers: [{name: c, resources: {requests: {cpu: 2}}}],
				initContainers: [{name: a, restartPolicy: Always, resources: {requests: {cpu: 1}}}, {name: b, resources: {requests: {cpu: 3}}}]}`,
			desired: `spec: {resources: {limits: {cpu: 9, memory: 1Gi}, requests: {cpu: 4, memory: 1Gi}}, containers: [{name: c, resources: {requests: {cpu: 2}}}],
				initContainers: [{name: a, restartPolicy: Always, resources: {requests: {cpu: 1}}}, {name: b, resources: {requests: {cpu: 3}}}]}`,
			manifests: true,
		},
		{
			reason:  "admission restores priority and the default tolerations",
			applied: "spec: {priority: 0, tolerations: []}", live: status + "spec: {priority: 0, " + admitted + "}", desired: "spec: {tolerations: []}",
		},
		{
			reason:  "of a container only the image may change",
			applied: "spec: {containers: [{name: a, image: 'a:1'}]}", desired: "spec: {containers: [{name: a, image: 'a:2', workingDir: /a}]}",
			want: "/spec/containers/0/image !/spec/containers/0/workingDir",
		},
		{
			reason:  "a toleration may be added or get another duration",
			applied: "spec: {tolerations: [{key: a, tolerationSeconds: 1}]}", desired: "spec: {tolerations: [{key: a, tolerationSeconds: 2}, {key: b}]}",
			want: "/spec/tolerations/0/tolerationSeconds /spec/tolerations/1",
		},
		{
			reason:  "a toleration may not go",
			applied: "spec: {tolerations: [{key: a}, {key: b}]}", desired: "spec: {tolerations: [{key: a}]}",
			want: "!/spec/tolerations/1",
		},
		{
			reason:  "the deadline may come closer",
			applied: "spec: {activeDeadlineSeconds: 9}", desired: "spec: {activeDeadlineSeconds: 8}", want: "/spec/activeDeadlineSeconds",
		},
		{
			reason:  "the deadline may not recede",
			applied: "spec: {activeDeadlineSeconds: 9}", desired: "spec: {activeDeadlineSeconds: 10}", want: "!/spec/activeDeadlineSeconds",
		},
		{
			reason:  "a gated pod's node selector may only narrow, and its gates only go",
			applied: "spec: {" + gated + "nodeSelector: {a: a}}", desired: "spec: {nodeSelector: {a: b, c: c}}",
			want: "/spec/schedulingGates/0 !/spec/nodeSelector/a /spec/nodeSelector/c",
		},
		{
			reason:  "a gated pod may get node affinity",
			applied: "spec: {" + gated + "}", desired: "spec: {" + gated + "affinity: {nodeAffinity: {}}}", want: "/spec/affinity",
		},
		{
			reason:  "an AppArmor annotation cannot be added",
			applied: "metadata: {annotations: {a: a}}", desired: "metadata: {annotations: {a: b, container.apparmor.security.beta.kubernetes.io/a: unconfined}}",
			want: "/metadata/annotations/a !/metadata/annotations/container.apparmor.security.beta.kubernetes.io~1a",
		},
		{
			reason:  "a manifest may name the account that admission chose",
			applied: "spec: {}", desired: "spec: {serviceAccountName: default}", manifests: true,
			want: "/spec/serviceAccount /spec/serviceAccountName",
		},
	})
}

func TestServerWorkloads(t *testing.T) {
	const labelled = "template: {metadata: {labels: {app: a}}}"
	serverReplay(t, "apps/v1 Deployment", []serverHistory{
		{
			reason:  "the strategy, the account's alias and a volume's source have defaults",
			applied: "spec: {template: {spec: {serviceAccountName: a, volumes: [{name: a}]}}}", manifests: true,
			desired: "spec: {strategy: {rollingUpdate: {maxSurge: 25%}}, template: {spec: {serviceAccount: a, volumes: [{name: a, emptyDir: {}}]}}}",
		},
		{
			reason:  "a template's requests do not come from its limits",
			applied: "spec: {template: {spec: {containers: [{name: a, resources: {limits: {cpu: 1}, requests: {cpu: 1}}}]}}}",
			desired: "spec: {template: {spec: {containers: [{name: a, resources: {limits: {cpu: 1}}}]}}}",
			want:    "~/spec/template/spec/containers/0/resources/requests/cpu",
		},
		{
			reason:  "the selector cannot change, and the template restarts pods",
			applied: "spec: {selector: {matchLabels: {app: a}}, " + labelled + "}",
			desired: "spec: {replicas: 2, selector: {matchLabels: {app: b}}, template: {metadata: {labels: {app: b}}}}",
			want:    "/spec/replicas !/spec/selector/matchLabels/app ~/spec/template/metadata/labels/app",
		},
		{
			reason:  "a paused Deployment keeps its pods",
			applied: "spec: {paused: true}", desired: "spec: {paused: true, template: {spec: {hostname: a}}}", want: "/spec/template/spec/hostname",
		},
		{
			reason: "the first version took selector and labels from the template", kind: "extensions/v1beta1 Deployment",
			applied: "spec: {" + labelled + "}", manifests: true,
			desired: "metadata: {labels: {app: a}}, spec: {selector: {matchLabels: {app: a}}, " + labelled + "}",
		},
		{
			reason: "OnDelete restarts nothing", kind: "apps/v1 DaemonSet",
			applied: "spec: {updateStrategy: {type: OnDelete}}", desired: "spec: {updateStrategy: {type: OnDelete}, template: {spec: {hostname: a}}}",
			want: "/spec/template/spec/hostname",
		},
		{
			reason: "under OnDelete an unset rolling limit is stored as 0", kind: "apps/v1 DaemonSet",
			applied: "spec: {updateStrategy: {type: OnDelete, rollingUpdate: {maxSurge: 2, maxUnavailable: 0}}}",
			desired: "spec: {updateStrategy: {type: OnDelete, rollingUpdate: {maxSurge: 2}}}",
		},
		{
			reason: "an exported template generation is ignored", kind: "apps/v1 DaemonSet",
			applied: "metadata: {annotations: {deprecated.daemonset.template.generation: '1'}}",
			live:    "metadata: {annotations: {deprecated.daemonset.template.generation: '4'}}",
		},
		{
			reason: "claim templates get a kind and a status", kind: "apps/v1 StatefulSet",
			applied: "spec: {volumeClaimTemplates: [{metadata: {name: a}}]}",
			live:    "spec: {volumeClaimTemplates: [{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, status: {phase: Pending}}]}",
		},
		{
			reason: "claim templates cannot grow", kind: "apps/v1 StatefulSet",
			applied: "spec: {volumeClaimTemplates: [{spec: {resources: {requests: {storage: 1Gi}}}}]}",
			desired: "spec: {minReadySeconds: 1, volumeClaimTemplates: [{spec: {resources: {requests: {storage: 2Gi}}}}]}",
			want:    "/spec/minReadySeconds !/spec/volumeClaimTemplates/0/spec/resources/requests/storage",
		},
		{
			reason: "naming the strategy forgoes its partition", kind: "apps/v1 StatefulSet",
			applied: "spec: {}", desired: "spec: {updateStrategy: {type: RollingUpdate}}", manifests: true,
			want: "/spec/updateStrategy/rollingUpdate",
		},
		{
			reason: "a server that has not defaulted maxUnavailable drops it", kind: "apps/v1 StatefulSet",
			applied: "spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 2}}}", live: "spec: {updateStrategy: {rollingUpdate: {partition: 0}}}",
		},
		{
			reason: "a server that has maxUnavailable defaults it", kind: "apps/v1 StatefulSet",
			applied: "spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 1}}}", desired: "spec: {}",
		},
	})
}

func TestServerJob(t *testing.T) {
	const placed = "spec: {suspend: true, template: {spec: {hostname: a, nodeSelector: {a: a}, affinity: {nodeAffinity: {}}}}}"
	serverReplay(t, "batch/v1 Job", []serverHistory{
		{
			reason:  "limits and labels depend on the rest",
			applied: "spec: {backoffLimitPerIndex: 1, template: {metadata: {labels: {a: a}}}}", manifests: true,
			desired: "metadata: {labels: {a: a}}, spec: {backoffLimitPerIndex: 1, backoffLimit: 2147483647, completions: 1, template: {metadata: {labels: {a: a}}}}",
		},
		{
			reason: "a CronJob's template gets none of a Job's defaults", kind: "batch/v1 CronJob",
			applied: "spec: {jobTemplate: {spec: {backoffLimit: 6}}}", desired: "spec: {jobTemplate: {spec: {}}}",
			want: "/spec/jobTemplate/spec/backoffLimit",
		},
		{
			reason:  "a Job that has not started may be placed, and no more",
			applied: "spec: {suspend: true}", desired: placed,
			want: "!/spec/template/spec/hostname /spec/template/spec/nodeSelector/a /spec/template/spec/affinity",
		},
		{
			reason:  "a Job that has started may not be placed",
			applied: "spec: {suspend: true}", live: "spec: {suspend: true}, status: {startTime: '2024-01-01T00:00:00Z'}", desired: placed,
			want: "!/spec/template/spec/hostname !/spec/template/spec/nodeSelector/a !/spec/template/spec/affinity",
		},
		{
			reason:  "completions are fixed",
			applied: "spec: {completions: 1, parallelism: 1}", desired: "spec: {completions: 2, parallelism: 2}",
			want: "!/spec/completions /spec/parallelism",
		},
		{
			reason:  "an indexed Job scales with its parallelism",
			applied: "spec: {completionMode: Indexed, completions: 1, parallelism: 1}", desired: "spec: {completionMode: Indexed, completions: 2, parallelism: 2}",
			want: "/spec/completions /spec/parallelism",
		},
	})
}

func TestServerConfiguration(t *testing.T) {
	serverReplay(t, "v1 Secret", []serverHistory{
		{reason: "stringData is stored as data, and wins", applied: "data: {a: eA==}, stringData: {a: a}", live: "data: {a: YQ==}"},
		{reason: "the type cannot change", applied: "data: {a: YQ==}", desired: "type: example.com/a, stringData: {a: b}", want: "!/type /data/a"},
		{
			reason: "immutable seals the data and itself, not the labels", kind: "v1 ConfigMap",
			applied: "immutable: true, data: {a: a}", desired: "metadata: {labels: {a: a}}, data: {a: b}",
			want: "/metadata/labels/a !/immutable !/data/a",
		},
		{
			reason: "data may change as it is sealed", kind: "v1 ConfigMap",
			applied: "data: {a: a}", desired: "immutable: true, data: {a: b}", want: "/immutable /data/a",
		},
		{
			reason: "an account keeps only the names of its secrets", kind: "v1 ServiceAccount",
			applied: "secrets: [{name: a, namespace: b}]", live: "secrets: [{name: a}]",
		},
		{
			reason: "a Namespace keeps its name label and finalizers", kind: "v1 Namespace",
			applied: "metadata: {labels: {kubernetes.io/metadata.name: b}}, spec: {finalizers: []}",
			live:    "metadata: {labels: {kubernetes.io/metadata.name: a}}, spec: {finalizers: [kubernetes]}",
		},
		{
			reason: "a container's defaults come from its bounds", kind: "v1 LimitRange",
			applied: "spec: {limits: [{type: Container, max: {cpu: 2}, min: {memory: 1Mi}}]}",
			live:    "spec: {limits: [{type: Container, max: {cpu: 2}, min: {memory: 1Mi}, default: {cpu: 2}, defaultRequest: {cpu: 2, memory: 1Mi}}]}",
		},
		{
			reason: "a quota's scopes cannot change", kind: "v1 ResourceQuota",
			applied: "spec: {scopes: [BestEffort]}", desired: "spec: {scopes: [BestEffort, Terminating]}", want: "!/spec/scopes/1",
		},
		{
			reason: "a node's range and provider are set once", kind: "v1 Node",
			applied: "spec: {providerID: a}", desired: "spec: {providerID: b, podCIDR: 10.0.0.0/24}",
			want: "!/spec/providerID /spec/podCIDR /spec/podCIDRs",
		},
	})
}

func TestServerVolumes(t *testing.T) {
	const (
		size  = "/spec/resources/requests/storage"
		bound = ", status: {phase: Bound, capacity: {storage: 2Gi}}"
	)
	claim := func(size string) string { return "spec: {resources: {requests: {storage: " + size + "}}}" }
	zoned := func(key, zone string) string {
		return "spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: " + key + "/zone, operator: In, values: [" + zone + "]}]}]}}}"
	}
	serverReplay(t, "v1 PersistentVolumeClaim", []serverHistory{
		{reason: "a bound claim may grow", applied: claim("2Gi"), live: claim("2Gi") + bound, desired: claim("3Gi"), want: size},
		{reason: "a bound claim may not shrink", applied: claim("2Gi"), live: claim("2Gi") + bound, desired: claim("1Gi"), want: "!" + size},
		{reason: "no request is a request for nothing", applied: claim("2Gi"), live: claim("2Gi") + bound, desired: "spec: {}", want: "!" + size},
		{reason: "a failed expansion may ask for less", applied: claim("9Gi"), live: claim("9Gi") + bound, desired: claim("3Gi"), want: size},
		{reason: "a pending claim may not grow", applied: claim("2Gi"), live: claim("2Gi") + ", status: {phase: Pending}", desired: claim("3Gi"), want: "!" + size},
		{reason: "between manifests a claim may grow", applied: claim("2Gi"), desired: claim("3Gi"), manifests: true, want: size},
		{
			reason:  "volume and class are set once",
			applied: "spec: {storageClassName: a}", desired: "spec: {storageClassName: b, volumeName: a}", want: "!/spec/storageClassName /spec/volumeName",
		},
		{
			reason:  "the class may move from its annotation to its field",
			applied: "metadata: {annotations: {a: a, volume.beta.kubernetes.io/storage-class: a}}", desired: "metadata: {annotations: {a: a}}, spec: {storageClassName: a}",
			want: "/metadata/annotations/volume.beta.kubernetes.io~1storage-class /spec/storageClassName",
		},
		{
			reason:  "either name of the data source restores the other",
			applied: "spec: {dataSource: {kind: PersistentVolumeClaim, name: b}, dataSourceRef: {kind: PersistentVolumeClaim, name: b}}",
			desired: "spec: {dataSourceRef: {kind: PersistentVolumeClaim, name: b}}",
		},
		{reason: "dataSource drops a kind that it never supported", applied: "spec: {dataSource: {kind: Lamp, name: b}}", live: "spec: {}"},
		{
			reason: "a volume's source is fixed, but for a first expansion secret", kind: "v1 PersistentVolume",
			applied: "spec: {csi: {driver: a}}", desired: "spec: {storageClassName: a, csi: {driver: b, controllerExpandSecretRef: {name: a}}}",
			want: "/spec/storageClassName !/spec/csi/driver /spec/csi/controllerExpandSecretRef",
		},
		{
			reason: "a volume's affinity may leave a beta label", kind: "v1 PersistentVolume",
			applied: zoned("failure-domain.beta.kubernetes.io", "a"), desired: zoned("topology.kubernetes.io", "a"),
			want: "/spec/nodeAffinity/required/nodeSelectorTerms/0/matchExpressions/0/key",
		},
		{
			reason: "a volume's affinity may not move", kind: "v1 PersistentVolume",
			applied: zoned("topology.kubernetes.io", "a"), desired: zoned("topology.kubernetes.io", "a, b"),
			want: "!/spec/nodeAffinity/required/nodeSelectorTerms/0/matchExpressions/0/values/1",
		},
	})
}

func TestServerAutoscaler(t *testing.T) {
	annotated := func(name, text string) string {
		return "metadata: {annotations: {autoscaling.alpha.kubernetes.io/" + name + ": '" + text + "'}}, spec: {maxReplicas: 3}"
	}
	const stored = `[{"type":"Pods","pods":{"metricName":"a","targetAverageValue":"1k"}}]`
	serverReplay(t, "autoscaling/v1 HorizontalPodAutoscaler", []serverHistory{
		{reason: "with no metric the target is 80% CPU", applied: "spec: {targetCPUUtilizationPercentage: 80}", desired: "spec: {}"},
		{reason: "status in an annotation is the server's", applied: annotated("conditions", "[]"), live: annotated("conditions", `[{"type":"AbleToScale"}]`)},
		{
			reason:  "metrics in an annotation are written anew",
			applied: annotated("metrics", `[{"pods": {"metricName": "a", "targetAverageValue": 1000}, "type": "Pods"}]`), live: annotated("metrics", stored),
		},
		{
			reason:  "other metrics in an annotation are a change",
			applied: annotated("metrics", stored), desired: annotated("metrics", strings.Replace(stored, "1k", "2k", 1)),
			want: "/metadata/annotations/autoscaling.alpha.kubernetes.io~1metrics",
		},
		{
			reason:  "the case of a label in an annotation matters",
			applied: annotated("metrics", `[{"external":{"metricSelector":{"matchLabels":{"a":"a"}}}}]`),
			desired: annotated("metrics", `[{"external":{"metricSelector":{"matchLabels":{"A":"a"}}}}]`),
			want:    "/metadata/annotations/autoscaling.alpha.kubernetes.io~1metrics",
		},
		{
			reason:  "CPU utilization moves from the annotation to its field",
			applied: annotated("metrics", `[{"type":"Resource","resource":{"name":"cpu","targetAverageUtilization":10}}]`),
			live:    "spec: {maxReplicas: 3, targetCPUUtilizationPercentage: 10}",
		},
		{reason: "an annotation that is not JSON is dropped", applied: annotated("behavior", "a"), live: "spec: {maxReplicas: 3}"},
		{
			reason:  "behavior in an annotation gets its defaults",
			applied: annotated("behavior", `{"scaleDown": {"stabilizationWindowSeconds": 60, "policies": [{"type": "Percent", "value": 100, "periodSeconds": 15}]}}`),
			live: annotated("behavior", `{"ScaleUp":{"StabilizationWindowSeconds":0,"SelectPolicy":"Max","Policies":[{"Type":"Pods","Value":4,"PeriodSeconds":15},`+
				`{"Type":"Percent","Value":100,"PeriodSeconds":15}],"Tolerance":null},"ScaleDown":{"StabilizationWindowSeconds":60,"SelectPolicy":"Max",`+
				`"Policies":[{"Type":"Percent","Value":100,"PeriodSeconds":15}],"Tolerance":null}}`),
		},
		{
			reason: "v2 drops those annotations", kind: "autoscaling/v2 HorizontalPodAutoscaler",
			applied: annotated("metrics", stored), live: "spec: {maxReplicas: 3}",
		},
	})
}

func TestServerOtherGroups(t *testing.T) {
	const definition = "apiextensions.k8s.io/v1 CustomResourceDefinition"
	serverReplay(t, "", []serverHistory{
		{
			reason: "subjects get their group and have no order", kind: "rbac.authorization.k8s.io/v1 RoleBinding",
			applied: "subjects: [{kind: User, name: a}, {kind: ServiceAccount, name: b}]",
			live:    "subjects: [{kind: ServiceAccount, name: b}, {kind: User, name: a, apiGroup: rbac.authorization.k8s.io}]",
		},
		{
			reason: "egress rules imply their policy type", kind: "networking.k8s.io/v1 NetworkPolicy",
			applied: "spec: {policyTypes: [Egress, Ingress], egress: [{}]}", desired: "spec: {egress: [{}]}",
		},
		{
			reason: "a service range may gain a family", kind: "networking.k8s.io/v1 ServiceCIDR",
			applied: "spec: {cidrs: [10.0.0.0/24]}", desired: "spec: {cidrs: [10.0.0.0/24, 'fd00::/112']}", want: "/spec/cidrs/1",
		},
		{
			reason: "a service range may not move", kind: "networking.k8s.io/v1 ServiceCIDR",
			applied: "spec: {cidrs: [10.0.0.0/24]}", desired: "spec: {cidrs: [10.0.1.0/24]}", want: "!/spec/cidrs/0",
		},
		{
			reason: "a CRD's names come from its kind", kind: definition,
			applied: "spec: {names: {kind: Lamp, singular: lamp, listKind: LampList}}", desired: "spec: {names: {kind: Lamp}}",
		},
		{
			reason: "an established CRD keeps its scope", kind: definition,
			applied: "spec: {scope: Cluster}", live: "spec: {scope: Cluster}, status: {conditions: [{type: Established, status: 'True'}]}",
			desired: "spec: {scope: Namespaced}", want: "!/spec/scope",
		},
		{
			reason: "a CRD that is not established may change its scope", kind: definition,
			applied: "spec: {scope: Cluster}", live: "spec: {scope: Cluster}, status: {conditions: [{type: Established, status: 'False'}]}",
			desired: "spec: {scope: Namespaced}", want: "/spec/scope",
		},
		{
			reason: "a signing request ignores a new spec", kind: "certificates.k8s.io/v1 CertificateSigningRequest",
			applied: "spec: {signerName: example.com/a}", desired: "spec: {signerName: example.com/b}",
		},
		{
			reason: "v1 cannot write an endpoint's topology", kind: "discovery.k8s.io/v1 EndpointSlice",
			applied: "endpoints: [{addresses: [10.0.0.1], deprecatedTopology: {a: a}}]", live: "endpoints: [{addresses: [10.0.0.1]}]",
		},
		{
			reason: "v1beta1 shows an endpoint's node in its topology", kind: "discovery.k8s.io/v1beta1 EndpointSlice",
			applied: "endpoints: [{addresses: [10.0.0.1], nodeName: a}]",
			live:    "endpoints: [{addresses: [10.0.0.1], nodeName: a, topology: {kubernetes.io/hostname: a}}]",
		},
		{
			reason: "a node's drivers may come but not change", kind: "storage.k8s.io/v1 CSINode",
			applied: "spec: {drivers: [{name: a, nodeID: a}]}", desired: "spec: {drivers: [{name: a, nodeID: b}, {name: b, nodeID: b}]}",
			want: "!/spec/drivers/0/nodeID /spec/drivers/1",
		},
		{
			reason: "a storage class may only allow expansion", kind: "storage.k8s.io/v1 StorageClass",
			applied: "provisioner: a", desired: "provisioner: a, parameters: {a: a}, allowVolumeExpansion: true", want: "!/parameters/a /allowVolumeExpansion",
		},
		{
			reason: "a device request is for one device", kind: "resource.k8s.io/v1 ResourceClaim",
			applied: "spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a}}]}}",
			live:    "spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a, allocationMode: ExactCount, count: 1}}]}}",
		},
		{
			reason: "a device's taint keeps the time that the server gave it", kind: "resource.k8s.io/v1 ResourceSlice",
			applied: "spec: {devices: [{name: a, taints: [{key: a, effect: NoSchedule}]}]}",
			live:    "spec: {devices: [{name: a, taints: [{key: a, effect: NoSchedule, timeAdded: '2024-01-01T00:00:00Z'}]}]}",
		},
		{
			reason: "a rule's taint keeps its time too", kind: "resource.k8s.io/v1 DeviceTaintRule",
			applied: "spec: {taint: {key: a, timeAdded: null}}", live: "spec: {taint: {key: a, timeAdded: '2024-01-01T00:00:00Z'}}",
		},
		{
			reason: "a beta device is always basic", kind: "resource.k8s.io/v1beta1 ResourceSlice",
			applied: "spec: {devices: [{name: a}]}", live: "spec: {devices: [{name: a, basic: {}}]}",
		},
		{
			reason: "an owner is stored once, on any kind", kind: "example.com/v1 Lamp",
			applied: "metadata: {ownerReferences: [{uid: a}, {uid: a}, {uid: b}]}", live: "metadata: {ownerReferences: [{uid: a}, {uid: b}]}",
		},
		{
			reason: "a gang may change only its size", kind: "scheduling.k8s.io/v1beta1 PodGroup",
			applied: "spec: {schedulingPolicy: {gang: {minCount: 1}}}", desired: "spec: {schedulingPolicy: {gang: {minCount: 2}}, priorityClassName: a}",
			want: "/spec/schedulingPolicy/gang/minCount !/spec/priorityClassName",
		},
		{
			reason: "zero shares stay zero only with their annotation", kind: "flowcontrol.apiserver.k8s.io/v1beta3 PriorityLevelConfiguration",
			applied: "metadata: {annotations: {flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares: ''}}, spec: {limited: {}}",
			desired: "spec: {limited: {}}", manifests: true,
			want: "/metadata/annotations/flowcontrol.k8s.io~1v1beta3-preserve-zero-concurrency-shares /spec/limited/nominalConcurrencyShares",
		},
	})
}

func TestANewServicesProtocolsShareANodePort(t *testing.T) {
	const ports = "ports: [{name: a, port: 53, protocol: UDP}, {name: b, port: 53, nodePort: 30053}, {name: c, port: 80}]"
	for spec, want := range map[string]string{
		"type: NodePort": "[30053 30053 <nil>]",
		"type: LoadBalancer, allocateLoadBalancerNodePorts: false": "[<nil> 30053 <nil>]",
	} {
		var got []any
		for _, port := range mustApply(t, writers["kubectl"], build(service, "spec: {"+spec+", "+ports+"}"), nil).Object["spec"].(fields)["ports"].([]any) {
			got = append(got, port.(fields)["nodePort"])
		}
		expect(t, spec, want, fmt.Sprint(got))
	}
}
