package diff_test

import (
	"fmt"
	"testing"
)

func budget(hard, used string) string {
	return inShop("v1 ResourceQuota", "budget", "spec: {hard: {"+hard+"}}, status: {used: {"+used+"}}")
}

func TestAClassDecidesSomeOfAPodsFields(t *testing.T) {
	const class = "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: %s}, value: 9}"
	classes := texts(fmt.Sprintf(class, "high"), fmt.Sprintf(class, "system-node-critical"),
		"{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: box}, handler: a, overhead: {podFixed: {cpu: 100m}}, scheduling: {nodeSelector: {pool: a}}}")
	web := func(pod string) []string { return texts(running(deployment, "web", "", pod, "")) }
	roll(t, []rollout{
		{reason: "the class's own values", live: classes,
			desired: web("priorityClassName: high, priority: 9, preemptionPolicy: PreemptLowerPriority, runtimeClassName: box, overhead: {cpu: 0.1}, nodeSelector: {pool: a, zone: b},")},
		{reason: "another preemption policy", live: classes, desired: web("priorityClassName: high, preemptionPolicy: Never,"), want: texts("stalled invalid .spec.template.spec.preemptionPolicy")},
		{reason: "a priority with no class", live: classes, desired: web("priority: 5,"), want: texts("stalled invalid .spec.template.spec.priority")},
		{reason: "a default class that is not at hand may give it", desired: web("priority: 5,")},
		{reason: "another overhead", live: classes, desired: web("runtimeClassName: box, overhead: {cpu: 50m},"), want: texts("stalled invalid .spec.template.spec.overhead")},
		{reason: "other nodes", live: classes, desired: web("runtimeClassName: box, nodeSelector: {pool: b},"), want: texts("stalled invalid .spec.template.spec.nodeSelector.pool")},
	})
}

func TestEphemeralVolumesGetClaims(t *testing.T) {
	const volume = "volumes: [{name: tmp, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}],"
	const full = `.spec.volumes[name="tmp"].ephemeral.volumeClaimTemplate.spec.resources.requests.storage: its PersistentVolumeClaims would be refused: the ResourceQuota`
	empty := texts(budget("requests.storage: 1Gi", "requests.storage: 0"))
	up := texts(budget("requests.storage: 1Gi", "requests.storage: 1Gi"), withStatus(running(deployment, "web", "", volume, ""), "observedGeneration: 1, replicas: 1, availableReplicas: 1"))
	roll(t, []rollout{
		{reason: "one fits", live: empty, desired: texts(running(deployment, "web", "", volume, ""))},
		{reason: "each replica has its own", live: empty, desired: texts(running(deployment, "web", "replicas: 2,", volume, "")), want: texts(full)},
		{reason: "so has a Pod that surges", live: up, desired: texts(running(deployment, "web", "", volume, "args: [a]")), want: texts(full)},
		{reason: "it goes with its Pod", live: up, desired: texts(running(deployment, "web", "strategy: {type: Recreate},", volume, "args: [a]"))},
		{reason: "a Pod of its own", live: up, desired: texts(podWith(volume + "containers: [{name: a, image: a}]")), want: texts(full)},
	})
}

func TestHowManyPodsAQuotaMustHold(t *testing.T) {
	autoscaler := func(least, most int) string {
		return inShop("autoscaling/v2 HorizontalPodAutoscaler", "a", fmt.Sprintf("spec: {minReplicas: %d, maxReplicas: %d, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}", least, most))
	}
	cron := func(spec string) []string {
		return texts(inShop("batch/v1 CronJob", "a", "spec: {schedule: '@daily', jobTemplate: {spec: {"+spec+" template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}"))
	}
	web, room, full := running(deployment, "web", "", "", ""), budget("pods: 2", "pods: 0"), texts("Deployment web stalled quota")
	roll(t, []rollout{
		{reason: "an autoscaler's minimum", live: texts(room), desired: texts(web, autoscaler(3, 9)), want: full},
		{reason: "not its maximum", live: texts(room), desired: texts(web, autoscaler(2, 9))},
		{reason: "no more than its maximum", live: texts(room, autoscaler(1, 2)), desired: texts(running(deployment, "web", "replicas: 5,", "", ""))},
		{reason: "it leaves zero alone", live: texts(room), desired: texts(running(deployment, "web", "replicas: 0,", "", ""), autoscaler(3, 9))},
		{reason: "only the minimum changes", live: texts(budget("pods: 2", "pods: 1"), web, autoscaler(1, 9)), desired: texts(web, autoscaler(3, 9)), want: full},
		{reason: "a CronJob's run", live: texts(budget("pods: 0", "pods: 0")), desired: cron(""), want: texts("CronJob a stalled quota .spec.jobTemplate.spec.template")},
		{reason: "one that starts suspended", live: texts(budget("pods: 0", "pods: 0")), desired: cron("suspend: true,")},
		{reason: "a new DaemonSet's nodes", live: texts(room), desired: texts(running("apps/v1 DaemonSet", "web", "", "", "")), want: texts("unchecked: quotas are judged for one of its Pods")},
	})
}

