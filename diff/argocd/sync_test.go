package argocd_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/admission"
	"github.com/livediff/livediff/diff/argocd"
)

// syncing returns the Application "shop" with these sync options, and more of its spec.
func syncing(options string, spec ...string) string {
	return application("destination: {name: in-cluster, namespace: prod}, syncPolicy: {syncOptions: [" + options + "]}, " + strings.Join(spec, ", "))
}

func withOptions(options string) string {
	return "annotations: {argocd.argoproj.io/sync-options: '" + options + "'}"
}

func settingsMap(metadata, data string) string {
	return object("v1", "ConfigMap", "c", metadata, "data: {"+data+"}")
}

func workload(kind, metadata, spec, image string) string {
	return object("apps/v1", kind, "web", metadata,
		"spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: web, image: "+image+"}]}}, "+spec+"}")
}

func job(metadata, restartPolicy, image string) string {
	return "{apiVersion: batch/v1, kind: Job, metadata: {namespace: prod, " + metadata + "}, " +
		"spec: {template: {spec: {restartPolicy: " + restartPolicy + ", containers: [{name: a, image: " + image + "}]}}}}"
}

func binding(metadata, role string) string {
	return object("rbac.authorization.k8s.io/v1", "RoleBinding", "b", metadata, "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "+role+"}")
}

// write is one manifest that a writer sends, in the course of a history.
type write struct {
	by       diff.Options
	manifest string
}

func syncedBy(t *testing.T, settings string, manifests ...string) (writes []write) {
	t.Helper()
	for _, manifest := range manifests {
		writes = append(writes, write{load(t, settings).Apply(diff.Options{}), manifest})
	}
	return writes
}

func writtenBy(manager, manifest string) []write {
	return []write{{diff.Options{FieldManager: manager, Mode: diff.Update}, manifest}}
}

func appliedByKubectl(manifest string) []write {
	return []write{{diff.Options{Deployer: diff.Kubectl}, manifest}}
}

// play returns the objects that the writes leave.
func play(t *testing.T, writes ...[]write) (live []*unstructured.Unstructured) {
	t.Helper()
	for _, w := range slices.Concat(writes...) {
		d, err := diff.New(w.by)
		if err != nil {
			t.Fatal(err)
		}
		manifest := objects(t, w.manifest)[0]
		i := slices.IndexFunc(live, func(obj *unstructured.Unstructured) bool {
			return obj.GetKind() == manifest.GetKind() && obj.GetName() == manifest.GetName()
		})
		if i < 0 {
			i, live = len(live), append(live, nil)
		}
		if live[i], err = d.Apply(manifest, live[i]); err != nil {
			t.Fatal(err)
		}
	}
	return live
}

// summary gives a report in few words: each result's status and what it says.
func summary(report *diff.Report) string {
	var lines []string
	for _, r := range report.Results {
		words := []string{string(r.Status)}
		if r.Recreates() {
			words = append(words, "recreated")
		}
		for _, change := range r.Changes {
			words = append(words, fmt.Sprint(change.Op, " ", change.Path))
		}
		for _, refusal := range r.Refusals() {
			words = append(words, strings.TrimSpace(fmt.Sprint("refused: ", refusal.Reason, " ", refusal.Path)))
		}
		for _, warning := range slices.Concat(r.Warnings, r.Unchecked()) {
			if warning.Code != diff.WarnExcluded && warning.Code != diff.WarnHook && warning.Code != diff.WarnNoRecord {
				words = append(words, strings.TrimSpace(fmt.Sprint(warning.Code, " ", warning.Path)))
			}
		}
		lines = append(lines, strings.ReplaceAll(strings.Join(words, ", "), `["argocd.argoproj.io/`, `["`))
	}
	return strings.Join(lines, "; ")
}

// nextSync is a sync after a history. With no settings, livediff is told nothing.
type nextSync struct {
	reason, settings string
	live             []*unstructured.Unstructured
	desired, want    string
}

