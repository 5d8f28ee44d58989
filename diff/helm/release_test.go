package helm_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/helm"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/normalize"
)

// deploy is a render, a dump, and the results that are worth a mention.
type deploy struct {
	reason       string
	render, live []string
	options      diff.Options
	// unnamed leaves it to livediff to find the release.
	unnamed bool
	want    []string
}

func (d deploy) report() *diff.Report {
	render := must(manifest.Read("render", strings.NewReader("---\n"+strings.Join(d.render, "\n---\n")), manifest.Options{AllowEmpty: true}))
	dump := must(manifest.Read("live", strings.NewReader(strings.Join(d.live, "\n---\n")), manifest.Options{AllowEmpty: true}))
	live := dump.Objects
	d.options.ChartSource = func(obj *unstructured.Unstructured) *diff.ChartSource {
		if source := render.ChartSource(obj); source != nil {
			return source
		}
		return dump.ChartSource(obj)
	}
	opts := helm.Load(live...).Apply(d.options)
	if d.options.Namespace = "prod"; !d.unnamed {
		opts = must(helm.Load(live...).Upgrade("shop", d.options))
	}
	return must(diff.New(opts)).CompareAll(render.Objects, diff.View{Objects: live, Listed: []diff.Listing{{Kind: "ConfigMap"}}})
}

