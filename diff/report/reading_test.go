package report_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/diff/report"
)

// between compares two renders, each given as one document a line.
func between(t testing.TB, opts diff.Options, before, after []string) *diff.Report {
	t.Helper()
	var sides [2]*manifest.Set
	for i, documents := range [][]string{before, after} {
		var err error
		if sides[i], err = manifest.Read("app.yaml", strings.NewReader(strings.Join(documents, "\n---\n")), manifest.Options{AllowEmpty: true}); err != nil {
			t.Fatal(err)
		}
	}
	opts.Mode, opts.Locate = diff.Manifests, sides[1].Locate
	return compare(t, opts, sides[1].Objects, sides[0].Objects)
}

func object(kind, metadata, rest string) string {
	apiVersion, kind, _ := strings.Cut(kind, " ")
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}", apiVersion, kind, metadata, rest)
}

func workload(name, container string) string {
	return object("apps/v1 Deployment", name, fmt.Sprintf(
		"spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: %s, %s}]}}}", name, container))
}

func crd(properties string) string {
	return object("apiextensions.k8s.io/v1 CustomResourceDefinition", "gears.example.com",
		"spec: {group: example.com, scope: Namespaced, names: {kind: Gear, plural: gears}, versions: [{name: v1, served: true, storage: true, "+
			"schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {"+properties+"}}}}}}]}")
}

func expectNone(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(got, part) {
			t.Errorf("want no %q:\n%s", part, got)
		}
	}
}

func TestTheMostSevereComesFirst(t *testing.T) {
	render := func(v string) []string {
		return []string{
			object("v1 ConfigMap", "labelled, labels: {v: "+v+"}", ""),
			crd("size: {type: string, default: " + v + "}"),
			object("v1 ConfigMap", "settings", "data: {level: "+v+"}"),
			object("example.com/v1 Database", "operated", "spec: {image: "+v+"}"),
			workload("web", "image: shop, args: ["+v+"]"),
			object("v1 Secret", "frozen", "type: "+v),
		}
	}
	r := between(t, diff.Options{}, append(render("a"), object("v1 ServiceAccount", "gone", "")), render("b"))
	for _, format := range []report.Format{report.Text, report.Summary, report.Markdown, report.Unified, report.GitHub, report.SARIF} {
		got := write(t, r, report.Options{Format: format})
		if format == report.Markdown {
			_, got, _ = strings.Cut(got, "<details")
		}
		expectInOrder(t, got, " frozen", " gone", " web", " operated", " settings", " gears.example.com", " labelled")
	}
}

func TestSharedChangeIsShownOnce(t *testing.T) {
	render := func(version string) (documents []string) {
		for i := range 20 {
			documents = append(documents, object("v1 ConfigMap", fmt.Sprint("files-", i, ", labels: {chart: shop-", version, "}"), ""),
				workload(fmt.Sprint("web-", i), "image: shop:"+version))
		}
		return documents
	}
	r := between(t, diff.Options{}, render("1"), render("2"))
	for _, format := range []report.Format{report.Text, report.GitHub} {
		got := write(t, r, report.Options{Format: format})
		if strings.Count(got, "shop-2") != 1 || strings.Count(got, "shop:2") != 1 {
			t.Errorf("%s must show each change once:\n%s", format, got)
		}
		expectInOrder(t, got, "20 objects", "containers[*].image", "web-19", "20 objects", ".labels.chart")
	}
	for _, format := range []report.Format{report.JSON, report.SARIF, report.Summary, report.Unified, report.JUnit} {
		if n := strings.Count(write(t, r, report.Options{Format: format}), "shop-2"); n != 20 {
			t.Errorf("%s must keep the change with each object, but has it %d times", format, n)
		}
	}
}

func TestHiddenValuesAreNotCalledAlike(t *testing.T) {
	var before, after []string
	for i := range 3 {
		before = append(before, object("v1 Secret", fmt.Sprint("key-", i), "stringData: {token: first-token}"))
		after = append(after, object("v1 Secret", fmt.Sprint("key-", i), fmt.Sprint("stringData: {token: second-token-", i, "}")))
	}
	expectNone(t, write(t, between(t, diff.Options{}, before, after), report.Options{}), "alike", "-token")
}