func checkSyncs(t *testing.T, cases []nextSync) {
	t.Helper()
	for _, c := range cases {
		options := diff.Options{Admission: admission.New()}
		if c.settings != "" {
			options = load(t, c.settings).Apply(options)
		}
		d, err := diff.New(options)
		if err != nil {
			t.Fatal(err)
		}
		if d := cmp.Diff(c.want, summary(d.CompareAll(objects(t, c.desired), diff.View{Objects: c.live}))); d != "" {
			t.Errorf("%s (-want +got):\n%s", c.reason, d)
		}
	}
}

const (
	addsOptions    = `add .metadata.annotations["sync-options"]`
	removesOptions = `remove .metadata.annotations["sync-options"]`
)

func TestSyncOptionsChooseTheMode(t *testing.T) {
	plain, ssa, replace := syncing(""), syncing("ServerSideApply=true"), syncing("Replace=true")
	a, ab, large := settingsMap("", "a: x"), settingsMap("", "a: x, b: x"), "a: "+strings.Repeat("x", 300_000)
	wasLarge := play(t, syncedBy(t, plain, settingsMap(withOptions("ServerSideApply=true"), large)))
	handedOver := play(t, appliedByKubectl(ab), syncedBy(t, configMap(method, "annotation")+"---\n"+plain, ab))
	frozen := func(data string) string {
		return object("v1", "ConfigMap", "c", "", "immutable: true, data: {"+data+"}")
	}
	const generated = "generateName: run-"
	checkSyncs(t, []nextSync{
		{"with the option gone, last-applied is too large", plain, wasLarge, settingsMap("", large), "InSync, refused: too-large .metadata.annotations"},
		{"an Application that is not at hand may still have it", "", wasLarge, settingsMap("", large), "InSync, unchecked"},
		{"an unknown field is dropped", plain, handedOver, object("v1", "ConfigMap", "c", "", "data: {a: x, b: x}, typo: 1"), "InSync, unknown-field .typo"},
		{"a move to server-side takes over kubectl's fields", ssa, handedOver, a, "OutOfSync, remove .data.b"},
		{"releases differ if only that is refused", ssa, play(t, appliedByKubectl(frozen("a: x, b: x"))), frozen("a: x"), "OutOfSync, remove .data.b, unchecked .data.b"},
		{"unless that is off", syncing("ServerSideApply=true, ClientSideApplyMigration=false"), handedOver, a, "InSync, hand-edit .data.b"},
		{"a replace needs no record", replace, play(t, syncedBy(t, plain, a), writtenBy("operator", ab)), a, "OutOfSync, remove .data.b"},
		{"managedFields shows a replace", "", play(t, syncedBy(t, replace, ab)), a, "OutOfSync, remove .data.b"},
		{"the control plane puts its fields back", replace,
			play(t, syncedBy(t, replace, a), writtenBy("kube-controller-manager", settingsMap("labels: {b: c}", ""))), a, "InSync"},
		{"apply needs a name", plain, nil, job(generated, "Never", "a"), "Missing, refused: invalid .metadata.generateName"},
		{"create does not", replace, nil, job(generated, "Never", "a"), "Missing, unchecked"},
		{"one object's option says nothing of a new one", "", play(t, syncedBy(t, plain, settingsMap(withOptions("ServerSideApply=true"), ""))),
			settingsMap(withOptions("ServerSideApply=true"), "") + "\n---\n" + object("v1", "Secret", "s", "", "typo: 1"), "InSync; Missing, unknown-field .typo"},
		{"a server-side apply cannot merge into a nameless secret", ssa, play(t, syncedBy(t, plain, object("v1", "ServiceAccount", "a", "", "secrets: [{}]"))),
			object("v1", "ServiceAccount", "a", "", ""), `OutOfSync, remove .secrets[name=""], refused: invalid .secrets`},
		{"a namespace is needed", application("destination: {name: in-cluster}"), nil, "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}",
			"Missing, refused: invalid .metadata.namespace"},
	})
}

