package diff_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/normalize"
)

func ignoring(paths ...string) diff.Options {
	return diff.Options{Rules: []normalize.Rule{{Ignore: paths}}}
}

func TestIgnore(t *testing.T) {
	var stories []story
	for _, path := range []string{
		app + ".image", ".spec.template.spec.containers[*].image", ".spec.template.spec.containers[1].image", ".spec.template.spec.containers[name=app].image",
		"/spec/template/spec/containers/*/image", "/spec/template/spec/containers/1/image", "/spec/*/spec/containers/1/image",
	} {
		stories = append(stories, story{reason: path + " does not hide env", kind: deployment, options: ignoring(path),
			live: containers(`{name: mesh}, {name: app, image: "a:1", env: [{name: A, value: x}]}`), desired: containers(`{name: app, image: "a:2", env: [{name: A, value: z}]}`),
			changes: []string{"replace " + app + `.env[name="A"].value`}, dismissed: []string{"rule " + app + ".image"},
			patch: `[{op: replace, path: /spec/template/spec/containers/1/env/0/value, value: z}]`})
	}
	manifests := func(options diff.Options) diff.Options { options.Mode = diff.Manifests; return options }
	tell(t, append(stories, []story{
		{reason: "a filter picks one item", kind: deployment, options: ignoring(app + ".image"),
			live: containers(`{name: app, image: "a:1"}, {name: b, image: "b:1"}`), desired: containers(`{name: app, image: "a:2"}, {name: b, image: "b:2"}`),
			changes: []string{`replace .spec.template.spec.containers[name="b"].image`}},
		{reason: "a filter works on a list with no keys", kind: gadget, options: ignoring(`.spec.l[type="a"].v`),
			live: `spec: {l: [{type: a, v: 1}, {type: b, v: 1}]}`, desired: `spec: {l: [{type: a, v: 2}, {type: b, v: 2}]}`, changes: []string{"replace .spec.l[1].v"}},
		{reason: "an ignored item stays in the patch's result", kind: gadget, options: ignoring(`.spec.l[type="a"]`),
			live: `spec: {l: [{type: a}, {type: b, v: 1}]}`, desired: `spec: {l: [{type: b, v: 2}]}`, changes: []string{"replace .spec.l[1].v"}, patch: `[{op: replace, path: /spec/l/1/v, value: 2}]`},
		{reason: "a rule inside an item does not hide a new item", kind: deployment, options: ignoring(".spec.template.spec.containers[*].image"),
			live: containers(`{name: app}`), desired: containers(`{name: app}, {name: b, image: b}`), changes: []string{`add .spec.template.spec.containers[name="b"]`}},
		{reason: "an inserted item is ignored by its printed index", kind: gadget, options: ignoring(".spec.args[1]"), live: `spec: {args: [a, c]}`, desired: `spec: {args: [a, b, c]}`},
		{reason: "the only annotation, added, leaves no empty parent", kind: configMap, options: ignoring("/metadata/annotations/a.io~1b"), desired: `metadata: {annotations: {a.io/b: x}}`},
		{reason: "the only annotation, removed, leaves none either", kind: configMap, options: manifests(ignoring(`.metadata.annotations["a.io/b"]`)), live: `metadata: {annotations: {a.io/b: x}}`},
		{reason: "nor does a deep field of a custom resource", kind: gadget, options: ignoring(".spec.a.b.c"), live: `spec: {}`, desired: `spec: {a: {b: {c: 1}}}`},
		{reason: "its sibling still counts", kind: gadget, options: ignoring(".spec.a.b"), live: `spec: {}`, desired: `spec: {a: {b: 1, c: 1}}`,
			changes: []string{"add .spec.a.c"}, patch: `[{op: add, path: /spec/a, value: {c: 1}}]`},
		{reason: "a glob picks keys, slashes and all", kind: configMap, options: ignoring(".metadata.annotations[checksum/*]", ".metadata.annotations[*.io/*]"),
			desired: `metadata: {annotations: {checksum/a: x, a.b.io/c: x, checksum: x}}`, changes: []string{"add .metadata.annotations.checksum"}},
		{reason: "a field at any depth, in maps and lists", kind: gadget, options: ignoring(".spec..tag"),
			live: `{tag: 1, spec: {tag: 1, l: [{a: {tag: 1}}, {b: 1}]}}`, desired: `{tag: 2, spec: {tag: 2, l: [{a: {tag: 2}}, {b: 2}], new: {a: {tag: 1}}}}`,
			changes: []string{"replace .spec.l[1].b", "replace .tag"}},
		{reason: "it does not split a new map that lacks the field", kind: gadget, options: ignoring("..tag"),
			live: `spec: {}`, desired: `spec: {a: {b: 1, c: 1}}`, changes: []string{"add .spec.a"}},
		{reason: "a glob and a filter at any depth", kind: deployment, options: ignoring("..annotations.checksum/*", "..containers[name=mesh]"),
			live: containers(`{name: app}`), desired: `spec: {template: {metadata: {annotations: {checksum/a: x}}, spec: {containers: [{name: mesh}, {name: app, image: a}]}}}`,
			changes: []string{"add " + app + ".image"}},
		{reason: "a key is not a prefix", kind: configMap, options: ignoring(".data.a"), desired: `data: {ab: x}`, changes: []string{"add .data.ab"}},
		{reason: "a quoted star is a key", kind: configMap, options: ignoring(`.data["*"]`), desired: `data: {"*": x, a: x}`, changes: []string{"add .data.a"}},
		{reason: "a rule on data covers stringData", kind: secret, options: ignoring("/data/a"), live: `data: {a: eA==}`, desired: `stringData: {a: z}`},
		{reason: "a manifest may carry its own ignores", kind: configMap,
			live:    `{metadata: {annotations: {livediff/ignore: ".data.a, /data/b\n.data.c"}}, data: {a: x, b: x, c: x, d: x}}`,
			desired: `{metadata: {annotations: {livediff/ignore: ".data.a, /data/b\n.data.c"}}, data: {a: z, b: z, c: z, d: z}}`, changes: []string{"replace .data.d"}},
		{reason: "so may a policy", kind: configMap, desired: `data: {a: x, b: x}`, changes: []string{"add .data.b"}, dismissed: []string{"rule .data.a"},
			options: diff.Options{Policy: func(_, _ *object) diff.Policy { return diff.Policy{Ignore: []string{".data.a"}} }}},
		{reason: "a live object may not", kind: configMap, live: `{metadata: {annotations: {livediff/ignore: .data}}, data: {a: x}}`, desired: `data: {a: z}`, changes: []string{"replace .data.a"}},
	}...))
}