func TestRenameReadsAsOne(t *testing.T) {
	render := func(name, level string) []string {
		return []string{object("v1 ConfigMap", name, "data: {level: "+level+"}"), workload("web", "image: shop, envFrom: [{configMapRef: {name: "+name+"}}]")}
	}
	r := between(t, diff.Options{}, render("app-2222222222", "info"), render("app-4444444444", "debug"))
	for _, format := range report.Formats() {
		got := write(t, r, report.Options{Format: format})
		expectInOrder(t, got, "app-2222222222", "debug")
		expectNone(t, got, "DELETED", "would be created", "::error")
	}
	expectInOrder(t, write(t, r, report.Options{}), "1 to rename", "ConfigMap app-4444444444", "Deployment.apps web")

	service := func(name string) []string {
		return []string{object("v1 Service", name, "spec: {selector: {app: a}, ports: [{port: 80}]}")}
	}
	expectInOrder(t, write(t, between(t, diff.Options{}, service("web"), service("shop")), report.Options{}),
		"Caution: 1 rename by deletion", "Service shop would be renamed from web, which deletes that")
}

func TestStringsAreReadByStructure(t *testing.T) {
	padding := strings.Repeat("x", 300)
	for _, test := range []struct {
		reason, from, to string
		want             []string
	}{
		{
			"each edit of a long JSON line shows", `{"a":1,"pad":"` + padding + `","z":{"y":9007199254740992}}`, `{"a":2,"pad":"` + padding + `","z":{"y":9007199254740993}}`,
			[]string{"(as JSON)", ".a: 1 -> 2", ".z.y: 9007199254740992 -> 9007199254740993"},
		},
		{"YAML is compared whatever its order", "a: 1\nb: {c: x}\n", "b:\n  c: z\na: 1\n", []string{"(as YAML)", `.b.c: "x" -> "z"`}},
		{"a scalar is as written", "v: 1.10\nok: yes\n", "v: 1.1\nok: true\n", []string{`.ok: "yes" -> true`, `.v: "1.10" -> 1.1`}},
		{"a comment does not change unseen", "a: 1\nb: 2 # two\n", "a: 3\nb: 2 # three\n", []string{".a: 1 -> 3", "comments change too"}},
		{"the same content gets a line diff", "a: 1\nb: 2\n", "b: 2\na: 1\n", []string{"the same YAML, written differently", "+ "}},
		{"so do aliases", "a: &x 1\nb: *x\n", "a: &x 2\nb: *x\n", []string{"- a: &x 1", "+ a: &x 2"}},
		{"and repeated keys", "a: 1\na: 2\n", "a: 3\na: 2\n", []string{"- a: 1", "+ a: 3"}},
		{"and a file that breaks", "a: 1\nb: 2\n", "a: 1\nb: [\n", []string{"- b: 2", "+ b: ["}},
		{
			"an item is named, and a repeat counted", `[{"title":"CPU","v":1,"max":5},{"title":"a","v":1},{"title":"b","v":1}]`,
			`[{"title":"CPU","v":2,"max":6},{"title":"a","v":2},{"title":"b","v":2}]`, []string{"[0].max: 5 -> 6  (title: CPU)", "[*].v: 1 -> 2  (3 times)"},
		},
		{"each edit of a long plain line shows", "a=1," + padding + ",b=1", "a=2," + padding + ",b=3", []string{"- a=1", "b=1", "+ a=2", "b=3"}},
		{"trailing spaces show", "one\ntwo\n", "one \t\ntwo\n", []string{`+ one·\t`}},
	} {
		t.Run(test.reason, func(t *testing.T) {
			got := write(t, rewrite(t, test.from, test.to), report.Options{})
			expectInOrder(t, got, test.want...)
			expectNone(t, got, padding)
		})
	}
}

func FuzzChangedString(f *testing.F) {
	f.Add("a: 1\nb: [x, {c: d}]\n---\ne: f\n", "a: 2 # two\nb: []\n---\n")
	f.Add(`{"a": "{\"b\": 1}"}`, `{"a": "{\"b\": 2}"}`)
	f.Fuzz(func(t *testing.T, from, to string) {
		r := &diff.Report{Status: diff.OutOfSync, Results: []*diff.Result{{Status: diff.OutOfSync, Changes: []diff.Change{{Op: diff.Replace, From: from, To: to}}}}}
		if got := write(t, r, report.Options{}); strings.ContainsAny(got, "\x1b\r\x00") || strings.Contains(got, "no diff:") {
			t.Errorf("%q to %q gives %q", from, to, got)
		}
	})
}

