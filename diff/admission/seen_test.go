package admission

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/livediff/livediff/diff"
)

// mutator returns a live policy that applies one JSON patch to new objects, and its binding.
func mutator(resource, patch string) []string {
	const start = "{apiVersion: admissionregistration.k8s.io/v1beta1, metadata: {name: m, uid: a}, kind: MutatingAdmissionPolicy"
	return []string{
		start + "Binding, spec: {policyName: m}}",
		start + `, spec: {mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', ` + patch + `}]"}}],
			matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: ["*"], apiVersions: [v1], resources: [` + resource + `]}]}}}`,
	}
}

func inShop(kind, rest string) string {
	apiVersion, kind, _ := strings.Cut(kind, " ")
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: web, namespace: shop, annotations: {owner: a}}, %s}", apiVersion, kind, rest)
}

var surroundings = []string{
	"{apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: shop, uid: a}, imagePullSecrets: [{name: pull}]}",
	"{apiVersion: v1, kind: LimitRange, metadata: {name: a, namespace: shop, uid: a}, spec: {limits: [{type: Container, default: {cpu: 1}}]}}",
	"{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high, uid: a}, value: 9}",
	"{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: edge, uid: a, annotations: {ingressclass.kubernetes.io/is-default-class: 'true'}}}",
}

// Each fact must hold and its negation must deny, so that a policy which does not run fails the test.
func TestWhatAPolicySees(t *testing.T) {
	const template = "template: {metadata: {labels: {a: b}}, spec: {%s containers: [{name: a, image: a}]}}"
	selecting := "spec: {selector: {matchLabels: {a: b}}, " + fmt.Sprintf(template, "") + "}"
	web, daemons := inShop("apps/v1 Deployment", selecting), inShop("apps/v1 DaemonSet", selecting)
	cron := inShop("batch/v1 CronJob", "spec: {schedule: '@daily', jobTemplate: {spec: {"+fmt.Sprintf(template, "restartPolicy: Never,")+"}}}")
	for _, c := range []struct{ manifest, resource, fact, patch, patched string }{
		{web, "pods", "object.metadata.ownerReferences[0].kind == 'ReplicaSet' && object.metadata.name.startsWith(object.metadata.generateName)", "", ""},
		{cron, "pods", "object.metadata.ownerReferences[0].kind == 'Job' && object.metadata.finalizers.size() == 1", "", ""},
		{daemons, "pods", "object.spec.tolerations.size() == 6 && has(object.spec.affinity.nodeAffinity)", "", ""},
		{web, "pods", "object.spec.imagePullSecrets[0].name == 'pull' && object.spec.volumes[0].projected.sources.size() == 3", "", ""},
		{web, "pods", "'kubernetes.io/limit-ranger' in object.metadata.annotations", "", ""},
		{web, "replicasets", "object.metadata.annotations.owner == 'a' && 'pod-template-hash' in object.spec.selector.matchLabels", "", ""},
		{web, "deployments", "object.metadata.annotations.orValue({}).size() == 1 && object.metadata.name.or(optional.of('b')).orValue('c') == 'web'", "", ""},
		{inShop("rbac.authorization.k8s.io/v1 Role", ""), "roles", "object.rules == null", "", ""},
		{inShop("rbac.authorization.k8s.io/v1 Role", "rules: []"), "roles", "object.rules == []", "", ""},
		{inShop("networking.k8s.io/v1 Ingress", "spec: {rules: [{host: a}]}"), "ingresses", "object.spec.ingressClassName == 'edge'", "", ""},
		{web, "pods", "object.spec.tolerations[2].key == 'a'", "path: '/spec/tolerations/-', value: {'key': 'a', 'operator': 'Exists'}", "pods"},
		{web, "pods", "object.spec.volumes.size() == 1 && object.spec.containers[1].resources.limits.cpu == '1' && has(object.spec.containers[1].volumeMounts)",
			"path: '/spec/containers/-', value: {'name': 'b', 'image': 'b'}", "pods"},
		{web, "pods", "has(object.spec.hostPID)", "path: '/spec/template/spec/hostPID', value: true", "deployments"},
		{cron, "pods", "has(object.spec.hostPID)", "path: '/spec/template/spec/hostPID', value: true", "jobs"},
	} {
		for denials, expression := range []string{c.fact, "!(" + c.fact + ")"} {
			live := slices.Concat(surroundings, guard("p", c.resource, `{expression: "`+expression+`"}`))
			if c.patch != "" {
				live = append(live, mutator(c.patched, c.patch)...)
			}
			got := findings(t, diff.ServerSide, objects(t, c.manifest), objects(t, live...))
			if len(got) != denials || strings.Count(strings.Join(got, ""), "denies this") != denials {
				t.Errorf("%s: got %q", expression, got)
			}
		}
	}
}

func TestAPatchThatStallsEveryPod(t *testing.T) {
	for patch, want := range map[string]string{
		"path: '/spec/priorityClassName', value: 'high'":          "PriorityClass decides its priority",
		"path: '/spec/serviceAccountName', value: 'absent'":       "the ServiceAccount absent does not exist",
		"path: '/metadata/labels/a', value: object.metadata.name": "name is not set",
	} {
		got := findings(t, diff.ServerSide, objects(t, deployment("web", "")), objects(t, slices.Concat(surroundings, mutator("pods", patch))...))
		if len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%s: got %q, want %q", patch, got, want)
		}
	}
}

func TestAPolicyThatTheServerRefuses(t *testing.T) {
	valid := mutator("pods", "path: '/a', value: 1")[1]
	for want, policy := range map[string]string{
		`must be "CREATE", "UPDATE", "CONNECT" or "*"`: strings.Replace(valid, "[CREATE]", "[DELETE]", 1),
		"undeclared reference to 'variables'":          strings.Replace(valid, "spec: {", "spec: {variables: [{name: a, expression: 'true'}], matchConditions: [{name: a, expression: variables.a}],", 1),
	} {
		policy = strings.Replace(policy, ", uid: a}, kind: MutatingAdmissionPolicy, spec: {", "}, kind: MutatingAdmissionPolicy, spec: {reinvocationPolicy: Never, ", 1)
		if got := findings(t, diff.ServerSide, objects(t, policy), nil); !slices.ContainsFunc(got, func(line string) bool { return strings.Contains(line, want) }) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
