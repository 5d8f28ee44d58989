package config_test

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/config"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/normalize"
)

const everyKey = `version: 1
namespace: shop
fieldManager: flux
strict: yes
recommended: false
include:
- groups: ["", "*.example.com"]
exclude:
- {kinds: [Job], namespaces: [tmp-*], names: ["a?"], labels: {tier: "1"}}
rules:
- name: all
  match: {kinds: [Widget]}
  ignore: [/spec/a, '.spec.b[name="x"]']
  ignoreManagers: [kube-*]
  unordered: [.spec.c]
  defaults: {.spec.big: 9007199254740993, .spec.mode: 0644, .spec.tls: {enabled: off, since: 2024-01-01}}
  types: {.spec.size: Quantity}
  mask: [.spec.token]
  optional: true
- preset: set-order
`

var everyOption = diff.Options{
	Namespace: "shop", FieldManager: "flux", Strict: true, NoRecommended: true,
	Include: []normalize.Selector{{Groups: []string{"", "*.example.com"}}},
	Exclude: []normalize.Selector{{Kinds: []string{"Job"}, Namespaces: []string{"tmp-*"}, Names: []string{"a?"}, Labels: map[string]string{"tier": "1"}}},
	Rules: []normalize.Rule{{
		Name: "all", Match: normalize.Selector{Kinds: []string{"Widget"}},
		Ignore: []string{"/spec/a", `.spec.b[name="x"]`}, IgnoreManagers: []string{"kube-*"}, Unordered: []string{".spec.c"},
		Defaults: map[string]any{
			".spec.big": int64(9007199254740993), ".spec.mode": int64(420),
			".spec.tls": map[string]any{"enabled": false, "since": "2024-01-01"},
		},
		Types: map[string]string{".spec.size": "Quantity"}, Mask: []string{".spec.token"}, Optional: true,
	}, {Preset: "set-order"}},
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func encodings(text string) map[string]string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	return map[string]string{
		"plain":             text,
		"no final newline":  strings.TrimSuffix(text, "\n"),
		"CRLF and a BOM":    "\ufeff" + crlf,
		"PowerShell UTF-16": inUTF16(crlf, binary.LittleEndian),
		"big-endian UTF-16": inUTF16(text, binary.BigEndian),
		"document markers":  "%YAML 1.1\n# rules\n--- # start\n" + text + "...\n---\n# end\n",
	}
}

func TestEveryKeyInEveryEncoding(t *testing.T) {
	texts := encodings(everyKey)
	asJSON, err := json.MarshalIndent(map[string]any{
		"version": 1, "namespace": "shop", "fieldManager": "flux", "strict": true, "recommended": false,
		"include": everyOption.Include, "exclude": everyOption.Exclude, "rules": everyOption.Rules,
	}, "", "\t")
	if err != nil {
		t.Fatal(err)
	}
	texts["the JSON form of the Go types"] = string(asJSON)
	for name, text := range texts {
		got, err := config.Parse("f", []byte(text))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if d := cmp.Diff(everyOption, got); d != "" {
			t.Errorf("%s must mean what it does to kubectl (-want +got):\n%s", name, d)
		}
	}
}

func TestAcceptedForms(t *testing.T) {
	jobs := normalize.Selector{Kinds: []string{"Job"}}
	for _, c := range []struct {
		reason, text string
		want         diff.Options
	}{
		{"the version alone changes nothing", "version: 1", diff.Options{}},
		{"keys whose items are commented out are absent", "version: 1\nrules:\n# - x\nhealth:\nrecommended:\n", diff.Options{}},
		{"YAML has line breaks beyond ASCII", "version: 1\u0085strict: true", diff.Options{Strict: true}},
		{"JSON has escapes that YAML lacks", `{"version": 1, "namespace": "a\/b"}`, diff.Options{Namespace: "a/b"}},
		{"anchors and merges work", "version: 1\nrules:\n- &r {match: {kinds: [Job]}, ignore: [/a]}\n- <<: *r\n  ignore: [/b]\n",
			diff.Options{Rules: []normalize.Rule{{Match: jobs, Ignore: []string{"/a"}}, {Match: jobs, Ignore: []string{"/b"}}}}},
		{"a block keeps its text", "version: 1\nrules:\n- defaults:\n    .a: |+\n      x\n\n      ---\n       y\n\n",
			diff.Options{Rules: []normalize.Rule{{Defaults: map[string]any{".a": "x\n\n---\n y\n\n"}}}}},
	} {
		got, err := config.Parse("f", []byte(c.text))
		if d := cmp.Diff(c.want, got); err != nil || d != "" {
			t.Errorf("%s: %v (-want +got):\n%s", c.reason, err, d)
		}
	}
}

