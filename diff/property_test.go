package diff_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/normalize"
)

// forPairs runs a property on generated pairs, in all modes.
func forPairs(t *testing.T, property func(t *testing.T, options diff.Options, desired, live *object)) {
	forSeeds(t, func(t *testing.T, g generator) {
		options := g.options()
		desired, live := g.pair()
		if mustCompare(t, options, desired, live).Deployer == "" {
			options.Deployer = diff.Kubectl // beside another applier, there may be no verdict without it
		}
		shown := fmt.Sprintf("mode %q, strict %t, no recommended %t\n%s", options.Mode, options.Strict, options.NoRecommended, showPair(desired, live))
		t.Cleanup(func() {
			if t.Failed() {
				t.Log(shown)
			}
		})
		property(t, options, desired, live)
	})
}

func TestPredictionIsInSync(t *testing.T) {
	forPairs(t, func(t *testing.T, options diff.Options, desired, live *object) {
		first := mustCompare(t, options, desired, live)
		applied := must(first.Predicted())
		if first.Mode == diff.ClientSide {
			withRecord(applied, desired)
		}
		second := mustCompare(t, options, desired, applied)
		// A server needs two applies to empty a map or list: the first prunes it whole.
		second.Changes = slices.DeleteFunc(second.Changes, func(c diff.Change) bool {
			return first.Mode == diff.ServerSide && c.Op == diff.Add && slices.ContainsFunc(first.Changes, func(earlier diff.Change) bool {
				return earlier.Op == diff.Remove && strings.HasPrefix(earlier.Path.String(), c.Path.String())
			})
		})
		expect(t, "changes straight after the apply", nil, changesOf(second))
	})
}

func TestCreatedObjectIsInSync(t *testing.T) {
	forPairs(t, func(t *testing.T, options diff.Options, desired, _ *object) {
		// A server creates a null label as "", and kubectl's next apply does remove it.
		dropNulls(desired.Object)
		created := withRecord(must(mustCompare(t, options, desired, nil).Predicted()), desired)
		expect(t, "changes straight after the creation", nil, changesOf(mustCompare(t, options, desired, created)))
	})
}

func TestNormalizingTwiceEqualsOnce(t *testing.T) {
	forPairs(t, func(t *testing.T, options diff.Options, desired, live *object) {
		with := normalize.Options{Schemas: widgetSchemas, NoRecommended: options.NoRecommended, ShowSecrets: options.Strict, MaskSecrets: !options.Strict}
		for _, obj := range []*object{desired, live} {
			once := must(normalize.Object(obj, with))
			if twice := must(normalize.Object(once, with)); toJSON(once) != toJSON(twice) {
				t.Errorf("once: %s\ntwice: %s", toJSON(once), toJSON(twice))
			}
		}
	})
}

func TestManifestsAreInSyncJustWhenTheirCanonicalFormsAreEqual(t *testing.T) {
	forSeeds(t, func(t *testing.T, g generator) {
		before := g.object(pick(g, deployment, service, secret, clusterRole, autoscaler, widget))
		after, plain := g.edit(before), g.oneIn(2)
		with := normalize.Options{Schemas: widgetSchemas, NoRecommended: plain, ShowSecrets: true}
		equal := toJSON(must(normalize.Object(before, with))) == toJSON(must(normalize.Object(after, with)))
		options := diff.Options{Mode: diff.Manifests, NoRecommended: plain}
		if !plain {
			options.Rules = []normalize.Rule{{Preset: "any-set-order"}}
		}
		if result := mustCompare(t, options, after, before); equal != (result.Status == diff.InSync) {
			t.Errorf("equal forms: %t, changes: %q\n%s", equal, changesOf(result), showPair(after, before))
		}
	})
}

func TestPatchesGiveThePrediction(t *testing.T) {
	forPairs(t, func(t *testing.T, options diff.Options, desired, live *object) {
		checkPatches(t, mustCompare(t, options, desired, live), live)
	})
}

func checkPatches(t testing.TB, result *diff.Result, live *object) {
	t.Helper()
	if errors.Is(result.Err, diff.ErrNoRecord) {
		return
	}
	want, original, patch := must(result.Predicted()).Object, []byte(toJSON(live.Object)), must(result.Patch())
	if inSync := result.Status == diff.InSync; inSync != (len(result.Changes) == 0) || (inSync && string(patch) != "[]") ||
		(!inSync && string(patch) == "[]" && result.Mode != diff.Manifests) {
		t.Errorf("%s with the changes %q and the patch %s", result.Status, changesOf(result), patch)
	}
	patched, err := must(jsonpatch.DecodePatch(patch)).Apply(original)
	if err != nil {
		t.Fatalf("the patch %s does not apply: %v", patch, err)
	}
	expect(t, "live with Patch", toJSON(want), toJSON(fromJSON[any](patched)))
	// A merge patch cannot write a null.
	merged := must(jsonpatch.MergePatch(original, must(result.MergePatch())))
	expect(t, "live with MergePatch", toJSON(dropNulls(copyOf(want))), toJSON(dropNulls(fromJSON[any](merged))))
}

func dropNulls(v any) any {
	switch v := v.(type) {
	case fields:
		for key, child := range v {
			if dropNulls(child) == nil {
				delete(v, key)
			}
		}
	case []any:
		for _, item := range v {
			dropNulls(item)
		}
	}
	return v
}

func TestEveryDifferenceIsAChangeOrADismissal(t *testing.T) {
	forPairs(t, func(t *testing.T, options diff.Options, desired, live *object) {
		checkExplained(t, mustCompare(t, options, desired, live), desired, live)
	})
}