func TestIgnoringStatusAffectsNothingElse(t *testing.T) {
	live := build(pod, `status: {phase: Failed}`)
	result := mustCompare(t, ignoring("/status"), build(pod, `metadata: {labels: {a: x}}`), live)
	expect(t, "health", health.Degraded, result.Health.Status)
	expect(t, "predicted status", live.Object["status"], must(result.Predicted()).Object["status"])
	expect(t, "merge patch", `{"metadata":{"labels":{"a":"x"}}}`, string(must(result.MergePatch())))
}

func TestRuleActions(t *testing.T) {
	const template = `[{types: {.spec.template.spec: core/v1/PodSpec}}]`
	tell(t, []story{
		{reason: "an ignored manager's field", kind: deployment, options: withRules(`[{ignoreManagers: ["kube-*"]}]`),
			managers: []string{`kube-controller-manager Update/scale {f:spec: {f:replicas: {}}}`, `helm Update {f:spec: {f:minReadySeconds: {}}}`},
			live:     `spec: {replicas: 5, minReadySeconds: 1}`, desired: `spec: {replicas: 3, minReadySeconds: 2}`,
			changes: []string{"replace .spec.minReadySeconds"}, dismissed: []string{"rule .spec.replicas"}},
		{reason: "holding a map is not holding its keys", kind: configMap, options: withRules(`[{ignoreManagers: [operator]}]`),
			managers: []string{`operator Update {f:data: {.: {}, f:a: {}}}`}, live: `data: {a: x, b: x}`, desired: `data: {a: z, b: z, c: z}`, changes: []string{"replace .data.b", "add .data.c"}},
		{reason: "holding an atomic list is holding its items", kind: widget, options: withRules(`[{ignoreManagers: [operator]}]`),
			managers: []string{`operator Update {f:spec: {f:args: {}}}`}, live: `spec: {args: [a]}`, desired: `spec: {args: [b, c]}`},
		{reason: "an ignored manager's item does not hide ours beside it", kind: widget, options: withRules(`[{ignoreManagers: [operator]}]`),
			managers: []string{`operator Update {f:spec: {f:steps: {.: {}, 'k:{"name":"b"}': {.: {}, f:name: {}}}}}`},
			live:     `spec: {steps: [{name: a}, {name: b}]}`, desired: `spec: {steps: []}`, changes: []string{`remove .spec.steps[name="a"]`}},
		{reason: "a manager that holds an empty struct does not hide what we add to it", kind: deployment, options: withRules(`[{ignoreManagers: [operator]}]`),
			managers: []string{`operator Update {f:spec: {f:template: {f:spec: {f:securityContext: {}}}}}`},
			live:     podSpec(`securityContext: {}`), desired: podSpec(`securityContext: {runAsUser: 1}`), changes: []string{"add .spec.template.spec.securityContext.runAsUser"}},
		{reason: "a rule's default does not hide a new parent", kind: gadget, options: withRules(`[{defaults: {.spec.tls.verify: true}}]`),
			live: `spec: {}`, desired: `spec: {tls: {verify: true, key: a}}`, changes: []string{"add .spec.tls.key"}},
		{reason: "an ignored field does not hide an empty sibling", kind: gadget, options: ignoring(".spec.a.b"),
			live: `spec: {}`, desired: `spec: {a: {b: 1, c: {}}}`, changes: []string{"add .spec.a.c"}},
		{reason: "a mask hides no change", kind: gadget, options: withRules(`[{mask: [.spec.l]}]`),
			live: `spec: {l: [{name: a, v: 1}]}`, desired: `spec: {l: [{name: a, v: 2}]}`, changes: []string{"replace .spec.l[0].v"}},
		{reason: "an unordered list", kind: gadget, options: withRules(`[{unordered: [.spec.a]}]`), live: `spec: {a: [1, 2]}`, desired: `spec: {a: [2, 1]}`, dismissed: []string{"order .spec.a"}},
		{reason: "its items still count", kind: gadget, options: withRules(`[{unordered: [.spec.a]}]`), live: `spec: {a: [1, 2]}`, desired: `spec: {a: [2, 1, 1]}`, changes: []string{"add .spec.a[2]"}},
		{reason: "absence means the default", kind: gadget, options: withRules(`[{defaults: {".spec.l[*].weight": 1}}]`),
			live: `spec: {l: [{a: x, weight: 1}, {a: z, weight: 2}]}`, desired: `spec: {l: [{a: x}, {a: z}]}`, changes: []string{"remove .spec.l[1].weight"}, dismissed: []string{"rule .spec.l[0].weight"}},
		{reason: "a Quantity and a Duration", kind: gadget, options: withRules(`[{types: {.spec.q: Quantity, .spec.d: Duration, .spec.e: Duration}}]`),
			live: `spec: {q: 1Gi, d: 1h0m0s, e: 1h}`, desired: `spec: {q: 1024Mi, d: 60m, e: 61m}`, changes: []string{"replace .spec.e"}},
		{reason: "a pod template has a pod's defaults and spellings", kind: gadget, options: withRules(template),
			live:    containers(`{name: app, image: "a:1", ports: [{containerPort: 80, protocol: TCP}], resources: {limits: {cpu: "1"}}}`),
			desired: podSpec(`hostNetwork: false, containers: [{name: app, image: "a:2", ports: [{containerPort: 80}], resources: {limits: {cpu: 1000m}}}]`),
			changes: []string{"replace " + app + ".image"}, patch: `[{op: replace, path: /spec/template/spec/containers/0/image, value: "a:2"}]`},
		{reason: "a type hides no field that it lacks", kind: gadget, options: withRules(template), live: podSpec(`extra: 1`), desired: podSpec(`extra: 2`), changes: []string{"replace .spec.template.spec.extra"}},
		{reason: "a value that does not fit is compared as written", kind: gadget, options: withRules(template), live: podSpec(`containers: a`), desired: podSpec(`containers: b`),
			changes: []string{"replace .spec.template.spec.containers"}, warnings: []string{"invalid .spec.template.spec"}},
		{reason: "a preset can be had alone", kind: widget, options: diff.Options{NoRecommended: true, Rules: []normalize.Rule{{Preset: "set-order"}}},
			live: `spec: {disk: 1Gi, tags: [a, b]}`, desired: `spec: {disk: 1024Mi, tags: [b, a]}`, changes: []string{"replace .spec.disk"}},
		{reason: "a function finds paths, in a copy", kind: configMap, live: `data: {tmp-1: x, a: x}`, desired: `data: {tmp-1: z, tmp-2: z, a: z}`, changes: []string{"replace .data.a"},
			options: diff.Options{Rules: []normalize.Rule{{IgnoreFunc: func(obj *object) (paths []string, _ error) {
				for key := range obj.Object["data"].(fields) {
					if strings.HasPrefix(key, "tmp-") {
						paths = append(paths, ".data."+key)
					}
				}
				scribble(obj.Object)
				return paths, nil
			}}}}},
	})
}

