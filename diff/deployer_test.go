package diff_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/helm"
)

const (
	helmMarks = `labels: {app.kubernetes.io/managed-by: Helm}, annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: prod}`
	helmHolds = `f:metadata: {f:labels: {f:app.kubernetes.io/managed-by: {}}, f:annotations: {f:meta.helm.sh/release-name: {}, f:meta.helm.sh/release-namespace: {}}}`
	fluxMarks = `labels: {kustomize.toolkit.fluxcd.io/name: apps, kustomize.toolkit.fluxcd.io/namespace: flux-system}`
	fluxHolds = `f:metadata: {f:labels: {f:kustomize.toolkit.fluxcd.io/name: {}, f:kustomize.toolkit.fluxcd.io/namespace: {}}}`
	argoMark  = `annotations: {argocd.argoproj.io/tracking-id: "shop:/ConfigMap:prod/web"}`
	holdsAB   = `f:data: {f:a: {}, f:b: {}}`

	holdsLastApplied = `f:metadata: {f:annotations: {"f:` + lastAppliedKey + `": {}}}`
)

func marked(marks, rest string) string { return "{metadata: {" + marks + "}, " + rest + "}" }

// released gives every object this manifest in Helm's record.
func released(kind, text string) diff.Options {
	return helm.Load(helmRecord(build(kind, text))).Apply(diff.Options{})
}

// helmRecord returns the record of the release that helmMarks names, with one manifest.
func helmRecord(manifest *object) *object {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	text := must(json.Marshal(manifest.Object))
	must(zip.Write(must(json.Marshal(map[string]string{"namespace": "prod", "manifest": string(text)}))))
	must(0, zip.Close())
	return &object{Object: map[string]any{
		"apiVersion": "v1", "kind": "ConfigMap", "data": map[string]any{"release": base64.StdEncoding.EncodeToString(packed.Bytes())},
		"metadata": map[string]any{"name": "sh.helm.release.v1.shop.v1", "namespace": "prod", "labels": map[string]any{"status": "deployed"}},
	}}
}

func refusalsOf(result *diff.Result) (out []string) {
	for _, r := range result.Refusals() {
		out = append(out, strings.TrimSpace(fmt.Sprint(r.Reason, " ", r.Path)))
	}
	return out
}

