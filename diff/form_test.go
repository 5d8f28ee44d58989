package diff_test

import (
	"testing"

	"github.com/livediff/livediff/diff"
)

const app = `.spec.template.spec.containers[name="app"]`

func TestCanonicalForm(t *testing.T) {
	tell(t, []story{
		{reason: "a default is no drift", kind: deployment, live: `spec: {revisionHistoryLimit: 10}`, desired: `spec: {}`, dismissed: []string{"default .spec.revisionHistoryLimit"}},
		{reason: "a cluster older than a default shows no drift", kind: deployment, live: `spec: {}`, desired: `spec: {revisionHistoryLimit: 10}`},
		{reason: "a quantity has many spellings", kind: deployment,
			live: containers(`{name: app, resources: {limits: {cpu: 500m, memory: 1Gi}}}`), desired: containers(`{name: app, resources: {limits: {cpu: 0.5, memory: 1024Mi}}}`),
			dismissed: []string{"spelling " + app + ".resources.limits.cpu", "spelling " + app + ".resources.limits.memory"}},
		{reason: "1G is not 1Gi", kind: deployment,
			live: containers(`{name: app, resources: {limits: {memory: 1Gi}}}`), desired: containers(`{name: app, resources: {limits: {memory: 1G}}}`),
			changes: []string{"replace " + app + ".resources.limits.memory"}},
		{reason: "1000E prints as 1, and is not 1", kind: deployment,
			live: containers(`{name: app, resources: {limits: {memory: "1"}}}`), desired: containers(`{name: app, resources: {limits: {memory: 1000E}}}`),
			changes: []string{"replace " + app + ".resources.limits.memory"}},
		{reason: "Mi parses as 0, and is not 0", kind: deployment,
			live: containers(`{name: app, resources: {limits: {memory: "0"}}}`), desired: containers(`{name: app, resources: {limits: {memory: Mi}}}`),
			changes: []string{"replace " + app + ".resources.limits.memory"}, warnings: []string{"invalid " + app + ".resources.limits.memory"}},
		{reason: "text that looks like a quantity is text", kind: configMap, live: `data: {a: 1Gi}`, desired: `data: {a: 1024Mi}`, changes: []string{"replace .data.a"}},
		{reason: "a port's number is not its name", kind: service,
			live: `spec: {ports: [{port: 80, targetPort: 80}]}`, desired: `spec: {ports: [{port: 80, targetPort: "80"}]}`, changes: []string{`replace .spec.ports[port=80,protocol="TCP"].targetPort`}},
		{reason: "false vanishes from a plain bool", kind: deployment, live: podSpec(""), desired: podSpec("hostNetwork: false"), dismissed: []string{"empty .spec.template.spec.hostNetwork"}},
		{reason: "false stays in a pointer", kind: deployment, live: podSpec(""), desired: podSpec("automountServiceAccountToken: false"),
			changes: []string{"add .spec.template.spec.automountServiceAccountToken"}},
		{reason: "zero replicas is not the default", kind: deployment, live: `spec: {replicas: 1}`, desired: `spec: {replicas: 0}`, changes: []string{"replace .spec.replicas"}},
		{reason: "empty labels are noise", kind: configMap, desired: `metadata: {labels: {}, annotations: null, creationTimestamp: null}`, dismissed: []string{"empty .metadata.labels"}},
		{reason: "an empty label value is a value", kind: configMap, desired: `metadata: {labels: {a: ""}}`, changes: []string{"add .metadata.labels.a"}},
		{reason: "an empty ingress rule allows all traffic", kind: "networking.k8s.io/v1 NetworkPolicy",
			live: `spec: {policyTypes: [Ingress]}`, desired: `spec: {ingress: [{}]}`, changes: []string{"add .spec.ingress"}},
		{reason: "stringData is data", kind: secret, live: `data: {a: eA==}`, desired: `stringData: {a: x}`, dismissed: []string{"spelling .stringData.a", "spelling .data.a"}},
		{reason: "stringData wins over data", kind: secret, live: `data: {a: eA==}`, desired: `{data: {a: eA==}, stringData: {a: z}}`, changes: []string{"replace .data.a"}},
		{reason: "a password may start with stars", kind: secret, live: `data: {a: KioqeDE=}`, desired: `stringData: {a: "***x1"}`},
		{reason: "a password may start like ciphertext", kind: secret, live: `data: {a: RU5DW3g=}`, desired: `stringData: {a: "ENC[x"}`},
		{reason: "status and bookkeeping never count", kind: deployment,
			live: `{metadata: {uid: u, resourceVersion: "7", generation: 2}, status: {replicas: 3}}`, desired: `{metadata: {generation: 1}, status: {replicas: 0}}`,
			dismissed: []string{"server .status", "server .metadata.uid"}},
		{reason: "a field that live also has is newer than the schema", kind: deployment, live: `spec: {novel: 1}`, desired: `spec: {novel: 2}`, changes: []string{"replace .spec.novel"}},
		{reason: "a field that live lacks may be a typo", kind: deployment, live: `spec: {}`, desired: `spec: {replica: 2}`,
			changes: []string{"add .spec.replica"}, warnings: []string{"unknown-field .spec.replica"}},
		{reason: "2^53 is not 2^53+1", kind: widget, live: `spec: {size: 9007199254740992}`, desired: `spec: {size: 9007199254740993}`,
			changes: []string{"replace .spec.size"}, patch: `[{op: replace, path: /spec/size, value: 9007199254740993}]`},
		{reason: "a repeated env name is a change", kind: deployment, options: diff.Options{Mode: diff.Manifests},
			live: containers(`{name: app, env: [{name: A, value: x}]}`), desired: containers(`{name: app, env: [{name: A, value: x}, {name: A, value: z}]}`),
			changes: []string{"add " + app + ".env[1]"}},
	})
}

