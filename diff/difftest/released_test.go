package difftest_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/config"
	"github.com/livediff/livediff/diff/difftest"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/diff/report"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/normalize"
	"github.com/livediff/livediff/schema"
)

// The files in these folders stand for those that users have checked in, so
// they never change. The README beside them says how they were made.
const (
	releasedInput  = "testdata/released/input/"
	releasedStored = "testdata/released/stored/"
)

func forbidUpdates(t *testing.T) {
	t.Helper()
	t.Setenv("LIVEDIFF_UPDATE", "0")
	if flag.Lookup("update").Value.String() == "true" {
		t.Skip("-update must not rewrite the files of a release")
	}
}

func loadFile(t *testing.T, path string) []*unstructured.Unstructured {
	t.Helper()
	set, err := manifest.Load(manifest.Options{}, path)
	if err != nil || len(set.Notes) > 0 {
		t.Fatalf("%s must open whole: %v %v", path, err, set.Notes)
	}
	return set.Objects
}

func releasedOptions(t *testing.T) diff.Options {
	t.Helper()
	opts, err := config.Load(releasedStored + "rules.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if opts.Schemas, err = schema.Builtin().WithCRDs(loadFile(t, releasedInput+"crd.yaml")...); err != nil {
		t.Fatal(err)
	}
	return opts
}

func TestReleasedGoldenFilesPass(t *testing.T) {
	forbidUpdates(t)
	opts, objects := releasedOptions(t), loadFile(t, releasedInput+"manifests.yaml")
	for name, rules := range map[string][]normalize.Rule{"golden.yaml": nil, "golden-with-rules.yaml": opts.Rules} {
		difftest.Objects(t, releasedStored+name, objects, difftest.Options{Schemas: opts.Schemas, Rules: rules})

		// Passing is not enough: users also keep what "livediff normalize" prints.
		want, got := map[string]any{}, map[string]any{}
		for _, obj := range loadFile(t, releasedStored+name) {
			want[obj.GetKind()+" "+obj.GetName()] = obj.Object
		}
		for _, obj := range objects {
			canonical, err := normalize.Object(obj, normalize.Options{Schemas: opts.Schemas, Rules: rules, MaskSecrets: true})
			if err != nil {
				t.Fatal(err)
			}
			got[obj.GetKind()+" "+obj.GetName()] = canonical.Object
		}
		if d := cmp.Diff(want, got); d != "" {
			t.Errorf("%s: the canonical form has changed (-released +now):\n%s", name, d)
		}
	}
}

func TestReleasedReportsPass(t *testing.T) {
	forbidUpdates(t)
	differ, err := diff.New(releasedOptions(t))
	if err != nil {
		t.Fatal(err)
	}
	got := differ.CompareAll(loadFile(t, releasedInput+"manifests.yaml"), diff.View{Objects: loadFile(t, releasedInput+"live.json")})
	difftest.Report(t, releasedStored+"golden-report.json", got)
	difftest.Report(t, releasedStored+"cli-report.json", got)
}

func TestReleasedRuleFileInJSON(t *testing.T) {
	got, err := config.Load(releasedStored + "rules.json")
	if err != nil {
		t.Fatal(err)
	}
	want := diff.Options{NoRecommended: true, Strict: true, FieldManager: "deployer", Rules: []normalize.Rule{
		{Preset: "set-order", Match: normalize.Selector{Kinds: []string{"Role*", "HorizontalPodAutoscaler"}}},
		{Preset: "aggregated-rules"},
		{Preset: "injected-ca-bundle"},
		{Match: normalize.Selector{Kinds: []string{"ConfigMap"}}, Ignore: []string{"/data/*"}},
	}}
	if d := cmp.Diff(want, got); d != "" {
		t.Errorf("the file has changed its meaning (-released +now):\n%s", d)
	}
}

func TestReleasedHealthRules(t *testing.T) {
	text, err := os.ReadFile(releasedStored + "health.yaml")
	if err != nil {
		t.Fatal(err)
	}
	rules, err := health.ParseRules("health.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	const kiln = "apiVersion: example.com/v1\nkind: Kiln\nmetadata: {name: k, generation: 2}\n"
	for body, want := range map[string]string{
		"spec: {cooling: true}": "Suspended",
		"spec: {}":              "Unknown",
		"status: {observedGeneration: 1, conditions: [{type: Vented, status: 'False', reason: Leak}]}": "Degraded Leak",
		"status: {shelves: [{state: Loaded}, {state: warped}]}":                                        "Degraded Shelf",
		"status: {degrees: 1501}":                                 "Degraded TooHot",
		"spec: {program: a}\nstatus: {program: b}":                "Progressing Loading",
		"status: {shelves: [{name: top, state: Empty}]}":          "Progressing Loading",
		"spec: {degrees: 900}\nstatus: {degrees: 20}":             "Progressing Heating at 20 of 900 degrees",
		"status: {conditions: [{type: Sealed, status: 'True'}]}":  "Healthy",
		"status: {conditions: [{type: Sealed, status: 'False'}]}": "Progressing",
	} {
		result := health.Assess(parse(t, kiln+body)[0], rules)
		if got := string(result.Status) + " " + result.Reason + " " + result.Message; !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, and the release gave %q", body, got, want)
		}
	}
}

func TestReleasedReportReadsBackWhole(t *testing.T) {
	stored, err := os.ReadFile(releasedStored + "cli-report.json")
	if err != nil {
		t.Fatal(err)
	}
	read, opts, err := report.Read(bytes.NewReader(stored))
	if err != nil {
		t.Fatal(err)
	}
	var again bytes.Buffer
	opts.Format = report.JSON
	if err := report.Write(&again, read, opts); err != nil {
		t.Fatal(err)
	}
	var want, got any
	if err := errors.Join(json.Unmarshal(stored, &want), json.Unmarshal(again.Bytes(), &got)); err != nil {
		t.Fatal(err)
	}
	addedKeys := cmp.FilterPath(func(p cmp.Path) bool {
		released, _ := p.Last().Values()
		_, isKey := p.Last().(cmp.MapIndex)
		return isKey && !released.IsValid()
	}, cmp.Ignore())
	if d := cmp.Diff(want, got, addedKeys); d != "" {
		t.Errorf("reading and writing the report lost something (-released +now):\n%s", d)
	}
}
