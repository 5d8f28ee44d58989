package diff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/helm"
	"github.com/livediff/livediff/normalize"
)

// rollout is one deploy among other objects. want holds a part of each line of failuresOf.
type rollout struct {
	reason        string
	options       diff.Options
	listed        []string // kinds of the core group
	live, desired []string
	want          []string
}

// failuresOf returns each refusal, stall and unchecked guard of a report.
func failuresOf(report *diff.Report) (lines []string) {
	for _, result := range report.Results {
		subject := result.Key.Kind + " " + result.Key.Name
		for _, r := range result.Refusals() {
			lines = append(lines, fmt.Sprintf("%s refused %s %s: %s", subject, r.Reason, r.Path, r.Message))
		}
		for _, s := range result.Stalls() {
			lines = append(lines, fmt.Sprintf("%s stalled %s %s: %s", subject, s.Reason, s.Path, s.Message))
		}
		for _, w := range result.Unchecked() {
			lines = append(lines, fmt.Sprintf("%s unchecked: %s", subject, w.Message))
		}
		if result.Err != nil {
			lines = append(lines, result.Err.Error())
		}
	}
	return lines
}

func parseAll(texts []string) (objects []*object) {
	for _, text := range texts {
		objects = append(objects, parse(text))
	}
	return objects
}

// asStored gives each object a record of kubectl's apply, and keeps its status.
func asStored(texts []string) (objects []*object) {
	for i, obj := range parseAll(texts) {
		if stored, err := newDiffer(diff.Options{}).Apply(obj, nil); err == nil {
			stored.Object["status"], obj = obj.Object["status"], stored
		}
		objects = append(objects, snapshot(fmt.Sprint(i+1), obj))
	}
	return objects
}

func roll(t *testing.T, rollouts []rollout) {
	t.Helper()
	for _, r := range rollouts {
		t.Run(r.reason, func(t *testing.T) {
			view := diff.View{Objects: asStored(r.live)}
			if r.options.Mode == diff.Manifests {
				view.Objects = parseAll(r.live)
			}
			for _, kind := range r.listed {
				view.Listed = append(view.Listed, diff.Listing{Kind: kind, Namespace: "shop"})
			}
			if got := failuresOf(newDiffer(r.options).CompareAll(parseAll(r.desired), view)); !slices.EqualFunc(got, r.want, strings.Contains) {
				t.Errorf("\n got %q\nwant %q", got, r.want)
			}
		})
	}
}

func inShop(kind, name, rest string) string {
	return strings.Replace(manifestOf(kind, "", rest), "name: a,", "name: "+name+",", 1)
}

func annotated(manifest, annotations string) string {
	return strings.Replace(manifest, "namespace: shop,", "namespace: shop, annotations: {"+annotations+"},", 1)
}

// running returns a workload with more fields in its spec, its Pod's spec and its container.
func running(kind, name, spec, pod, container string) string {
	selector := "selector: {matchLabels: {app: " + name[:3] + "}},"
	if kind == job {
		selector, pod = "", pod+" restartPolicy: Never,"
	}
	return inShop(kind, name, fmt.Sprintf("spec: {%s %s template: {metadata: {labels: {app: %s}}, spec: {%s containers: [{name: app, image: a, %s}]}}}",
		spec, selector, name[:3], pod, container))
}

func withStatus(manifest, status string) string {
	return strings.TrimSuffix(manifest, "}") + ", status: {" + status + "}}"
}

const (
	job         = "batch/v1 Job"
	statefulSet = "apps/v1 StatefulSet"
)

var (
	pruning = diff.Options{Owns: func(live *object) bool { return live.GetAnnotations()["ours"] != "" }}
	byHelm  = diff.Options{Deployer: diff.Helm}
)

func texts(all ...string) []string { return all }