func TestHelm(t *testing.T) {
	const ab, a = `data: {a: x, b: x}`, `data: {a: x}`
	live := marked(helmMarks, ab)
	helm3, helm4 := []string{"helm Update {" + helmHolds + ", " + holdsAB + "}"}, []string{"helm Apply {" + helmHolds + ", " + holdsAB + "}"}
	sized := func(spec string) string { return marked(helmMarks, "spec: "+spec) }
	editedSize := []string{"helm Update {" + helmHolds + ", f:spec: {}}", "kubectl-edit Update {f:spec: {f:size: {}}}"}
	tell(t, []story{
		{reason: "Helm 4 adds its marks again", kind: configMap, managers: helm4, live: live, desired: ab, mode: diff.ServerSide},
		{reason: "Helm overrides the chart's managed-by", kind: configMap, managers: helm3, live: live, desired: marked("labels: {app.kubernetes.io/managed-by: me}", ab), mode: diff.ClientSide},
		{reason: "Helm 4 prunes", kind: configMap, managers: helm4, live: live, desired: a, changes: []string{"remove .data.b"}},
		{reason: "the record shows a removal that managedFields cannot", kind: configMap, options: released(configMap, ab), live: live, desired: a, changes: []string{"remove .data.b"}},
		{reason: "the record shows that the chart never set a key", kind: configMap, options: released(configMap, a), managers: helm3, live: live, desired: a},
		{reason: "without the record, Helm's entry shows the removal", kind: configMap, managers: helm3, live: live, desired: a, changes: []string{"remove .data.b"}},
		{reason: "a program that embeds Helm is Helm", kind: configMap, managers: []string{"terraform-provider-helm_v2 Update {" + helmHolds + ", " + holdsAB + "}"},
			live: live, desired: a, changes: []string{"remove .data.b"}},
		{reason: "the defaults in Helm's entry are no removals", kind: deployment,
			managers: []string{"helm Update {" + helmHolds + ", f:spec: {f:replicas: {}, f:revisionHistoryLimit: {}}}"}, live: sized("{replicas: 1, revisionHistoryLimit: 10}"), desired: "spec: {}"},
		{reason: "a key dropped from an atomic map is a removal", kind: service, managers: []string{"helm Update {" + helmHolds + ", f:spec: {f:selector: {}}}"},
			live: sized("{selector: {a: x, b: x}}"), desired: "spec: {selector: {a: x}}", changes: []string{"remove .spec.selector.b"}},
		{reason: "with no CRD, what Helm holds may be a default", kind: gadget, managers: []string{"helm Update {" + helmHolds + ", f:spec: {f:size: {}, f:color: {}}}"},
			live: sized("{size: 1, color: red}"), desired: "spec: {color: red}"},
		{reason: "a move to server-side takes the client-side entry along", kind: configMap, options: diff.Options{Mode: diff.ServerSide}, managers: helm3, live: live, desired: a,
			changes: []string{"remove .data.b"}},
		{reason: "an edit to a custom resource is drift that Helm 3 leaves", kind: widget, options: released(widget, "spec: {size: 2}"), managers: editedSize,
			live: sized("{size: 5}"), desired: "spec: {size: 2}", changes: []string{"replace .spec.size"}, warnings: []string{"skipped-change .spec.size"}},
		{reason: "so it is without the record", kind: widget, managers: editedSize,
			live: sized("{size: 5}"), desired: "spec: {size: 2}", changes: []string{"replace .spec.size"}, warnings: []string{"skipped-change .spec.size"}},
		{reason: "a value that the chart changes is sent", kind: widget, options: released(widget, "spec: {size: 2}"), managers: editedSize,
			live: sized("{size: 5}"), desired: "spec: {size: 3}", changes: []string{"replace .spec.size"}},
		{reason: "an unchanged list keeps its defaults, with no CRD too", kind: gadget, options: released(gadget, "spec: {steps: [{name: a}]}"),
			live: sized("{steps: [{name: a, retries: 3}]}"), desired: "spec: {steps: [{name: a}]}"},
		{reason: "Helm 3 lets the server drop an unknown field", kind: configMap, managers: helm3, live: live, desired: "{" + ab + ", typo: 1}", warnings: []string{"unknown-field .typo"}},
		{reason: "helm-controller adds two labels", kind: configMap,
			managers: []string{"helm-controller Update {f:metadata: {f:labels: {f:helm.toolkit.fluxcd.io/name: {}, f:helm.toolkit.fluxcd.io/namespace: {}}}}"},
			live:     strings.Replace(live, "labels: {", "labels: {helm.toolkit.fluxcd.io/name: shop, helm.toolkit.fluxcd.io/namespace: prod, ", 1), desired: ab},
	})
}

