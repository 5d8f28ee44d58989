package diff_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/normalize"
)

func sendPatch(patch []byte, to *object) (fields, error) {
	patched, err := must(jsonpatch.DecodePatch(patch)).Apply([]byte(toJSON(to.Object)))
	if err != nil {
		return nil, err
	}
	return fromJSON[fields](patched), nil
}

func TestGuardedPatchFailsOnAnObjectThatMovedOn(t *testing.T) {
	const app, sidecarFirst = "{name: app, image: 'app:1'}", "{name: proxy, image: 'app:1'}, {name: app, image: 'app:1'}"
	at := func(metadata, list string) *object {
		return build(deployment, "metadata: {"+metadata+"}\n"+containers(list))
	}
	desired := at("", "{name: app, image: 'app:2'}")
	for _, c := range []struct {
		reason        string
		compared, now *object
		fails         bool
	}{
		{"a prepended sidecar", at("resourceVersion: '1'", app), at("resourceVersion: '2'", sidecarFirst), true},
		{"another object of the same name", at("uid: a, resourceVersion: '1'", app), at("uid: b, resourceVersion: '1'", app), true},
		{"with no resourceVersion, the list is tested", at("", app), at("", sidecarFirst), true},
		{"and what the patch leaves alone is not", at("", app), at("labels: {a: b}", app), false},
	} {
		if _, err := sendPatch(must(mustCompare(t, diff.Options{}, desired, c.compared).GuardedPatch()), c.now); (err != nil) != c.fails {
			t.Errorf("%s: got the error %v", c.reason, err)
		}
	}
}

func TestGuardedPatchIsPatchOnTheSameObject(t *testing.T) {
	forPairs(t, func(t *testing.T, options diff.Options, desired, live *object) {
		result := mustCompare(t, options, desired, live)
		patch := must(result.GuardedPatch())
		patched, err := sendPatch(patch, live)
		if err != nil || (result.Status == diff.InSync && string(patch) != "[]") {
			t.Fatalf("%s, with the patch %s and the error %v", result.Status, patch, err)
		}
		expect(t, "live with GuardedPatch", toJSON(must(result.Predicted()).Object), toJSON(patched))
	})
}

func TestBetweenManifestsWhatIsWrittenStays(t *testing.T) {
	between := diff.Options{Mode: diff.Manifests}
	tell(t, []story{
		{reason: "one change is one operation", kind: deployment, options: between,
			live: containers("{name: app, image: 'app:1', resources: {limits: {cpu: 0.5}}}"), desired: containers("{name: app, image: 'app:2', resources: {limits: {cpu: 500m}}}"),
			changes:   []string{`replace .spec.template.spec.containers[name="app"].image`},
			dismissed: []string{`spelling .spec.template.spec.containers[name="app"].resources.limits.cpu`},
			patch:     `[{op: replace, path: /spec/template/spec/containers/0/image, value: "app:2"}]`},
		{reason: "a default that is written out is a default", kind: deployment, options: between,
			live: "spec: {}", desired: "spec: {replicas: 1, strategy: {type: RollingUpdate}}", dismissed: []string{"default .spec.replicas", "default .spec.strategy.type"}},
		{reason: "and so is one that is no longer written", kind: deployment, options: between,
			live: "spec: {replicas: 1}", desired: "spec: {}", dismissed: []string{"default .spec.replicas"}},
		{reason: "an old value does not survive in stringData", kind: secret, options: between,
			live: "stringData: {a: one, b: two}", desired: "stringData: {a: three, b: two}", changes: []string{"replace .data.a"},
			patch: "[{op: add, path: /data, value: {a: dGhyZWU=}}, {op: remove, path: /stringData/a}]"},
	})
}

func TestAPatchedManifestMeansTheNewOne(t *testing.T) {
	forPairs(t, func(t *testing.T, options diff.Options, desired, live *object) {
		options.Mode = diff.Manifests
		patched := must(mustCompare(t, options, desired, live).Predicted())
		expect(t, "changes that remain", nil, changesOf(mustCompare(t, options, desired, patched)))
	})
}

