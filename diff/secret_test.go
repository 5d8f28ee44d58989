package diff_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/normalize"
	"github.com/livediff/livediff/schema"
)

// planted is valid base64, and whole groups of it stay recognizable when it is encoded.
const planted = "hunter2hunt3"

func expectNoSecret(t testing.TB, what, output string) {
	t.Helper()
	for _, form := range []string{planted, base64.StdEncoding.EncodeToString([]byte(planted))} {
		if i := strings.Index(output, form); i >= 0 {
			t.Errorf("%s shows a secret: ...%s", what, output[max(0, i-120):i+len(form)])
		}
	}
}

// expectKeptSecret compares a and b both ways and alone, in all modes.
func expectKeptSecret(t *testing.T, options diff.Options, a, b *object) {
	t.Helper()
	for _, mode := range []diff.Mode{diff.ClientSide, diff.ServerSide, diff.Manifests} {
		options.Mode, options.Strict = mode, mode == diff.ServerSide
		for _, sides := range [][2]*object{{a, b}, {b, a}, {a, a}, {a, nil}, {nil, a}} {
			result, _ := newDiffer(options).Compare(sides[0], sides[1])
			if expectNoSecret(t, string(mode), maskedOutput(result)); t.Failed() {
				return
			}
		}
	}
	for _, result := range newDiffer(options).CompareAll([]*object{a, b}, diff.View{Objects: []*object{b, a}}).Results {
		expectNoSecret(t, "duplicates", maskedOutput(result))
	}
	normalized, err := normalize.Object(a, normalize.Options{Rules: options.Rules, MaskSecrets: true})
	expectNoSecret(t, "normalize.Object", fmt.Sprint(normalized, err))
}

func TestSecretValuesStayOutOfAllOutput(t *testing.T) {
	const record = `metadata: {annotations: {` + lastAppliedKey + `: `
	for reason, text := range map[string]string{
		"data":                       `data: {a: $}`,
		"stringData":                 `stringData: {a: $}`,
		"data that is not base64":    `data: {a: "$!"}`,
		"data as a string":           `data: $`,
		"data as a list":             `data: [{name: $}]`,
		"stringData as a list":       `stringData: [$]`,
		"a value that is a map":      `stringData: {a: {b: $}}`,
		"a value that is a list":     `data: {a: [$]}`,
		"a misspelled field":         `stringdata: {a: $}`,
		"a misspelled list":          `Data: [{name: $}, {name: b}]`,
		"a key indented too little":  `password: $`,
		"data indented too far":      `metadata: {data: {a: $}}`,
		"data under spec":            `spec: {data: {a: $}}`,
		"last-applied":               record + `'{"data":{"a":"$"}}'}}`,
		"last-applied, unparseable":  record + `'{"data":{"a":$'}}`,
		"last-applied, as a map":     record + `{data: {a: $}}}}`,
		"last-applied, with a list":  record + `'{"data":["$"],"stringData":"$"}'}}`,
		"another tool's copy":        `metadata: {annotations: {example.com/copy: '{"stringData":{"a":"$"}}'}}`,
		"a token's annotation":       `metadata: {annotations: {openshift.io/token-secret.value: $}}`,
		"an unknown version":         `{apiVersion: v2, data: {a: $}}`,
		"the core group spelled out": `{apiVersion: core/v1, data: {a: $}}`,
		"a value beside SOPS":        `{stringData: {a: $, b: "ENC[x]"}, sops: {mac: x}}`,
	} {
		t.Run(reason, func(t *testing.T) {
			holder, other := build(secret, strings.ReplaceAll(text, "$", planted)), build(secret, `data: {a: eA==}`)
			other.SetAPIVersion(holder.GetAPIVersion())
			expectKeptSecret(t, diff.Options{}, holder, other)
			for _, rule := range []string{`ignore: [/data, /stringData, /metadata]`, `defaults: {.data.a: eA==}`, `types: {.data.a: Quantity, .stringData: core/v1/PodSpec}`, `unordered: [/*]`} {
				expectKeptSecret(t, withRules(`[{`+rule+`}]`), holder, other)
			}
		})
	}
}