func TestSchemaIsSummedUp(t *testing.T) {
	got := write(t, between(t, diff.Options{},
		[]string{crd("a: {type: string, description: old words}, b: {type: string, description: old words}, description: {type: string}")},
		[]string{crd("a: {type: string, description: new words, minLength: 1}, b: {type: string, description: new words, minLength: 1}, c: {type: string}")},
	), report.Options{})
	expectInOrder(t, got, "schema of v1: 4 changes and 2 descriptions", "- field .spec.description", "+ field .spec.c", ".spec.a and 1 other field: minLength 1")
	expectNone(t, got, "words", "openAPIV3Schema")
}

func TestNewObjectShowsItsMainFacts(t *testing.T) {
	many := strings.Repeat("{name: A, value: some long value}, ", 20)
	rules := strings.Repeat("{apiGroups: [''], resources: [pods], verbs: [get]}, ", 20)
	got := write(t, between(t, diff.Options{}, nil, []string{
		workload("web", "image: shop:2, ports: [{containerPort: 8080}], securityContext: {privileged: true}, env: ["+many+"]"),
		object("rbac.authorization.k8s.io/v1 ClusterRole", "wide", "rules: ["+rules+"{apiGroups: [''], resources: [secrets], verbs: [list]}]"),
	}), report.Options{})
	expectInOrder(t, got, "image: shop:2", "privileged: true", "port: 8080", "may list: secrets")
	expectNone(t, got, "some long value")
}

func TestShownSecretsAreDecoded(t *testing.T) {
	secret := func(text string) []string {
		return []string{object("v1 Secret", "db", "data: {file: "+base64.StdEncoding.EncodeToString([]byte(text))+", binary: "+
			base64.StdEncoding.EncodeToString([]byte("\xff"+text))+"}")}
	}
	before, after := secret("host=db\nport=5432\n"), secret("host=db\nport=6432\n")
	for _, format := range report.Formats() {
		shown := write(t, between(t, diff.Options{ShowSecrets: true}, before, after), report.Options{Format: format})
		if want := format != report.JSON && format != report.Summary; strings.Contains(shown, "port=6432") != want || strings.Contains(shown, `\xff`) {
			t.Errorf("%s: text, and only text, must be decoded, except in JSON:\n%s", format, shown)
		}
		expectNone(t, write(t, between(t, diff.Options{}, before, after), report.Options{Format: format}), "6432", "host=db")
	}
}

func TestHistoryPredictsNothing(t *testing.T) {
	child := func(name string) string {
		return object("v1 Pod", name+", ownerReferences: [{apiVersion: v1, kind: X, name: x, uid: u, controller: true}]", "spec: {containers: [{name: a, image: a}]}")
	}
	r := between(t, diff.Options{},
		[]string{workload("web", "image: a"), child("web-1"), object("v1 Secret", "key", "type: a"), object("v1 ServiceAccount", "gone", "")},
		[]string{workload("web", "image: b"), child("web-2"), object("v1 Secret", "key", "type: b")})
	for _, format := range report.Formats() {
		expectNone(t, strings.ReplaceAll(write(t, r, report.Options{Format: format, Wording: report.History}), "restarts-pods", ""), "would", "restarts pods")
	}
	expectInOrder(t, write(t, r, report.Options{Wording: report.History}),
		"Changed: 2 changed, 1 created, 2 deleted", "1 deletion;", "gone was DELETED", "key was REPLACED", "[restarted pods]", "web-1 was deleted")
}

func TestRefusalIsInEveryFormatAtItsLine(t *testing.T) {
	const service = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec:\n  ports:\n  - port: 80000"
	r := between(t, diff.Options{}, nil, []string{service, object("v1 ConfigMap", "sound", "")})
	for _, wording := range []report.Wording{report.Prediction, report.Validation} {
		for format, want := range map[report.Format][]string{
			report.Text: {"would be refused.\n", "REFUSED", ".port", "(line 6)"}, report.Markdown: {"would be refused.\n", "**", "REFUSED", ".port"},
			report.Summary: {"REFUSED", ".port"}, report.Unified: {"REFUSED", ".port"}, report.JUnit: {`type="Refused"`, ".port"},
			report.GitHub: {"::error file=app.yaml,line=6,", ".port"}, report.SARIF: {`"ruleId": "refused/`, `"error"`, `"startLine": 6`},
		} {
			got := write(t, r, report.Options{Format: format, Wording: wording})
			if expectInOrder(t, got, want...); wording == report.Validation {
				expectNone(t, got, "created", `type="Missing"`)
			}
		}
	}
}

