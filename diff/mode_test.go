package diff_test

import (
	"testing"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/health"
)

func TestModeChoice(t *testing.T) {
	const both = `{f:data: {f:a: {}, f:b: {}}}`
	var stories []story
	for _, c := range []struct {
		reason, manager string
		options         diff.Options
		mode            diff.Mode
	}{
		{"kubectl is a deployer", "kubectl Apply", diff.Options{}, diff.ServerSide},
		{"Argo CD is a deployer", "argocd-controller Apply", diff.Options{}, diff.ServerSide},
		{"Flux is a deployer", "kustomize-controller Apply", diff.Options{}, diff.ServerSide},
		{"Helm is a deployer", "helm Apply", diff.Options{}, diff.ServerSide},
		{"a sole applier may be a controller", "operator Apply", diff.Options{}, diff.ClientSide},
		{"an update is no apply", "helm Update", diff.Options{}, diff.ClientSide},
		{"an apply to status is none of ours", "kubectl Apply/status", diff.Options{}, diff.ClientSide},
		{"the named manager applied", "ci Apply", diff.Options{FieldManager: "ci"}, diff.ServerSide},
		{"the named manager did not apply", "kubectl Apply", diff.Options{FieldManager: "ci"}, diff.ClientSide},
		{"a given mode wins", "kubectl Apply", diff.Options{Mode: diff.ClientSide}, diff.ClientSide},
		{"a policy wins over the options", "ci Apply", diff.Options{Mode: diff.ClientSide, Policy: func(_, _ *object) diff.Policy {
			return diff.Policy{Mode: diff.ServerSide, FieldManager: "ci"}
		}}, diff.ServerSide},
	} {
		s := story{reason: c.reason, kind: configMap, options: c.options, managers: []string{c.manager + " " + both}, live: `data: {a: x, b: x}`, desired: `data: {a: x}`, mode: c.mode}
		if c.mode == diff.ServerSide {
			s.changes = []string{"remove .data.b"}
		}
		stories = append(stories, s)
	}
	tell(t, stories)
}

func TestUnknownModeIsRefused(t *testing.T) {
	_, err := diff.New(diff.Options{Mode: "server"})
	expectError(t, err, "server", "ServerSide")
	_, err = newDiffer(diff.Options{Policy: func(_, _ *object) diff.Policy { return diff.Policy{Mode: "server"} }}).Compare(build(configMap, ""), build(configMap, ""))
	expectError(t, err, "server")
}

func TestClientSide(t *testing.T) {
	tell(t, []story{
		{reason: "what the record has and the manifest lacks goes", kind: configMap,
			last: `data: {a: x, b: x}`, live: `data: {a: x, b: x, c: x}`, desired: `data: {a: x}`,
			changes: []string{"remove .data.b"}, dismissed: []string{"untouched .data.c"}, patch: `[{op: remove, path: /data/b}]`},
		{reason: "drift in live is put back", kind: configMap, last: `data: {a: x}`, live: `data: {a: z}`, desired: `data: {a: x}`, changes: []string{"replace .data.a"}},
		{reason: "a key deleted from live comes back", kind: configMap, last: `data: {a: x}`, desired: `data: {a: x}`, changes: []string{"add .data.a"}},
		{reason: "without a record nothing is removed", kind: configMap, live: `data: {a: x, b: x}`, desired: `data: {a: z}`, changes: []string{"replace .data.a"}},
		{reason: "a null removes without a record", kind: configMap, live: `data: {a: x, b: x}`, desired: `data: {a: x, b: null}`, changes: []string{"remove .data.b"}},
		{reason: "the default of replicas does not fight an autoscaler", kind: deployment, last: `spec: {}`, live: `spec: {replicas: 5}`, desired: `spec: {}`},
		{reason: "a removed field falls back to its default", kind: deployment,
			last: `spec: {replicas: 5}`, live: `spec: {replicas: 5}`, desired: `spec: {}`, changes: []string{"replace .spec.replicas"}, patch: `[{op: replace, path: /spec/replicas, value: 1}]`},
		{reason: "an injected container stays", kind: deployment,
			last: containers(`{name: app, image: "a:1"}`), live: containers(`{name: mesh}, {name: app, image: "a:1"}`), desired: containers(`{name: app, image: "a:2"}`),
			changes: []string{`replace .spec.template.spec.containers[name="app"].image`},
			patch:   `[{op: replace, path: /spec/template/spec/containers/1/image, value: "a:2"}]`},
		{reason: "retainKeys drops the old strategy's fields", kind: deployment,
			last: `spec: {}`, live: `spec: {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}}`, desired: `spec: {strategy: {type: Recreate}}`,
			changes: []string{"remove .spec.strategy.rollingUpdate", "replace .spec.strategy.type"}},
		{reason: "a custom resource's list is replaced whole", kind: widget,
			last: `spec: {steps: [{name: a}]}`, live: `spec: {steps: [{name: a}, {name: b}]}`, desired: `spec: {steps: [{name: a}]}`, changes: []string{`remove .spec.steps[name="b"]`}},
	})
}