func TestSelectors(t *testing.T) {
	for match, selected := range map[string]bool{
		`{}`: true, `{groups: [apps]}`: true, `{groups: [""]}`: false, `{groups: ["*"]}`: true,
		`{kinds: [Job, "Deploy*"]}`: true, `{kinds: [deployment]}`: false, `{names: ["w?b"]}`: true, `{names: [we]}`: false,
		`{namespaces: [shop]}`: true, `{namespaces: [other]}`: false, `{groups: [apps], names: [api]}`: false,
		`{labels: {tier: "front*"}}`: true, `{labels: {tier: back}}`: false, `{labels: {tier: "*", team: "*"}}`: false,
	} {
		options := withRules(`[{match: ` + match + `, ignore: [.spec.replicas]}]`)
		options.Namespace = "shop"
		result := mustCompare(t, options, build(deployment, `{metadata: {labels: {tier: frontend}}, spec: {replicas: 2}}`), build(deployment, `metadata: {namespace: shop, labels: {tier: frontend}}`))
		expect(t, match+" selects", selected, result.Status == diff.InSync)
	}
}

func TestBadRuleIsRefusedWithItsPosition(t *testing.T) {
	for rule, place := range map[string]string{
		`ignore: [.a, spec.replicas]`: "ignore[1]", `ignore: [""]`: "ignore[0]", `ignore: [".a["]`: "ignore[0]", `ignore: [/a~b]`: "ignore[0]", `ignore: [".a[-1]"]`: "ignore[0]",
		`unordered: [a]`: "unordered[0]", `mask: [a]`: "mask[0]", `defaults: {a: 1}`: `defaults["a"]`, `types: {.a: core/v1/Nothing}`: `types[".a"]`,
		`ignoreManagers: [""]`: "ignoreManagers[0]", `preset: nothing`: "preset",
	} {
		_, err := diff.New(withRules(`[{ignore: [.a]}, {name: mine, ` + rule + `}]`))
		expectError(t, err, "rules[1]", "mine", place)
	}
	_, err := diff.Compare(build(configMap, `metadata: {annotations: {livediff/ignore: data}}`), build(configMap, ""))
	expectError(t, err, "ConfigMap web", "livediff/ignore")
}

