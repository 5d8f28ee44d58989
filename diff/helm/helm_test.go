package helm_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/helm"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/health"
)

type objects = []*unstructured.Unstructured

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func read(documents ...string) objects {
	return must(manifest.Read("test", strings.NewReader(strings.Join(documents, "\n---\n")), manifest.Options{})).Objects
}

func rendered(name, data string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}, data: {" + data + "}}"
}

func installed(release, name, data string) string {
	return strings.Replace(rendered(name, data), "metadata: {", "metadata: {namespace: prod, uid: u, labels: {app.kubernetes.io/managed-by: Helm}, "+
		"annotations: {meta.helm.sh/release-name: "+release+", meta.helm.sh/release-namespace: prod}, ", 1)
}

func pack(content []byte) string {
	var packed bytes.Buffer
	w := must(gzip.NewWriterLevel(&packed, gzip.BestSpeed))
	must(w.Write(content))
	must(0, w.Close())
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

func content(method string, manifests ...string) string {
	return pack(must(json.Marshal(map[string]any{
		"namespace": "prod", "apply_method": method, "manifest": strings.Join(manifests, "\n---\n"), "config": map[string]string{"password": "hunter2"},
	})))
}

// record is a revision of the release shop, as a Secret.
func record(revision int, status, packed string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.shop.v%d, namespace: prod, uid: u, labels: {status: %s}}, data: {release: '%s'}}",
		revision, status, base64.StdEncoding.EncodeToString([]byte(packed)))
}

func upgrade(desired, live objects) *diff.Report {
	return must(diff.New(must(helm.Load(live...).Upgrade("shop", diff.Options{})))).CompareAll(desired, diff.View{Objects: live})
}