func TestMaskedValuesStayOutOfAllOutput(t *testing.T) {
	for _, c := range []struct{ reason, kind, rule, holder, other string }{
		{"a field", configMap, `mask: [.data.a]`, `data: {a: $}`, `data: {a: x}`},
		{"a field whose parent is new", gadget, `mask: [.spec.a.b]`, `spec: {a: {b: $}}`, ``},
		{"a field whose parent changes form", gadget, `mask: [.spec.a.b]`, `spec: {a: {b: $}}`, `spec: {a: 1}`},
		{"a field of a new item", deployment, `mask: ['` + app + `.env[name="A"].value']`, containers(`{name: app, env: [{name: A, value: $}]}`), containers(`{name: b}`)},
		{"the names in a masked list", deployment, `mask: ['` + app + `.env']`, containers(`{name: app, env: [{name: $, typo: 1}, {name: B}]}`), containers(`{name: app, env: [{name: B}, {name: $, value: x}]}`)},
		{"a masked key", deployment, `mask: ['` + app + `.env[*].name']`, containers(`{name: app, env: [{name: $, typo: 1}, {name: B}]}`), containers(`{name: app, env: [{name: B}, {name: $, value: x}]}`)},
		{"an item that moves to the masked index", gadget, `mask: [".spec.args[1]"]`, `spec: {args: [a, $]}`, `spec: {args: [b]}`},
		{"an item that follows a new one", gadget, `mask: [".spec.l[1].v"]`, `spec: {l: [{name: a}, {name: b, v: $}]}`, `spec: {l: [{name: b, v: x}]}`},
		{"an item of a reordered set", gadget, `mask: [".spec.l[type=a].v"], unordered: [.spec.l]`, `spec: {l: [{type: a, v: $}, {type: b}]}`, `spec: {l: [{type: b}, {type: a, v: $}]}`},
		{"a field that a type respells or copies", gadget, `mask: [.spec.s.stringData], types: {.spec.s: core/v1/Secret}`, `spec: {s: {stringData: {a: $}}}`, `spec: {s: {}}`},
		{"a field of an item that is renamed", gadget, `mask: [".spec.l[name=a].v"]`, `spec: {l: [{name: a, v: $}, {}]}`, `spec: {l: [{name: b, v: x}, {}]}`},
		{"an object that only live's labels select", configMap, `match: {labels: {secret: "yes"}}, mask: [.data]`, `{metadata: {labels: {secret: "yes"}}, data: {a: $}}`, `data: {a: x}`},
		{"a field that health quotes", pod, `mask: [.status.message]`, `status: {phase: Failed, message: $}`, ``},
		{"a field that is also ignored", configMap, `mask: [.data.a], ignore: [.data]`, `data: {a: $}`, `data: {a: x}`},
		{"a field that is also retyped", gadget, `mask: [.spec.p.hostname], types: {.spec.p: core/v1/PodSpec}`, `spec: {p: {hostname: $}}`, `spec: {p: {}}`},
		{"a Secret inside another object", gadget, ``, `spec: {resources: [{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: $}}]}`, `spec: {resources: []}`},
	} {
		t.Run(c.reason, func(t *testing.T) {
			plant := func(text string) *object { return build(c.kind, strings.ReplaceAll(text, "$", planted)) }
			expectKeptSecret(t, withRules(`[{`+c.rule+`}]`), withRecord(plant(c.holder), plant(c.holder)), plant(c.other))
		})
	}
}