func checkExplained(t testing.TB, result *diff.Result, desired, live *object) {
	t.Helper()
	var whole, reordered []string
	note := func(path diff.Path, orderOnly bool) {
		if orderOnly {
			reordered = append(reordered, path.Pointer()+"/")
		} else {
			whole = append(whole, path.Pointer()+"/")
		}
	}
	for _, c := range result.Changes {
		note(c.Path, c.Op == diff.Reorder)
	}
	for _, d := range result.Dismissed() {
		if note(d.Path, d.Reason == diff.ReasonOrder); d.Reason == "" || d.Message == "" {
			t.Errorf("the dismissal of %s gives no reason", d.Path)
		}
	}
	for _, place := range naiveDiff("/", desired.Object, live.Object) {
		if key, found := strings.CutPrefix(place, "/stringData/"); found && slices.Contains(whole, "/data/"+key) {
			continue // one value, under its other name
		}
		inside := func(pointer string) bool { return strings.HasPrefix(pointer, place) }
		around := func(pointer string) bool { return strings.HasPrefix(place, pointer) }
		if !slices.ContainsFunc(whole, inside) && !slices.ContainsFunc(whole, around) && !slices.ContainsFunc(reordered, inside) {
			t.Errorf("%s differs, and is in neither %q nor %q", place, changesOf(result), dismissalsOf(result))
		}
	}
}

type missing struct{}

// naiveDiff returns the pointers, each with a final slash, at which two trees
// differ. It knows nothing of Kubernetes but that some items go by their names.
func naiveDiff(pointer string, desired, live any) (places []string) {
	if reflect.DeepEqual(desired, live) {
		return nil
	}
	want, _ := desired.(fields)
	have, _ := live.(fields)
	for _, key := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(sortedKeys(want), sortedKeys(have))))) {
		token := strings.NewReplacer("~", "~0", "/", "~1").Replace(key)
		places = append(places, naiveDiff(pointer+token+"/", valueOrMissing(want, key), valueOrMissing(have, key))...)
	}
	wantItems, _ := desired.([]any)
	haveItems, _ := live.([]any)
	if strings.HasSuffix(pointer, "/containers/") || strings.HasSuffix(pointer, "/volumes/") || strings.HasSuffix(pointer, "/steps/") {
		for i, item := range haveItems {
			for _, other := range wantItems {
				if name := nameOf(item); name != nil && name == nameOf(other) {
					places = append(places, naiveDiff(fmt.Sprint(pointer, i, "/"), other, item)...)
				}
			}
		}
	}
	if len(places) == 0 {
		return []string{pointer}
	}
	return places
}

func nameOf(item any) any {
	m, _ := item.(fields)
	return m["name"]
}

func valueOrMissing(m fields, key string) any {
	if v, ok := m[key]; ok {
		return v
	}
	return missing{}
}

func TestPrintedPathDismissesItsChange(t *testing.T) {
	forPairs(t, func(t *testing.T, options diff.Options, desired, live *object) {
		var all []string
		ignoring := func(paths ...string) *diff.Result {
			with := options
			with.Rules = []normalize.Rule{{Name: "pasted", Ignore: paths}}
			return mustCompare(t, with, desired, live)
		}
		changes := mustCompare(t, options, desired, live).Changes
		for i, change := range changes {
			if all = append(all, change.Path.String()); i%3 != 0 {
				continue
			}
			result := ignoring(change.Path.String())
			if slices.ContainsFunc(result.Changes, func(c diff.Change) bool { return c.Path.String() == change.Path.String() }) ||
				!slices.ContainsFunc(result.Dismissed(), func(d diff.Dismissal) bool { return d.Rule == "pasted" }) {
				t.Errorf("ignoring %s leaves %q and dismisses %q", change.Path, changesOf(result), dismissalsOf(result))
			}
			if len(changes) > 1 && result.Status == diff.InSync && change.Op != diff.Reorder && !strings.HasSuffix(change.Path.String(), "]") {
				t.Errorf("ignoring %s alone hides all %d changes", change.Path, len(changes))
			}
			checkPatches(t, result, live)
			checkExplained(t, result, desired, live)
		}
		expect(t, fmt.Sprintf("changes with %q ignored", all), nil, changesOf(ignoring(all...)))
	})
}

func TestResultsShareNothingWithInputs(t *testing.T) {
	forPairs(t, func(t *testing.T, options diff.Options, desired, live *object) {
		options.ShowSecrets = options.Strict
		inputs, want := showPair(desired, live), answer(mustCompare(t, options, desired, live))
		for _, result := range []*diff.Result{
			mustCompare(t, options, desired, live), mustCompare(t, options, desired, nil), mustCompare(t, options, nil, live),
		} {
			before, after := result.BeforeAfter()
			scribble([]any{before, after})
			if predicted, err := result.Predicted(); err == nil {
				scribble(predicted.Object)
			}
			for _, d := range result.Dismissed() {
				scribble([]any{d.Desired, d.Live})
			}
			for _, c := range result.Changes {
				scribble([]any{c.From, c.To})
			}
		}
		scribble(stored(desired).Object)
		if last := must(normalize.LastApplied(live)); last != nil {
			scribble(last.Object)
		}
		expect(t, "inputs", inputs, showPair(desired, live))
		expect(t, "a second answer", want, answer(mustCompare(t, options, desired, live)))
	})
}

// scribble writes into every map and list of v.
func scribble(v any) {
	switch v := v.(type) {
	case fields:
		for _, child := range v {
			scribble(child)
		}
		if v != nil {
			v["scribble"] = true
		}
	case []any:
		for i := range v {
			scribble(v[i])
			v[i] = "scribble"
		}
	}
}