func TestRepeatedEnvNameIsNeverSilent(t *testing.T) {
	once := build(deployment, containers(`{name: app, env: [{name: A, value: x}]}`))
	for _, mode := range []diff.Mode{diff.ClientSide, diff.ServerSide} {
		for _, value := range []string{"x", "z"} {
			result := mustCompare(t, diff.Options{Mode: mode, Strict: true},
				build(deployment, containers(`{name: app, env: [{name: A, value: x}, {name: A, value: `+value+`}]}`)), withRecord(clone(once), once))
			expect(t, string(mode)+" with a second value "+value, diff.OutOfSync, result.Status)
		}
	}
}

func TestCustomResourceForm(t *testing.T) {
	tell(t, []story{
		{reason: "defaults apply inside lists", kind: widget, live: `spec: {size: 1, steps: [{name: a, retries: 3}]}`, desired: `spec: {steps: [{name: a}]}`,
			dismissed: []string{`default .spec.steps[name="a"].retries`}},
		{reason: "a pruned field is a warning", kind: widget, live: `spec: {steps: [{name: a}]}`, desired: `spec: {steps: [{name: a, typo: 1}]}`,
			warnings: []string{`pruned .spec.steps[name="a"].typo`}, dismissed: []string{`pruned .spec.steps[name="a"].typo`}},
		{reason: "preserved fields count", kind: widget, live: `spec: {free: {}}`, desired: `spec: {free: {a: 1}}`, changes: []string{"add .spec.free.a"}},
		{reason: "zero values are stored", kind: widget, live: `spec: {}`, desired: `spec: {color: "", args: []}`, changes: []string{"add .spec.args", "add .spec.color"}},
		{reason: "a null is dropped unless nullable", kind: widget, options: diff.Options{Mode: diff.Manifests},
			live: `spec: {}`, desired: `spec: {color: null, note: null}`, changes: []string{"add .spec.note"}},
		{reason: "a number is not its text", kind: gadget, live: `spec: {a: 1}`, desired: `spec: {a: "1"}`, changes: []string{"replace .spec.a"}},
		{reason: "a map is not a list", kind: gadget, live: `spec: {a: {}}`, desired: `spec: {a: []}`, changes: []string{"replace .spec.a"}},
	})
}

