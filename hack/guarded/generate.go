package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// pick returns one of the choices. Repeating one makes it likelier.
func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// rarely returns one of the choices, in one case of five.
func rarely(random *rand.Rand, choices ...string) string {
	if random.IntN(5) > 0 {
		return ""
	}
	return pick(random, choices...)
}

func namespaceWithGuards(random *rand.Rand, name string) string {
	labels := rarely(random, "pod-security.kubernetes.io/enforce: baseline,", "pod-security.kubernetes.io/enforce: restricted,") +
		pick(random, "", "", `tagged-images: "on",`, `few-replicas: "on",`, `plain-pods: "on",`, `tagged-images: "on", pinning: "on",`)
	documents := []string{
		fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {%s}}}", name, labels),
		inNamespace(name, "v1", "ServiceAccount", "app", ""),
	}
	if limits := pick(random, "", "", "",
		"{type: Container, default: {cpu: 300m, memory: 64Mi}}",
		"{type: Container, min: {cpu: 150m}, max: {cpu: 1}}",
		"{type: Container, default: {cpu: 400m}, defaultRequest: {cpu: 200m}, maxLimitRequestRatio: {cpu: 2}}",
		"{type: Pod, max: {cpu: 600m}}",
		"{type: PersistentVolumeClaim, max: {storage: 2Gi}}",
	); limits != "" {
		documents = append(documents, inNamespace(name, "v1", "LimitRange", "limits", "spec: {limits: ["+limits+"]}"))
	}
	if quota := rarely(random, "hard: {pods: 2}", "hard: {requests.cpu: 500m}", "hard: {limits.cpu: 900m, services.nodeports: 1}", "hard: {requests.storage: 3Gi}",
		"scopes: [BestEffort], hard: {pods: 1}", "hard: {count/replicasets.apps: 0, count/jobs.batch: 0}",
		"hard: {pods: 0}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: NotIn, values: [urgent]}]}",
	); quota != "" {
		documents = append(documents, inNamespace(name, "v1", "ResourceQuota", "budget", "spec: {"+quota+"}"))
	}
	return strings.Join(documents, "\n---\n")
}

func inNamespace(namespace, apiVersion, kind, name, rest string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s, namespace: %s}, %s}", apiVersion, kind, name, namespace, rest)
}

// workload is the choices behind a manifest.
type workload struct {
	kind, image, resources, security, init, settings, strategy, storage string
	replicas                                                            int
}

func newWorkload(random *rand.Rand) workload {
	w := workload{
		kind:    pick(random, "Deployment", "Deployment", "Deployment", "Deployment", "StatefulSet", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "CronJob", "Pod", "Service", "PersistentVolumeClaim"),
		image:   "example.com/app:1",
		storage: pick(random, "1Gi", "1Gi", "4Gi"), replicas: pick(random, 1, 2, 3),
		strategy: pick(random, "", "", "type: Recreate", "rollingUpdate: {maxSurge: 0, maxUnavailable: 1}", "rollingUpdate: {maxSurge: 1, maxUnavailable: 0}", "rollingUpdate: {maxUnavailable: 50%}"),
	}
	return w.changed(random)
}

func (w workload) changed(random *rand.Rand) workload {
	w.resources = pick(random, "", "requests: {cpu: 100m}, limits: {cpu: 200m}", "limits: {cpu: 200m}", "limits: {cpu: 200m}", "requests: {cpu: 200m}, limits: {cpu: 500m}", "requests: {cpu: 350m}")
	w.image = pick(random, w.image, w.image, "example.com/app:2", "example.com/app:latest")
	w.replicas = pick(random, w.replicas, w.replicas, w.replicas, 1, 2, 4)
	w.security = pick(random, "", "", "privileged: true", "runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}")
	w.init = rarely(random, "resources: {limits: {cpu: 600m}}", "restartPolicy: Always, resources: {limits: {cpu: 150m}}", "args: [a]")
	w.settings = rarely(random, "serviceAccountName: app,", "serviceAccountName: absent,", "priorityClassName: urgent,", "priorityClassName: absent,", "runtimeClassName: heavy,", "runtimeClassName: absent,",
		"priorityClassName: urgent, preemptionPolicy: Never,", "priority: 5,", "runtimeClassName: heavy, overhead: {cpu: 50m},")
	return w
}

func (w workload) manifest(namespace string) string {
	container := fmt.Sprintf("image: %q, securityContext: {%s},", w.image, w.security)
	pod := fmt.Sprintf("%s containers: [{name: app, %s resources: {%s}}],", w.settings, container, w.resources)
	if w.init != "" {
		pod += "initContainers: [{name: init, " + container + w.init + "}],"
	}
	claim := "accessModes: [ReadWriteOnce], resources: {requests: {storage: " + w.storage + "}}"
	selected := "selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {" + pod + "}},"
	replicated := fmt.Sprintf("replicas: %d, %s", w.replicas, selected)
	run := "template: {spec: {restartPolicy: Never, " + pod + "}}"
	row := map[string][2]string{
		"Deployment":            {"apps/v1", replicated + "strategy: {" + w.strategy + "}"},
		"StatefulSet":           {"apps/v1", replicated + "serviceName: web, volumeClaimTemplates: [{metadata: {name: data}, spec: {" + claim + "}}]"},
		"ReplicaSet":            {"apps/v1", replicated},
		"DaemonSet":             {"apps/v1", selected},
		"Job":                   {"batch/v1", run},
		"CronJob":               {"batch/v1", "schedule: 0 0 29 2 *, jobTemplate: {spec: {" + run + "}}"},
		"Pod":                   {"v1", pod},
		"Service":               {"v1", "type: NodePort, ports: [{name: a, port: 1}, {name: b, port: 2}]"},
		"PersistentVolumeClaim": {"v1", claim},
	}[w.kind]
	return inNamespace(namespace, row[0], w.kind, "web", "spec: {"+row[1]+"}")
}