func TestForceAndReplace(t *testing.T) {
	plain, both := syncing(""), withOptions("Force=true,Replace=true")
	frozen := func(metadata, value string) string {
		return object("v1", "ConfigMap", "c", metadata, "immutable: true, data: {a: "+value+"}")
	}
	run, namespace := job("name: j, "+both, "Never", "a"), "{apiVersion: v1, kind: Namespace, metadata: {name: prod, "+both+"}}"
	claim := func(spec string) string {
		return object("v1", "PersistentVolumeClaim", "data", "", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, "+spec+"}")
	}
	heldAndForced := "finalizers: [a.io/b], " + withOptions("Force=true")
	bound := play(t, syncedBy(t, syncing("Replace=true"), claim("")), writtenBy("kube-controller-manager", claim("volumeName: v")))
	checkSyncs(t, []nextSync{
		{"both recreate, changed or not", plain, play(t, syncedBy(t, plain, run)), run, "InSync, recreated"},
		{"but not what is in sync, if only changes are sent", syncing("ApplyOutOfSyncOnly=true"), play(t, syncedBy(t, plain, run)), run, "InSync"},
		{"nor a Namespace", plain, play(t, syncedBy(t, plain, namespace)), namespace, "InSync"},
		{"Force recreates what cannot be patched", plain, play(t, syncedBy(t, plain, frozen("", "x"))), frozen(withOptions("Force=true"), "z"),
			"OutOfSync, recreated, replace .data.a, " + addsOptions},
		{"but does not wait for a finalizer", plain, play(t, syncedBy(t, plain, frozen(heldAndForced, "x"))), frozen(heldAndForced, "z"),
			"OutOfSync, recreated, replace .data.a, refused: conflict .metadata.finalizers"},
		{"Force fails server-side", syncing("ServerSideApply=true"), nil, settingsMap(withOptions("Force=true"), ""),
			`Missing, refused: invalid .metadata.annotations["sync-options"]`},
		{"releases differ on the live object's option", syncing("ServerSideApply=true"), play(t, syncedBy(t, plain, settingsMap(withOptions("Force=true"), ""))),
			settingsMap("", ""), "OutOfSync, " + removesOptions + `, unchecked .metadata.annotations["sync-options"]`},
		{"a replace drops a claim's volume", syncing("Replace=true"), bound, claim(""), "InSync, refused: immutable .spec.volumeName"},
		{"unless the claim is not sent", syncing("Replace=true, ApplyOutOfSyncOnly=true"), bound, claim(""), "InSync"},
		{"Argo CD's diff misses a removal after a replace", syncing("Replace=true, ApplyOutOfSyncOnly=true"),
			play(t, syncedBy(t, syncing("Replace=true"), settingsMap("", "a: x, b: x"))), settingsMap("", "a: x"), "InSync, skipped-change .data.b"},
	})
}

func TestAuthReconcile(t *testing.T) {
	plain, protected := syncing(""), "annotations: {rbac.authorization.kubernetes.io/autoupdate: 'false'}"
	role := func(body string) string {
		return "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: r}, " + body + "}"
	}
	checkSyncs(t, []nextSync{
		{"a binding to another role is made anew", "", play(t, syncedBy(t, plain, binding("", "a"))), binding("", "b"), "OutOfSync, recreated, replace .roleRef.name"},
		{"unless it is protected", plain, play(t, syncedBy(t, plain, binding(protected, "a"))), binding(protected, "b"),
			"OutOfSync, replace .roleRef.name, refused: immutable .roleRef.name"},
		{"server-side, releases differ", syncing("ServerSideApply=true"), play(t, syncedBy(t, plain, binding("", "a"))), binding("", "b"),
			"OutOfSync, recreated, replace .roleRef.name, unchecked .roleRef.name"},
		{"so they do on a new one under Replace", syncing("Replace=true"), nil, binding("", "a"), "Missing, unchecked"},
		{"a finalizer keeps the old one in the way", plain, play(t, syncedBy(t, plain, binding("finalizers: [a.io/b]", "a"))), binding("finalizers: [a.io/b]", "b"),
			"OutOfSync, recreated, replace .roleRef.name, refused: conflict .roleRef"},
		{"another's aggregation rule goes", plain, play(t, syncedBy(t, plain, role("")), writtenBy("operator", role("aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}]}"))),
			role(""), "OutOfSync, remove .aggregationRule"},
	})
}

