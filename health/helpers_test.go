package health

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

// build makes an object from "apiVersion Kind" and the rest as the inside of a YAML flow map.
func build(tb testing.TB, kind, body string) *unstructured.Unstructured {
	tb.Helper()
	text, err := yaml.YAMLToJSON([]byte("{" + body + "}"))
	if err != nil {
		tb.Fatalf("bad test object %s: %v", body, err)
	}
	var tree map[string]any
	if err := json.Unmarshal(text, &tree); err != nil {
		tb.Fatal(err)
	}
	tree["apiVersion"], tree["kind"], _ = strings.Cut(kind, " ")
	return &unstructured.Unstructured{Object: tree}
}

// verdictCase is one promise about one kind. says, if set, must appear in "Reason: Message".
type verdictCase struct {
	reason string
	want   Status
	body   string
	says   string
}

func (c verdictCase) holdsFor(got Result) bool {
	return got.Status == c.want && strings.Contains(got.Reason+": "+got.Message, c.says)
}

func checkVerdicts(t *testing.T, byKind map[string][]verdictCase, custom ...Func) {
	t.Helper()
	for kind, cases := range byKind {
		for _, c := range cases {
			obj := build(t, kind, c.body)
			got := Assess(obj, custom...)
			said := got.Reason + ": " + got.Message
			if !c.holdsFor(got) {
				t.Errorf("%s: %s:\n got %s (%s)\nwant %s (%s)", kind, c.reason, got.Status, said, c.want, c.says)
			}
			if got.Status != Healthy && got.Status != None && got.Message == "" {
				t.Errorf("%s: %s: a verdict of %s must say why", kind, c.reason, got.Status)
			}
		}
	}
}
