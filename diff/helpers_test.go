package diff_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/normalize"
	"github.com/livediff/livediff/schema"
)

type (
	object = unstructured.Unstructured
	fields = map[string]any
)

const lastAppliedKey = "kubectl.kubernetes.io/last-applied-configuration"

// The kinds that most cases use. Widget has widgetCRD; Gadget has no CRD.
const (
	configMap   = "v1 ConfigMap"
	secret      = "v1 Secret"
	service     = "v1 Service"
	pod         = "v1 Pod"
	deployment  = "apps/v1 Deployment"
	autoscaler  = "autoscaling/v2 HorizontalPodAutoscaler"
	clusterRole = "rbac.authorization.k8s.io/v1 ClusterRole"
	widget      = "example.com/v1 Widget"
	gadget      = "example.com/v1 Gadget"
)

const widgetCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              size: {type: integer, default: 1}
              color: {type: string}
              note: {type: string, nullable: true}
              class: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}
              disk: {x-kubernetes-int-or-string: true, pattern: '^[0-9.]+([KMGTPE]i|[mkMGTPE])?$'}
              args: {type: array, items: {type: string}}
              tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}
              zones: {type: array, x-kubernetes-list-type: set, items: {type: string}, x-kubernetes-validations: [{rule: self == oldSelf}]}
              settings: {type: object, additionalProperties: {type: string}}
              selector: {type: object, x-kubernetes-map-type: atomic, additionalProperties: {type: string}}
              free: {type: object, x-kubernetes-preserve-unknown-fields: true}
              template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              limits: {type: object, properties: {low: {type: integer}, high: {type: integer}}}
              steps:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  properties:
                    name: {type: string}
                    run: {type: string}
                    retries: {type: integer, default: 3}
                    needs: {type: array, x-kubernetes-list-type: set, items: {type: string}}
              ports:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [port, protocol]
                items:
                  type: object
                  properties:
                    port: {type: integer}
                    protocol: {type: string, default: TCP}
                    label: {type: string}
