package diff_test

import (
	"testing"

	"github.com/livediff/livediff/diff"
)

func TestControllersOfADeployerDeployNothing(t *testing.T) {
	const release, application = "helm.toolkit.fluxcd.io/v2 HelmRelease", "argoproj.io/v1alpha1 Application"
	const ab, a, holdsSpec = "spec: {a: x, b: x}", "spec: {a: x}", "f:spec: {f:a: {}, f:b: {}}"
	const finalizer, holdsFinalizer = "finalizers: [finalizers.fluxcd.io]", `f:finalizers: {".": {}, 'v:"finalizers.fluxcd.io"': {}}`
	const finalized = "helm-controller Update {f:metadata: {" + holdsFinalizer + "}}"
	removesB := []string{"remove .spec.b"}
	tell(t, []story{
		{reason: "flux reconcile", kind: release, live: marked(fluxMarks+", annotations: {reconcile.fluxcd.io/requestedAt: now}", ab), desired: a, changes: removesB,
			managers: []string{"kustomize-controller Apply {" + holdsSpec + "}", "flux Update {f:metadata: {f:annotations: {f:reconcile.fluxcd.io/requestedAt: {}}}}"}},
		{reason: "an Application's status", kind: application, live: marked(helmMarks, ab), desired: a, changes: removesB, mode: diff.ServerSide,
			managers: []string{"helm Apply {" + holdsSpec + "}", "argocd-application-controller Update {f:status: {}}"}},
		{reason: "a HelmRelease's finalizer", kind: release, live: marked(helmMarks+", "+finalizer, ab), desired: a, changes: removesB,
			managers: []string{"helm Apply {" + holdsSpec + "}", finalized}},
		{reason: "one that helm-controller also applies", kind: release, live: marked(helmMarks+", "+finalizer, ab), desired: a, changes: removesB,
			managers: []string{"helm-controller Apply {" + holdsSpec + "}", finalized}},
		{reason: "one that it also patches", kind: release, live: marked(helmMarks+", "+finalizer, a), desired: a,
			managers: []string{"helm-controller Update {f:metadata: {f:annotations: {f:meta.helm.sh/release-name: {}}, " + holdsFinalizer + "}}"}},
	})
}

func TestHelmAmongOtherWriters(t *testing.T) {
	const ab, a = "data: {a: x, b: x}", "data: {a: x}"
	const annotated = "kubectl-annotate Update {" + helmHolds + "}"
	helm3, strict := "helm Update {"+helmHolds+", "+holdsAB+"}", diff.Options{Strict: true}
	tell(t, []story{
		{reason: "an adopted object is Helm's before Helm writes to it", kind: configMap, options: released(configMap, a), last: ab, live: marked(helmMarks, ab), desired: a,
			managers: []string{"kubectl-client-side-apply Update {" + holdsLastApplied + ", " + holdsAB + "}", annotated}, warnings: []string{"hand-edit .data.b"}},
		{reason: "helm-controller removes what helm set", kind: configMap, options: diff.Options{FieldManager: "helm-controller"},
			managers: []string{helm3}, live: marked(helmMarks, ab), desired: a, changes: []string{"remove .data.b"}},
		{reason: "a key dropped from stringData stays", kind: secret, managers: []string{helm3},
			live: marked(helmMarks, "data: {a: eA==, b: eA==}"), desired: "stringData: {a: x}", warnings: []string{"skipped-change .data.b"}},
		{reason: "kubectl apply over Helm is a hand edit", kind: configMap, options: diff.Options{Strict: true, Deployer: diff.Helm},
			managers: []string{"helm Apply {f:data: {f:a: {}}}", "kubectl Apply {f:data: {f:b: {}}}"},
			live:     marked(helmMarks, ab), desired: a, changes: []string{"remove .data.b"}, warnings: []string{"hand-edit .data.b"}},
		{reason: "so is kubectl replace", kind: configMap, options: strict, managers: []string{"helm Apply {f:data: {f:a: {}}}", "kubectl-replace Update {f:data: {f:b: {}}}"},
			live: marked(helmMarks, ab), desired: a, changes: []string{"remove .data.b"}, warnings: []string{"hand-edit .data.b"}},
	})
}

