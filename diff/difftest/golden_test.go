package difftest_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/difftest"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/normalize"
)

// Defining the flag would panic if the package had defined it too.
var _ = flag.Bool("update", false, "update golden files")

const (
	web = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: app
        image: web:1
        resources: {requests: {cpu: "0.5"}}
`
	secret = `apiVersion: v1
kind: Secret
metadata: {name: db, namespace: shop}
stringData: {password: hunter2}
`
	both = web + "---\n" + secret
)

// recorder keeps the failures of a test that is meant to fail.
type recorder struct {
	testing.TB
	failures, logs string
}

func (r *recorder) Logf(format string, args ...any) { r.logs += fmt.Sprintf(format, args...) }

func (r *recorder) Errorf(format string, args ...any) { r.failures += fmt.Sprintf(format, args...) }

func parse(t testing.TB, text string) []*unstructured.Unstructured {
	t.Helper()
	set, err := manifest.Read("in", strings.NewReader(text), manifest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return set.Objects
}

func edit(text string, oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(text) }

func noSecret(t *testing.T, text string) {
	t.Helper()
	for _, value := range []string{"hunter", "aHVudGVy"} {
		if strings.Contains(text, value) {
			t.Errorf("a Secret's value shows in:\n%s", text)
		}
	}
}

// golden is a golden file in a folder that does not exist yet.
type golden struct {
	*testing.T
	path string
}

func newGolden(t *testing.T) golden {
	t.Helper()
	t.Setenv("LIVEDIFF_UPDATE", "")
	return golden{t, filepath.Join(t.TempDir(), "testdata", "golden")}
}

type checker func(t testing.TB, path string)

func manifests(text string, rules ...normalize.Rule) checker {
	return func(t testing.TB, path string) {
		t.Helper()
		difftest.Manifests(t, path, []byte(text), difftest.Options{Rules: rules})
	}
}

// expect runs a check, which must pass if failure is empty and else say that.
func (g golden) expect(reason string, check checker, failure string) {
	g.Helper()
	r := &recorder{TB: g.T}
	check(r, g.path)
	noSecret(g.T, r.failures)
	if !strings.Contains(r.failures, failure) || (r.failures == "") != (failure == "") {
		g.Errorf("%s: want the failure %q, got %q", reason, failure, r.failures)
	}
}

func (g golden) update(check checker) string {
	g.Helper()
	g.Setenv("LIVEDIFF_UPDATE", "1")
	g.expect("updating", check, "")
	g.Setenv("LIVEDIFF_UPDATE", "")
	text, err := os.ReadFile(g.path)
	if err != nil {
		g.Fatal(err)
	}
	noSecret(g.T, string(text))
	return string(text)
}

func (g golden) write(text string) {
	g.Helper()
	if err := os.MkdirAll(filepath.Dir(g.path), 0o700); err != nil {
		g.Fatal(err)
	}
	if err := os.WriteFile(g.path, []byte(text), 0o600); err != nil {
		g.Fatal(err)
	}
}

func TestManifestsCompareByMeaning(t *testing.T) {
	g := newGolden(t)
	g.expect("a missing file is not created unasked", manifests(both), "LIVEDIFF_UPDATE=1")
	g.update(manifests(both))
	for _, c := range []struct{ reason, text, failure string }{
		{"the same", both, ""},
		{"document order", secret + "---\n" + web, ""},
		{"a quantity's spelling", edit(both, `"0.5"`, "500m"), ""},
		{"a default written out", edit(both, "  selector:", "  replicas: 1\n  selector:"), ""},
		{"data for stringData", edit(both, "stringData", "data", "hunter2", "aHVudGVyMg=="), ""},
		{"a Secret's value is not kept", edit(both, "hunter2", "hunter3"), ""},
		{"a Secret's keys are", edit(both, "password", "token"), `Secret shop/db: .data.token: want nothing, got "***"`},
		{"a value", edit(both, "web:1", "web:2"), `Deployment.apps shop/web: .spec.template.spec.containers[name="app"].image: want "web:1", got "web:2"`},
		{"a long value", edit(both, "web:1", strings.Repeat("w", 200)), "(-want +got)"},
		{"a removed field", edit(both, `{requests: {cpu: "0.5"}}`, "{}"), "got nothing"},
		{"a removed object", web, "Secret shop/db: want this object, got nothing"},
		{"an added object", both + "---\n" + edit(secret, "db", "more"), "Secret shop/more: want nothing, got this object"},
		{"a moved object", edit(both, "web, namespace: shop", "web, namespace: dev"), "dev/web: want nothing"},
		{"a namespace that was dropped", edit(both, "web, namespace: shop", "web"), "web"},
		{"two Secrets of one name", both + "---\n" + edit(secret, "hunter2", "hunter3"), "Secret shop/db"},
		{"a malformed Secret", web + "---\n" + edit(secret, "{password: hunter2}", "hunter2"), "Secret shop/db"},
		{"a failed render", "", "no Kubernetes objects"},
		{"bad YAML", both + "a: b: c", "got:18"},
	} {
		g.expect(c.reason, manifests(c.text), c.failure)
	}
}

func TestEveryObjectCounts(t *testing.T) {
	for reason, metadata := range map[string]string{
		"an operator's child": "name: a, ownerReferences: [{apiVersion: v1, kind: A, name: a, uid: u, controller: true}]",
		"a hook":              "name: a, annotations: {helm.sh/hook: test}",
		"a kept object":       "name: a, annotations: {helm.sh/resource-policy: keep}",
		"a skipped object":    "name: a, annotations: {kustomize.toolkit.fluxcd.io/ssa: Ignore}",
		"a generated name":    "generateName: a-",
		"no namespace":        "name: a",
	} {
		text := web + "---\napiVersion: v1\nkind: ConfigMap\ndata: {mode: fast}\nmetadata: {" + metadata + "}\n"
		g := newGolden(t)
		g.update(manifests(text))
		g.expect(reason+", the same", manifests(text), "")
		g.expect(reason+", changed", manifests(edit(text, "fast", "slow")), "ConfigMap a")
		g.expect(reason+", in a namespace", manifests(edit(text, metadata+"}", metadata+", namespace: shop}")), "ConfigMap shop/a")
		g.expect(reason+", removed", manifests(web), "want this object")
	}
}

func TestAHelmRecordCountsToo(t *testing.T) {
	const record = "---\n{apiVersion: v1, kind: Secret, type: helm.sh/release.v1, metadata: {name: sh.helm.release.v1.a.v1, labels: {owner: helm, name: a}}}"
	g := newGolden(t)
	g.update(manifests(web + record))
	g.expect("the same", manifests(web+record), "")
	g.expect("removed", manifests(web), "sh.helm.release")
}

func TestUpdate(t *testing.T) {
	g := newGolden(t)
	first := g.update(manifests(both))
	if other := newGolden(t).update(manifests(secret + "---\n" + edit(web, `"0.5"`, "500m"))); other != first {
		t.Errorf("the same meaning must give the same file:\n%s\n%s", first, other)
	}
	byHand := "# kept\r\n" + edit(web, "\n", "\r\n")
	g.write(byHand)
	if g.update(manifests(web)) != byHand {
		t.Error("an update rewrote a file whose meaning was right")
	}

	g.Setenv("LIVEDIFF_UPDATE", "1")
	g.expect("a failed render must not become the golden file", manifests(""), "no Kubernetes objects")
	g.Setenv("LIVEDIFF_UPDATE", "0")
	g.expect("0 is no request", manifests(both), "want nothing, got this object")
	g.Setenv("LIVEDIFF_UPDATE", "please")
	g.expect("an unclear request", manifests(both), "use 1 or 0")
	g.Setenv("LIVEDIFF_UPDATE", "")

	for _, value := range []string{"true", "false"} {
		if err := flag.Set("update", value); err != nil {
			t.Fatal(err)
		}
		g.expect("the binary's own flag updates", manifests(both), "")
	}
}

func TestValuesSurviveTheFile(t *testing.T) {
	const odd = `{"apiVersion": "example.com/v1", "kind": "Odd", "metadata": {"name": "a"}, "spec": %s}`
	for _, spec := range []string{
		`{"big": 9007199254740993, "words": ["yes", "0644", "1e3", "~", "=", "2025-01-01"], "on": "a\r\n\tb \n\n"}`,
		`{"<<": {"a": 1}}`, `{"a": "\u007f"}`, `{"a": "x\u0085y"}`,
	} {
		g := newGolden(t)
		g.update(manifests(fmt.Sprintf(odd, spec)))
		g.expect(spec, manifests(fmt.Sprintf(odd, spec)), "")
	}
}

func TestGoldenFileMustHoldNoSecret(t *testing.T) {
	g := newGolden(t)
	for _, text := range []string{secret, edit(secret, "hunter2", "'***'", "name: db",
		`name: db, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"data":{"a":"hunter2"}}'}`)} {
		g.write(text)
		g.expect("a file written by hand", manifests(secret), "line 1: Secret shop/db: the file holds a secret value")
		g.update(manifests(text))
	}
}