func TestFlux(t *testing.T) {
	const a, hotfixed = `data: {a: x}`, `data: {a: x, b: x}`
	flux := "kustomize-controller Apply {" + fluxHolds + ", f:data: {f:a: {}}}"
	merges := "annotations: {kustomize.toolkit.fluxcd.io/ssa: merge}"
	tell(t, []story{
		{reason: "Flux adds its labels again", kind: configMap, managers: []string{flux}, live: marked(fluxMarks, a), desired: a, mode: diff.ServerSide},
		{reason: "it undoes what kubectl set", kind: configMap, managers: []string{flux, "kubectl-patch Update {f:data: {f:b: {}}}"},
			live: marked(fluxMarks, hotfixed), desired: a, changes: []string{"remove .data.b"}},
		{reason: "a later kubectl apply too", kind: configMap, managers: []string{flux, "kubectl Apply {f:data: {f:b: {}}}"},
			live: marked(fluxMarks, hotfixed), desired: a, changes: []string{"remove .data.b"}},
		{reason: "it leaves what a controller set", kind: configMap, managers: []string{flux, "operator Update {f:data: {f:b: {}}}"}, live: marked(fluxMarks, hotfixed), desired: a},
		{reason: "ssa: merge leaves what kubectl set", kind: configMap, managers: []string{flux, "kubectl-patch Update {f:data: {f:b: {}}}"},
			live: marked(fluxMarks+", "+merges, hotfixed), desired: marked(merges, a), warnings: []string{"hand-edit .data.b"}},
		{reason: "it sends the blanks of the Go type, so they are not pruned", kind: "batch/v1 Job",
			managers: []string{"kustomize-controller Apply {f:spec: {f:template: {f:metadata: {}}}}"},
			live:     "spec: {template: {metadata: {labels: {job-name: web}}}}", desired: "spec: {}"},
		{reason: "it sends stringData as data, so a dropped key goes", kind: secret, managers: []string{"kustomize-controller Apply {" + holdsAB + "}"},
			live: "data: {a: eA==, b: eA==}", desired: "stringData: {a: x}", changes: []string{"remove .data.b"}},
		{reason: "it does not notice a new finalizer", kind: configMap, managers: []string{flux}, live: marked(fluxMarks, a), desired: marked("finalizers: [a.io/b]", a),
			changes: []string{"add .metadata.finalizers"}, warnings: []string{"skipped-change .metadata.finalizers"}},
	})
}

func TestArgoCD(t *testing.T) {
	const a, instance = `data: {a: x}`, `labels: {app.kubernetes.io/instance: shop}`
	argo := []string{"argocd-controller Update {" + holdsLastApplied + ", f:data: {f:a: {}}}"}
	replaces := "annotations: {argocd.argoproj.io/sync-options: Replace=true}"
	tell(t, []story{
		{reason: "the tracking annotation is added again", kind: configMap, managers: argo, last: marked(argoMark, a), live: marked(argoMark, a), desired: a, mode: diff.ClientSide},
		{reason: "with no managedFields too", kind: configMap, last: marked(argoMark, a), live: marked(argoMark, a), desired: a},
		{reason: "so is the tracking label", kind: configMap, managers: argo, last: marked(instance, a), live: marked(instance, a), desired: a},
		{reason: "kubectl adds no such label", kind: configMap, last: marked(instance, a), live: marked(instance, a), desired: a,
			changes: []string{`remove .metadata.labels["app.kubernetes.io/instance"]`}},
		{reason: "a replace wipes out what others set", kind: configMap, managers: append(argo, "operator Update {f:data: {f:b: {}}}"),
			live: marked(replaces, "data: {a: x, b: x}"), desired: marked(replaces, a), changes: []string{"remove .data.b"}, mode: diff.Put},
	})
}

func TestLatestRecordCounts(t *testing.T) {
	const early, late = "2026-01-01T00:00:00Z", "2026-01-02T00:00:00Z"
	const clientSide, serverSide = "kubectl-client-side-apply Update {" + holdsLastApplied + "}", "kubectl Apply {f:data: {f:a: {}}}"
	const helm, argo = "helm Apply {f:data: {f:a: {}}}", "argocd-controller Apply {f:data: {f:a: {}}}"
	for _, c := range []struct {
		reason, marks  string
		first, second  string
		at             string // of the second; the first is early
		options        diff.Options
		deployer       diff.Deployer
		mode           diff.Mode
		warnsOfAnother bool
	}{
		{"server-side, then client-side", "", serverSide, clientSide, late, diff.Options{}, diff.Kubectl, diff.ClientSide, false},
		{"so too within one second", "", serverSide, clientSide, early, diff.Options{}, diff.Kubectl, diff.ClientSide, false},
		{"client-side, then server-side", "", clientSide, serverSide, late, diff.Options{}, diff.Kubectl, diff.ServerSide, false},
		{"a move from Helm to Argo CD", helmMarks, helm, argo, late, diff.Options{}, diff.ArgoCD, diff.ServerSide, false},
		{"two tools at one time", "", helm, argo, early, diff.Options{}, diff.ArgoCD, diff.ServerSide, true},
		{"kubectl after Helm may be a hotfix", helmMarks, helm, serverSide, late, diff.Options{}, diff.Kubectl, diff.ServerSide, true},
		{"the release's record settles that", helmMarks, helm, serverSide, late, released(configMap, ""), diff.Helm, diff.ClientSide, false},
		{"and so does the option", helmMarks, helm, serverSide, late, diff.Options{Deployer: diff.Helm}, diff.Helm, diff.ServerSide, false},
		{"another manager turns detection off", helmMarks, helm, serverSide, late, diff.Options{FieldManager: "ci"}, "", diff.ClientSide, false},
	} {
		live := withManagers(build(configMap, marked(c.marks, "data: {a: x}")), c.first, c.second)
		entries := live.Object["metadata"].(fields)["managedFields"].([]any)
		entries[0].(fields)["time"], entries[1].(fields)["time"] = early, c.at
		result := mustCompare(t, c.options, build(configMap, "data: {a: x}"), live)
		warned := strings.Contains(fmt.Sprint(warningsOf(result)), string(diff.WarnSeveralDeployers))
		expect(t, c.reason, []any{c.deployer, c.mode, c.warnsOfAnother}, []any{result.Deployer, result.Mode, warned})
	}
	_, err := diff.New(diff.Options{Deployer: "kapp"})
	expectError(t, err, "kapp", "helm")
}