func TestServerSide(t *testing.T) {
	const ours = `kubectl Apply {f:data: {f:a: {}, f:b: {}}}`
	tell(t, []story{
		{reason: "a field that another also holds stays", kind: configMap, managers: []string{ours, `operator Apply {f:data: {f:b: {}}}`},
			live: `data: {a: x, b: x}`, desired: `data: {a: x}`, dismissed: []string{"manager .data.b"}},
		{reason: "a field that we never held stays", kind: configMap, managers: []string{ours}, live: `data: {a: x, b: x, c: x}`, desired: `data: {a: x, b: x}`},
		{reason: "conflicts are forced", kind: configMap, managers: []string{ours, `operator Update {f:data: {f:c: {}}}`},
			live: `data: {a: x, b: x, c: x}`, desired: `data: {a: x, b: x, c: z}`, changes: []string{"replace .data.c"}},
		{reason: "ports go by port and protocol", kind: service, managers: []string{`kubectl Apply {f:spec: {f:ports: {'k:{"port":53,"protocol":"TCP"}': {.: {}, f:port: {}}}}}`},
			live: `spec: {ports: [{port: 53, protocol: TCP}]}`, desired: `spec: {ports: [{port: 53}, {port: 53, protocol: UDP}]}`, changes: []string{`add .spec.ports[port=53,protocol="UDP"]`}},
		{reason: "an atomic map is replaced whole", kind: widget, managers: []string{`kubectl Apply {f:spec: {f:color: {}}}`},
			live: `spec: {color: red, selector: {a: x, b: x}}`, desired: `spec: {color: red, selector: {a: x}}`, changes: []string{"remove .spec.selector.b"}},
		{reason: "with no CRD, list keys come from managedFields", kind: gadget,
			managers: []string{`kubectl Apply {f:spec: {f:steps: {'k:{"id":1}': {.: {}, f:id: {}}, 'k:{"id":3}': {.: {}, f:id: {}}}}}`, `operator Apply {f:spec: {f:steps: {'k:{"id":2}': {.: {}, f:id: {}}}}}`},
			live:     `spec: {steps: [{id: 1, retries: 3}, {id: 2}, {id: 3}]}`, desired: `spec: {steps: [{id: 1}]}`, changes: []string{"remove .spec.steps[id=3]"}},
	})
}

func TestManifests(t *testing.T) {
	manifests := diff.Options{Mode: diff.Manifests}
	tell(t, []story{
		{reason: "every difference counts", kind: configMap, options: manifests, live: `data: {a: x, b: x}`, desired: `data: {a: x, c: x}`,
			changes: []string{"remove .data.b", "add .data.c"}, mode: diff.Manifests},
		{reason: "both sides are normalized", kind: deployment, options: manifests, live: `spec: {replicas: 1, paused: false}`, desired: `spec: {revisionHistoryLimit: 10}`},
		{reason: "a policy cannot override it", kind: configMap, live: `data: {a: x}`, changes: []string{"remove .data.a"}, mode: diff.Manifests,
			options: diff.Options{Mode: diff.Manifests, Policy: func(_, _ *object) diff.Policy { return diff.Policy{Mode: diff.ClientSide} }}},
	})
	expect(t, "an old manifest's health", health.None, mustCompare(t, manifests, build(deployment, ""), build(deployment, "")).Health.Status)
}

func TestOneSideAbsent(t *testing.T) {
	missing := must(diff.Compare(build(deployment, ""), nil))
	expect(t, "with no live object", []any{diff.Missing, health.Missing}, []any{missing.Status, missing.Health.Status})
	extraneous := must(diff.Compare(nil, build(deployment, "")))
	expect(t, "with no manifest", diff.Extraneous, extraneous.Status)
	for _, result := range []*diff.Result{missing, extraneous, {}} {
		_, err := result.Patch()
		expectError(t, err, string(result.Status))
		expect(t, "dismissals", nil, result.Dismissed())
	}
	_, err := diff.Compare(nil, nil)
	expectError(t, err, "nil")
}

func TestWarnsOfWhatCannotBeSeen(t *testing.T) {
	for _, mode := range []diff.Mode{diff.Auto, diff.ClientSide, diff.ServerSide} {
		expect(t, "with no record", []string{"no-record"}, warningsOf(mustCompare(t, diff.Options{Mode: mode}, build(configMap, ""), build(configMap, ""))))
	}
	expect(t, "with a record", nil, warningsOf(mustCompare(t, diff.Options{}, build(configMap, ""), withRecord(build(configMap, ""), build(configMap, "")))))
	expect(t, "with no CRD", []string{"no-schema"}, warningsOf(mustCompare(t, diff.Options{}, build(gadget, ""), withRecord(build(gadget, ""), build(gadget, "")))))
}

