package argocd_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/schema"
)

// charted returns settings with the argocd-cm that Argo CD's chart makes for a release.
func charted(release, application string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, namespace: argocd, labels: {app.kubernetes.io/version: " + release + "}}}\n---\n" + application
}

func controller(namespace, image string) string {
	return "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: argocd-application-controller, namespace: " + namespace + ", labels: {app.kubernetes.io/part-of: argocd}}, " +
		"spec: {template: {spec: {containers: [{name: proxy, image: 'proxy:9.0.0'}, {name: argocd-application-controller, image: '" + image + "'}]}}}}"
}

func TestWhatTellsTheRelease(t *testing.T) {
	const old, fixed, unknown = "Missing, refused: conflict", "Missing", "Missing, unchecked"
	replace, role := syncing("Replace=true"), binding("", "a")
	checkSyncs(t, []nextSync{
		{"the chart's label", charted("v3.2.1", replace), nil, role, old},
		{"the controller's image", replace + "\n---\n" + controller("argocd", "registry:5000/argocd:v3.2.1@sha256:0"), nil, role, old},
		{"which wins", charted("v3.2.1", replace) + "\n---\n" + controller("argocd", "argocd:3.4.0-debian-12"), nil, role, fixed},
		{"unless it is another installation's", charted("v3.2.1", replace) + "\n---\n" + controller("other", "argocd:v3.4.0"), nil, role, old},
		{"the dump serves a given Application", replace, objects(t, controller("argocd", "argocd:v3.2.1")), role, old},
		{"two that differ tell nothing", replace, objects(t, controller("a", "argocd:v3.2.1"), controller("b", "argocd:v3.4.0")), role, unknown},
		{"nor does a tag that is no release", charted("latest", replace), nil, role, unknown},
		{"nor a vendor's number", replace, objects(t, controller("argocd", "argocd-rhel8:v1.15.0")), role, unknown},
	})
}

func TestEachReleaseIsPredicted(t *testing.T) {
	plain, ssa, replace := charted("v3.0.0", syncing("")), syncing("ServerSideApply=true"), syncing("Replace=true")
	const recreated, refused = "OutOfSync, recreated, replace .roleRef.name", "OutOfSync, replace .roleRef.name, refused: immutable .roleRef.name"
	const addsID = `add .metadata.annotations["tracking-id"]`
	bound, rebound := play(t, syncedBy(t, plain, binding("", "a"))), binding("", "b")
	empty, large := settingsMap("", ""), settingsMap("", "a: "+strings.Repeat("x", 300_000))
	synced, forced := play(t, syncedBy(t, plain, empty)), play(t, syncedBy(t, plain, settingsMap(withOptions("Force=true"), "")))
	byKubectl := play(t, appliedByKubectl(settingsMap("", "a: x")))
	handedOver := play(t, appliedByKubectl(settingsMap("", "a: x")), syncedBy(t, plain, settingsMap("", "a: x")))
	checkSyncs(t, []nextSync{
		{"auth reconcile, server-side", charted("v3.3.12", ssa), bound, rebound, recreated},
		{"no longer", charted("v3.3.13", ssa), bound, rebound, refused},
		{"again", charted("v3.4.4", ssa), bound, rebound, recreated},
		{"and no longer", charted("v3.4.5", ssa), bound, rebound, refused},
		{"auth reconcile before a replace", charted("v3.3.12", replace), bound, rebound, recreated},
		{"is gone in all of 3.4", charted("v3.4.0", replace), bound, rebound, refused},
		{"the live object's options are not read", charted("v3.2.11", ssa), forced, empty, "OutOfSync, " + removesOptions},
		{"they are", charted("v3.3.0", ssa), forced, empty, "OutOfSync, " + removesOptions + `, refused: invalid .metadata.annotations["sync-options"]`},
		{"no move from kubectl", charted("v3.0.23", ssa), handedOver, empty, "InSync, hand-edit .data.a"},
		{"a move", charted("v3.1.0", ssa), handedOver, empty, "OutOfSync, remove .data.a"},
		{"by a client-side apply", charted("v3.3.1", ssa), handedOver, large, "OutOfSync, replace .data.a, refused: too-large .metadata.annotations"},
		{"and without", charted("v3.3.2", ssa), handedOver, large, "OutOfSync, replace .data.a"},
		{"the Application's Prune is not read", charted("v3.3.14", syncing("Prune=false")), synced, "", "Extraneous"},
		{"it is", charted("v3.4.0", syncing("Prune=false")), synced, "", "Excluded"},
		{"the default tracking was the label", charted("v2.14.21", syncing("")), byKubectl, settingsMap("", "a: x"), `OutOfSync, add .metadata.labels["app.kubernetes.io/instance"]`},
		{"and is the annotation", plain, byKubectl, settingsMap("", "a: x"), "OutOfSync, " + addsID},
		{"no opting out", charted("v2.13.9", ssa), nil, object("v1", "Secret", "s", withOptions("ServerSideApply=false"), "typo: 1"), "Missing, refused: unknown-field .typo, unknown-field .typo"},
		{"opting out", charted("v2.14.0", ssa), nil, object("v1", "Secret", "s", withOptions("ServerSideApply=false"), "typo: 1"), "Missing, unknown-field .typo"},
	})
}