func TestQuotas(t *testing.T) {
	sized := func(name string, replicas int, cpu, spec string) string {
		return running(deployment, name, fmt.Sprintf("replicas: %d, %s", replicas, spec), "", "resources: {limits: {cpu: "+cpu+"}}")
	}
	up := func(name string, replicas int, cpu string) string {
		return withStatus(sized(name, replicas, cpu, ""), fmt.Sprintf("observedGeneration: 1, replicas: %d, availableReplicas: %[1]d", replicas))
	}
	full := texts("Deployment web stalled quota .spec.template.spec.containers: its Pods would be refused: the ResourceQuota budget allows 1 of limits.cpu")
	claims := func(size string) string {
		return running(statefulSet, "data", "replicas: 2, volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "+size+"}}}}],", "", "")
	}
	roll(t, []rollout{
		{reason: "all replicas fit", live: texts(budget("limits.cpu: 1", "limits.cpu: 400m")), desired: texts(sized("web", 3, "200m", ""))},
		{reason: "the last does not", live: texts(budget("limits.cpu: 1", "limits.cpu: 500m")), desired: texts(sized("web", 3, "200m", "")), want: full},
		{reason: "two workloads share the room", live: texts(budget("limits.cpu: 1", "limits.cpu: 0")), desired: texts(sized("api", 1, "600m", ""), sized("web", 1, "600m", "")), want: full},
		{reason: "one that shrinks makes room for an earlier one", live: texts(budget("limits.cpu: 1", "limits.cpu: 1"), up("old", 2, "500m")),
			desired: texts(sized("web", 1, "500m", ""), sized("old", 1, "500m", ""))},
		{reason: "no room to surge", live: texts(budget("limits.cpu: 1", "limits.cpu: 600m"), up("web", 1, "600m")), desired: texts(sized("web", 1, "500m", "")), want: full},
		{reason: "Recreate needs none", live: texts(budget("limits.cpu: 1", "limits.cpu: 600m"), up("web", 1, "600m")), desired: texts(sized("web", 1, "500m", "strategy: {type: Recreate},"))},
		{reason: "a rollout that is only slowed", live: texts(budget("limits.cpu: 1", "limits.cpu: 1"), up("web", 4, "250m")), desired: texts(sized("web", 4, "200m", ""))},
		{reason: "a StatefulSet grows before its Pods shrink", desired: texts(running(statefulSet, "data", "replicas: 2,", "", "resources: {limits: {cpu: 300m}}")),
			live: texts(budget("limits.cpu: 1", "limits.cpu: 900m"), running(statefulSet, "data", "", "", "resources: {limits: {cpu: 900m}}")), want: texts("StatefulSet data stalled quota")},
		{reason: "an old fault that no new Pod meets", live: texts(budget("limits.cpu: 1", "limits.cpu: 2"), up("web", 4, "500m")), desired: texts(sized("web", 3, "500m", ""))},
		{reason: "a new quota counts what runs", live: texts(up("api", 2, "400m")), desired: texts(inShop("v1 ResourceQuota", "budget", "spec: {hard: {limits.cpu: 1}}"), sized("web", 1, "400m", "")), want: full},
		{reason: "a Job's Pods can take turns", live: texts(budget("pods: 1", "pods: 0")), desired: texts(running(job, "job", "parallelism: 5,", "", ""))},
		{reason: "a counted resource must be set", live: texts(budget("memory: 1Gi", "memory: 0")), desired: texts(running(deployment, "web", "", "", "")), want: texts("container app must set requests.memory")},
		{reason: "a scope leaves other Pods out", live: texts(inShop("v1 ResourceQuota", "budget", "spec: {scopes: [BestEffort], hard: {pods: 0}}")), desired: texts(sized("web", 1, "1", ""))},
		{reason: "objects count in the order of their requests", live: texts(budget("configmaps: 2", "configmaps: 1")), desired: texts(inShop(configMap, "z", ""), inShop(configMap, "a", "")),
			want: texts("ConfigMap a refused quota")},
		{reason: "each replica gets a claim", live: texts(budget("requests.storage: 3Gi", "requests.storage: 0")), desired: texts(claims("2Gi")),
			want: texts("StatefulSet data stalled quota .spec.volumeClaimTemplates[0].spec.resources.requests.storage: its PersistentVolumeClaims")},
		{reason: "a malformed quota is an error of its own", live: texts(budget("pods: many", "")), desired: texts(sized("web", 1, "1", "")), want: texts("ResourceQuota shop/budget: live object: .spec.hard.pods")},
	})
}

func TestLimitRanges(t *testing.T) {
	limits := func(limit string) []string {
		return texts(inShop("v1 LimitRange", "sizes", "spec: {limits: [{"+limit+"}]}"))
	}
	web := func(resources string) []string {
		return texts(running(deployment, "web", "", "", "resources: {"+resources+"}"))
	}
	roll(t, []rollout{
		{reason: "defaults come first", live: limits("type: Container, max: {cpu: 1}"), desired: web("")},
		{reason: "over the maximum", live: limits("type: Container, max: {cpu: 1}"), desired: web("limits: {cpu: 2}"),
			want: texts(`stalled limit-range .spec.template.spec.containers[name="app"].resources: its Pods would be refused: container app requests 2 of cpu, and the LimitRange sizes has a max of 1`)},
		{reason: "a Pod's maximum needs a limit", live: limits("type: Pod, max: {memory: 1Gi}"), desired: web(""), want: texts("the Pod needs a limit for memory")},
		{reason: "the ratio", live: limits("type: Container, maxLimitRequestRatio: {cpu: 2}"), desired: web("requests: {cpu: 100m}, limits: {cpu: 300m}"), want: texts("of 3 times its request")},
		{reason: "a default below the request", live: limits("type: Container, default: {cpu: 100m}"), desired: web("requests: {cpu: 200m}"), want: texts("more cpu than the limit of 100m that the LimitRange sizes gives it")},
		{reason: "a Pod of its own is refused", live: limits("type: Container, min: {cpu: 1}"), desired: texts(podWith("containers: [{name: a, image: a, resources: {requests: {cpu: 1m}}}]")), want: texts("Pod a refused limit-range")},
	})
}