func TestHooks(t *testing.T) {
	plain := syncing("")
	hook := func(annotations string) string { return "name: j, annotations: {" + annotations + "}" }
	const preSync, untilFailed = "argocd.argoproj.io/hook: PreSync", ", argocd.argoproj.io/hook-delete-policy: HookFailed"
	const invalid = "Excluded, refused: unsupported .spec.template.spec.restartPolicy"
	named := func(length int) string {
		return job("generateName: "+strings.Repeat("a", length)+", annotations: {"+preSync+"}", "Never", "a")
	}
	claim := object("v1", "PersistentVolumeClaim", "data", "annotations: {"+preSync+"}", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}")
	ordinary := play(t, syncedBy(t, plain, settingsMap("", "")))
	checkSyncs(t, []nextSync{
		{"a hook is judged", plain, nil, job(hook(preSync), "Always", "a"), invalid},
		{"each sync runs an install hook", plain, nil, job(hook("helm.sh/hook: post-install"), "Always", "a"), invalid},
		{"none runs a test", plain, nil, job(hook("helm.sh/hook: test"), "Always", "a"), "Excluded"},
		{"Argo CD's type wins over Helm's", plain, nil, job(hook("argocd.argoproj.io/hook: SyncFail, helm.sh/hook: pre-install"), "Always", "a"), "Excluded"},
		{"case counts", plain, nil, job(hook("argocd.argoproj.io/hook: presync"), "Always", "a"), "Excluded"},
		{"the longest prefix", plain, nil, named(37), "Excluded"},
		{"one more", plain, nil, named(38), "Excluded, refused: too-large .metadata.generateName"},
		{"several sources add no revision", syncing("", "sources: [{}, {}]"), nil, named(44), "Excluded"},
		{"a hook runs again", plain, play(t, syncedBy(t, plain, job(hook(preSync), "Never", "a"))), job(hook(preSync), "Never", "b"), "Excluded"},
		{"one that is left behind is applied over", plain, play(t, syncedBy(t, plain, job(hook(preSync+untilFailed), "Never", "a"))), job(hook(preSync+untilFailed), "Never", "b"),
			`Excluded, refused: immutable .spec.template.spec.containers[name="a"].image`},
		{"a claim that is a hook loses its data", plain, play(t, syncedBy(t, plain, claim)), claim, "OutOfSync, recreated, skipped-change"},
		{"a hook deletes the object of its name", plain, ordinary, settingsMap("annotations: {"+preSync+"}", ""),
			`OutOfSync, recreated, add .metadata.annotations["hook"], skipped-change`},
		{"one that is deleted only afterwards is applied over it first", plain, play(t, syncedBy(t, plain, job("name: j", "Never", "a"))),
			job(hook(preSync+", argocd.argoproj.io/hook-delete-policy: HookSucceeded"), "Never", "b"),
			`Extraneous, refused: immutable .spec.template.spec.containers[name="a"].image, skipped-change`},
		{"a role that becomes a hook is created twice", charted("v3.2.0", syncing("Replace=true")), play(t, syncedBy(t, charted("v3.2.0", plain), binding("", "a"))),
			binding("annotations: {"+preSync+"}", "a"), `OutOfSync, recreated, add .metadata.annotations["hook"], refused: conflict, skipped-change`},
		{"one that never runs has it pruned", plain, ordinary, settingsMap("annotations: {helm.sh/hook: pre-delete}", ""), "Extraneous, skipped-change"},
		{"Skip does not", plain, ordinary, settingsMap("annotations: {argocd.argoproj.io/hook: Skip}", ""), "Excluded"},
	})
}

