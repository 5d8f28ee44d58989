package diff_test

import (
	"fmt"
	"strings"
	"testing"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/normalize"
)

func fuzzedFields(text string) fields {
	var content fields
	if len(text) > 1<<14 || strings.Contains(text, planted[:6]) || utiljson.Unmarshal([]byte(text), &content) != nil {
		return nil
	}
	return content
}

// plant returns v with the planted secret in place of each string.
func plant(v any) any {
	switch v := v.(type) {
	case fields:
		for key, child := range v {
			v[key] = plant(child)
		}
	case []any:
		for i := range v {
			v[i] = plant(v[i])
		}
	case string:
		return planted + v
	}
	return v
}

// checkAnyPair checks what is promised whatever the input.
func checkAnyPair(t *testing.T, differ *diff.Differ, desired, live *object) {
	t.Helper()
	inputs := showPair(desired, live)
	result, _ := differ.Compare(desired, live)
	if result.Err != nil && strings.Contains(result.Err.Error(), ": panic") {
		t.Fatal(result.Err)
	}
	expectNoSecret(t, "the result", maskedOutput(result))
	if again, _ := differ.Compare(desired, live); answer(again) != answer(result) {
		t.Errorf("two answers:\n%s\n%s", answer(result), answer(again))
	}
	if result.NeedsReplace() && result.Status != diff.OutOfSync {
		t.Errorf("%s needs replacing", result.Status)
	}
	if inputs != showPair(desired, live) {
		t.Error("an input was modified")
	}
}

func FuzzCompare(f *testing.F) {
	kinds := []string{secret, deployment, service, widget, gadget, pod, "batch/v1 Job", autoscaler}
	for i, kind := range kinds[:5] {
		g := seeded(i)
		for setting := range uint8(12) {
			last := g.object(kind)
			f.Add(uint8(i), setting, toJSON(g.object(kind)), toJSON(stored(last)), toJSON(last))
		}
	}
	for i := range uint8(len(kinds)) {
		f.Add(i, i, `{"data":[{"name":"a"}],"stringData":{"a":{"b":"c"}},"spec":{"ports":[null,{},{}],"containers":[null]}}`, `{"data":{"a":null},"spec":null}`, `{"spec":[]}`)
		f.Add(i, uint8(1), toJSON(seeded(1).object(deployment)), toJSON(seeded(2).history(deployment).live()), "")
	}
	var differs []*diff.Differ
	for _, rules := range []string{`[]`, `[{ignore: [".spec.*[0]", /data/b], unordered: [/spec/*], ignoreManagers: [operator], defaults: {.spec.size: 2}, types: {.spec.template: core/v1/PodTemplateSpec}}]`} {
		for _, strict := range []bool{false, true} {
			for _, mode := range []diff.Mode{diff.ClientSide, diff.ServerSide, diff.Manifests} {
				options := withRules(rules)
				options.Mode, options.Strict = mode, strict
				differs = append(differs, newDiffer(options))
			}
		}
	}
	f.Fuzz(func(t *testing.T, kind, setting uint8, desiredText, liveText, lastText string) {
		apiVersion, name, _ := strings.Cut(kinds[int(kind)%len(kinds)], " ")
		read := func(text string) *object {
			content := fuzzedFields(text)
			if content == nil {
				return nil
			}
			content["apiVersion"], content["kind"] = apiVersion, name
			for _, key := range []string{"data", "stringData"} {
				if name == "Secret" && content[key] != nil {
					content[key] = plant(content[key])
				}
			}
			return put(&object{Object: content}, "web", "metadata", "name")
		}
		desired, live := read(desiredText), read(liveText)
		if last := read(lastText); last != nil && live != nil {
			withRecord(live, last)
		}
		checkAnyPair(t, differs[int(setting)%len(differs)], desired, live)

		options := normalize.Options{Schemas: widgetSchemas, MaskSecrets: true}
		once, err := normalize.Object(desired, options)
		expectNoSecret(t, "normalize.Object", fmt.Sprint(once, err))
		if err == nil {
			twice, err := normalize.Object(once, options)
			if err != nil || toJSON(once) != toJSON(twice) {
				t.Errorf("normalized once: %s\ntwice: %s, %v", toJSON(once), toJSON(twice), err)
			}
		} else if strings.Contains(err.Error(), ": panic") {
			t.Fatal(err)
		}
	})
}

func FuzzManagedFields(f *testing.F) {
	kinds := []string{deployment, widget, gadget}
	var pairs [][2]*object
	for i, kind := range kinds {
		g := seeded(i)
		pairs = append(pairs, [2]*object{g.object(kind), stored(g.object(kind))})
		for range 4 {
			f.Add(uint8(i), toJSON(g.history(kinds[min(i, 1)]).live().Object["metadata"].(fields)["managedFields"]))
		}
		f.Add(uint8(i), `[null,{"manager":"kubectl","operation":"Apply","fieldsV1":{"f:spec":{"f:steps":{"k:[":{},"k:{}":{"f:a":1},"v:1":{},"i:0":{}},"f:tags":{"k:{\"a\":{}}":{}},".":2}}}]`)
		f.Add(uint8(i), `[{"manager":"kubectl-edit","fieldsV1":{"f:kind":{"f:a":{}},"f:apiVersion":{},"f:metadata":{".":{},"f:name":{}},"f:spec":{}}}]`)
	}
	options := withRules(`[{ignoreManagers: [operator]}]`)
	options.Strict = true
	differs := []*diff.Differ{newDiffer(diff.Options{}), newDiffer(options)}
	f.Fuzz(func(t *testing.T, kind uint8, text string) {
		wrapped := fuzzedFields(`{"value":` + text + `}`)
		pair := pairs[int(kind)%len(pairs)]
		live := put(clone(pair[1]), wrapped["value"], "metadata", "managedFields")
		for _, differ := range differs {
			if _, err := differ.Compare(pair[0], live); err != nil {
				t.Fatalf("a bad record is a warning, not an error: %v", err)
			}
			checkAnyPair(t, differ, pair[0], live)
		}
	})
}

// spoil returns v with a few of its parts replaced by values of any form.
func (g generator) spoil(v any, oneIn int) any {
	if g.oneIn(oneIn) {
		return decode[any](pick(g, `null`, `""`, `a`, `0`, `-1`, `1.5`, `true`, `{}`, `[]`, `[null]`, `[{}, {}]`, `{a: null}`, `[[]]`, `"***"`, `9223372036854775807`))
	}
	switch v := v.(type) {
	case fields:
		for _, key := range sortedKeys(v) {
			v[key] = g.spoil(v[key], oneIn)
		}
	case []any:
		for i := range v {
			v[i] = g.spoil(v[i], oneIn)
		}
		if len(v) > 0 && g.oneIn(8) {
			return append(v, copyOf(v[0]))
		}
	}
	return v
}

// Mutating bytes seldom yields JSON, so this covers the trees of every recorded kind.
func TestSpoiledObjectsGetAnAnswerOrAnError(t *testing.T) {
	forSeeds(t, func(t *testing.T, g generator) {
		desired, live := g.pair()
		for _, obj := range []*object{desired, live} {
			for _, key := range sortedKeys(obj.Object) {
				if key != "kind" && key != "apiVersion" && g.oneIn(2) {
					obj.Object[key] = g.spoil(obj.Object[key], 25)
				}
			}
		}
		differ := newDiffer(g.options())
		checkAnyPair(t, differ, desired, live)
		if result, _ := differ.Compare(desired, live); result.Err == nil {
			checkPatches(t, result, live)
		}
		if t.Failed() {
			t.Log(showPair(desired, live))
		}
	})
}