func TestWhatADeployerLeavesAlone(t *testing.T) {
	with := func(annotation string) *object {
		return build(configMap, marked("annotations: {"+annotation+"}", "data: {a: x}"))
	}
	changed := func(obj *object) *object { return put(clone(obj), "z", "data", "a") }
	const flux = "kustomize.toolkit.fluxcd.io/"
	byFlux := func(obj *object) *object { return withManagers(changed(obj), "kustomize-controller Apply {}") }
	keep, install, upgrade, test := with("helm.sh/resource-policy: keep"), with("helm.sh/hook: pre-install"), with("helm.sh/hook: 'pre-install, pre-upgrade'"), with("helm.sh/hook: test")
	renders := diff.Options{Mode: diff.Manifests}
	for _, c := range []struct {
		reason        string
		options       diff.Options
		desired, live *object
		want          diff.Status
	}{
		{"Helm keeps it", diff.Options{}, nil, keep, diff.Excluded},
		{"between renders too", renders, nil, keep, diff.Excluded},
		{"between dumps it is gone", renders, nil, snapshot("1", clone(keep)), diff.Extraneous},
		{"Flux does not read Helm's policy", diff.Options{Deployer: diff.Flux}, nil, keep, diff.Extraneous},
		{"Flux keeps it", renders, nil, with(flux + "prune: Disabled"), diff.Excluded},
		{"Argo CD keeps it", renders, nil, with("argocd.argoproj.io/sync-options: 'Validate=false, Prune=false'"), diff.Excluded},
		{"but not for an option in the wrong case", renders, nil, with("argocd.argoproj.io/sync-options: prune=False"), diff.Extraneous},
		{"Flux creates it once", diff.Options{}, with(flux + "ssa: IfNotPresent"), byFlux(with("")), diff.Excluded},
		{"and does create it", diff.Options{}, with(flux + "ssa: IfNotPresent"), nil, diff.Missing},
		{"Flux is suspended on the live object", diff.Options{}, with(""), byFlux(with(flux + "reconcile: disabled")), diff.Excluded},
		{"a hook need not exist", diff.Options{}, upgrade, nil, diff.Excluded},
		{"kubectl has no hooks", diff.Options{Deployer: diff.Kubectl}, upgrade, nil, diff.Missing},
		{"an upgrade does not run an install hook", diff.Options{}, install, changed(install), diff.Excluded},
		{"it does run an upgrade hook", diff.Options{}, upgrade, changed(upgrade), diff.OutOfSync},
		{"a new hook is shown to a reviewer", renders, install, nil, diff.Missing},
		{"a new test is not deployed", renders, test, nil, diff.Excluded},
		{"a dropped hook is not deleted", renders, nil, test, diff.Excluded},
		{"a release's record has no manifest", diff.Options{}, nil, at(secret, "sh.helm.release.v1.shop.v1", ""), diff.Excluded},
	} {
		result := mustCompare(t, c.options, c.desired, c.live)
		expect(t, c.reason, c.want, result.Status)
		if c.want == diff.Excluded {
			expect(t, c.reason, []string{"excluded"}, slices.DeleteFunc(warningsOf(result), func(code string) bool { return code == "hook" }))
		}
	}
}