func aliasBomb() string {
	text := "version: 1\nrules:\n- defaults:\n    .a0: &a0 [x, x]\n"
	for i := 1; i < 60; i++ {
		text += fmt.Sprintf("    .a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	return text
}

func TestRefusals(t *testing.T) {
	const head, rule = "version: 1\n", "version: 1\nrules:\n- ignore: [/a]\n- "
	for _, c := range []struct{ reason, text, at, want string }{
		{"an empty file", "", "f:1:1", `"version: 1" is missing`},
		{"no version", "rules: []", "f:1:1", `"version: 1" is missing`},
		{"a newer version explains unknown keys", "a: 1\nversion: 2", "f:2:1", "version 2 needs a newer livediff"},
		{"a quoted version", `version: "1"`, "f:1:1", "the number 1"},
		{"a bare list", "- ignore: [/a]", "f:1:1", "expected a map"},
		{"a typo at the top", head + "rulse: []", "f:2:1", `did you mean "rules"?`},
		{"the case of a key", head + "fieldmanager: a", "f:2:1", `did you mean "fieldManager"?`},
		{"a key of an object", head + "kind: Rules", "f:2:1", `unknown key "kind" in the file: expected one of version, rules`},
		{"Argo CD's key", rule + "jsonPointers: [/a]", "f:4:3", `in rules[1]: did you mean "ignore"?`},
		{"a selector outside match", rule + "kinds: [a]", "f:4:3", `did you mean "match"?`},
		{"a field that only Go has", rule + `"": 1`, "f:4:3", `unknown key ""`},
		{"a typo in a selector", head + "exclude:\n- name: [a]", "f:3:3", `did you mean "names"?`},
		{"a string for a list", rule + "ignore: /a", "f:4:3", `rules[1].ignore must be a list, not a string: start each item with "- "`},
		{"a map for a list", head + "rules: {name: a}", "f:2:1", "rules must be a list, not a map"},
		{"a YAML 1.1 boolean for a name", rule + "match: {names: [a, no]}", "f:4:22", "not a boolean: put it in quotes"},
		{"a number for a label", rule + "match: {labels: {a/b: 1}}", "f:4:20", `labels["a/b"] must be a string`},
		{"an empty item", rule, "f:4:2", "rules[1] must be a map, not null"},
		{"text for a boolean", head + `strict: "true"`, "f:2:1", "true or false"},
		{"a selector that excludes everything", head + "exclude:\n- kinds:", "f:3:3", "selects every object"},
		{"a repeated key", rule + "ignore: [/a]\n  ignore: [/b]", "f:5:3", "repeated"},
		{"a second document", head + "---\nrules: []", "f:3:1", "one YAML document"},
		{"a bad path", rule + "ignore:\n  - /a\n  - spec.a", "f:6:5", "a path starts with"},
		{"a bad mask", rule + "mask: ['.a[']", "f:4:10", "mask"},
		{"a bad path in defaults", rule + "defaults:\n    .a: 1\n    b/c: hunter2", "f:6:5", "a path starts with"},
		{"an unknown type", rule + "types:\n    /a/b: core/v1/Nothing", "f:5:5", "core/v1/Nothing"},
		{"an unknown preset", rule + "name: a\n  preset: nothing", "f:5:3", "nothing"},
		{"a bad health rule", head + "health:\n- match: {kinds: [A]}\n  verdict: []", "f:4:3", "verdict"},
		{"bad syntax", head + "namespace: *hunter2", "f:", "invalid YAML"},
		{"a tab", head + "rules:\n\t- hunter2", "f:3:", "tab"},
		{"an alias bomb", aliasBomb(), "f:", "aliases"},
		{"an alias cycle", head + "rules: &a [*a]", "f:", "alias"},
		{"deep nesting", rule + "defaults: {.a: " + strings.Repeat("[", 500) + strings.Repeat("]", 500) + "}", "f:4:", "nested deeper"},
		{"a huge file", head + strings.Repeat("#", 4<<20), "f:", "larger than 4 MiB"},
	} {
		_, err := config.Parse("f", []byte(c.text))
		if got := fmt.Sprint(err); !strings.HasPrefix(got, c.at) || !strings.Contains(got, c.want) || strings.Contains(got, "hunter2") {
			t.Errorf("%s: got %q, want %q at %s and no value", c.reason, got, c.want, c.at)
		}
	}
}

func object(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	set, err := manifest.Read("object", strings.NewReader(text), manifest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return set.Objects[0]
}

func TestFileDrivesAComparison(t *testing.T) {
	const widget = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, "
	for name, text := range encodings(`version: 1
rules:
- ignore: [.spec.replicas]
  defaults: {.spec.port: 80}
health:
- match: {kinds: [Widget]}
  verdicts:
  - Degraded: {field: .status.gear, is: [Jammed]}
`) {
		opts, err := config.Parse("f", []byte(text))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		differ, err := diff.New(opts)
		if err != nil {
			t.Fatal(err)
		}
		result, err := differ.Compare(object(t, widget+"spec: {replicas: 1, port: 80}}"), object(t, widget+"spec: {replicas: 2}, status: {gear: Jammed}}"))
		if err != nil {
			t.Fatal(err)
		}
		if result.Status != diff.InSync || result.Health.Status != health.Degraded {
			t.Errorf("%s: got %s and %s; the file's rules must give InSync and Degraded", name, result.Status, result.Health.Status)
		}
	}
}

func TestLoadFailures(t *testing.T) {
	if _, err := config.Load(filepath.Join(t.TempDir(), "absent")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v; a caller must be able to tell that the default file is absent", err)
	}
	if dir := t.TempDir(); !strings.Contains(fmt.Sprint(config.Load(dir)), dir) {
		t.Error("the error for a folder must name it")
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range encodings(everyKey) {
		f.Add([]byte(text))
	}
	f.Add([]byte(aliasBomb()))
	f.Add([]byte("version: 1\nhealth:\n- match: {kinds: [A]}\n  verdicts: [Healthy: otherwise]\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		opts, err := config.Parse("f", text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "f:") {
				t.Fatalf("the error must name the file: %v", err)
			}
			return
		}
		if _, err := diff.New(opts); err != nil {
			t.Fatalf("what Parse accepts, New must: %v", err)
		}
	})
}
