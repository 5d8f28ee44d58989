package manifest_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

// asKubectl reads one document as kubectl does: to JSON, and from there to values.
func asKubectl(text string) (map[string]any, error) {
	data, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		return nil, err
	}
	var obj map[string]any
	return obj, kjson.Unmarshal(data, &obj)
}

func checkLikeKubectl(t *testing.T, body string) {
	t.Helper()
	text := head + body + "\n"
	want, wantErr := asKubectl(text)
	set, err := read(text)
	if (err == nil) != (wantErr == nil) {
		t.Fatalf("%q: our error is %v, kubectl's is %v", body, err, wantErr)
	}
	if err != nil {
		return
	}
	if d := cmp.Diff(want, set.Objects[0].Object); d != "" {
		t.Fatalf("%q means something else to kubectl (-kubectl +ours):\n%s", body, d)
	}
}

func TestScalarsMeanWhatTheyDoToKubectl(t *testing.T) {
	scalars := strings.Fields(`y Y yes Yes YES yEs n N no No NO on On ON off Off OFF true True TRUE tRUE false ~ null Null NULL nil
		0 -0 +1 007 0644 0o644 0O17 -0o7 0o-7 0_o+7 08 09.5 0x1F -0x1f 0b11 -0b11 0b-1 0b2 1_000 _1 1__ 12:30 1:2:3 1,000
		9007199254740993 9223372036854775807 9223372036854775808 -9223372036854775808 -9223372036854775809 18446744073709551616
		1.0 1.10 -0.0 1. .5 -.5 ._5 .5_0 1e3 1E+3 1e-7 1e18 1.234567890123456789e18 1e21 1e999 12e03 1e 0x1p4 1.2.3 + . 100m 1Gi
		.inf -.Inf +.INF .nan .NaN inf +inf -Infinity NaN 2001-12-14 2001-12-14T21:59:43.10Z 2001-1-2 = << "yes" '1' "0644" ""`)
	for _, scalar := range scalars {
		for _, tag := range []string{"", "!!str ", "!!int ", "!!float ", "!!bool ", "!!null ", "!!binary ", "!custom ", "! ", "&a ! "} {
			checkLikeKubectl(t, "value: "+tag+scalar)
			checkLikeKubectl(t, "keys:\n  "+tag+scalar+": 1")
		}
	}
}

func TestRandomNumbersMeanWhatTheyDoToKubectl(t *testing.T) {
	const alphabet = "0011789_+-.eExXoObf"
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		scalar := make([]byte, 1+random.IntN(6))
		for i := range scalar {
			scalar[i] = alphabet[random.IntN(len(alphabet))]
		}
		checkLikeKubectl(t, fmt.Sprintf("value: %s\nkeys:\n  %[1]s: 1", scalar))
	}
}

var structures = []string{
	"ops:\n- =\n- '!='\n-\n- - a",
	"a: &a {x: 1, z: 2}\nb: {<<: *a, x: 3}",
	"a: &a {x: 1, z: 2}\nb: {x: 3, <<: *a}",
	"a: &a {x: 1}\nb: &b {x: 2, z: 2}\nc: {<<: [*a, *b]}",
	"a: &a {x: 1}\nb: &b {<<: *a, z: 2}\nc: {<<: *b, <<: {w: 1}}",
	"a: &a [{x: 1}]\nb: {<<: *a}",
	"a: {'<<': {x: 1}, b: <<}",
	"a: &k key\n*k : &k other\nb: *k",
	"a: {x: 1, x: 2}\nb: {c: {x: 1}, c: {z: 1}}",
	"a: !!binary aGk=\nb: !!binary /w==\nc: !!binary |\n  aG\n  k=",
	"a: !!timestamp 2001-12-14\nb: !!set {x, z}\nc: !!omap [x: 1]",
	"a: |+\n  kept\n\nb: >-\n  folded\n  text\nc: |2\n    indented",
	"a: \"\\x41\\u00e9\\N\\\n  b\"\nb: 'it''s'\nc: plain\n  continued # comment",
	"a: [b, {c: d}, [], {}, e: f, ]\nb: {c, d: }\n? long key\n: value",
	"status:\ncreationTimestamp: null\nsops: {mac: 'ENC[AES256_GCM,data:x]'}",
	"a: wow! 1\nb: [é, ! 1, 2]\nc: !\nd:\ne: 1",
	"items:\n- a\n- b: c",
}

func TestStructuresMeanWhatTheyDoToKubectl(t *testing.T) {
	for _, body := range structures {
		checkLikeKubectl(t, body)
	}
}

func TestLayoutThatOnlyLooksLikeItems(t *testing.T) {
	for reason, text := range map[string]string{
		"a dash in a quoted string":     "kind: List\nitems:\n" + item(head) + "  a: \"b\n" + item(head) + "  c\"\n",
		"items in a quoted string":      "kind: List\nnote: \"\nitems:\n" + item(named("no")) + "end\"\nitems: [" + namedJSON("a") + "]\n",
		"items twice, once in a string": "kind: List\nitems: []\nnote: \"\nitems:\n" + item(named("no")) + "end\"\n",
		"a quote in a plain scalar":     "{kind: List, items: [{apiVersion: v1, kind: A, a: b:'c}, {apiVersion: v1, kind: B, a: it's}]}\n",
	} {
		want, err := asKubectl(text)
		if err != nil {
			t.Fatalf("%s: %v", reason, err)
		}
		got := []any{}
		for _, obj := range mustRead(t, text).Objects {
			got = append(got, obj.Object)
		}
		if d := cmp.Diff(want["items"], any(got)); d != "" {
			t.Errorf("%s changed the items (-kubectl +ours):\n%s", reason, d)
		}
	}
}

func TestBlockScalarOnAnUnendedLastLine(t *testing.T) {
	if got := mustRead(t, head+"a: |\n  b").Objects[0].Object["a"]; got != "b\n" {
		t.Errorf("got %q: kubectl ends every line that it reads", got)
	}
}

func TestJSONValues(t *testing.T) {
	got := mustRead(t, `{"apiVersion":"v1","kind":"A","a":[9007199254740993,1.0,1e3,-0.5,18446744073709551615,"yes","\/\ud83d\ude42",null,true,{},[]]}`)
	want := []any{int64(9007199254740993), int64(1), int64(1000), -0.5, 18446744073709551615.0, "yes", "/🙂", nil, true, map[string]any{}, []any{}}
	if d := cmp.Diff(any(want), got.Objects[0].Object["a"]); d != "" {
		t.Errorf("JSON must read as the server would receive it (-want +got):\n%s", d)
	}
}