func TestWhatIsCreatedAnew(t *testing.T) {
	job := func(metadata, image string) *object {
		obj := build("batch/v1 Job", marked(metadata, podSpec("restartPolicy: Never, containers: [{name: a, image: "+image+"}]")))
		if obj.GetGenerateName() != "" {
			obj.SetName("")
		}
		return obj
	}
	const install, upgrade = "annotations: {helm.sh/hook: pre-install}", "annotations: {helm.sh/hook: pre-upgrade}"
	const generated, forced = "generateName: run-", "annotations: {kustomize.toolkit.fluxcd.io/force: enabled}"
	for reason, c := range map[string]struct {
		before, after []*object
		want          []string
	}{
		"a plain Job is refused":        {[]*object{job("", "a")}, []*object{job("", "b")}, []string{"OutOfSync true 1"}},
		"Flux replaces a forced one":    {[]*object{job(forced, "a")}, []*object{job(forced, "b")}, []string{"OutOfSync true 0"}},
		"hooks may share a name":        {[]*object{job(install, "a"), job(upgrade, "b")}, []*object{job(upgrade, "c"), job(install, "a")}, []string{"OutOfSync false 0", "InSync false 0"}},
		"generated names may share one": {[]*object{job(generated, "a"), job(generated, "b")}, []*object{job(generated, "a"), job(generated, "c")}, []string{"InSync false 0", "OutOfSync false 0"}},
	} {
		var got []string
		for _, result := range newDiffer(diff.Options{Mode: diff.Manifests}).CompareAll(c.after, seen(c.before...)).Results {
			got = append(got, fmt.Sprint(result.Status, " ", result.NeedsReplace(), " ", len(result.Refusals())))
		}
		expect(t, reason, c.want, got)
	}
}

func TestNewObjectIsDeployedAsItsNeighbours(t *testing.T) {
	byHelm := withManagers(at(configMap, "a", marked(helmMarks, "")), "helm Update {"+helmHolds+"}")
	byFlux := withManagers(at(configMap, "b", marked(fluxMarks, "")), "kustomize-controller Apply {"+fluxHolds+"}")
	desired := []*object{at(configMap, "a", ""), at(configMap, "b", ""), at(configMap, "c", "")}
	expect(t, "among Helm's", diff.Helm, newDiffer(diff.Options{}).CompareAll(desired, seen(byHelm)).Results[2].Deployer)
	expect(t, "among several deployers'", "", newDiffer(diff.Options{}).CompareAll(desired, seen(byHelm, byFlux)).Results[2].Deployer)
}

