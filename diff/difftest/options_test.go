package difftest_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/livediff/livediff/diff/difftest"
	"github.com/livediff/livediff/normalize"
)

func with(options difftest.Options, text string) checker {
	return func(t testing.TB, path string) {
		t.Helper()
		difftest.Manifests(t, path, []byte(text), options)
	}
}

func volatile(expressions ...string) (options difftest.Options) {
	for _, expression := range expressions {
		options.Volatile = append(options.Volatile, regexp.MustCompile(expression))
	}
	return options
}

func ExampleOptions_subset() {
	var t printingT
	// The file names only the memory, so the limit on pods does not count.
	rendered := []byte("{apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {memory: 2Gi, pods: 10}}}")
	difftest.Manifests(t, "testdata/quota.yaml", rendered, difftest.Options{Subset: true})
	// Output:
	// testdata/quota.yaml: the test's result differs from the golden file:
	//   ResourceQuota team: .spec.hard.memory: want "1Gi", got "2Gi"
}

func ExampleOptions_volatile() {
	var t printingT
	rendered := []byte("{apiVersion: v1, kind: ResourceQuota, metadata: {name: team-x7k2p}}")
	difftest.Manifests(t, "testdata/random-name.yaml", rendered, difftest.Options{
		Volatile: []*regexp.Regexp{regexp.MustCompile(`^team-(\w{5})$`), regexp.MustCompile(`[0-9a-f]{64}`)}, FailOnUnused: true,
	})
	// Output: testdata/random-name.yaml: the volatile expression [0-9a-f]{64} matched no text
}

func TestVolatile(t *testing.T) {
	const text = `apiVersion: v1
kind: ServiceAccount
metadata: {name: job-aaaaa, labels: {job-aaaaa: "yes"}, annotations: {note: run job-aaaaa}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: jobs}
subjects: [{kind: ServiceAccount, name: job-aaaaa}, {kind: ServiceAccount, name: job-m}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: job-aaaaa}
data: {token: hunter2}
`
	options := volatile(`job-([a-z]{5})\b`, `(aaaaa|zzzzz)`)
	options.Rules = []normalize.Rule{{Match: normalize.Selector{Names: []string{"job-?????"}}, Mask: []string{".data.token"}}}
	g := newGolden(t)
	if file := g.update(with(options, text)); !strings.Contains(file, "name: job-<volatile>\n") || strings.Contains(file, "aaaaa") {
		t.Errorf("the file is not steady:\n%s", file)
	}
	other := edit(text, "aaaaa", "zzzzz")
	g.expect("names, keys, references and the order of a set", with(options, other), "")
	g.expect("the text around it counts", with(options, edit(other, "run ", "stop ")), `got "stop job-<volatile>"`)
	g.expect("objects must stay apart", with(options, text+"---\n"+strings.Split(other, "---\n")[0]), "differ only by volatile text")
	g.expect("and so must keys", with(options, edit(text, `"yes"`, `"yes", job-bbbbb: "no"`)), "differ only by volatile text")
	g.expect("a nil expression", with(difftest.Options{Volatile: []*regexp.Regexp{nil}}, text), "is nil")
	if d := cmp.Diff(parse(t, text), parse(t, other), difftest.Equate(options)); d != "" {
		t.Errorf("Equate:\n%s", d)
	}
	if cmp.Equal(parse(t, secret), parse(t, edit(secret, "hunter2", "hunter3")), difftest.Equate(volatile("^aHVu.*"))) {
		t.Error("an expression that happens to match a secret hides its change")
	}
}

func TestStatusOnRequest(t *testing.T) {
	const text = web + "status: {replicas: 2, conditions: [{type: Ready, status: 'True', lastUpdateTime: monday}]}\n"
	options := difftest.Options{Status: true, FailOnUnused: true, Rules: []normalize.Rule{{Ignore: []string{".status.conditions[*].lastUpdateTime"}}}}
	g := newGolden(t)
	g.update(with(options, text))
	g.expect("a rule reaches into status", with(options, edit(text, "monday", "friday")), "")
	g.expect("a change", with(options, edit(text, "'True'", "'False'")), `.status.conditions[0].status: want "True", got "False"`)
	g.expect("no status", with(difftest.Options{Status: true}, web), ".status.replicas: want 2, got nothing")
	g.expect("unasked", manifests(web), "")
	if cmp.Equal(parse(t, text), parse(t, web), difftest.Equate(options)) {
		t.Error("Equate does not compare status")
	}
}