func TestItsOwnDiffFails(t *testing.T) {
	plain, replace, both := syncing(""), syncing("Replace=true"), syncing("Replace=true, ServerSideApply=true")
	account := func(body string) string { return object("v1", "ServiceAccount", "a", "", body) }
	pod := func(spec string) string {
		return object("v1", "PodTemplate", "p", "", "template: {spec: {containers: [{name: a, image: a}], "+spec+"}}")
	}
	nameless, twice := account("secrets: [{}]"), pod("hostAliases: [{ip: 192.0.2.1}, {ip: 192.0.2.1}]")
	hasNameless, hasTwice := play(t, syncedBy(t, replace, nameless)), play(t, syncedBy(t, replace, twice))
	later, hook := "\n---\n"+settingsMap("annotations: {argocd.argoproj.io/sync-wave: '1'}", ""), "\n---\n"+settingsMap("annotations: {argocd.argoproj.io/hook: Sync}", "")
	pull := pod("imagePullSecrets: [{name: ''}]")
	generated := job("generateName: run-", "Never", "a")
	checkSyncs(t, []nextSync{
		{"an item with no key", replace, hasNameless, nameless, "InSync, refused: invalid .secrets"},
		{"in the live object alone", replace, hasNameless, account(""), `OutOfSync, remove .secrets[name=""], refused: invalid .secrets`},
		{"though nothing is sent", syncing("Replace=true, ApplyOutOfSyncOnly=true"), hasNameless, nameless, "InSync, refused: invalid .secrets"},
		{"unless it is ignored", syncing("Replace=true", "ignoreDifferences: [{kind: '*', jsonPointers: [/secrets]}]"), hasNameless, nameless, "InSync"},
		{"by jq too", syncing("Replace=true", "ignoreDifferences: [{kind: '*', jqPathExpressions: ['.secrets[]?']}]"), hasNameless, account(""), "InSync, ignored-but-sent .secrets[name=\"\"]"},
		{"as it may be, with no Application at hand", "", hasNameless, nameless, "InSync, unchecked .secrets"},
		{"the structured diff passes a pull secret with no name", both, play(t, syncedBy(t, replace, pull)), pull, "InSync, unchecked .template.spec.imagePullSecrets"},
		{"until something changes", both, play(t, syncedBy(t, replace, pull)), pod("hostname: a, imagePullSecrets: [{name: ''}]"),
			"OutOfSync, add .template.spec.hostname, refused: invalid .template.spec.imagePullSecrets"},
		{"a repeated key", both, hasTwice, twice, "InSync, refused: invalid .template.spec.hostAliases"},
		{"which only the structured diff minds", replace, hasTwice, twice, "InSync"},
		{"as it does an unknown field", both, play(t, syncedBy(t, both, account(""))), account("typo: 1"), "InSync, refused: unknown-field .typo, unknown-field .typo"},
		{"a field that its schema lacks", charted("v3.4.0", both), nil, pod("hostnameOverride: a"), "Missing, unchecked .template.spec.hostnameOverride"},
		{"and later has", charted("v3.5.0", both), nil, pod("hostnameOverride: a"), "Missing"},
		{"a new object is compared only after its step", plain, nil, nameless, "Missing, unchecked .secrets"},
		{"so before a later wave", plain, nil, nameless + later, "Missing; Missing, refused: invalid .secrets"},
		{"or while a hook runs", plain, nil, nameless + hook, "Excluded; Missing, refused: invalid .secrets"},
		{"a later wave waits for an object with no name", replace, nil, generated + later, "Missing; Missing, refused: invalid .metadata.generateName"},
		{"a hook of its own wave does not", replace, nil, generated + hook, "Excluded; Missing, unchecked"},
	})
}

