package diff_test

import (
	"testing"

	"github.com/livediff/livediff/diff"
)

var twoRenders = diff.Options{Mode: diff.Manifests}

func TestAuthorsOrderCounts(t *testing.T) {
	const ab, ba = `spec: {steps: [{name: a}, {name: b}]}`, `spec: {steps: [{name: b}, {name: a}]}`
	reordered := []string{"reorder .spec.steps"}
	volumesAB, volumesBA := podSpec(`containers: [{name: app}], volumes: [{name: a}, {name: b}]`), podSpec(`containers: [{name: app}], volumes: [{name: b}, {name: a}]`)
	tell(t, []story{
		{reason: "last-applied shows that the author reordered a map list", kind: widget, last: ab, live: ab, desired: ba, changes: reordered},
		{reason: "so do two renders", kind: widget, options: twoRenders, live: ab, desired: ba, changes: reordered},
		{reason: "last-applied shows that the cluster did", kind: widget, last: ba, live: ab, desired: ba, dismissed: []string{"order .spec.steps"}},
		{reason: "a new item is no new order", kind: widget, last: ba, live: ab, desired: `spec: {steps: [{name: b}, {name: c}, {name: a}]}`,
			changes: []string{`add .spec.steps[name="c"]`}},
		{reason: "managedFields holds no order", kind: widget, live: ab, desired: ba, warnings: []string{"order .spec.steps"},
			managers: []string{`kubectl Apply {f:spec: {f:steps: {'k:{"name":"a"}': {}, 'k:{"name":"b"}': {}}}}`}},
		{reason: "a CRD's set of scalars stays quiet", kind: widget, options: twoRenders, live: `spec: {tags: [a, b]}`, desired: `spec: {tags: [b, a]}`},
		{reason: "so does a Service's list of ports", kind: service, options: twoRenders,
			live: `spec: {ports: [{name: a, port: 1}, {name: b, port: 2}]}`, desired: `spec: {ports: [{name: b, port: 2}, {name: a, port: 1}]}`},
		{reason: "any order in a pod template restarts pods", kind: deployment, live: volumesAB, desired: volumesBA, changes: []string{"reorder .spec.template.spec.volumes"}},
		{reason: "in a custom resource too", kind: gadget, options: withRules(`[{types: {.spec.template: core/v1/PodTemplateSpec}}]`),
			live: volumesAB, desired: volumesBA, changes: []string{"reorder .spec.template.spec.volumes"}},
		{reason: "a rule still dismisses it", kind: deployment, options: withRules(`[{unordered: [..volumes]}]`), live: volumesAB, desired: volumesBA},
		{reason: "and so does the preset that is off by default", kind: deployment, options: withRules(`[{preset: any-set-order}]`), live: volumesAB, desired: volumesBA},
	})
}

func TestDroppedCABundleCounts(t *testing.T) {
	const kind = "admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration"
	hook := func(config string) string { return `webhooks: [{name: a, clientConfig: {url: u` + config + `}}]` }
	bundle, removed := hook(`, caBundle: Y2E=`), []string{`remove .webhooks[name="a"].clientConfig.caBundle`}
	const held = ` {f:webhooks: {'k:{"name":"a"}': {.: {}, f:name: {}, f:clientConfig: {f:caBundle: {}}}}}`
	tell(t, []story{
		{reason: "last-applied set it", kind: kind, last: bundle, live: bundle, desired: hook(""), changes: removed},
		{reason: "our server-side apply set it", kind: kind, managers: []string{`kubectl Apply` + held}, live: bundle, desired: hook(""), changes: removed},
		{reason: "a template leaves it null", kind: kind, last: bundle, live: bundle, desired: hook(`, caBundle: null`), changes: removed},
		{reason: "a template always left it null", kind: kind, last: hook(`, caBundle: null`), live: bundle, desired: hook(`, caBundle: null`)},
		{reason: "an injector set it", kind: kind, last: hook(""), live: bundle, desired: hook("")},
		{reason: "last-applied had only a placeholder", kind: kind, last: hook(`, caBundle: Cg==`), live: bundle, desired: hook("")},
		{reason: "the manifest empties it", kind: kind, last: bundle, live: bundle, desired: hook(`, caBundle: ""`), changes: removed},
		{reason: "the manifest always had it empty", kind: kind, last: hook(`, caBundle: ""`), live: bundle, desired: hook(`, caBundle: ""`)},
		{reason: "a custom resource gets a placeholder", kind: gadget, last: "spec: {caBundle: Y2E=}", live: "spec: {caBundle: Y2E=}", desired: "spec: {caBundle: Cg==}",
			changes: []string{"replace .spec.caBundle"}},
	})
}