func TestManifestLeavesIgnoredFieldsAlone(t *testing.T) {
	replicas := withRules("[{ignore: [.spec.replicas]}]")
	env := withRules(`[{ignore: ['.spec.template.spec.containers[*].env[name="BUILD"]']}]`)
	const ours = "kubectl Apply {'f:spec': {'f:replicas': {}, 'f:minReadySeconds': {}}}"
	scaled := []string{"kubectl Apply {'f:spec': {'f:minReadySeconds': {}}}", "hpa Update {'f:spec': {'f:replicas': {}}}"}
	for _, c := range []struct {
		story
		want string
	}{
		{story{reason: "a field that another holds is left out", kind: deployment, options: replicas, managers: scaled,
			live: "spec: {replicas: 5, minReadySeconds: 1}", desired: "spec: {replicas: 2, minReadySeconds: 2}"}, "spec: {minReadySeconds: 2}"},
		{story{reason: "also if the rule names its manager", kind: deployment, options: withRules("[{ignoreManagers: [hpa]}]"), managers: scaled,
			live: "spec: {replicas: 5, minReadySeconds: 1}", desired: "spec: {replicas: 2, minReadySeconds: 2}"}, "spec: {minReadySeconds: 2}"},
		{story{reason: "one that only we hold would go, so it has the live value", kind: deployment, options: replicas, managers: []string{ours},
			live: "spec: {replicas: 5, minReadySeconds: 1}", desired: "spec: {replicas: 2, minReadySeconds: 2}"}, "spec: {replicas: 5, minReadySeconds: 2}"},
		{story{reason: "so would one in last-applied", kind: deployment, options: replicas, last: "spec: {replicas: 2}",
			live: "spec: {replicas: 5}", desired: "spec: {minReadySeconds: 2}"}, "spec: {replicas: 5, minReadySeconds: 2}"},
		{story{reason: "an ignored item is not added", kind: deployment, options: env,
			live: containers("{name: app}"), desired: containers("{name: app, env: [{name: BUILD, value: b}, {name: A}]}")}, containers("{name: app, env: [{name: A}]}")},
		{story{reason: "a list that is replaced whole keeps its live item", kind: deployment, options: withRules("[{ignore: ['/spec/template/spec/containers/0/args/0']}]"),
			live: containers("{name: app, args: [a, b]}"), desired: containers("{name: app, args: [c, d]}")}, containers("{name: app, args: [a, d]}")},
		{story{reason: "a key is also left out of stringData", kind: secret, options: withRules("[{ignore: [.data.password]}]"),
			live: "data: {password: b2xk}", desired: "stringData: {password: new, user: me}"}, "stringData: {user: me}"},
		{story{reason: "with nothing ignored it is the manifest, less status", kind: deployment,
			live: "spec: {replicas: 5}", desired: "{spec: {replicas: 2}, status: {}}"}, "spec: {replicas: 2}"},
	} {
		desired, live := c.objects()
		expect(t, c.reason, build(c.kind, c.want), must(mustCompare(t, c.options, desired, live).Manifest()))
	}
	whole := build(deployment, "spec: {replicas: 2}")
	expect(t, "a create sets ignored fields too", whole, must(mustCompare(t, replicas, whole, nil).Manifest()))
	_, err := mustCompare(t, replicas, nil, whole).Manifest()
	expectError(t, err, "Extraneous")
}

// Without the rules, applying Manifest makes the Changes that counted with them.
func TestManifestMakesJustTheChanges(t *testing.T) {
	forPairs(t, func(t *testing.T, options diff.Options, desired, live *object) {
		if options.Strict = false; options.Mode == diff.Manifests {
			options.Mode = diff.Auto
		}
		options.Rules = slices.Concat(options.Rules, withRules(`[{ignore: [.spec.replicas, .data.a, '.spec.template.spec.containers[*].image']}]`).Rules)
		result := mustCompare(t, options, desired, live)
		options.Rules, options.Mode = nil, result.Mode
		applied := must(mustCompare(t, options, must(result.Manifest()), live).Predicted())
		options.Mode = diff.Manifests
		if changes := changesOf(mustCompare(t, options, applied, must(result.Predicted()))); changes != nil {
			t.Errorf("the apply differs from the prediction by %q\nmanifest: %s\n%s", changes, toJSON(must(result.Manifest())), showPair(desired, live))
		}
	})
}

func TestMixingPatchesWithAppliesIsWarnedOf(t *testing.T) {
	mixed := story{kind: configMap, live: "data: {a: one, b: two}", desired: "data: {a: one}",
		managers: []string{"shop Apply {'f:data': {'f:a': {}}}", "shop Update {'f:data': {'f:b': {}}}"}}
	applying, updating := mixed, mixed
	applying.reason, applying.warnings = "an apply leaves what a patch set", []string{"hand-edit .data.b"}
	applying.options = diff.Options{FieldManager: "shop", Mode: diff.ServerSide}
	updating.reason, updating.changes = "an update removes it", []string{"remove .data.b"}
	updating.options = diff.Options{FieldManager: "shop", Mode: diff.Update}
	tell(t, []story{applying, updating})
}

func TestBeforeIsTheMaskedLiveValueAtAPath(t *testing.T) {
	const widget = `{apiVersion: other.io/v1, kind: Pipeline, metadata: {name: a, uid: u}, spec: {size: %d, pin: "4711",
		steps: [{name: one, password: hunter2}, {name: two, run: [x]}], copy: {kind: Secret, data: {k: dg==}}}}`
	options := diff.Options{Rules: []normalize.Rule{{Mask: []string{".spec.pin"}}}}
	result := mustCompare(t, options, parse(fmt.Sprintf(widget, 2)), parse(fmt.Sprintf(widget, 1)))
	for path, want := range map[string]any{
		".spec.size":                  int64(1),
		".spec.pin":                   "***",
		".spec.copy.data.k":           "***",
		".spec.steps[0]":              fields{"name": "one", "password": "***"},
		`.spec.steps[name="two"].run`: []any{"x"},
		".spec.steps[2]":              nil,
		`.spec.steps[name="three"]`:   nil,
		".spec.absent":                nil,
	} {
		if got := result.Before(must(diff.ParsePath(path))); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v", path, got, want)
		}
	}
	if got := mustCompare(t, options, parse(fmt.Sprintf(widget, 2)), nil).Before(diff.Path{}); got != nil {
		t.Errorf("an object that is not live has %v", got)
	}
}

func TestAPatchAppliesBesideANullItem(t *testing.T) {
	const pipeline = `{apiVersion: other.io/v1, kind: Pipeline, metadata: {name: a}, spec: {steps: [{run: %s, with: [null, a]}]}}`
	desired, live := parse(fmt.Sprintf(pipeline, "new")), parse(fmt.Sprintf(pipeline, "old"))
	result := mustCompare(t, diff.Options{Mode: diff.Manifests}, desired, live)
	for _, patch := range [][]byte{must(result.Patch()), must(result.GuardedPatch())} {
		if patched, err := sendPatch(patch, live); err != nil || toJSON(patched) != toJSON(desired.Object) {
			t.Errorf("%s gives %v, %v", patch, patched, err)
		}
		if _, err := sendPatch(patch, parse(fmt.Sprintf(pipeline, "other"))); err == nil {
			t.Errorf("%s applies to another item", patch)
		}
	}
}