func TestFailingFunctionIsAnError(t *testing.T) {
	cause := errors.New("no luck")
	options := diff.Options{Rules: []normalize.Rule{{Name: "mine", IgnoreFunc: func(*object) ([]string, error) { return nil, cause }}}}
	result, err := newDiffer(options).Compare(build(configMap, `data: {a: x}`), build(configMap, ""))
	if expectError(t, err, "mine"); !errors.Is(err, cause) || result.Status != diff.Unknown {
		t.Errorf("got %s with %v, want Unknown with the cause", result.Status, err)
	}
}

func TestDifferKeepsNoReferenceToOptions(t *testing.T) {
	options := withRules(`[{match: {kinds: [Gadget]}, ignore: [.spec.a], defaults: {.spec.b: {c: 1}}}]`)
	options.Exclude = []normalize.Selector{{Kinds: []string{"Job"}}}
	differ := newDiffer(options)
	options.Rules[0].Match.Kinds[0], options.Rules[0].Ignore[0], options.Exclude[0].Kinds[0] = "Job", ".other", "Gadget"
	scribble(options.Rules[0].Defaults)
	expect(t, "status", diff.InSync, must(differ.Compare(build(gadget, `spec: {a: 1, b: {c: 1}}`), build(gadget, `spec: {}`))).Status)
}

func TestUnusedRulesAreReported(t *testing.T) {
	obj := build(configMap, `metadata: {annotations: {a.io/b: x}}`)
	for rule, hint := range map[string]string{
		`match: {groups: [core]}, ignore: [.data]`:      `""`,
		`match: {groups: [apps/v1]}, ignore: [.data]`:   `"apps"`,
		`match: {kinds: [configmaps]}, ignore: [.data]`: "singular",
		`ignore: [/metadata/annotations/a.io/b]`:        "a.io~1b",
		`ignore: [.metadata.annotations.a.io]`:          `["a.io"]`,
		`ignore: [.metadata.annotations.a.io/*]`:        `annotations[a.io/*]`,
		`ignore: [..a.io]`:                              "..a.io",
		`ignore: ["..[a.io/*]"]`:                        "",
		`ignore: [.metadata.name, .nothing]`:            ".nothing",
		`ignoreManagers: [nobody]`:                      "nobody",
		`ignore: [/metadata/annotations/a.io~1b]`:       "",
		`optional: true, ignore: [.nothing]`:            "",
	} {
		warnings := newDiffer(withRules(`[{name: mine, `+rule+`}]`)).CompareAll([]*object{obj}, diff.View{Objects: []*object{obj}}).Warnings
		if hint == "" {
			expect(t, rule, nil, warnings)
		} else if len(warnings) != 1 || warnings[0].Code != diff.WarnUnusedRule || !strings.Contains(warnings[0].Message, hint) || !strings.Contains(warnings[0].Message, "mine") {
			t.Errorf("%s: got %v, want one warning with %s", rule, warnings, hint)
		}
	}
}