func TestCredentialsAndCopiesStayOutOfTheFile(t *testing.T) {
	const rest = `---
apiVersion: v1
kind: ConfigMap
metadata: {name: c}
data:
  start.sh: connect old hunter2hunt3
  url: db://u:hunter4@old
  password: hunter5
  bootstrap.yaml: "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {login: hunter6}}"
`
	text := edit(secret, "hunter2", "hunter2hunt3") + rest
	g := newGolden(t)
	g.write(edit(secret, "hunter2", "'***'") + rest)
	r := &recorder{TB: t}
	if manifests(text)(r, g.path); r.failures != "" || !strings.Contains(r.logs, "an update masks it") {
		t.Errorf("a file of an earlier release must pass with a remark, got %q and %q", r.failures, r.logs)
	}
	g.expect("a failure prints neither side's value", manifests(edit(text, "@old", "@new")), `want "db://u:***@old", got "db://u:***@new"`)
	g.update(manifests(text))
	g.expect("other values", manifests(edit(text, "hunter", "hunter7")), "")
	g.expect("the text around them counts", manifests(edit(text, "connect old", "connect new")), "connect new ***")
}

func TestAReportOfAnEarlierReleaseMayHoldACredential(t *testing.T) {
	const before = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {url: 'db://u:hunter2@old', password: hunter2}}"
	after := edit(before, "hunter2", "hunter3", "old", "new")
	g := newGolden(t)
	t.Setenv("LIVEDIFF_UPDATE", "1")
	reportOf(before, after, diff.Options{ShowSecrets: true})(t, g.path)
	t.Setenv("LIVEDIFF_UPDATE", "")
	g.expect("the same", reportOf(before, after, diff.Options{}), "")
	g.expect("another host", reportOf(before, edit(after, "new", "other"), diff.Options{}), "@other")
	g.update(reportOf(before, after, diff.Options{}))
}