func TestStoredNullCounts(t *testing.T) {
	tell(t, []story{
		{reason: "among a chart's values a null deletes a default", kind: gadget, options: twoRenders,
			live: `spec: {values: {a: {b: 1}}}`, desired: `spec: {values: {a: {b: 1, probe: null}}}`, changes: []string{"add .spec.values.a.probe"}},
		{reason: "to take it away brings the default back", kind: gadget, options: twoRenders,
			live: `spec: {helm: {valuesObject: {a: 1, b: null}}}`, desired: `spec: {helm: {valuesObject: {a: 1}}}`, changes: []string{"remove .spec.helm.valuesObject.b"}},
		{reason: "elsewhere most CRDs drop it", kind: gadget, options: twoRenders, live: `spec: {a: 1}`, desired: `spec: {a: 1, b: null, values: null}`},
		{reason: "a client-side apply sends none", kind: gadget, live: `spec: {values: {a: 1}}`, desired: `spec: {values: {a: 1, b: null}}`},
		{reason: "one in the cluster was stored", kind: gadget, last: `spec: {a: 1, b: null}`,
			live: `{metadata: {uid: u}, spec: {a: 1, b: null}}`, desired: `spec: {a: 1}`, changes: []string{"remove .spec.b"}},
	})
}

func TestCountRemovals(t *testing.T) {
	const rule = `{ignoreManagers: [operator], countRemovals: true}`
	data, scale := []string{`operator Update {f:data: {f:a: {}, f:b: {}}}`}, []string{`operator Update {f:spec: {f:replicas: {}}}`}
	tell(t, []story{
		{reason: "an edit is dismissed, and a removal is not", kind: configMap, options: withRules(`[` + rule + `]`), managers: data,
			last: `data: {a: x, b: x}`, live: `data: {a: z, b: z}`, desired: `data: {a: x}`, changes: []string{"remove .data.b"}},
		{reason: "a return to the default is a removal", kind: deployment, options: withRules(`[` + rule + `]`), managers: scale,
			last: `spec: {replicas: 2}`, live: `spec: {replicas: 5}`, desired: `spec: {}`, changes: []string{"replace .spec.replicas"}},
		{reason: "rules add up", kind: configMap, options: withRules(`[` + rule + `, {ignoreManagers: [operator]}]`), managers: data,
			last: `data: {a: x, b: x}`, live: `data: {a: z, b: z}`, desired: `data: {a: x}`},
	})
}

func TestRestarts(t *testing.T) {
	pods := func(spec, image string) string {
		return `spec: {` + spec + `template: {spec: {containers: [{name: a, image: "a:` + image + `"}]}}}`
	}
	const image, partition = "/spec/template/spec/containers/0/image", "/spec/updateStrategy/rollingUpdate/partition"
	behind := func(n string) string {
		return `replicas: 3, updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: ` + n + `}}, `
	}
	updated := func(n string) string {
		return `, status: {observedGeneration: 2, replicas: 3, updatedReplicas: ` + n + `}`
	}
	const set, custom = "apps/v1 StatefulSet", "example.com/v1 Workload"
	paused, running := pods(`replicas: 3, paused: true, `, "1"), pods(`replicas: 3, `, "1")
	serverReplay(t, "apps/v1 Deployment", []serverHistory{
		{reason: "no replicas", applied: pods(`replicas: 0, `, "1"), desired: pods(`replicas: 0, `, "2"), want: image},
		{reason: "new pods replace none", applied: pods(`replicas: 0, `, "1"), desired: pods(`replicas: 2, `, "2"), want: image + " /spec/replicas"},
		{reason: "unpausing with a pending template", applied: paused, live: paused + updated("0"), desired: running, want: "~/spec/paused"},
		{reason: "unpausing with none", applied: paused, live: paused + updated("3"), desired: running, want: "/spec/paused"},
		{reason: "two renders do not tell", applied: paused, desired: running, manifests: true, want: "/spec/paused"},
		{reason: "all pods are behind the partition", kind: set, applied: pods(behind("3"), "1"), desired: pods(behind("3"), "2"), want: image},
		{reason: "one is not", kind: set, applied: pods(behind("2"), "1"), desired: pods(behind("2"), "2"), want: "~" + image},
		{reason: "a lower partition lets a pending template through", kind: set,
			applied: pods(behind("2"), "1"), live: pods(behind("2"), "1") + updated("1"), desired: pods(behind("0"), "1"), want: "~" + partition},
		{reason: "a higher one holds it back", kind: set,
			applied: pods(behind("0"), "1"), live: pods(behind("0"), "1") + updated("0"), desired: pods(behind("2"), "1"), want: partition},
		{reason: "a custom workload", kind: custom, applied: pods("", "1"), desired: pods("", "2"), want: "~" + image},
		{reason: "its partition", kind: custom, applied: pods(`replicas: 1, updateStrategy: {partition: 1}, `, "1"),
			desired: pods(`replicas: 1, updateStrategy: {partition: 1}, `, "2"), want: image},
		{reason: "a template that is not a pod's", kind: custom, applied: `spec: {template: {a: 1}}`, desired: `spec: {template: {a: 2}}`, want: "/spec/template/a"},
		{reason: "a custom job", kind: custom, applied: podSpec(`restartPolicy: Never, containers: [{name: a, image: a}]`),
			desired: podSpec(`restartPolicy: Never, containers: [{name: a, image: b}]`), want: image},
		{reason: "a Rollout's restart", kind: "argoproj.io/v1alpha1 Rollout", applied: pods("", "1"), desired: pods(`restartAt: now, `, "1"), want: "~/spec/restartAt"},
	})
}