func TestRecommendedRules(t *testing.T) {
	const (
		cpu     = `{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}`
		hotter  = `{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}`
		memory  = `{type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 70}}}`
		webhook = "admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration"
		rule    = `{apiGroups: [""], resources: [pods], verbs: [get]}`
	)
	hook := func(config string) string { return `webhooks: [{name: a, clientConfig: {` + config + `}}]` }
	tell(t, []story{
		{reason: "an autoscaler's metrics are a set", kind: autoscaler, live: `spec: {metrics: [` + memory + `,` + cpu + `]}`, desired: `spec: {metrics: [` + cpu + `,` + memory + `]}`,
			dismissed: []string{"order .spec.metrics"}},
		{reason: "one changed target is named alone", kind: autoscaler, live: `spec: {metrics: [` + memory + `,` + cpu + `]}`, desired: `spec: {metrics: [` + hotter + `,` + memory + `]}`,
			changes: []string{"replace .spec.metrics[1].resource.target.averageUtilization"}},
		{reason: "Recommended can be turned off", kind: deployment, options: diff.Options{NoRecommended: true},
			live: containers(`{name: app, ports: [{containerPort: 1}, {containerPort: 2}]}`), desired: containers(`{name: app, ports: [{containerPort: 2}, {containerPort: 1}]}`),
			changes: []string{"reorder " + app + ".ports"}},
		{reason: "Endpoints are sets at every level", kind: "v1 Endpoints",
			live:    `subsets: [{addresses: [{ip: 10.0.0.1}, {ip: 10.0.0.2}], ports: [{name: a, port: 1}, {name: b, port: 2}]}, {addresses: [{ip: 10.0.0.3}]}]`,
			desired: `subsets: [{addresses: [{ip: 10.0.0.3}]}, {addresses: [{ip: 10.0.0.2}, {ip: 10.0.0.1}], ports: [{name: b, port: 2}, {name: a, port: 1}]}]`},
		{reason: "tolerations and volumes are sets", kind: deployment,
			live: podSpec(`tolerations: [{key: a}, {key: b}], volumes: [{name: a}, {name: b}]`), desired: podSpec(`tolerations: [{key: b}, {key: a}], volumes: [{name: b}, {name: a}]`)},
		{reason: "RBAC rules and verbs are sets", kind: clusterRole, live: `rules: [` + rule + `, {verbs: [get, list]}]`, desired: `rules: [{verbs: [list, get]}, ` + rule + `]`},
		{reason: "verbs do not move between rules", kind: clusterRole,
			live: `rules: [{resources: [a], verbs: [get]}, {resources: [a, b], verbs: [list]}]`, desired: `rules: [{resources: [a], verbs: [get, list]}, {resources: [a, b], verbs: [list]}]`,
			changes: []string{"add .rules[0].verbs[1]"}},
		{reason: "subjects are a set", kind: "rbac.authorization.k8s.io/v1 RoleBinding",
			live: `subjects: [{kind: User, name: a}, {kind: Group, name: a}]`, desired: `subjects: [{kind: Group, name: a}, {kind: User, name: a}]`},
		{reason: "finalizers and selector expressions are sets", kind: "policy/v1 PodDisruptionBudget",
			live:    `{metadata: {finalizers: [a, b]}, spec: {selector: {matchExpressions: [{key: a, values: [x, z]}, {key: b}]}}}`,
			desired: `{metadata: {finalizers: [b, a]}, spec: {selector: {matchExpressions: [{key: b}, {key: a, values: [z, x]}]}}}`},
		{reason: "a CRD's set and map lists are sets", kind: widget,
			live: `spec: {tags: [a, b], steps: [{name: a}, {name: b}]}`, desired: `spec: {tags: [b, a], steps: [{name: b}, {name: a}]}`, dismissed: []string{"order .spec.tags", "order .spec.steps"},
			warnings: []string{"order .spec.steps"}},
		{reason: "env keeps its order", kind: deployment,
			live: containers(`{name: app, env: [{name: A}, {name: B}]}`), desired: containers(`{name: app, env: [{name: B}, {name: A}]}`), changes: []string{"reorder " + app + ".env"}},
		{reason: "containers keep their order", kind: deployment,
			live: podSpec(`containers: [{name: a}, {name: b}], initContainers: [{name: c}, {name: d}]`), desired: podSpec(`containers: [{name: b}, {name: a}], initContainers: [{name: d}, {name: c}]`),
			changes: []string{"reorder .spec.template.spec.containers", "reorder .spec.template.spec.initContainers"}},
		{reason: "an aggregated role's rules are the controller's", kind: clusterRole,
			live: `{aggregationRule: {}, rules: [` + rule + `]}`, desired: `{aggregationRule: {}, rules: []}`, dismissed: []string{"rule .rules"}},
		{reason: "a plain role's rules count", kind: clusterRole, live: `rules: [` + rule + `]`, desired: `rules: []`, changes: []string{"remove .rules"}},
		{reason: "a placeholder yields to an injected bundle", kind: webhook, live: hook(`caBundle: Y2E=`), desired: hook(`caBundle: Cg==`)},
		{reason: "an empty bundle yields too", kind: webhook, live: hook(`caBundle: Y2E=`), desired: hook(`caBundle: ""`)},
		{reason: "a real bundle counts", kind: webhook, live: hook(`caBundle: Y2E=`), desired: hook(`caBundle: bmV3`), changes: []string{`replace .webhooks[name="a"].clientConfig.caBundle`}},
		{reason: "a CRD's quantity has many spellings", kind: widget, live: `spec: {disk: 1Gi}`, desired: `spec: {disk: 1024Mi}`, dismissed: []string{"spelling .spec.disk"}},
		{reason: "so has one under resources, and no other", kind: gadget,
			live: `spec: {a: "1", resources: {limits: {cpu: "1"}, requests: {cpu: "1"}}}`, desired: `spec: {a: 1000m, resources: {limits: {cpu: 1000m}, requests: {cpu: 2}}}`,
			changes: []string{"replace .spec.a", "replace .spec.resources.requests.cpu"}},
	})
}

func TestArgumentsKeepTheirOrder(t *testing.T) {
	for _, field := range []string{"args", "command"} {
		result := mustCompare(t, diff.Options{}, build(deployment, containers(`{name: app, `+field+`: [a, b]}`)), build(deployment, containers(`{name: app, `+field+`: [b, a]}`)))
		expect(t, "reordered "+field, diff.OutOfSync, result.Status)
	}
}