func TestConflicts(t *testing.T) {
	const edit = "kubectl-edit Update {f:data: {f:a: {}}}"
	conflict := []string{"conflict .data.a"}
	owner := func(name string) diff.Options {
		return must(helm.Load().Upgrade(name, diff.Options{Namespace: "prod"}))
	}
	for _, c := range []struct {
		story
		want []string
	}{
		{story{reason: "Helm 4 does not force", managers: []string{"helm Apply {}", edit}}, conflict},
		{story{reason: "nor does kubectl", managers: []string{"kubectl Apply {}", edit}}, conflict},
		{story{reason: "unless it is told to", managers: []string{"kubectl Apply {}", edit}, options: diff.Options{ForceConflicts: true}}, nil},
		{story{reason: "the same value is shared", managers: []string{"helm Apply {}", edit}, desired: "data: {a: x}"}, nil},
		{story{reason: "a null that the Go type writes is the same value", kind: "networking.k8s.io/v1 Ingress",
			managers: []string{"helm Apply {}", "operator Apply {f:spec: {f:defaultBackend: {f:resource: {}}}}"},
			live:     "spec: {defaultBackend: {resource: {apiGroup: null, kind: A, name: a}}}", desired: "spec: {defaultBackend: {resource: {apiGroup: null, kind: A, name: a}}}"}, nil},
		{story{reason: "Helm 3 has no conflicts", managers: []string{"helm Update {}", edit}, live: marked(helmMarks, "data: {a: x}")}, nil},
		{story{reason: "Flux forces", managers: []string{"helm-controller Apply {}", edit}}, nil},
		{story{reason: "Argo CD forces", managers: []string{"argocd-controller Apply {}", edit}}, nil},
		{story{reason: "a controller forces", managers: []string{"ci Apply {}", edit}, options: diff.Options{FieldManager: "ci"}}, nil},
		{story{reason: "kubectl under another name does not", managers: []string{"ci Apply {}", edit}, options: diff.Options{FieldManager: "ci", Deployer: diff.Kubectl}}, conflict},
		{story{reason: "kubectl may take what last-applied has", managers: []string{edit}, last: "data: {a: x}", options: diff.Options{Mode: diff.ServerSide}}, nil},
		{story{reason: "but not what has changed since", managers: []string{edit}, last: "data: {a: w}", options: diff.Options{Mode: diff.ServerSide}}, conflict},
		{story{reason: "Helm does not adopt another release's object", live: marked(helmMarks, ""), options: owner("blog")}, []string{"conflict"}},
		{story{reason: "nor one of no release", options: owner("shop")}, []string{"conflict"}},
		{story{reason: "its own is fine", live: marked(helmMarks, ""), options: owner("shop")}, nil},
	} {
		c.kind, c.live, c.desired = cmp.Or(c.kind, configMap), cmp.Or(c.live, "data: {a: x}"), cmp.Or(c.desired, "data: {a: z}")
		desired, live := c.objects()
		expect(t, c.reason, c.want, refusalsOf(mustCompare(t, c.options, desired, live)))
		_, err := newDiffer(c.options).Apply(desired, live)
		expect(t, c.reason+": Apply fails", c.want != nil, err != nil)
	}
}

func TestHandEditsThatTookAWholeValue(t *testing.T) {
	strict := diff.Options{Strict: true}
	const policy = "networking.k8s.io/v1 NetworkPolicy"
	tell(t, []story{
		{reason: "a key added inside an atomic map", kind: policy, options: strict, managers: []string{"kubectl-patch Update {f:spec: {f:podSelector: {}}}"},
			live: "spec: {podSelector: {matchLabels: {a: x}}}", desired: "spec: {podSelector: {}}",
			changes: []string{"remove .spec.podSelector.matchLabels.a"}, warnings: []string{"hand-edit .spec.podSelector.matchLabels.a"}},
		{reason: "kubectl scale after a server-side kubectl apply", kind: deployment, options: strict,
			managers: []string{"kubectl Apply {f:spec: {f:paused: {}}}", "kubectl Update/scale {f:spec: {f:replicas: {}}}"},
			live:     "spec: {paused: true, replicas: 5}", desired: "spec: {paused: true}", changes: []string{"replace .spec.replicas"}, warnings: []string{"hand-edit .spec.replicas"}},
		{reason: "kubectl rollout undo", kind: deployment, options: strict, last: "spec: {}", managers: []string{"kubectl Update {f:spec: {f:template: {f:spec: {f:hostname: {}}}}}"},
			live: podSpec("hostname: a"), desired: "spec: {}", changes: []string{"remove .spec.template.spec.hostname"}, warnings: []string{"hand-edit .spec.template.spec.hostname"}},
		{reason: "an emptied parent holds none of its children", kind: gadget, options: strict,
			managers: []string{"kubectl-edit Update {f:spec: {}}", "operator Update {f:spec: {f:size: {}}}"}, live: "spec: {size: 5}"},
	})
	live := withManagers(build(gadget, "spec: {size: 5}"), "helm Update {f:spec: {}}", "kubectl-patch Update {f:spec: {f:size: {}}}")
	expect(t, "the manager of a child", "kubectl-patch", mustCompare(t, diff.Options{}, build(gadget, "spec: {size: 1}"), live).Changes[0].Manager)
}