func TestNoVerbPrintsASecret(t *testing.T) {
	result := mustCompare(t, diff.Options{}, build(secret, `stringData: {a: `+planted+`}`), build(secret, ""))
	failed, _ := diff.Compare(build(secret, `data: `+planted), build(secret, ""))
	// A verb that does not fit makes fmt follow unexported pointers.
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q"} {
		expectNoSecret(t, verb, fmt.Sprintf(verb+verb+verb+verb, result, *result, failed, failed.Err))
	}
}

func TestCallersFunctionsLeakNoSecret(t *testing.T) {
	quote := func(obj *object) string { return fmt.Sprint(obj) }
	for reason, options := range map[string]diff.Options{
		"an error":    {Rules: []normalize.Rule{{IgnoreFunc: func(obj *object) ([]string, error) { return nil, errors.New(quote(obj)) }}}},
		"a bad path":  {Rules: []normalize.Rule{{IgnoreFunc: func(obj *object) ([]string, error) { return []string{quote(obj)}, nil }}}},
		"a panic":     {Rules: []normalize.Rule{{IgnoreFunc: func(obj *object) ([]string, error) { panic(quote(obj)) }}}},
		"in a policy": {Policy: func(desired, live *object) diff.Policy { panic(quote(desired) + quote(live)) }},
		"in a check":  {Health: []health.Func{func(obj *object) (health.Result, bool) { panic(quote(obj)) }}},
	} {
		t.Run(reason, func(t *testing.T) {
			expectKeptSecret(t, options, build(secret, `data: {a: `+planted+`}`), build(secret, ""))
			expectKeptSecret(t, options, build(gadget, `spec: {kind: Secret, data: {a: `+planted+`}}`), build(gadget, ""))
		})
	}
}

func TestSecretChangeIsShownMasked(t *testing.T) {
	desired, live := build(secret, `data: {a: `+planted+`, b: eA==}`), build(secret, `data: {a: eA==, b: eA==}`)
	result := mustCompare(t, diff.Options{}, desired, live)
	change := result.Changes[0]
	expect(t, "the change", []any{".data.a", "***", "***", true}, []any{change.Path.String(), change.From, change.To, change.Masked})
	before, after := result.BeforeAfter()
	expect(t, "before and after", []any{fields{"a": "*** (before)", "b": "***"}, fields{"a": "*** (after)", "b": "***"}}, []any{before["data"], after["data"]})
	expect(t, "the patch, which is real", `{"data":{"a":"`+planted+`"}}`, string(must(result.MergePatch())))
	expect(t, "with ShowSecrets", any(planted), mustCompare(t, diff.Options{ShowSecrets: true}, desired, live).Changes[0].To)
}

func TestAPasswordOfACRDIsFollowed(t *testing.T) {
	crd := func(format string) *object {
		return parse(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: logins.example.com},
spec: {group: example.com, names: {kind: Login, plural: logins}, scope: Namespaced, versions: [{name: v1, served: true, storage: true,
schema: {openAPIV3Schema: {type: object, properties: {note: {type: string}, pin: {type: string, format: ` + format + `}}}}}]}}`)
	}
	login := func(fields string) *object {
		return parse(`{apiVersion: example.com/v1, kind: Login, metadata: {name: a, namespace: a}, ` + strings.ReplaceAll(fields, "$", planted) + `}`)
	}
	options := diff.Options{Schemas: must(schema.Builtin().WithCRDs(crd("password")))}
	for _, live := range []*object{nil, login(`pin: $, note: a`), login(`pin: other`)} {
		expectNoSecret(t, "a pair alone", maskedOutput(mustCompare(t, options, login(`pin: $, note: is $`), live)))
	}
	desired := []*object{crd("byte"), login(`pin: other`), build(configMap, `data: {a: `+planted+`}`)}
	for _, result := range newDiffer(diff.Options{}).CompareAll(desired, diff.View{Objects: []*object{crd("password"), login(`pin: $`)}}).Results {
		expectNoSecret(t, "a deploy that drops the format", maskedOutput(result))
	}
}