func TestWarningPointsAtItsField(t *testing.T) {
	r := between(t, diff.Options{}, nil, []string{"apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: a}\nspec:\n  minAvailable: 1"})
	path, err := diff.ParsePath(".spec.minAvailable")
	if err != nil {
		t.Fatal(err)
	}
	r.Results[0].Warnings = []diff.Warning{{Code: diff.WarnHandEdit, Path: path, Message: "planted"}}
	expectInOrder(t, write(t, r, report.Options{Format: report.GitHub}), "::notice file=app.yaml,line=5,", "planted")
}

func TestObjectsTakeTurnsInAnnotations(t *testing.T) {
	render := func(v string) []string {
		var keys strings.Builder
		for i := range 11 {
			fmt.Fprintf(&keys, "key%d: %s, ", i, v)
		}
		return []string{object("v1 ConfigMap", "busy", "data: {"+keys.String()+"}"), object("v1 ConfigMap", "calm", "data: {level: "+v+"}")}
	}
	lines := strings.Split(write(t, between(t, diff.Options{}, render("a"), render("b")), report.Options{Format: report.GitHub}), "\n")
	expectInOrder(t, lines[1]+lines[len(lines)-2], "calm", "first 10 of 12 warnings")
}

func TestUnknownObjectDoesNotFailTheSARIFRun(t *testing.T) {
	r := &diff.Report{Status: diff.Unknown, Results: []*diff.Result{{Key: diff.Key{Kind: "Gear", Name: "a"}, Status: diff.Unknown, Err: io.EOF}}}
	expectInOrder(t, write(t, r, report.Options{Format: report.SARIF}), `"executionSuccessful": true`, `"ruleId": "unknown"`)
}

func TestFindingsAreInEveryFormat(t *testing.T) {
	opts := report.Options{Tool: "shoplint", Findings: []report.Finding{
		{Rule: "no-latest", Level: report.LevelError, Message: "pin the tag", Position: diff.Position{File: "web.yaml", Line: 9}},
	}}
	for _, r := range []*diff.Report{{}, rewrite(t, "a", "b")} {
		for _, opts.Format = range report.Formats() {
			got := write(t, r, opts)
			for _, want := range []string{"shoplint", "no-latest", "pin the tag", "web.yaml"} {
				expectInOrder(t, got, want)
			}
			if (opts.Format == report.JSON || opts.Format == report.SARIF) && !json.Valid([]byte(got)) {
				t.Errorf("%s is not JSON:\n%s", opts.Format, got)
			}
		}
	}
	if report.Write(io.Discard, &diff.Report{}, report.Options{Findings: []report.Finding{{Rule: "a", Level: "fatal"}}}) == nil {
		t.Error("an unknown level must be an error")
	}
}

func TestCommonWarningIsOneNote(t *testing.T) {
	r := &diff.Report{Status: diff.InSync}
	for i := range 9 {
		r.Results = append(r.Results, &diff.Result{
			Key: diff.Key{Kind: "Secret", Name: fmt.Sprint("key-", i)}, Status: diff.InSync, Warnings: []diff.Warning{{Code: diff.WarnEncrypted, Message: "sealed"}},
		})
	}
	if got, want := write(t, r, report.Options{}), "In sync: 9 objects.\n\nNote: Secret key-0, key-1, key-2 and 6 more: sealed\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyOtherManagersAreNamed(t *testing.T) {
	r := &diff.Report{Status: diff.OutOfSync, Results: []*diff.Result{{
		Status: diff.OutOfSync, Mode: diff.ServerSide, Deployer: diff.Helm,
		Changes: []diff.Change{{Op: diff.Remove, From: "a", Manager: "helm"}, {Op: diff.Remove, From: "b", Manager: "an-operator"}},
	}}}
	got := write(t, r, report.Options{})
	expectInOrder(t, got, "Deployer: Helm.", "last set by an-operator")
	expectNone(t, got, "by helm")
}