func TestAbsenceNeedsProof(t *testing.T) {
	user, account := running(deployment, "web", "", "serviceAccountName: app,", ""), inShop("v1 ServiceAccount", "app", "")
	hook := func(event string) string {
		return annotated(running(job, "job", "", "serviceAccountName: app,", ""), "helm.sh/hook: "+event)
	}
	namespace := func(name string) string { return "{apiVersion: v1, kind: Namespace, metadata: {name: " + name + "}}" }
	reader := running(deployment, "web", "", "", "envFrom: [{secretRef: {name: db}}]")
	install := func(creates bool) diff.Options {
		return must(helm.Load().Upgrade("shop", diff.Options{Namespace: "shop", CreateNamespace: creates}))
	}
	absent := texts("Deployment web stalled not-found .spec.template.spec.serviceAccountName")
	roll(t, []rollout{
		{reason: "a partial dump proves nothing", desired: texts(user, inShop(configMap, "a", ""))},
		{reason: "the default account shows that they were listed", live: texts(inShop("v1 ServiceAccount", "default", "")), desired: texts(user), want: absent},
		{reason: "so does the view", listed: texts("ServiceAccount"), desired: texts(user), want: absent},
		{reason: "a controller tries again", listed: texts("ServiceAccount"), desired: texts(user, account)},
		{reason: "a hook comes before the account", options: byHelm, desired: texts(account, hook("pre-upgrade")), want: texts("Job job stalled not-found")},
		{reason: "or after it", options: byHelm, desired: texts(account, hook("post-upgrade"))},
		{reason: "an excluded manifest still makes it", options: withExcluded("ServiceAccount"), listed: texts("ServiceAccount"), desired: texts(user, account)},
		{reason: "kubectl keeps the files' order", desired: texts(account, namespace("shop")), want: texts("ServiceAccount app refused not-found .metadata.namespace")},
		{reason: "Helm sorts by kind", options: byHelm, desired: texts(account, namespace("shop"))},
		{reason: "a release's namespace is absent", options: install(false), live: texts(namespace("kube-system")), desired: texts(account), want: texts("refused not-found")},
		{reason: "unless Helm creates it", options: install(true), live: texts(namespace("kube-system")), desired: texts(account)},
		{reason: "renders have no order", options: betweenRenders, desired: texts(account, namespace("shop"))},
		{reason: "a listed Secret is absent", listed: texts("Secret"), desired: texts(reader), want: texts("stalled missing-reference .spec.template.spec.containers[name=\"app\"].envFrom[0].secretRef.name: container app needs the Secret db, which does not exist")},
		{reason: "every namespace gets the cluster's certificate", listed: texts("ConfigMap"), desired: texts(running(deployment, "web", "", "", "envFrom: [{configMapRef: {name: kube-root-ca.crt}}]"))},
		{reason: "an operator will make it", listed: texts("Secret"), live: texts(inShop("bitnami.com/v1alpha1 SealedSecret", "db", "spec: {}")), desired: texts(reader)},
	})
}

func withExcluded(kind string) diff.Options {
	return diff.Options{Exclude: []normalize.Selector{{Kinds: []string{kind}}}}
}