func TestIgnoredFieldsAreSent(t *testing.T) {
	const replicas, name = "ignoreDifferences: [{group: apps, kind: '*', jsonPointers: [/spec/replicas]}]", "ignoreDifferences: [{group: apps, kind: '*', jqPathExpressions: [.spec.serviceName]}]"
	const respect, image = "RespectIgnoreDifferences=true", `replace .spec.template.spec.containers[name="web"].image`
	set := func(spec, image string) string { return workload("StatefulSet", "", spec, image) }
	secretData := func(pointers string) string {
		return "ignoreDifferences: [{kind: Secret, jsonPointers: [" + pointers + "]}]"
	}
	password := func(value string) string { return object("v1", "Secret", "s", "", "stringData: {password: "+value+"}") }
	hasPassword := play(t, syncedBy(t, syncing(""), password("a")))
	scaled := play(t, syncedBy(t, syncing(""), set("serviceName: a, replicas: 1", "a")), writtenBy("scaler", set("replicas: 4", "a")))
	checkSyncs(t, []nextSync{
		{"the sync resets it", syncing("", replicas), scaled, set("serviceName: a, replicas: 1", "b"), "OutOfSync, " + image + ", ignored-but-sent .spec.replicas"},
		{"so does the sync of another change", syncing("", replicas), scaled, set("serviceName: a, replicas: 1", "a"), "InSync, ignored-but-sent .spec.replicas"},
		{"by manager too", syncing("", "ignoreDifferences: [{group: apps, kind: '*', managedFieldsManagers: [scaler]}]"), scaled, set("serviceName: a, replicas: 1", "a"),
			"InSync, ignored-but-sent .spec.replicas"},
		{"unless the object is not sent", syncing("ApplyOutOfSyncOnly=true", replicas), scaled, set("serviceName: a, replicas: 1", "a"), "InSync"},
		{"or the option says not to", syncing(respect, replicas), scaled, set("serviceName: a, replicas: 1", "b"), "OutOfSync, " + image},
		{"an immutable one is refused", syncing("", name), scaled, set("serviceName: b, replicas: 4", "a"), "InSync, refused: immutable .spec.serviceName, ignored-but-sent .spec.serviceName"},
		{"unless it is respected", syncing(respect, name), scaled, set("serviceName: b, replicas: 4", "a"), "InSync"},
		{"stringData wins over the live data", syncing(respect, secretData("/data")), hasPassword, password("b"), "InSync, ignored-but-sent .data.password"},
		{"unless it is ignored too", syncing(respect, secretData("/data, /stringData")), hasPassword, password("b"), "InSync"},
		{"which covers nothing else", syncing(respect, replicas), scaled, set("serviceName: b", "a"), "OutOfSync, replace .spec.serviceName, refused: immutable .spec.serviceName"},
	})
}