func TestWhoMayWriteAnAbsentSecret(t *testing.T) {
	const rbac, hook = "rbac.authorization.k8s.io/v1 ", "helm.sh/hook: 'pre-install,pre-upgrade', helm.sh/hook-delete-policy: hook-succeeded"
	reader := running(deployment, "web", "", "serviceAccountName: web,", "envFrom: [{secretRef: {name: db}}]")
	role := func(more string) string {
		return `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: a, labels: {part: a}}, rules: [{apiGroups: [""], resources: [secrets], ` + more + `}]}`
	}
	boundTo := func(account string) string {
		return inShop(rbac+"RoleBinding", "a", "roleRef: {kind: ClusterRole, name: a}, subjects: [{kind: ServiceAccount, name: "+account+"}]")
	}
	creates, maker := role("verbs: [create]"), running(job, "job", "", "serviceAccountName: maker,", "")
	doubt, stall := texts("Deployment web unchecked: container app needs the Secret db"), texts("Deployment web stalled missing-reference")
	rollouts := []rollout{
		{reason: "a Job", desired: texts(reader, creates, boundTo("maker"), maker), want: doubt},
		{reason: "a hook that is deleted afterwards", options: byHelm, want: doubt, desired: texts(reader, creates, annotated(boundTo("web"), hook),
			annotated(running(job, "job", "", "serviceAccountName: web,", ""), hook))},
		{reason: "the operator of a resource of its name", desired: texts(reader, inShop("a.io/v1 Password", "db", "")), want: append(texts("Password db unchecked"), doubt...)},
		{reason: "an account whose Pods an operator may make", desired: texts(reader, creates, boundTo("maker")), want: doubt},
		{reason: "whoever has a role that aggregates it", want: doubt, desired: texts(reader, creates,
			"{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: all}, aggregationRule: {clusterRoleSelectors: [{matchLabels: {part: a}}]}}")},
		{reason: "an init container of the Pod that waits", want: doubt, desired: texts(creates, boundTo("web"),
			running(deployment, "web", "", "serviceAccountName: web, initContainers: [{name: init, image: a}],", "envFrom: [{secretRef: {name: db}}]"))},
		{reason: "not the container that waits", desired: texts(reader, creates, boundTo("web")), want: stall},
		{reason: "not a role that nobody has", desired: texts(reader, creates, maker), want: stall},
		{reason: "not one that may only update", desired: texts(reader, role("verbs: [update]"), boundTo("maker"), maker), want: stall},
		{reason: "not one for other Secrets", desired: texts(reader, role("verbs: ['*'], resourceNames: [tls]"), boundTo("maker"), maker), want: stall},
	}
	for i := range rollouts {
		rollouts[i].listed = texts("Secret")
	}
	roll(t, rollouts)
}

func TestThePodsOfAnEncryptedWorkloadAreDecrypted(t *testing.T) {
	web := running(deployment, "web", "", "", `ports: [{containerPort: "ENC[AES256_GCM,data:a,type:int]"}]`)
	roll(t, []rollout{
		{reason: "SOPS has encrypted a number", desired: texts("{sops: {version: 3.8.1}, " + web[1:])},
		{reason: "nothing decrypts it", desired: texts(web), want: texts("Deployment web refused wrong-type")},
	})
}