// fates leaves out warnings, and objects of which nothing is to be said.
func fates(report *diff.Report) (lines []string) {
	for _, result := range report.Results {
		words := []string{strings.TrimPrefix(result.Key.Name, "sh.helm.release.v1."), string(result.Status)}
		for _, change := range result.Changes {
			if path := change.Path.String(); strings.Contains(path, "managed-by") {
				words = append(words, "marked")
			} else if !strings.Contains(path, "helm.") {
				words = append(words, string(change.Op)+path)
			}
		}
		words = append(words, result.HookEvents...)
		if result.Recreates() {
			words = append(words, "recreates")
		}
		for _, refusal := range result.Refusals() {
			words = append(words, "refused:"+string(refusal.Reason))
		}
		for _, stall := range result.Stalls() {
			words = append(words, "stall:"+string(stall.Reason))
		}
		if len(words) > 2 || result.Status != diff.InSync {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}

func check(t *testing.T, deploys []deploy) {
	t.Helper()
	for _, d := range deploys {
		if changes := cmp.Diff(d.want, fates(d.report())); changes != "" {
			t.Errorf("%s (-want +got):\n%s", d.reason, changes)
		}
	}
}

func template(document string) string { return "# Source: shop/templates/a.yaml\n" + document }

func inCRDs(document string) string { return "# Source: shop/charts/db/crds/a.yaml\n" + document }

func with(metadata, document string) string {
	return strings.Replace(document, "metadata: {", "metadata: {"+metadata+", ", 1)
}

func inRelease(document string) string {
	return with("uid: u, labels: {app.kubernetes.io/managed-by: Helm}, annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: prod}", document)
}

func byHand(document string) string {
	return with("namespace: prod, uid: u, managedFields: [{manager: kubectl-create, operation: Update}]", document)
}

func hook(events, policy, document string) string {
	if policy != "" {
		policy = ", helm.sh/hook-delete-policy: '" + policy + "'"
	}
	return with("annotations: {helm.sh/hook: '"+events+"'"+policy+"}", document)
}

func leftBehind(document string) string { return with("namespace: prod, uid: u", document) }

func crd(fields string, versions ...string) string {
	for i, name := range versions {
		versions[i] = fmt.Sprintf("{name: %s, served: true, storage: %t, schema: {openAPIV3Schema: {type: object, properties: {%s}}}}", name, i == 0, fields)
	}
	return "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: caches.example.com}, " +
		"spec: {group: example.com, scope: Namespaced, names: {kind: Cache, plural: caches}, versions: [" + strings.Join(versions, ", ") + "]}}"
}

func cache(version, rest string) string {
	return "{apiVersion: example.com/" + version + ", kind: Cache, metadata: {name: main}, " + rest + "}"
}

var (
	web, liveWeb = rendered("web", "a: x"), installed("shop", "web", "a: x")
	// The first is Helm 3's record, and the others Helm 4's.
	helm3, serverSide, clientSide = record(1, "deployed", content("", web)), record(1, "deployed", content("ssa", web)), record(1, "deployed", content("csa", web))
)

const claim = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}"

func TestReleaseThatCannotBeUpgraded(t *testing.T) {
	const oldPolicy = "{apiVersion: policy/v1beta1, kind: PodSecurityPolicy, metadata: {name: old, annotations: {helm.sh/resource-policy: keep}}}"
	pending, withOld := record(2, "pending-upgrade", content("", web)), record(1, "deployed", content("", web, oldPolicy))
	noise := make([]byte, 450_000)
	must(rand.NewChaCha8([32]byte{}).Read(noise))
	blob := func(name string, data []byte) string {
		return rendered(name, "a: x"+base64.StdEncoding.EncodeToString(data))
	}
	big := pack([]byte(`{"namespace": "prod", "chart": "` + base64.StdEncoding.EncodeToString(noise) + `"}`))
	check(t, []deploy{
		{reason: "it is pending", render: []string{web}, live: []string{liveWeb, helm3, pending}, want: []string{"shop.v2 Excluded refused:conflict"}},
		{reason: "no flag is needed, and no exclusion hides it", unnamed: true, options: diff.Options{Exclude: []normalize.Selector{{Kinds: []string{"Secret"}}}},
			render: []string{web}, live: []string{liveWeb, helm3, pending}, want: []string{"shop.v2 Excluded refused:conflict"}},
		{reason: "it is being uninstalled", render: []string{web}, live: []string{liveWeb, record(1, "uninstalling", content("", web))},
			want: []string{"shop.v1 Excluded refused:conflict"}},
		{reason: "one that was uninstalled is installed again", render: []string{hook("pre-install", "", web)},
			live: []string{record(1, "uninstalled", content("", rendered("old", "")))}, want: []string{"web Excluded pre-install"}},
		{reason: "its record has a removed API", render: []string{web}, live: []string{liveWeb, withOld}, want: []string{"shop.v1 Excluded refused:not-served", "old Excluded"}},
		{reason: "which an old server has", options: diff.Options{KubeVersion: "1.24"}, render: []string{web}, live: []string{liveWeb, withOld}, want: []string{"old Excluded"}},
		{reason: "its record has a version that the CRD has dropped", live: []string{with("uid: u", crd("", "v2")), record(1, "deployed", content("", cache("v1", "")))},
			want: []string{"shop.v1 Excluded refused:not-served", "main Extraneous"}},
		{reason: "a first record would be too large", render: []string{blob("a", noise), blob("b", noise)},
			want: []string{"a Missing", "b Missing", "shop.v1 Excluded refused:too-large"}},
		{reason: "the chart takes its share", render: []string{blob("a", noise)}, live: []string{record(1, "deployed", big)},
			want: []string{"a Missing", "shop.v1 Excluded refused:too-large"}},
		{reason: "text that packs well fits", render: []string{blob("a", make([]byte, 700_000))}, live: []string{record(1, "deployed", big)}, want: []string{"a Missing"}},
		{reason: "a corrupt record is an error of its own", render: []string{web}, live: []string{with("managedFields: [{manager: helm}]", liveWeb), record(1, "deployed", "x")},
			want: []string{"shop.v1 Unknown"}},
	})
}

func TestReleaseIsFoundWithNoFlag(t *testing.T) {
	live := []string{liveWeb, inRelease(with("namespace: prod", claim)), record(1, "deployed", content("", web, claim))}
	const standardLabels = "labels: {app.kubernetes.io/instance: shop, app.kubernetes.io/managed-by: Helm}"
	deploys := []deploy{
		{reason: "what the render lacks is deleted", render: []string{web}, live: live, want: []string{"data Extraneous"}},
		{reason: "an inclusion narrows a partial render", options: diff.Options{Include: []normalize.Selector{{Kinds: []string{"ConfigMap"}}}},
			render: []string{web}, live: live, want: []string{"data Excluded"}},
		{reason: "other manifests delete nothing", render: []string{rendered("other", "")}, live: live, want: []string{"other Missing"}},
		{reason: "a chart that renames everything has its labels", render: []string{with(standardLabels, rendered("new", ""))}, live: live,
			want: []string{"new Missing", "web Extraneous", "data Extraneous"}},
		{reason: "an object that the dump lacks is only Missing", render: []string{web, claim}, live: []string{liveWeb, live[2]}, want: []string{"data Missing"}},
		{reason: "a record outlasts a move to Argo CD", render: []string{web},
			live: []string{with("managedFields: [{manager: argocd-controller, operation: Apply}]", liveWeb), live[1], live[2]}},
		{reason: "a manifest that kubectl applies over one object is not the release", render: []string{web},
			live: []string{with("managedFields: [{manager: kubectl, operation: Apply}]", liveWeb), live[1], live[2]}},
		{reason: "a render is, whatever kubectl has applied", render: []string{template(web)},
			live: []string{with("managedFields: [{manager: kubectl, operation: Apply}]", liveWeb), live[1], live[2]}, want: []string{"data Extraneous"}},
		{reason: "the chart's object must be Helm's to take", render: []string{template(web), template(rendered("shared", ""))},
			live: []string{liveWeb, byHand(rendered("shared", "")), helm3}, want: []string{"shared OutOfSync marked refused:conflict"}},
		{reason: "a manifest beside the render need not be", render: []string{rendered("shared", ""), template(web)},
			live: []string{liveWeb, byHand(rendered("shared", "")), helm3}},
	}
	for i := range deploys {
		deploys[i].unnamed = true
	}
	check(t, deploys)
}

func TestFailedRevision(t *testing.T) {
	failed := content("", rendered("web", "a: x, b: x"), rendered("left", ""))
	live := []string{installed("shop", "web", "a: x, b: x"), installed("shop", "left", ""), helm3, record(2, "failed", failed)}
	check(t, []deploy{
		{reason: "what it left stays", render: []string{web}, live: live, want: []string{"left Excluded"}},
		{reason: "and counts under Strict", options: diff.Options{Strict: true}, render: []string{web}, live: live, want: []string{"left Extraneous", "web OutOfSync remove.data.b"}},
	})
}

func TestCRDs(t *testing.T) {
	const size = "size: {type: integer}"
	v1, main := crd("", "v1"), cache("v1", "")
	unmarked, liveMain := with("uid: u", v1), inRelease(with("namespace: prod", main))
	withCRD := record(1, "deployed", content("", v1))
	const name = "caches.example.com "
	check(t, []deploy{
		{reason: "an install sends the crds folder first", render: []string{inCRDs(v1), template(main)}, want: []string{name + "Missing", "main Missing"}},
		{reason: "but not a CRD of its templates", render: []string{template(v1), template(main)}, want: []string{name + "Missing", "main Missing refused:not-found"}},
		{reason: "without Source lines it may be either", render: []string{v1, main}, want: []string{name + "Missing", "main Missing"}},
		{reason: "an upgrade never sends the folder", render: []string{inCRDs(v1), template(web), template(main)}, live: []string{liveWeb, helm3},
			want: []string{name + "Excluded", "main Missing refused:not-found"}},
		{reason: "so the cluster's CRD judges", render: []string{inCRDs(crd(size, "v1")), template(cache("v1", "size: 1"))},
			live: []string{unmarked, liveMain, record(1, "deployed", content("ssa", main))}, want: []string{name + "Excluded", "main InSync refused:unknown-field"}},
		{reason: "an object shows that the dump merely lacks the CRD", render: []string{template(v1), template(main), template(strings.Replace(main, "main", "new", 1))},
			live: []string{liveMain, record(1, "deployed", content("", v1, main))}, want: []string{name + "Missing", "new Missing"}},
		{reason: "a version is looked up before its CRD is sent", render: []string{template(crd("", "v1", "v2")), template(cache("v2", ""))},
			live: []string{inRelease(v1), withCRD}, want: []string{name + `OutOfSync add.spec.versions[name="v2"]`, "main Missing refused:not-served"}},
		{reason: "a CRD that moves to the folder is deleted", render: []string{inCRDs(v1)}, live: []string{inRelease(v1), withCRD}, want: []string{name + "Extraneous"}},
		{reason: "two renders show that too", options: diff.Options{Mode: diff.Manifests}, render: []string{inCRDs(v1)}, live: []string{template(v1)}, want: []string{name + "Extraneous"}},
		{reason: "even if the dump lacks it", render: []string{inCRDs(v1)}, live: []string{withCRD}, want: []string{name + "Extraneous"}},
		{reason: "unless templates has it still", render: []string{inCRDs(v1), template(v1)}, live: []string{inRelease(v1), withCRD}},
		{reason: "one that moves to templates needs the marks", render: []string{template(v1), template(web)}, live: []string{unmarked, liveWeb, helm3},
			want: []string{name + "OutOfSync marked refused:conflict"}},
		{reason: "a hook does not delete a CRD", render: []string{template(hook("pre-upgrade", "", v1)), web}, live: []string{hook("pre-upgrade", "", unmarked), liveWeb, helm3},
			want: []string{name + "InSync pre-upgrade refused:conflict"}},
	})
}

func TestHooks(t *testing.T) {
	seed, invalid := rendered("seed", "a: x"), rendered("seed", "'bad key': x")
	foreign := byHand(rendered("seed", "a: x, other: x"))
	nameless := strings.Replace(seed, "name:", "generateName:", 1)
	const user = "{apiVersion: v1, kind: Pod, metadata: {name: user}, spec: {containers: [{name: a, image: a, envFrom: [{configMapRef: {name: seed}}]}]}}"
	upgrade := func(reason string, render, live []string, want ...string) deploy {
		if !slices.Contains(live, serverSide) && !slices.Contains(live, clientSide) {
			live = append(live, helm3)
		}
		return deploy{reason: reason, render: append(render, template(web)), live: append(live, liveWeb), want: want}
	}
	type list = []string
	check(t, []deploy{
		{reason: "an install runs its own", render: list{hook("pre-install", "", invalid), hook("pre-upgrade", "", rendered("later", ""))},
			want: list{"later Excluded", "seed Excluded pre-install refused:invalid"}},
		{reason: "unless told not to", options: diff.Options{NoHooks: true}, render: list{hook("pre-install", "", invalid)}, want: list{"seed Excluded"}},
		upgrade("an unknown event drops the hook", list{hook("pre-upgrade,later", "", invalid)}, nil, "seed Excluded"),
		upgrade("a hook is made again with no alarm", list{hook("pre-upgrade", "", seed)}, list{leftBehind(hook("pre-upgrade", "", seed))}, "seed InSync pre-upgrade"),
		upgrade("a claim loses its data", list{hook("pre-upgrade", "", claim)}, list{leftBehind(hook("pre-upgrade", "", claim))}, "data OutOfSync pre-upgrade recreates"),
		upgrade("another's object is replaced", list{hook("pre-upgrade", "", seed)}, list{foreign}, "seed OutOfSync remove.data.other pre-upgrade recreates"),
		upgrade("or deleted", list{hook("pre-upgrade", "before-hook-creation,hook-succeeded", seed)}, list{foreign}, "seed Extraneous pre-upgrade"),
		upgrade("the hook is judged all the same", list{hook("pre-upgrade", "before-hook-creation,hook-succeeded", invalid)}, list{foreign}, "seed Extraneous pre-upgrade refused:invalid"),
		upgrade("server-side, it meets the other's fields", list{hook("pre-upgrade", "hook-succeeded", rendered("seed", "a: z"))},
			list{strings.Replace(foreign, "Update}", "Update, apiVersion: v1, fieldsV1: {f:data: {f:a: {}}}}", 1), serverSide}, "seed Extraneous pre-upgrade refused:conflict"),
		upgrade("a second run meets the first", list{hook("pre-upgrade,post-upgrade", "hook-failed", seed)}, nil, "seed Excluded pre-upgrade post-upgrade refused:conflict"),
		upgrade("unless that was deleted", list{hook("pre-upgrade,post-upgrade", "hook-succeeded", seed)}, nil, "seed Excluded pre-upgrade post-upgrade"),
		upgrade("or Helm applies", list{hook("pre-upgrade,post-upgrade", "hook-failed", seed)}, list{serverSide}, "seed Excluded pre-upgrade post-upgrade"),
		upgrade("a List's annotations count", list{hook("pre-upgrade", "", "{apiVersion: v1, kind: List, metadata: {name: l}, items: ["+seed+"]}")}, nil, "seed Excluded pre-upgrade"),
		upgrade("and its items' do not", list{template("{apiVersion: v1, kind: List, items: [" + hook("test", "", seed) + "]}")}, nil, "seed Missing"),
		upgrade("a hook is deleted by its name", list{hook("pre-upgrade", "", nameless)}, nil, "seed* Excluded pre-upgrade refused:invalid"),
		upgrade("but created without", list{hook("pre-upgrade", "hook-failed", nameless)}, nil, "seed* Excluded pre-upgrade"),
		upgrade("kubectl's echo of a nameless manifest is not live", list{nameless}, list{with("namespace: prod", nameless)}, "seed* Missing refused:invalid"),
		upgrade("a Pod finds a hook's object", list{hook("pre-upgrade", "", seed), user}, nil, "seed Excluded pre-upgrade", "user Missing"),
		upgrade("but not one that has succeeded", list{hook("pre-upgrade", "hook-succeeded", seed), user}, nil, "seed Excluded pre-upgrade", "user Missing stall:missing-reference"),
		upgrade("nor one that is not run", list{hook("pre-install", "", seed), user}, nil, "seed Excluded", "user Missing stall:missing-reference"),
		upgrade("Helm 3 fails on a new object twice", list{seed, seed}, nil, "seed Missing refused:duplicate"),
		upgrade("Helm 4 does not", list{seed, seed}, list{clientSide}, "seed Missing"),
		upgrade("an old one may be there twice", list{web}, nil),
	})
}

func TestFlags(t *testing.T) {
	shared, edited := []string{web, rendered("shared", "a: z")}, installed("shop", "web", "a: x, b: x")
	check(t, []deploy{
		{reason: "an object that is taken over loses nothing", options: diff.Options{TakeOwnership: true}, render: shared,
			live: []string{liveWeb, byHand(rendered("shared", "a: x, b: x")), helm3}, want: []string{"shared OutOfSync replace.data.a marked"}},
		{reason: "a replace removes what others set", options: diff.Options{ForceReplace: true}, render: []string{web}, live: []string{edited, helm3},
			want: []string{"web OutOfSync remove.data.b"}},
		{reason: "it does not go with a server-side apply", options: diff.Options{ForceReplace: true}, render: []string{web}, live: []string{liveWeb, serverSide},
			want: []string{"shop.v1 Excluded refused:conflict"}},
	})
}

func TestHelmRelease(t *testing.T) {
	const origin = "helm.toolkit.fluxcd.io/name: store, helm.toolkit.fluxcd.io/namespace: flux, "
	byFlux := strings.Replace(installed("shop", "web", "a: x, b: x"), "labels: {", "labels: {"+origin, 1)
	flux := func(reason, spec string, render, live []string, want ...string) deploy {
		release := "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: store, namespace: flux, uid: u}, " +
			"spec: {releaseName: shop, targetNamespace: prod, " + spec + "}}"
		return deploy{reason: reason, unnamed: true, render: append(render, template(web)), live: append(live, release, byFlux, helm3), want: want}
	}
	patching := func(name, patch string) string {
		return "postRenderers: [{kustomize: {patches: [{target: {name: " + name + "}, patch: '" + patch + "'}]}}]"
	}
	type list = []string
	shared, foreign := list{template(rendered("shared", ""))}, list{byHand(rendered("shared", ""))}
	newCRD, oldCRD := list{inCRDs(crd("", "v1", "v2"))}, list{with("uid: u, labels: {"+origin+"}", crd("", "v1"))}
	const name = "caches.example.com "
	check(t, []deploy{
		flux("it recovers from pending", "", nil, list{record(2, "pending-upgrade", content("", web))}),
		flux("it takes objects over", "", shared, foreign, "shared OutOfSync marked"),
		flux("unless told not to", "upgrade: {disableTakeOwnership: true}", shared, foreign, "shared OutOfSync marked refused:conflict"),
		flux("force replaces", "upgrade: {force: true}", nil, nil, "web OutOfSync remove.data.b"),
		flux("but not server-side", "upgrade: {force: true, serverSideApply: enabled}", nil, nil),
		flux("disableHooks", "upgrade: {disableHooks: true}", list{template(hook("pre-upgrade", "", rendered("seed", "")))}, nil, "seed Excluded"),
		flux("commonMetadata", "commonMetadata: {labels: {team: a}}", nil, nil, "web OutOfSync add.metadata.labels.team"),
		flux("a new CRD is created first", "", append(newCRD, template(cache("v1", ""))), nil, name+"Missing", "main Missing"),
		flux("unless it is skipped", "upgrade: {crds: Skip}", append(newCRD, template(cache("v1", ""))), nil, name+"Excluded", "main Missing refused:not-found"),
		flux("an old one is left", "", newCRD, oldCRD, name+"Excluded"),
		flux("or replaced", "upgrade: {crds: CreateReplace}", newCRD, oldCRD, name+`OutOfSync add.spec.versions[name="v2"]`),
		flux("its post-renderer takes no object twice", "", list{template(web)}, nil, "web InSync refused:duplicate"),
		flux("postRenderers patch", patching("web", "{data: {c: x}}"), nil, nil, "web OutOfSync add.data.c"),
		flux("and may fail", patching("web", "[{op: remove, path: /data/c}]"), nil, nil, "web InSync refused:invalid"),
		flux("or drop another's object", patching("shared", "{$patch: delete}"), shared, foreign, "shared Excluded"),
		flux("or one of the release", patching("web", "{$patch: delete}"), nil, nil, "web Extraneous"),
		flux("suspended", "suspend: true", shared, nil, "shared Missing stall:skipped"),
		flux("a malformed setting is an error of its own", "upgrade: {force: 'yes'}", nil, nil, "store Unknown"),
		flux("one for another cluster does not count", "kubeConfig: {}, upgrade: {force: true}", nil, nil),
	})
}

func TestDrift(t *testing.T) {
	drift := func(documents ...string) []string {
		live := read(documents...)
		recorded, opts, err := helm.Load(live...).Drift(diff.Options{})
		return fates(must(diff.New(must(opts, err))).CompareAll(recorded, diff.View{Objects: live}))
	}
	edited := with("managedFields: [{manager: kubectl-edit, operation: Update, fieldsV1: {f:data: {f:b: {}}}}]", installed("shop", "web", "a: x, b: x"))
	blog := strings.Replace(record(1, "deployed", content("", rendered("web", "a: z"))), "shop", "blog", 1)
	for reason, c := range map[string][2][]string{
		"nothing has changed":              {{liveWeb, helm3}, nil},
		"a hand edit counts":               {{edited, helm3}, {"web OutOfSync remove.data.b"}},
		"so does a deletion":               {{helm3}, {"web Missing"}},
		"a pending revision is no refusal": {{liveWeb, helm3, record(2, "pending-upgrade", content(""))}, nil},
		"an uninstalled release is gone":   {{record(1, "uninstalled", content("", web))}, nil},
		"the marks tell whose it is":       {{liveWeb, helm3, blog}, nil},
		"a corrupt record is not green":    {{liveWeb, record(1, "deployed", "x")}, {"shop.v1 Unknown"}},
		"nor is an old one":                {{liveWeb, record(1, "superseded", content("", web))}, {"shop.v1 Unknown"}},
	} {
		if d := cmp.Diff(c[1], drift(c[0]...)); d != "" {
			t.Errorf("%s (-want +got):\n%s", reason, d)
		}
	}
	if _, _, err := helm.Load(read(liveWeb)...).Drift(diff.Options{}); !errors.Is(err, helm.ErrNoRecords) {
		t.Errorf("with no record: got %v", err)
	}
}

func table(rows int) string {
	return "{apiVersion: example.com/v1, kind: Table, metadata: {name: t}, rows: [" + strings.Repeat("{a: 0}, ", rows) + "]}"
}

func TestRecordWithTooManyValues(t *testing.T) {
	report := upgrade(nil, read(record(1, "deployed", content("", table(200_000)))))
	if err := report.Results[0].Err; err == nil || !strings.Contains(err.Error(), "more values than the limit") {
		t.Errorf("got %v, want the limit", err)
	}
}

func BenchmarkRecord(b *testing.B) {
	for _, rows := range []int{9_000, 90_000} {
		live := read(record(1, "deployed", content("", table(rows))))
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			for b.Loop() {
				upgrade(nil, live)
			}
		})
	}
}