func TestSubset(t *testing.T) {
	got := edit(both, "      - name: app\n", "      - name: proxy\n      - name: app\n        args: [a, b]\n        ports: [{containerPort: 80, name: http}]\n",
		"  selector:", "  replicas: 3\n  selector:") + "---\n" + edit(web, "name: web", "name: api") + "  revisionHistoryLimit: 10\nstatus: {replicas: 2, readyReplicas: 1}\n"
	const head = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web, namespace: shop}\n"
	app := func(fields string) string {
		return head + "spec: {template: {spec: {containers: [{name: app, " + fields + "}]}}}"
	}
	g := newGolden(t)
	g.Setenv("LIVEDIFF_UPDATE", "1") // which must have no effect
	for _, c := range []struct{ reason, want, failure string }{
		{"only that the object exists", head, ""},
		{"one that does not", edit(head, "web", "shop"), "want this object, got nothing"},
		{"a field of one item", app("image: 'web:1', resources: {requests: {cpu: 500m}}"), ""},
		{"a wrong field", app("image: 'web:2'"), `image: want "web:2", got "web:1"`},
		{"an item that is not there", edit(app(""), "name: app", "name: other"), "-name: other"},
		{"a key that is left to its default", app("ports: [{containerPort: 80, name: https}]"), `want "https"`},
		{"a default that is written counts", head + "spec: {replicas: 1}", "want 1, got 3"},
		{"a list without keys is whole", app("args: [a]"), `got "b"`},
		{"a null that holds", app("command: null"), ""},
		{"a null that does not", app("ports: null"), "want nothing"},
		{"a null where a default is written", edit(head, "web", "api") + "spec: {minReadySeconds: null, revisionHistoryLimit: null}", "want nothing, got 10"},
		{"a null where only the server sets one", head + "spec: {revisionHistoryLimit: null}", ""},
		{"a null within an item", app("imagePullPolicy: null"), ""},
		{"a zero value that holds", app("tty: false"), ""},
		{"a Secret's key", edit(secret, "hunter2", "'***'"), ""},
		{"a key that it lacks", edit(secret, "password: hunter2", "token: '***'"), ".data.token"},
		{"part of status", edit(head, "web", "api") + "status: {replicas: 2}", ""},
		{"a wrong part", edit(head, "web", "api") + "status: {replicas: 1}", "want 1, got 2"},
	} {
		g.write(c.want)
		g.expect(c.reason, with(difftest.Options{Subset: true, Status: true}, got), c.failure)
	}
}

func TestARuleThatMatchesNothingIsReported(t *testing.T) {
	options := difftest.Options{Rules: []normalize.Rule{{Ignore: []string{".spec.replica", ".spec.replicas"}}}}
	g := newGolden(t)
	g.update(with(options, web))
	r := &recorder{TB: t}
	if with(options, web)(r, g.path); !strings.Contains(r.logs, ".spec.replica matched no field") || strings.Contains(r.logs, "replicas") {
		t.Errorf("got the log %q", r.logs)
	}
	options.FailOnUnused = true
	g.expect("on request it fails", with(options, web), ".spec.replica matched no field")
}

func TestFailuresShowLineDiffs(t *testing.T) {
	const text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {ini: \"1\\n2\\n3\\n4\\n5\\n6\\n\"}\n"
	g := newGolden(t)
	g.update(manifests(text))
	g.expect("text", manifests(edit(text, "5", "five")), ".data.ini: (-want +got)\n    @@ -2,5 +2,5 @@\n     2\n     3\n     4\n    -5\n    +five\n     6\n")
	g.update(manifests(web))
	g.expect("a long item", manifests(web+"      - {name: proxy, image: 'proxy:1'}\n"), "\n    +image: proxy:1\n")
}

func TestFailOnRefused(t *testing.T) {
	g, options := newGolden(t), difftest.Options{FailOnRefused: true}
	g.update(with(options, web))
	g.Setenv("LIVEDIFF_UPDATE", "1")
	g.expect("a refused manifest", with(options, web+"  replicas: -1\n"), "shop/web would be refused: .spec.replicas")
	g.Setenv("LIVEDIFF_UPDATE", "")
	g.expect("it is not written", with(options, web), "")
}

func TestDiff(t *testing.T) {
	env := web + "        env: [{name: DB_PASSWORD, value: hunter2}]\n"
	for _, c := range []struct{ want, got, text string }{
		{both, secret + "---\n" + edit(web, `"0.5"`, "500m"), ""},
		{both, edit(both, "hunter2", "hunter3"), "Secret shop/db: .data.password: a secret value differs"},
		{env, edit(env, "hunter2", "hunter3"), `Deployment.apps shop/web: .spec.template.spec.containers[name="app"].env[name="DB_PASSWORD"].value: a secret value differs`},
		{web, both, "Secret shop/db: want nothing, got this object"},
	} {
		if text, err := difftest.Diff(parse(t, c.want), parse(t, c.got), difftest.Options{}); err != nil || text != c.text {
			t.Errorf("got %q and %v, want %q", text, err, c.text)
		}
	}
}

func TestEquateFailsOnABadRule(t *testing.T) {
	options := difftest.Options{Rules: []normalize.Rule{{Ignore: []string{".spec[replicas"}}}}
	d := cmp.Diff(parse(t, both), parse(t, both), difftest.Equate(options))
	if noSecret(t, d); !strings.Contains(d, ".spec[replicas") {
		t.Errorf("the output must name the rule:\n%s", d)
	}
}