func TestAPIVersions(t *testing.T) {
	const target = `spec: {maxReplicas: 3, scaleTargetRef: {kind: Deployment, name: web}`
	result := mustCompare(t, diff.Options{},
		build("autoscaling/v2beta1 HorizontalPodAutoscaler", target+`, metrics: [{type: Resource, resource: {name: cpu, targetAverageUtilization: 50}}]}`),
		build(autoscaler, target+`, metrics: [{type: Resource, resource: {name: cpu}}]}`))
	expect(t, "versions of different shapes", diff.Unknown, result.Status)
	expectError(t, result.Err, "autoscaling/v2beta1", "autoscaling/v2", "fetch")
	expect(t, "versions with no CRD", diff.Unknown, mustCompare(t, diff.Options{}, build("example.com/v2 Gadget", ""), build(gadget, "")).Status)

	tell(t, []story{
		{reason: "versions of one shape are compared", kind: "batch/v1 CronJob",
			live: `spec: {schedule: "@daily"}`, desired: `{apiVersion: batch/v1beta1, spec: {schedule: "@hourly"}}`, changes: []string{"replace .spec.schedule"}},
		{reason: "between manifests a new version is a change", kind: "batch/v1 CronJob", options: diff.Options{Mode: diff.Manifests},
			live: `{apiVersion: batch/v1beta1}`, changes: []string{"replace .apiVersion"}},
	})
}

// Each of these was seen on a real server.
func TestMergeCorners(t *testing.T) {
	const revision = "apps/v1 ControllerRevision"
	ports := func(list string) string { return containers(`{name: app, ports: [` + list + `]}`) }
	tell(t, []story{
		{reason: "a struct that the manifest empties stays", kind: "v1 Event", managers: []string{`kubectl Apply {f:series: {f:count: {}}}`},
			live: `series: {count: 10}`, desired: `series: {}`, changes: []string{"remove .series.count"}},
		{reason: "a raw extension is atomic server-side", kind: revision, managers: []string{`kubectl Apply {f:data: {}}`},
			live: `data: {spec: {replicas: 1}, a: 1}`, desired: `data: {a: 1}`, changes: []string{"remove .data.spec"}, replace: true},
		{reason: "a null in a raw extension deletes client-side", kind: revision, live: `data: {spec: {}}`, desired: `data: {spec: {replicas: null}}`},
		{reason: "inside a list that is replaced whole, the null is stored", kind: "resource.k8s.io/v1 DeviceClass",
			live: `spec: {config: [{opaque: {driver: a, parameters: {}}}]}`, desired: `spec: {config: [{opaque: {driver: a, parameters: {alpha: null}}}]}`,
			changes: []string{"add .spec.config[0].opaque.parameters.alpha"}},
		{reason: "an item whose key is blank is pruned", kind: deployment,
			managers: []string{`kubectl Apply {f:spec: {f:template: {f:spec: {f:imagePullSecrets: {'k:{"name":"a"}': {}, 'k:{"name":""}': {}}}}}}`},
			live:     podSpec(`imagePullSecrets: [{name: a}, {}]`), desired: podSpec(`imagePullSecrets: [{name: a}]`), changes: []string{`remove .spec.template.spec.imagePullSecrets[name=""]`}},
		{reason: "a repeated finalizer stays", kind: configMap, live: `metadata: {finalizers: [a, a]}`, desired: `{metadata: {finalizers: [a]}, data: {a: x}}`, changes: []string{"add .data.a"}},
		{reason: "a RuntimeClass's overhead is not rounded", kind: "node.k8s.io/v1 RuntimeClass",
			live: `overhead: {podFixed: {cpu: 1m}}`, desired: `overhead: {podFixed: {cpu: 100u}}`, changes: []string{"replace .overhead.podFixed.cpu"}},
		{reason: "an embedded resource's metadata is pruned", kind: widget,
			live: `spec: {template: {apiVersion: v1, kind: K, metadata: {name: a}}}`, desired: `spec: {template: {apiVersion: v1, kind: K, metadata: {name: a, typo: 1}}}`,
			warnings: []string{"pruned .spec.template.metadata.typo"}},
		{reason: "a port survives the deletion of its twin if it is patched", kind: deployment,
			last: ports(`{containerPort: 53}, {containerPort: 53, protocol: UDP}`), live: ports(`{containerPort: 53, protocol: UDP}`), desired: ports(`{containerPort: 53}`),
			changes: []string{"remove " + app + `.ports[containerPort=53,protocol="UDP"]`, "add " + app + `.ports[containerPort=53,protocol="TCP"]`}},
		{reason: "the server ignores a Namespace's finalizers on an update", kind: "v1 Namespace",
			live: `spec: {finalizers: [kubernetes]}`, desired: `spec: {finalizers: [kubernetes, example.com/a]}`,
			warnings: []string{"skipped-change .spec.finalizers[1]"}, dismissed: []string{"server .spec.finalizers[1]"}},
	})
}