func TestADeployThatBreaksWhatRuns(t *testing.T) {
	reader := running(deployment, "web", "", "", "env: [{name: A, valueFrom: {configMapKeyRef: {name: settings, key: a}}}]")
	settings := func(key string) string {
		return annotated(inShop(configMap, "settings", "data: {"+key+": x}"), "ours: a")
	}
	front := func(app string) string {
		return inShop(service, "front", "spec: {ports: [{port: 1}], selector: {app: "+app+"}}")
	}
	addressed := func(name string) string {
		return inShop(service, name, "spec: {clusterIP: 10.96.0.9, ports: [{port: 1}]}")
	}
	exposed := func(name string) string {
		return inShop(service, name, "spec: {type: NodePort, ports: [{port: 1, nodePort: 30001}]}")
	}
	roll(t, []rollout{
		{reason: "a renamed key", live: texts(reader, settings("a")), desired: texts(reader, settings("b")), want: texts("Deployment web stalled missing-reference")},
		{reason: "between renders too", options: betweenRenders, live: texts(reader, settings("a")), desired: texts(reader, settings("b")), want: texts("needs the key a, which the ConfigMap settings would lack")},
		{reason: "the reader has no manifest", live: texts(reader, settings("a")), desired: texts(settings("b")), want: texts("ConfigMap settings stalled missing-reference : the next Pod of Deployment.apps shop/web")},
		{reason: "it was broken before", live: texts(reader, settings("b")), desired: texts(reader, settings("c"))},
		{reason: "a deletion", options: pruning, live: texts(reader, settings("a")), desired: texts(reader), want: texts("needs the ConfigMap settings, which this deploy deletes")},
		{reason: "a Service loses its Pods", live: texts(reader, front("web")), desired: texts(reader, front("typo")), want: texts("Service front stalled missing-reference .spec.selector")},
		{reason: "or gets others", live: texts(reader, front("web")), desired: texts(reader, front("new"), running(deployment, "new", "", "", ""))},
		{reason: "an address is taken", live: texts(addressed("old")), desired: texts(addressed("new")), want: texts("refused invalid .spec.clusterIP: the cluster IP 10.96.0.9 is already allocated")},
		{reason: "a node port is taken", live: texts(exposed("old")), desired: texts(exposed("new")), want: texts("Service new refused invalid .spec.ports[port=1,protocol=\"TCP\"].nodePort: the node port 30001 is already allocated to Service shop/old")},
	})
	report := newDiffer(pruning).CompareAll(nil, diff.View{Objects: asStored(texts(
		"{apiVersion: v1, kind: Namespace, metadata: {name: shop, annotations: {ours: a}}}", reader, inShop("v1 ServiceAccount", "default", "")))})
	expect(t, "what a Namespace takes along", []diff.Key{{Group: "apps", Kind: "Deployment", Namespace: "shop", Name: "web"}}, report.Results[0].Contents())
}

func TestWhatCannotStart(t *testing.T) {
	stuck := withStatus(running(statefulSet, "data", "", "", ""), "replicas: 1, currentRevision: a, updateRevision: b")
	roll(t, []rollout{
		{reason: "root under runAsNonRoot", desired: texts(running(deployment, "web", "", "securityContext: {runAsNonRoot: true},", "securityContext: {runAsUser: 0}")), want: texts("stalled cannot-start")},
		{reason: "with no replicas nothing starts", desired: texts(running(deployment, "web", "replicas: 0,", "securityContext: {runAsNonRoot: true},", "securityContext: {runAsUser: 0}"))},
		{reason: "an empty tag", desired: texts(podWith("containers: [{name: a, image: 'web:'}]")), want: texts("Pod a stalled cannot-start")},
		{reason: "a name too long for its Pods' label", desired: texts(running(statefulSet, strings.Repeat("a", 58), "", "", "")), want: texts("stalled invalid .metadata.name")},
		{reason: "a broken Pod holds the rollout", live: texts(stuck), desired: texts(running(statefulSet, "data", "", "", "args: [a]")), want: texts("StatefulSet data stalled cannot-start")},
		{reason: "revisions of the wrong type", desired: texts(running(statefulSet, "data", "", "", "args: [a]")),
			live: texts(withStatus(running(statefulSet, "data", "", "", ""), "replicas: 1, currentRevision: {a: 1}, updateRevision: {a: 1}"))},
	})
}

func TestGuardsThatCannotBeRunAreUnchecked(t *testing.T) {
	const configuration = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: a},
		webhooks: [{name: pods.example.com, rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]}]}`
	web := texts(running(deployment, "web", "", "", ""), inShop(configMap, "a", ""))
	roll(t, []rollout{
		{reason: "a webhook", live: texts(configuration), desired: web, want: texts("Deployment web unchecked: for its Pods, the webhook pods.example.com")},
		{reason: "a mutating one has evidently added what a guard wants", desired: texts(running(deployment, "web", "", "", "args: [a]")),
			live: texts(strings.Replace(configuration, "Validating", "Mutating", 1), inShop("v1 LimitRange", "sizes", "spec: {limits: [{type: Pod, max: {cpu: 1}}]}"),
				withStatus(web[0], "replicas: 1, availableReplicas: 1")),
			want: texts("unchecked: its running Pods break the same rule", "unchecked: for its Pods, the webhook")},
		{reason: "Pod Security without its package", live: texts("{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: baseline}}}"),
			desired: web, want: texts("only Options.Admission judges")},
	})
}

func TestValidateUsesTheGuardsAmongItsManifests(t *testing.T) {
	got := failuresOf(newDiffer(diff.Options{}).Validate(parseAll(texts(
		running(deployment, "web", "replicas: 3,", "serviceAccountName: elsewhere,", ""), inShop("v1 ResourceQuota", "budget", "spec: {hard: {pods: 2}}")))))
	if !slices.EqualFunc(got, texts("Deployment web stalled quota"), strings.HasPrefix) {
		t.Errorf("got %q", got)
	}
}