func TestMarksAreComputed(t *testing.T) {
	tracking := func(how, options string) string { return configMap(method, how) + "---\n" + syncing(options) }
	const id, label = `.metadata.annotations["tracking-id"]`, `.metadata.labels["app.kubernetes.io/instance"]`
	c, secret := settingsMap("", ""), object("v1", "Secret", "s", "", "")
	untracked := play(t, appliedByKubectl(c))
	ofBlog := func(how string) []*unstructured.Unstructured {
		return play(t, syncedBy(t, strings.Replace(tracking(how, ""), "name: shop", "name: blog", 1), c))
	}
	const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: as.a.io}, spec: {group: a.io, scope: Cluster,
		names: {kind: A, plural: as}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`
	checkSyncs(t, []nextSync{
		{"the annotation", tracking("annotation", ""), untracked, c, "OutOfSync, add " + id},
		{"the label", tracking("label", ""), untracked, c, "OutOfSync, add " + label},
		{"both", tracking("annotation+label", ""), untracked, c, "OutOfSync, add " + id + ", add " + label},
		{"another object shows the method", syncing(""), play(t, appliedByKubectl(c), syncedBy(t, tracking("label", ""), secret)), c + "\n---\n" + secret,
			"OutOfSync, add " + label + "; InSync"},
		{"nothing does", syncing(""), untracked, c, "InSync"},
		{"no CRD is marked", tracking("annotation", ""), play(t, appliedByKubectl(crd)), crd, "InSync"},
		{"a shared object is taken over", tracking("annotation", ""), ofBlog("annotation"), c, "OutOfSync, replace " + id},
		{"unless that fails the sync", tracking("annotation", "FailOnSharedResource=true"), ofBlog("annotation"), c, "OutOfSync, replace " + id + ", refused: conflict"},
		{"under the label too", tracking("label", "FailOnSharedResource=true"), ofBlog("label"), c, "OutOfSync, replace " + label + ", refused: conflict"},
		{"no mark goes beside a null", tracking("annotation", ""), nil, settingsMap("annotations: {a: null}", ""), "Missing, refused: wrong-type .metadata.annotations.a"},
		{"even on a hook that never runs", tracking("annotation", ""), nil, settingsMap("annotations: {a: null, helm.sh/hook: test}", ""),
			"Excluded, refused: wrong-type .metadata.annotations.a"},
		{"whose other options do not count", tracking("annotation", "ServerSideApply=true"), nil,
			settingsMap("annotations: {argocd.argoproj.io/sync-options: Force=true, helm.sh/hook: test}", ""), "Excluded"},
		{"a skipped object is shared too", tracking("annotation", "FailOnSharedResource=true"), ofBlog("annotation"),
			settingsMap("annotations: {argocd.argoproj.io/hook: Skip}", ""), "Excluded, refused: conflict"},
		{"as is one that is pruned for a hook", tracking("annotation", "FailOnSharedResource=true"), ofBlog("annotation"),
			settingsMap("annotations: {helm.sh/hook: test}", ""), "Extraneous, refused: conflict, skipped-change"},
		{"a null elsewhere is no obstacle", tracking("label", ""), nil, settingsMap("annotations: {a: null}", ""), "Missing"},
		{"nor is it refused if the method is in doubt", syncing(""), nil, settingsMap("annotations: {a: null}", ""), "Missing"},
	})
}

func TestPruning(t *testing.T) {
	plain := syncing("")
	left := func(metadata string) []*unstructured.Unstructured {
		return play(t, syncedBy(t, plain, settingsMap(metadata, "")))
	}
	service := func(name, metadata string) string {
		return object("v1", "Service", name, metadata, "spec: {type: NodePort, ports: [{port: 80, nodePort: 30080}]}")
	}
	old := play(t, syncedBy(t, plain, service("a", "")))
	const taken = `Extraneous; Missing, refused: invalid .spec.ports[port=80,protocol="TCP"].nodePort`
	checkSyncs(t, []nextSync{
		{"the Application keeps it", syncing("Prune=false"), left(""), "", "Excluded"},
		{"the object's own option wins", syncing("Prune=false"), left(withOptions("Prune=true")), "", "Extraneous"},
		{"the sync waits", syncing("Prune=confirm"), left(""), "", "Extraneous, skipped-change"},
		{"pruning comes first in a wave", plain, old, service("b", ""), "Extraneous; Missing"},
		{"but after an earlier wave", plain, old, service("b", "annotations: {argocd.argoproj.io/sync-wave: '-1'}"), taken},
		{"or last", syncing("PruneLast=true"), old, service("b", ""), taken},
	})
}

func TestCreateNamespace(t *testing.T) {
	namespace := func(name string) string { return "{apiVersion: v1, kind: Namespace, metadata: {name: " + name + "}}" }
	managed := func(labels string) string {
		return strings.Replace(syncing("CreateNamespace=true"), "syncOptions", "managedNamespaceMetadata: {labels: {"+labels+"}}, syncOptions", 1)
	}
	others, ours := play(t, appliedByKubectl(namespace("kube-system"))), play(t, writtenBy("admin", namespace("prod")))
	pod := object("v1", "Pod", "p", "", "spec: {hostPID: true, containers: [{name: a, image: a}]}")
	checkSyncs(t, []nextSync{
		{"an absent namespace is refused", syncing(""), others, settingsMap("", ""), "Missing, refused: not-found .metadata.namespace"},
		{"unless the sync creates it", syncing("CreateNamespace=true"), others, settingsMap("", ""), "Missing"},
		{"one that exists is left alone", syncing("CreateNamespace=true"), ours, "", ""},
		{"unless its metadata is managed", managed("a: b"), ours, "", "OutOfSync, " + addsOptions + ", add .metadata.labels.a"},
		{"its labels guard the Pods", managed("pod-security.kubernetes.io/enforce: baseline"), nil, pod, "Missing, refused: pod-security .spec.hostPID"},
		{"a bad one fails the sync", managed("a: 'b c'"), nil, "", "Missing, refused: invalid .metadata.labels.a"},
	})
}

func TestApplicationInTheDump(t *testing.T) {
	plain, replace := syncing(""), syncing("Replace=true")
	a, secret := settingsMap("", "a: x"), object("v1", "Secret", "s", "", "")
	dump := func(applications ...string) []*unstructured.Unstructured {
		return append(play(t, syncedBy(t, plain, a), writtenBy("operator", settingsMap("", "b: x")), appliedByKubectl(secret)), objects(t, applications...)...)
	}
	blog := strings.Replace(replace, "name: shop", "name: blog", 1)
	listing := strings.Replace(plain, "spec:", "status: {resources: [{kind: Secret, namespace: prod, name: s}]}, spec:", 1)
	checkSyncs(t, []nextSync{
		{"its options count", "", dump(replace), a, "OutOfSync, remove .data.b"},
		{"another's do not", "", dump(plain, blog), a, "InSync"},
		{"an object that it has never seen is not its", "", dump(plain), a + "\n---\n" + secret, "InSync; InSync"},
		{"one that it lists is", "", dump(listing, configMap(method, "annotation")), secret, `OutOfSync, add .metadata.annotations["tracking-id"]`},
		{"a malformed one is named", "", dump(application("syncPolicy: {syncOptions: 1}")), a, "InSync, bad-record"},
	})

	ignores := syncing("Replace=true", "ignoreDifferences: [{kind: ConfigMap, jsonPointers: [/data/b]}]")
	settings, err := argocd.Find(objects(t, a), dump(ignores, blog))
	if err != nil || settings == nil {
		t.Fatalf("got %v and %v; the Application that tracks the manifest must be found", settings, err)
	}
	d, err := diff.New(settings.Apply(diff.Options{}))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := summary(d.CompareAll(objects(t, a), diff.View{Objects: dump(ignores, blog)})), "InSync, ignored-but-sent .data.b"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if settings, err := argocd.Find(objects(t, a), dump(blog)); settings != nil || err != nil {
		t.Errorf("got %v and %v for an Application that has none of the manifests", settings, err)
	}
	if _, err := argocd.Find(objects(t, a), dump(application("syncPolicy: {syncOptions: 1}"))); err == nil || !strings.Contains(err.Error(), "Application shop spec.syncPolicy.syncOptions") {
		t.Errorf("got %v; the error must name the setting", err)
	}
}

func TestSeveralApplicationsKeepTheirOwnIgnores(t *testing.T) {
	const ignores = "ignoreDifferences: [{kind: ConfigMap, jsonPointers: [/data/a], jqPathExpressions: [.data.b]}]"
	named := func(name, text string) string { return strings.Replace(text, "name: shop", "name: "+name, 1) }
	shop, blog, wiki := syncing("RespectIgnoreDifferences=true", ignores), named("blog", syncing("")), named("wiki", syncing("", ignores))
	all := func(data string) (manifests []string) {
		for _, name := range []string{"c1", "c2", "c3"} {
			manifests = append(manifests, object("v1", "ConfigMap", name, "", fmt.Sprintf("immutable: %t, data: {%s}", name == "c1", data)))
		}
		return manifests
	}
	old, desired := all("a: x, b: x"), objects(t, all("a: z, b: z")...)
	live := append(play(t, syncedBy(t, shop, old[0]), syncedBy(t, blog, old[1]), syncedBy(t, wiki, old[2])), objects(t, shop, blog, wiki)...)
	settings, err := argocd.Find(desired, live)
	if err != nil || settings == nil {
		t.Fatalf("got %v and %v", settings, err)
	}
	d, err := diff.New(settings.Apply(diff.Options{}))
	if err != nil {
		t.Fatal(err)
	}
	const want = "InSync; OutOfSync, replace .data.a, replace .data.b; InSync, ignored-but-sent .data.a, ignored-but-sent .data.b"
	if got := summary(d.CompareAll(desired, diff.View{Objects: live})); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