`

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func toJSON(v any) string { return string(must(json.Marshal(v))) }

func fromJSON[T any](data []byte) (v T) {
	err := utiljson.Unmarshal(data, &v)
	return must(v, err)
}

func decode[T any](text string) T { return fromJSON[T](must(yaml.YAMLToJSON([]byte(text)))) }

func parse(text string) *object { return &object{Object: decode[fields](text)} }

// build returns the object "web" of a kind, with the fields in text.
func build(kind, text string) *object {
	content := decode[fields](text)
	if content == nil {
		content = fields{}
	}
	apiVersion, name, _ := strings.Cut(kind, " ")
	if content["apiVersion"] == nil {
		content["apiVersion"] = apiVersion
	}
	content["kind"] = name
	obj := &object{Object: content}
	if obj.GetName() == "" {
		obj.SetName("web")
	}
	return obj
}

func put(obj *object, value any, keys ...string) *object {
	m := obj.Object
	for _, key := range keys[:len(keys)-1] {
		child, ok := m[key].(fields)
		if !ok {
			child = fields{}
			m[key] = child
		}
		m = child
	}
	m[keys[len(keys)-1]] = value
	return obj
}

// withRecord gives live the annotation that kubectl apply leaves for last.
func withRecord(live, last *object) *object {
	return put(live, toJSON(last.Object), "metadata", "annotations", lastAppliedKey)
}

// withManagers gives live a managedFields entry for each line of the form
// "manager Operation {field set}".
func withManagers(live *object, lines ...string) *object {
	var entries []any
	for _, line := range lines {
		parts := strings.SplitN(line, " ", 3)
		operation, subresource, _ := strings.Cut(parts[1], "/")
		entries = append(entries, fields{
			"manager": parts[0], "operation": operation, "subresource": subresource,
			"apiVersion": live.GetAPIVersion(), "fieldsType": "FieldsV1", "fieldsV1": decode[any](parts[2]),
		})
	}
	return put(live, entries, "metadata", "managedFields")
}

// containers returns a Deployment's fields with these containers.
func containers(list string) string { return podSpec("containers: [" + list + "]") }

func podSpec(text string) string { return "spec: {template: {spec: {" + text + "}}}" }

var widgetSchemas = must(schema.Builtin().WithCRDs(parse(widgetCRD)))

// newDiffer knows Widget unless options has schemas of its own.
func newDiffer(options diff.Options) *diff.Differ {
	if options.Schemas == nil {
		options.Schemas = widgetSchemas
	}
	return must(diff.New(options))
}

func withRules(text string) diff.Options {
	var rules []normalize.Rule
	if err := yaml.UnmarshalStrict([]byte(text), &rules); err != nil {
		panic(err)
	}
	return diff.Options{Rules: rules}
}

func mustCompare(t testing.TB, options diff.Options, desired, live *object) *diff.Result {
	t.Helper()
	result, err := newDiffer(options).Compare(desired, live)
	if err != nil {
		t.Fatalf("Compare: %v\n%s", err, showPair(desired, live))
	}
	return result
}

func showPair(desired, live *object) string {
	return fmt.Sprintf("desired: %s\nlive: %s", toJSON(desired), toJSON(live))
}

func clone(obj *object) *object {
	if obj == nil {
		return nil
	}
	return &object{Object: runtime.DeepCopyJSON(obj.Object)}
}

// story is a short history: last was applied, the object became live, and
// desired is compared with it.
type story struct {
	reason        string
	kind          string
	options       diff.Options
	last          string // the client-side record, if any
	managers      []string
	live, desired string

	changes   []string // all of them, as "op path"
	warnings  []string // all but no-record and no-schema, as "code path"
	dismissed []string // some of them, as "reason path"
	mode      diff.Mode
	patch     string // less its tests
	replace   bool
}

func (s story) objects() (desired, live *object) {
	desired, live = build(s.kind, s.desired), build(s.kind, s.live)
	if s.last != "" {
		withRecord(live, build(s.kind, s.last))
	}
	if s.managers != nil {
		withManagers(live, s.managers...)
	}
	return desired, live
}

// tell checks each story, and the promises that hold for every pair.
func tell(t *testing.T, stories []story) {
	t.Helper()
	for _, s := range stories {
		t.Run(s.reason, func(t *testing.T) {
			desired, live := s.objects()
			result := mustCompare(t, s.options, desired, live)
			expect(t, "changes", s.changes, changesOf(result))
			expect(t, "warnings", s.warnings, slices.DeleteFunc(warningsOf(result), func(w string) bool {
				return w == string(diff.WarnNoRecord) || w == string(diff.WarnNoSchema)
			}))
			for _, want := range s.dismissed {
				if got := dismissalsOf(result); !slices.Contains(got, want) {
					t.Errorf("no dismissal %q in %q", want, got)
				}
			}
			if s.mode != diff.Auto {
				expect(t, "mode", s.mode, result.Mode)
			}
			if s.patch != "" {
				edits := slices.DeleteFunc(fromJSON[[]fields](must(result.Patch())), func(op fields) bool { return op["op"] == "test" })
				expect(t, "patch", decode[[]fields](s.patch), edits)
			}
			expect(t, "NeedsReplace", s.replace, result.NeedsReplace())
			checkPatches(t, result, live)
			checkExplained(t, result, desired, live)
			wantDesired, wantLive := s.objects()
			expect(t, "inputs", []*object{wantDesired, wantLive}, []*object{desired, live})
		})
	}
}

func expect[T any](t testing.TB, what string, want, got T) {
	t.Helper()
	if d := cmp.Diff(want, got, cmpopts.EquateEmpty()); d != "" {
		t.Errorf("%s (-want +got):\n%s", what, d)
	}
}

func expectError(t testing.TB, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	if strings.Contains(err.Error(), "panic") && !slices.Contains(parts, "panic") {
		t.Errorf("a panic: %v", err)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("error %.300q lacks %q", err, part)
		}
	}
}

func changesOf(result *diff.Result) (out []string) {
	for _, c := range result.Changes {
		out = append(out, fmt.Sprint(c.Op, " ", c.Path))
	}
	return out
}

func warningsOf(result *diff.Result) (out []string) {
	for _, w := range result.Warnings {
		out = append(out, strings.TrimSpace(fmt.Sprint(w.Code, " ", w.Path)))
	}
	return out
}

func dismissalsOf(result *diff.Result) (out []string) {
	for _, d := range result.Dismissed() {
		out = append(out, fmt.Sprint(d.Reason, " ", d.Path))
	}
	return out
}

// maskedOutput returns all that a result shows without being asked for real values.
func maskedOutput(result *diff.Result) string {
	before, after := result.BeforeAfter()
	return fmt.Sprintf("%+v\n%v\n%s\n%+v\n%v\n%v", result, result.Err, toJSON(result), result.Dismissed(), before, after)
}

// answer returns everything that a result says, real values included.
func answer(result *diff.Result) string {
	before, after := result.BeforeAfter()
	patch, patchErr := result.Patch()
	mergePatch, mergeErr := result.MergePatch()
	predicted, predictedErr := result.Predicted()
	return toJSON([]any{result, result.Dismissed(), before, after, predicted}) +
		fmt.Sprint(result.Err, string(patch), patchErr, string(mergePatch), mergeErr, predictedErr)
}