func TestRules(t *testing.T) {
	rule := normalize.Rule{Ignore: []string{".metadata.annotations.built"}, Mask: []string{".data.token"}}
	const text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, annotations: {built: monday}}\ndata: {token: hunter2, mode: fast}\n"
	g := newGolden(t)
	g.update(manifests(text, rule))
	g.expect("ignored and masked values", manifests(edit(text, "monday", "friday", "hunter2", "hunter3"), rule), "")
	g.expect("other values", manifests(edit(text, "fast", "slow"), rule), ".data.mode")
	g.expect("a bad rule", manifests(text, normalize.Rule{Ignore: []string{".a["}}), "cannot compare")
}

func TestBadObjects(t *testing.T) {
	g := newGolden(t)
	g.update(manifests(web))
	for reason, objects := range map[string][]*unstructured.Unstructured{"none": nil, "nil": {nil}, "no kind": {{}}} {
		g.expect(reason, func(t testing.TB, path string) {
			t.Helper()
			difftest.Objects(t, path, objects, difftest.Options{})
		}, "cannot compare")
	}
}

func reportOf(before, after string, options diff.Options) checker {
	return func(t testing.TB, path string) {
		t.Helper()
		options.Mode = diff.Manifests
		differ, err := diff.New(options)
		if err != nil {
			t.Fatal(err)
		}
		difftest.Report(t, path, differ.CompareAll(parse(t, after), diff.View{Objects: parse(t, before)}))
	}
}

func TestReport(t *testing.T) {
	after := edit(both, "web:1", "web:2", "hunter2", "hunter3")
	same := reportOf(both, after, diff.Options{})
	g := newGolden(t)
	written := g.update(reportOf(both, after, diff.Options{
		ShowSecrets: true,
		Locate:      func(*unstructured.Unstructured, string) diff.Position { return diff.Position{File: "scratch"} },
	}))
	if strings.Contains(written, "scratch") {
		t.Error("a position, which may be in a temporary folder, was written")
	}
	g.expect("the same report", same, "")
	g.expect("another value", reportOf(both, edit(after, "web:2", "web:3"), diff.Options{}),
		`Deployment.apps shop/web: .spec.template.spec.containers[name="app"].image: got replace from "web:1" to "web:3"`)
	g.expect("a Secret that no longer changes", reportOf(both, edit(both, "web:1", "web:2"), diff.Options{}), "Secret shop/db: got status InSync")
	g.expect("a nil report", func(t testing.TB, path string) { t.Helper(); difftest.Report(t, path, nil) }, "nil")

	g.write("\ufeff" + edit(written, `"op":`, `"later": [1], "op":`, `"restartsPods"`, `"gone"`, `"pointer"`, `"other"`, "\n", "\r\n"))
	g.expect("keys that one release has and another lacks", same, "")
	g.write(edit(written, `"***"`, `"hunter2"`))
	g.expect("a file with a Secret's value", same, "holds a secret value")
	g.write(`{"version": 2, "a": "hunter2"}`)
	g.expect("another version", same, "version 1")
}