func TestOnlyTheDeployersOwnKeepPolicyCounts(t *testing.T) {
	const keep = "helm.sh/resource-policy: keep"
	for _, c := range []struct {
		manager, annotation string
		want                diff.Status
	}{
		{"helm", keep, diff.Excluded},
		{"kubectl", keep, diff.Excluded},
		{"argocd-controller", keep, diff.Extraneous},
		{"kustomize-controller", keep, diff.Extraneous},
		{"argocd-controller", "helm.sh/hook: pre-install", diff.Excluded},
		{"helm", "kustomize.toolkit.fluxcd.io/prune: disabled", diff.Extraneous},
	} {
		live := withManagers(build(configMap, marked("annotations: {"+c.annotation+"}", "")), c.manager+" Apply {}")
		expect(t, c.manager+", "+c.annotation, c.want, mustCompare(t, diff.Options{}, nil, live).Status)
	}
}

func TestObjectThatBecomesAHook(t *testing.T) {
	live := withManagers(build(configMap, marked(helmMarks, "")), "helm Update {"+helmHolds+"}")
	for annotations, want := range map[string]diff.Status{
		"helm.sh/hook: pre-install":                                diff.Extraneous,
		"helm.sh/hook: pre-upgrade":                                diff.Extraneous,
		"helm.sh/hook: post-upgrade":                               diff.OutOfSync,
		"helm.sh/hook: pre-upgrade, helm.sh/resource-policy: keep": diff.OutOfSync,
		"helm.sh/hook: pre-install, helm.sh/resource-policy: keep": diff.Extraneous,
	} {
		desired := build(configMap, marked("annotations: {"+annotations+"}", ""))
		expect(t, annotations, want, mustCompare(t, diff.Options{}, desired, live).Status)
		_, err := newDiffer(diff.Options{}).Apply(desired, live)
		expect(t, annotations+": Apply fails", want == diff.Extraneous, err != nil)
	}
}

func TestHookThatIsLeftBehind(t *testing.T) {
	hook := func(policy, rest string) *object {
		return build(configMap, marked("annotations: {helm.sh/hook: pre-upgrade, helm.sh/hook-delete-policy: '"+policy+"'}", rest))
	}
	for _, c := range []struct {
		reason, policy, value string
		managers              []string
		want                  []string
	}{
		{"client-side Helm cannot create it", "hook-succeeded", "x", []string{"helm Update {}"}, []string{"conflict"}},
		{"server-side Helm applies over it", "hook-succeeded", "z", []string{"helm Apply {}"}, []string{"immutable .data.a"}},
		{"nothing tells which", "hook-succeeded", "z", nil, nil},
		{"it is deleted first", "hook-succeeded, before-hook-creation", "z", []string{"helm Update {}"}, nil},
	} {
		live := withManagers(hook(c.policy, "immutable: true, data: {a: x}"), c.managers...)
		desired := hook(c.policy, "immutable: true, data: {a: "+c.value+"}")
		expect(t, c.reason, c.want, refusalsOf(mustCompare(t, diff.Options{}, desired, live)))
	}
	edited := withManagers(hook("before-hook-creation", "data: {a: x}"), "helm Update {}", "kubectl-edit Update {f:data: {f:a: {}}}")
	expect(t, "an edit goes with the old hook", []string{"remove .data.a"}, changesOf(mustCompare(t, diff.Options{}, hook("before-hook-creation", ""), edited)))
}

func TestKubectlAppliesBeforeItTakesOver(t *testing.T) {
	const before, after = "spec: {ports: [{port: 80}]}", "spec: {ports: [{port: 81}]}"
	const holdsPort = `f:spec: {f:ports: {'k:{"port":80,"protocol":"TCP"}': {".": {}, f:port: {}}}}`
	for manager, refused := range map[string]bool{"kubectl-client-side-apply Update {" + holdsLastApplied + ", ": true, "kubectl Apply {": false} {
		desired, live := story{kind: service, last: before, live: before, desired: after, managers: []string{manager + holdsPort + "}"}}.objects()
		expect(t, manager, refused, len(mustCompare(t, diff.Options{Mode: diff.ServerSide}, desired, live).Refusals()) > 0)
	}
}