func TestAFileShowsEveryChangeOfMeaning(t *testing.T) {
	for _, c := range []struct{ reason, from, to, want, unwanted string }{
		{"a number too large for a float", `{"id": 12345678901234567890, "a": 1}`, `{"id": 12345678901234567891, "a": 2}`, "12345678901234567891", "e+"},
		{"1.0 is 1", `{"scale": 1.0, "a": 1}`, `{"scale": 1, "a": 2}`, ".a: 1 -> 2", "1 -> 1"},
		{"quotes keep a version from being a number", "go: 1.10\na: 1\n", "go: '1.10'\na: 2\n", "+ go: '1.10'", "as YAML"},
		{"and a word from being a boolean", "land: 'no'\na: 1\n", "land: no\na: 2\n", "+ land: no", "as YAML"},
		{"other quotes mean nothing", "b: x\na: 1\n", "b: 'x'\na: 2\n", "as YAML", "'x'"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			got := write(t, rewrite(t, c.from, c.to), report.Options{})
			expectInOrder(t, got, c.want)
			expectNone(t, got, c.unwanted)
		})
	}
}

func TestOneLineSaysWhatChangesInAFile(t *testing.T) {
	for want, sides := range map[string][2]string{
		`.data.file: .a.b: 1 -> 2 (+1 change)`:   {"a: {b: 1}\nc: 1\n", "a: {b: 2}\nc: 2\n"},
		`.data.file: "b=1" -> "b=1·" (+2 lines)`: {"a=1\nb=1\nc=1\nd=1\n", "a=1\nb=1 \nc=1\nd=2\ne=1\n"},
		`.data.file: "b=1" removed`:              {"a=1\nb=1\nc=1\n", "a=1\nc=1\n"},
		`.data.file: "b=1" indented differently`: {"a=1\nb=1\n", "a=1\n  b=1\n"},
	} {
		expectInOrder(t, write(t, rewrite(t, sides[0], sides[1]), report.Options{Format: report.Summary}), want+"\n")
	}
}

func TestReferencesToARenamedObjectGoLastAndFold(t *testing.T) {
	render := func(name, v string) []string {
		var env []string
		for _, key := range []string{"A", "B", "C"} {
			env = append(env, fmt.Sprintf("{name: %s, valueFrom: {configMapKeyRef: {name: %s, key: k}}}", key, name))
		}
		return []string{object("v1 ConfigMap", name, "data: {k: "+v+"}"), workload("web", "image: shop, workingDir: /"+v+", env: ["+strings.Join(env, ", ")+"]")}
	}
	r := between(t, diff.Options{}, render("env-2222222222", "a"), render("env-4444444444", "b"))
	expectInOrder(t, write(t, r, report.Options{}), "renamed", "workingDir", "env[*].valueFrom", "3 times")
	expectInOrder(t, write(t, r, report.Options{Format: report.GitHub}), `env-2222222222%0A~ .data.k: "a" -> "b"`)
}

func TestANewNetworkPolicySaysWhoMayConnect(t *testing.T) {
	r := between(t, diff.Options{}, nil, []string{object("networking.k8s.io/v1 NetworkPolicy", "db", `spec: {
		podSelector: {matchLabels: {app: db}}, policyTypes: [Ingress, Egress], ingress: [
		{ports: [{port: 5432}], from: [{podSelector: {matchLabels: {app: web, tier: front}}}, {ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}]},
		{ports: [{port: 53, protocol: UDP}, {port: 9000, endPort: 9009}], from: [{namespaceSelector: {}, podSelector: {matchLabels: {app: monitoring-agent}}}]},
		{ports: [{port: metrics}]}, {from: [{podSelector: {}}]}, {from: [{podSelector: {}}], ports: [{port: 1}]}]}`)})
	expectInOrder(t, write(t, r, report.Options{}), "isolates: pods app=db", "ingress on 5432 from: pods app=web,tier=front", "10.0.0.0/8 except 10.1.0.0/16",
		"ingress on 53/UDP, 9000-9009 from: pods app=monitoring-agent in all namespaces", "ingress on metrics from: anywhere", "egress: none")
}