func summary(report *diff.Report) (lines []string) {
	for _, result := range report.Results {
		line := fmt.Sprint(result.Key.Name, " ", result.Status)
		for _, change := range result.Changes {
			line += fmt.Sprint(" ", change.Op, change.Path)
		}
		for _, warning := range result.Warnings {
			line += " " + string(warning.Code)
		}
		for _, refusal := range result.Refusals() {
			line += " refused:" + string(refusal.Reason)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestUpgrade(t *testing.T) {
	web, old := installed("shop", "web", "a: x, b: x, c: x"), installed("shop", "old", "")
	current, stale := content("", rendered("web", "a: x, b: x")), content("", rendered("web", "a: x, c: x"))
	const removesB = "web OutOfSync remove.data.b"
	kept := strings.Replace(rendered("old", ""), "metadata: {", "metadata: {annotations: {helm.sh/resource-policy: keep}, ", 1)
	for _, c := range []struct {
		reason string
		live   []string
		want   []string
	}{
		{"the deployed revision counts", []string{web, record(9, "superseded", stale), record(10, "deployed", current)}, []string{removesB}},
		{"after a failed one too", []string{web, record(1, "deployed", current), record(2, "failed", stale)}, []string{removesB + " bad-record hand-edit"}},
		{"a failed install is all there is", []string{web, record(1, "failed", current)}, []string{removesB + " bad-record"}},
		{"a superseded revision is not used", []string{web, record(1, "superseded", stale)}, []string{"web Unknown bad-record no-record"}},
		{"a server-side record stands in for managedFields", []string{web, record(1, "deployed", content("ssa", rendered("web", "a: x, b: x")))}, []string{removesB}},
		{"a record may be a ConfigMap", []string{web,
			"{apiVersion: v1, kind: ConfigMap, metadata: {name: sh.helm.release.v1.shop.v1, namespace: prod, labels: {status: deployed}}, data: {release: '" + current + "'}}"}, []string{removesB}},
		{"Flux may store it elsewhere", []string{web, strings.Replace(record(1, "deployed", current), "namespace: prod", "namespace: flux-system", 1)}, []string{removesB}},
		{"what the chart drops is deleted", []string{web, old, record(1, "deployed", content("", rendered("web", ""), rendered("old", "")))}, []string{"old Extraneous", "web InSync"}},
		{"even if the dump lacks it", []string{web, record(1, "deployed", content("", rendered("web", ""), rendered("old", "")))}, []string{"old Extraneous not-observed", "web InSync"}},
		{"unless it is to be kept", []string{web, record(1, "deployed", content("", rendered("web", ""), kept))}, []string{"old Excluded excluded", "web InSync"}},
		{"a marked object that the record lacks is not deleted", []string{web, old, record(1, "deployed", current)}, []string{removesB}},
		{"with no record, the marks tell", []string{web, old, installed("blog", "other", "")}, []string{"old Extraneous", "web Unknown no-record"}},
		{"nothing is removed from an object that is adopted", []string{web, record(1, "deployed", content(""))}, []string{"web InSync"}},
		{"another release's object is refused", []string{installed("blog", "web", "a: x"), record(1, "deployed", content(""))},
			[]string{`web OutOfSync replace.metadata.annotations["meta.helm.sh/release-name"] no-record refused:conflict`}},
	} {
		if d := cmp.Diff(c.want, summary(upgrade(read(rendered("web", "a: x")), read(c.live...)))); d != "" {
			t.Errorf("%s (-want +got):\n%s", c.reason, d)
		}
	}
}

func TestRecordOfClusterScopedObject(t *testing.T) {
	role := func(metadata string) string {
		return "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: web, " + metadata + "}}"
	}
	live := role("uid: u, labels: {app.kubernetes.io/managed-by: Helm, a: x}, annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: prod}")
	last := content("", role("namespace: kube-system, labels: {a: x}"))
	got := summary(upgrade(read(role("namespace: kube-system")), read(live, record(1, "deployed", last))))
	if d := cmp.Diff([]string{"web OutOfSync remove.metadata.labels.a"}, got); d != "" {
		t.Errorf("Helm ignores its namespace (-want +got):\n%s", d)
	}
}

func TestRecordTellsTheWayToApply(t *testing.T) {
	for manager, want := range map[string]diff.Mode{"helm": diff.ClientSide, "argocd-controller": diff.ServerSide} {
		web := strings.Replace(installed("shop", "web", ""), "uid: u,", "uid: u, managedFields: [{manager: "+manager+", operation: Apply}],", 1)
		live := read(web, record(1, "deployed", content("csa", rendered("web", ""))))
		result := must(must(diff.New(helm.Load(live...).Apply(diff.Options{}))).Compare(read(rendered("web", ""))[0], live[0]))
		if result.Mode != want {
			t.Errorf("last applied by %s: got %s, want %s", manager, result.Mode, want)
		}
	}
}

// Helm 4 wrote this record; the example's record.sh tells how.
func TestRealRecord(t *testing.T) {
	load := func(path string) objects {
		return must(manifest.Load(manifest.Options{}, "../../examples/helm/"+path)).Objects
	}
	want := []string{
		"debug Extraneous", "web InSync",
		`web OutOfSync replace.spec.replicas replace.spec.template.spec.containers[name="app"].image refused:conflict`,
	}
	if d := cmp.Diff(want, summary(upgrade(load("new.yaml"), load("live")))); d != "" {
		t.Errorf("(-want +got):\n%s", d)
	}
}

func TestObjectThatOnlyTheRecordHasIsNotJudged(t *testing.T) {
	report := upgrade(nil, read(record(1, "deployed", content("", "{apiVersion: apps/v1, kind: Deployment, metadata: {name: old}, spec: {paused: hunter2}}"))))
	before, _ := report.Results[0].BeforeAfter()
	if got := report.Results[0].Health.Status; got != health.None || strings.Contains(fmt.Sprint(before), "hunter2") {
		t.Errorf("got the health %s and the object %v; want no verdict, and nothing of the record", got, before)
	}
}

func TestBadRecordIsNeverQuoted(t *testing.T) {
	for cause, packed := range map[string]string{
		"corrupt":        "hunter2",
		"is corrupt":     pack([]byte(`{"manifest": hunter2}`)),
		"cannot be read": content("", "{hunter2: ["),
		"64 MiB":         pack(make([]byte, 65<<20)),
	} {
		report := upgrade(read(rendered("web", "a: z")), read(installed("shop", "web", "a: x"), record(1, "deployed", packed)))
		shown := fmt.Sprintf("%+v", report.Results[0])
		if report.Status != diff.OutOfSync || !strings.Contains(shown, cause) || strings.Contains(shown, "hunter2") {
			t.Errorf("want drift and a warning with %q, got %s", cause, shown)
		}
	}
}

func TestReleaseOfThatNameInTwoNamespaces(t *testing.T) {
	releases := helm.Load(read(record(1, "deployed", content("")), strings.Replace(record(1, "deployed", ""), "namespace: prod", "namespace: dev", 1))...)
	if _, err := releases.Upgrade("shop", diff.Options{}); err == nil || !strings.Contains(err.Error(), "dev and prod") {
		t.Errorf("got %v, want an error that names both", err)
	}
	if _, err := releases.Upgrade("shop", diff.Options{Namespace: "prod"}); err != nil {
		t.Error(err)
	}
}

func FuzzRecord(f *testing.F) {
	f.Add([]byte(`{"namespace": "prod", "manifest": "{apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: [a]}"}`))
	f.Fuzz(func(t *testing.T, unpacked []byte) {
		report := upgrade(read(rendered("web", "a: z")), read(installed("shop", "web", "a: x"), record(1, "deployed", pack(unpacked))))
		for _, result := range report.Results {
			if result.Err != nil && strings.Contains(result.Err.Error(), "panic") {
				t.Fatal(result.Err)
			}
		}
	})
}

func Example() {
	live := read(installed("shop", "web", "debug: 'on'"), record(1, "deployed", content("", rendered("web", "debug: 'on'"))))
	differ, err := diff.New(helm.Load(live...).Apply(diff.Options{Namespace: "prod"}))
	if err != nil {
		panic(err)
	}
	result := differ.CompareAll(read(rendered("web", "")), diff.View{Objects: live}).Results[0]
	fmt.Println(result.Deployer, result.Changes[0].Op, result.Changes[0].Path)
	// Output: helm remove .data.debug
}