func TestItsOwnDiffFindsTooMuch(t *testing.T) {
	const options = "ApplyOutOfSyncOnly=true, ServerSideApply=true"
	run := func(source string) string {
		return job("name: j, "+withOptions("Force=true,Replace=true"), "Never", "a, env: [{name: A, valueFrom: {resourceFieldRef: {"+source+"}}}]")
	}
	bare, whole := run("resource: limits.cpu"), run("resource: limits.cpu, divisor: '1'")
	const ignores = "ignoreDifferences: [{group: batch, kind: Job, jsonPointers: [/spec/template/spec/containers/0/env/0/valueFrom/resourceFieldRef/divisor]}]"
	claims := func(kind string) string {
		return workload("StatefulSet", withOptions("Force=true,Replace=true"), "volumeClaimTemplates: [{kind: "+kind+
			", metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]", "a")
	}
	right, wrong := claims("PersistentVolumeClaim"), claims("Claim")
	checkSyncs(t, []nextSync{
		{"the server corrects a claim template's kind", syncing("ApplyOutOfSyncOnly=true"), play(t, syncedBy(t, syncing(""), wrong)), wrong, "InSync, recreated"},
		{"unless that is right", syncing("ApplyOutOfSyncOnly=true"), play(t, syncedBy(t, syncing(""), right)), right, "InSync"},
		{"the server writes a divisor of 0, so the object is always sent", syncing(options), play(t, syncedBy(t, syncing(""), bare)), bare, "InSync, recreated"},
		{"not if the manifest has one", syncing(options), play(t, syncedBy(t, syncing(""), whole)), whole, "InSync"},
		{"nor if it is ignored", syncing(options, ignores), play(t, syncedBy(t, syncing(""), bare)), bare, "InSync"},
		{"nor client-side, which merges there", syncing("ApplyOutOfSyncOnly=true"), play(t, syncedBy(t, syncing(""), bare)), bare, "InSync"},
	})
}

func TestTheMoveToServerSideTakesSeveralRequests(t *testing.T) {
	plain, ssa := charted("v3.2.0", syncing("")), syncing("ServerSideApply=true")
	applying, direct := charted("v3.2.0", ssa), charted("v3.3.2", ssa)
	a, ab := settingsMap("", "a: x"), settingsMap("", "a: x, b: x")
	sharedWithOperator := play(t, appliedByKubectl(a), syncedBy(t, plain, ab), []write{{diff.Options{FieldManager: "operator", Mode: diff.ServerSide}, ab}})
	frozen := func(data string) string {
		return object("v1", "ConfigMap", "c", "", "immutable: true, data: {"+data+"}")
	}
	const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}, spec: {group: example.com, scope: Namespaced,
		names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object,
		properties: {size: {type: integer}, cache: {type: object, properties: {days: {type: integer, default: 7}}}}}}}}}]}}`
	schemas, err := schema.Builtin().WithCRDs(objects(t, crd)...)
	if err != nil {
		t.Fatal(err)
	}
	bySync, byKubectl := load(t, plain).Apply(diff.Options{Schemas: schemas}), diff.Options{Schemas: schemas, Deployer: diff.Kubectl}
	withCRD := func(writes ...write) []*unstructured.Unstructured { return append(play(t, writes), objects(t, crd)...) }
	const stays = "unchecked .spec.cache"
	checkSyncs(t, []nextSync{
		{"a client-side apply removes what another manager holds too", applying, sharedWithOperator, a, "OutOfSync, remove .data.b"},
		{"a server-side one does not", direct, sharedWithOperator, a, "InSync"},
		{"the second apply may not remove an immutable field", direct, play(t, syncedBy(t, plain, frozen("a: x, b: x"))), frozen("a: x"), "InSync, unchecked .data.b"},
		{"nor leave a null", direct, withCRD(write{bySync, widget("cache: {}")}), widget("cache: {}"), "InSync, " + stays},
		{"there is nothing to prune once kubectl's manager has written last-applied", applying,
			withCRD(write{byKubectl, widget("size: 1")}, write{bySync, widget("size: 1, cache: {}")}), widget("size: 2, cache: {}"), "OutOfSync, replace .spec.size"},
	})
}
