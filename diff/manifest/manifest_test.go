package manifest_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/internal/tree"
)

// head is the three lines that make what follows them an object.
const head = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"

func named(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}

func namedJSON(name string) string {
	return `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"` + name + `"}}`
}

// item indents a document as an item of a block list.
func item(doc string) string {
	return "- " + strings.ReplaceAll(strings.TrimSuffix(doc, "\n"), "\n", "\n  ") + "\n"
}

func list(items ...string) string {
	var b strings.Builder
	b.WriteString("apiVersion: v1\nitems:\n")
	for _, doc := range items {
		b.WriteString(item(doc))
	}
	return b.String() + "kind: List\nmetadata:\n  resourceVersion: \"\"\n"
}

func read(text string) (*manifest.Set, error) {
	return manifest.Read("in", strings.NewReader(text), manifest.Options{})
}

func mustRead(t testing.TB, text string) *manifest.Set {
	t.Helper()
	set, err := read(text)
	if err != nil {
		t.Fatalf("valid input was refused: %v", err)
	}
	return set
}

func names(set *manifest.Set) string {
	var all []string
	for _, obj := range set.Objects {
		all = append(all, obj.GetName())
	}
	return strings.Join(all, " ")
}

func notes(set *manifest.Set) string {
	var all []string
	for _, note := range set.Notes {
		all = append(all, note.String())
	}
	return strings.Join(all, "\n")
}

func asUTF16(text string, order binary.AppendByteOrder) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		out = order.AppendUint16(out, unit)
	}
	return string(out)
}

func TestVariantsReadAsTheCleanFile(t *testing.T) {
	const (
		a     = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  text: |\n    héllo 🙂\n    ---\n    items:\n"
		b     = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: b\n"
		clean = a + "---\n" + b
		aJSON = `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"data":{"text":"h\u00e9llo \ud83d\ude42\n---\nitems:\n"}}`
		aFlow = `{apiVersion: v1, kind: ConfigMap, metadata: {name: 'a'}, data: {text: "héllo 🙂\n---\nitems:\n"}}`
		bom   = "\ufeff"
	)
	bJSON := namedJSON("b")
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	want := mustRead(t, clean).Objects
	for name, text := range map[string]string{
		"CRLF":                      crlf,
		"CR":                        strings.ReplaceAll(clean, "\n", "\r"),
		"no last newline":           strings.TrimSuffix(clean, "\n"),
		"BOM":                       bom + clean,
		"BOM in each joined file":   bom + a + "---\n" + bom + b,
		"BOM before each marker":    bom + "---\n" + a + bom + "---\n" + b,
		"UTF-16 from PowerShell":    asUTF16(bom+crlf, binary.LittleEndian),
		"UTF-16 big-endian":         asUTF16(bom+clean, binary.BigEndian),
		"helm template":             "---\n# Source: c/templates/a.yaml\n" + a + "---\n# Source: c/templates/off.yaml\n\n---\n---\nnull\n---\n{}\n--- # b\n" + b + "---\n",
		"document end markers":      a + "...\n" + b + "...\n",
		"version directive":         "%YAML 1.2\n---\n" + a + "...\n%YAML 1.1\n---\n" + b,
		"content on marker's line":  "--- " + aFlow + "\n--- " + bJSON,
		"indented document":         a + "---\n  " + strings.ReplaceAll(b, "\n", "\n  "),
		"List":                      list(a, b),
		"List with comments":        "apiVersion: v1\nkind: List\nitems: # all\n# first\n" + item(a) + "# second\n\n" + item(b),
		"List with indented items":  "apiVersion: v1\nkind: List\nitems:\n  " + strings.ReplaceAll(item(a)+item(b), "\n", "\n  "),
		"List of a misspelt kind":   strings.Replace(list(a, b), "List", "list", 1),
		"List in a List":            list(list(a), b),
		"Lists in two documents":    list(a) + "---\n" + list() + "---\n" + list(b),
		"List with shared anchors":  list(strings.Replace(a, "ConfigMap", "&k ConfigMap", 1), strings.Replace(b, "ConfigMap", "*k", 1)),
		"typed list":                "apiVersion: v1\nkind: ConfigMapList\nitems:\n" + item(strings.TrimPrefix(a, "apiVersion: v1\nkind: ConfigMap\n")) + "- metadata: {name: b}\n",
		"flow-style List":           "{\n apiVersion: v1, # it's [odd\n items: [" + aFlow + ", # }\n " + bJSON + ",\n ],\n kind: List,\n}",
		"JSON List":                 `{"apiVersion":"v1","items":[` + aJSON + "\n\t,\n" + bJSON + `],"kind":"List"}`,
		"JSON array":                "[" + aJSON + ", " + bJSON + "]",
		"YAML array":                item(a) + item(b),
		"concatenated JSON":         aJSON + bJSON,
		"JSON lines, each with BOM": bom + aJSON + "\r\n" + bom + bJSON + "\r\n",
		"JSON, then YAML":           aJSON + "\n---\n" + b,
		"JSON under a comment":      "# Source: a.json\n" + aJSON + "\n---\n" + bJSON + " # end\n",
	} {
		t.Run(name, func(t *testing.T) {
			set, err := manifest.Read("in", iotest.HalfReader(strings.NewReader(text)), manifest.Options{})
			if err != nil || len(set.Notes) > 0 {
				t.Fatalf("an ordinary variant must read cleanly: %v %s", err, notes(set))
			}
			if d := cmp.Diff(want, set.Objects); d != "" {
				t.Errorf("the variant means something else (-clean +variant):\n%s", d)
			}
		})
	}
}

func TestBadInputNamesCauseAndLine(t *testing.T) {
	const secret = "hunter2"
	for _, c := range []struct {
		name, text string
		line       int
		cause      string
	}{
		{"appended objects", named("a") + named("b"), 5, `no "---" line`},
		{"appended Lists", list(named("a")) + list(named("b")), 10, `no "---" line`},
		{"appended to a file with no last newline", head + "data: x---\n" + head, 5, `no "---" line`},
		{"template as a value", head + "data:\n  a: {{ .Values.hunter2 }}\n", 5, "render it first"},
		{"template as a line", "{{- if .Values.hunter2 }}\n" + head + "{{- end }}\n", 1, "render it first"},
		{"template in a List", list(named("{{ .Values.hunter2 }}")), 6, "render it first"},
		{"template in a quoted name", named(`"{{ .Release.Name }}-hunter2"`), 4, "render it first"},
		{"braces in a block are no template", head + "a: |\n  {{ hunter2 }}\nb: c: d\n", 6, "colon is out of place"},
		{"tab", head + "data:\n\ta: hunter2\n", 5, "tab"},
		{"indentation", head + "data:\n    a: b\n    c: d\n  e: hunter2\n", 7, "indentation"},
		{"open quote", head + "a: \"hunter2\n", 4, "never closed"},
		{"open bracket", head + "a: [hunter2\n", 4, "closing bracket"},
		{"unknown anchor", head + "a: *hunter2\n", 4, "no anchor"},
		{"anchor in itself", head + "a: &hunter2 [*hunter2]\n", 1, "contains it"},
		{"wrong tag", head + "a: !!int hunter2\n", 4, "tag"},
		{"bad binary", head + "a: !!binary hunter2\n", 4, "tag"},
		{"list as a key", head + "[hunter2]: a\n", 4, "a key must be"},
		{"null as a key", head + "~: hunter2\n", 4, "a key must be"},
		{"merge of a scalar", head + "<<: hunter2\n", 4, "merge key"},
		{"infinity", head + "a: .inf\n", 4, "infinity"},
		{"merge conflict", head + "<<<<<<< HEAD\na: hunter2\n=======\na: b\n>>>>>>> x\n", 4, "merge conflict"},
		{"code fence", "```yaml\n" + head + "```\n", 1, "code fence"},
		{"no-break space", head + "a:\u00a0hunter2\nb: c\n", 4, "no-break space"},
		{"JSON with a comment", "{\n  // hunter2\n  \"a\": 1,\n  \"b\" 2}", 2, `"//" comment`},
		{"terminal colours", head + "a: \x1b[1mhunter2\n", 4, "control character"},
		{"Latin-1", head + "a: hunter2\xe9\n", 4, "UTF-8"},
		{"text after the document", "  kind: A\nhunter2: b\n", 2, "more text follows"},
		{"JSON with no comma", "{\n\"a\": \"hunter2\"\n\"b\": 1}", 3, "invalid JSON: expected a comma"},
		{"JSON cut short", "{\"items\": [\n{\"a\": \"hunter2\"},\n{\"b\": 1", 3, "cut short"},
		{"no kind", "apiVersion: v1\ndata: {a: hunter2}\n", 1, "has no kind"},
		{"no apiVersion", "kind: Secret\ndata: {a: hunter2}\n", 1, "has no apiVersion"},
		{"kind is a list", "apiVersion: v1\nkind: [hunter2]\n", 1, "must be text"},
		{"item with no type", list("metadata: {name: hunter2}"), 3, "no apiVersion and no kind"},
		{"dump cut short", "apiVersion: v1\nitems:\n" + item(head), 1, "cut short"},
		{"dump cut short in a key", "apiVersion: v1\nitems:\n" + item(head) + "  hunter2", 1, "cut short"},
		{"dump cut short in a quote", "apiVersion: v1\nitems:\n" + item(head) + "  a: 'hunter2", 1, "cut short"},
		{"all values encrypted", "apiVersion: ENC[a]\nkind: ENC[b]\nmetadata: {name: 'ENC[hunter2]'}\nsops: {mac: m}\n", 1, "SOPS"},
		{"name encrypted", named("ENC[hunter2]"), 1, "SOPS"},
		{"encrypted as binary", `{"data": "ENC[hunter2]", "sops": {"mac": "m"}}`, 1, "SOPS"},
		{"List with no items", "apiVersion: v1\nkind: List\n", 1, `"items"`},
		{"items is a map", "apiVersion: v1\nkind: List\nitems: {a: hunter2}\n", 3, `"items"`},
		{"plain text", "hunter2\n", 1, "not a Kubernetes object"},
		{"a server's refusal", `{"apiVersion":"v1","kind":"Status","message":"hunter2"}`, 1, "Status"},
		{"a server's table", `{"apiVersion":"meta.k8s.io/v1","kind":"Table"}`, 1, "-o yaml"},
	} {
		t.Run(c.name, func(t *testing.T) {
			before := named("before") + "---\n"
			set, err := read(before + c.text + "\n---\n" + named("after"))
			var e *manifest.Error
			if !errors.As(err, &e) {
				t.Fatalf("want a *manifest.Error, got %v", err)
			}
			if line := c.line + strings.Count(before, "\n"); e.Position.File != "in" || e.Position.Line != line || !strings.Contains(e.Error(), c.cause) {
				t.Errorf("got %q, want in:%d and %q", e, line, c.cause)
			}
			if strings.Contains(err.Error()+notes(set), secret) {
				t.Errorf("a value of the input is quoted: %v", err)
			}
			if got := names(set); got != "before after" {
				t.Errorf("a bad document must cost no other and yield nothing itself: got %q", got)
			}
		})
	}
}

func TestUnreadableStream(t *testing.T) {
	broken := errors.New("broken pipe")
	for cause, r := range map[string]io.Reader{
		"unpack it":       strings.NewReader("\x1f\x8b\x08\x00"),
		"UTF-32":          strings.NewReader("\xff\xfe\x00\x00a\x00\x00\x00"),
		"byte order mark": strings.NewReader(asUTF16(head, binary.LittleEndian)),
		"broken pipe":     io.MultiReader(strings.NewReader(head), iotest.ErrReader(broken)),
	} {
		set, err := manifest.Read("in", r, manifest.Options{})
		if err == nil || !strings.Contains(err.Error(), cause) || len(set.Objects) > 0 {
			t.Errorf("got %d objects and %v; want none, since the last may be cut short, and %q", len(set.Objects), err, cause)
		}
	}
}

func TestBadItemCostsNoOther(t *testing.T) {
	for _, text := range []string{
		list(named("a"), "a: b: c", named("b")),
		list(named("a"), "a: .nan", named("b")),
		list(named("a"), "7", named("b")),
		`{"kind":"List","items":[` + namedJSON("a") + `,{"a" "b"},` + namedJSON("b") + `]}`,
		namedJSON("a") + `{"a" "b"}` + namedJSON("b"),
	} {
		if set, err := read(text); err == nil || names(set) != "a b" {
			t.Errorf("got %q and %v, want a, b and an error from:\n%s", names(set), err, text)
		}
	}
}

func TestManyObjectsKeepTheirOrder(t *testing.T) {
	var docs, want []string
	for i := range 1200 {
		want = append(want, fmt.Sprint("n", i))
		docs = append(docs, named(want[i])+strings.Repeat("a: &a 1\nb: *a\n", i%2))
	}
	for _, text := range []string{list(docs...), strings.Join(docs, "---\n")} {
		if names(mustRead(t, text)) != strings.Join(want, " ") {
			t.Error("parsing on several cores lost or reordered objects")
		}
	}
}

func TestKeptAndNoted(t *testing.T) {
	for _, c := range []struct{ reason, text, objects, note string }{
		{"kubectl takes the last of a repeated key", named("a") + "  name: b\n", "b", "in:5: a key is repeated"},
		{"also in JSON", `{"apiVersion":"v1","kind":"A","metadata":{"name":"a","name":"b"}}`, "b", "in:1: a key is repeated"},
		{"overriding a merged key is no repeat", "apiVersion: v1\nkind: A\nmetadata: {<<: {name: a}, name: b}\n", "b", ""},
		{"helm prints this before an OCI chart", "Pulled: r/c:1\nDigest: sha256:0\n---\n" + head, "a", "in:1: skipped: Helm's"},
		{"a page is not the whole answer", "kind: List\nmetadata: {continue: x}\nitems:\n" + item(head), "a", "in:1: the List is one page"},
		{"a quoted action may be a mistake", head + "a: '{{ .Values.a }}'\n", "a", "in:4: this value looks like"},
		{"other tools use braces too", head + "a: '{{ $labels.pod }}'\n", "a", ""},
		{"what a cluster holds is no template", named("'{{a}}'") + "  uid: u\na: '{{ .Values.a }}'\n", "{{a}}", ""},
		{"a named kind that ends in List is an object", "apiVersion: x/v1\nkind: AllowList\nmetadata: {name: l}\nitems:\n" + item(head), "l", ""},
		{"duplicates are for the comparison to judge", head + "---\n" + head, "a a", ""},
		{"so is an object with no name", "apiVersion: v1\nkind: Pod\nmetadata: {generateName: x-}\n---\n" + head, " a", ""},
	} {
		set := mustRead(t, c.text)
		if got := notes(set); names(set) != c.objects || !strings.HasPrefix(got, c.note) || (got == "") != (c.note == "") {
			t.Errorf("%s: got %q with notes %q, want %q with %q", c.reason, names(set), got, c.objects, c.note)
		}
	}
}

func TestEmptyInput(t *testing.T) {
	for _, text := range []string{"", "\n", "\ufeff", "---\n# Source: off.yaml\n---\n", "null\n"} {
		if _, err := read(text); !errors.Is(err, manifest.ErrEmpty) {
			t.Errorf("%q gave %v: a failed render must not look like deleting everything", text, err)
		}
		set, err := manifest.Read("in", strings.NewReader(text), manifest.Options{AllowEmpty: true})
		if err != nil || set.FromCluster() {
			t.Errorf("%q, allowed, gave %v and FromCluster %v", text, err, set.FromCluster())
		}
	}
	if _, err := read("a: b: c"); errors.Is(err, manifest.ErrEmpty) {
		t.Error("bad input must not suggest allowing empty input")
	}
}

func TestFromCluster(t *testing.T) {
	stored := named("a") + "  uid: u\n"
	for text, want := range map[string]bool{
		head:                                    false,
		named("a") + "  resourceVersion: ''\n":  false,
		list(head):                              false,
		list(stored, head, head):                false,
		list() + "---\n" + head:                 false,
		stored:                                  true,
		named("a") + "  resourceVersion: '7'\n": true,
		list(stored, stored, head):              false,
		list():                                  true,
		"kind: List\nitems: []\n":               true,
		`{"kind":"RoleList","items":[ ]}`:       true,
	} {
		if got := mustRead(t, text).FromCluster(); got != want {
			t.Errorf("FromCluster is %v for:\n%s", got, text)
		}
	}
}

func TestAliasesShareNothing(t *testing.T) {
	obj := mustRead(t, head+"a: &x {k: v}\nb: *x\n").Objects[0].Object
	clear(obj["a"].(map[string]any))
	if d := cmp.Diff(map[string]any{"k": "v"}, obj["b"]); d != "" {
		t.Errorf("editing one field changed another:\n%s", d)
	}
}

func TestLocate(t *testing.T) {
	const block = `apiVersion: v1
kind: Pod
metadata:
  labels: &labels
    a/b~c: x
spec:
  containers:
  - name: one
  - {name: "é", image: i}
  selector: *labels
  twice: 1
  twice: 2
`
	const asJSON = `{"kind": "List", "items": [{"apiVersion": "v1", "kind": "A"},
  {"apiVersion": "v1", "kind": "Pod",
   "é": "é", "spec": [1,
     {"a": null}]}]}`
	inBlock := map[string][2]int{
		"":                          {1, 1},
		"/metadata/labels/a~1b~0c":  {5, 5},
		"/spec/containers/1":        {9, 5},
		"/spec/containers/1/image":  {9, 17},
		"/spec/containers/0/absent": {8, 5},
		"/spec/containers/7/name":   {7, 3},
		"/spec/selector/a~1b~0c":    {5, 5},
		"/spec/twice":               {12, 3},
		"/absent/spec":              {1, 1},
	}
	for _, c := range []struct {
		name, text    string
		down, rightBy int
		want          map[string][2]int
	}{
		{"a document", block, 0, 0, inBlock},
		{"a later document, CRLF", strings.ReplaceAll(head+"---\n# c\n"+block, "\n", "\r\n"), 5, 0, inBlock},
		{"a List item", list(head, block), 5, 2, inBlock},
		{"a List parsed whole", list(head+"x: &x 1", block+"y: *x"), 6, 2, inBlock},
		{"a List in a List", list(list(block)), 4, 4, inBlock},
		{"JSON", asJSON, 0, 0, map[string][2]int{"": {2, 3}, "/kind": {2, 24}, "/spec": {3, 14}, "/spec/1/a": {4, 7}}},
		{"managedFields", "apiVersion: v1\nkind: A\nmetadata:\n  managedFields:\n  - manager: m\n  name: a\n", 0, 0,
			map[string][2]int{"/metadata/managedFields/0/manager": {4, 3}, "/metadata/name": {6, 3}}},
	} {
		set := mustRead(t, c.text)
		obj := set.Objects[len(set.Objects)-1]
		for pointer, at := range c.want {
			p := set.Locate(obj, pointer)
			if got, want := fmt.Sprint(p, p.Column), fmt.Sprintf("in:%d %d", at[0]+c.down, at[1]+c.rightBy); got != want {
				t.Errorf("%s: %q is at %s, want %s", c.name, pointer, got, want)
			}
		}
		if p := set.Locate(obj.DeepCopy(), ""); p.File != "" || p.Line != 0 {
			t.Errorf("%s: an object of another set is at %v", c.name, p)
		}
	}
}

func TestSharedValuesAreTheSameValues(t *testing.T) {
	// Near misses of each other, which must not be taken for equal.
	values := []string{
		`{}`, `[]`, `[[]]`, `[{}]`, `{"a":1}`, `{"a":"1"}`, `{"a":1.5}`, `{"b":1}`, `{"a":1,"b":1}`, `{"b":1,"a":1}`, `{"a":1,"a":2}`,
		`{"a":null}`, `{"b":null}`, `{"":1}`, `[1]`, `[1,2]`, `[2,1]`, `[null]`, `{"a":{"a":[true]}}`, `{"a":{"a":[false]}}`,
	}
	var text string
	for _, value := range append(values, values...) {
		text += jsonWith(`{"b":`+value+`}`) + "\n---\n" + head + "a: {b: " + value + "}\n---\n"
	}
	shared, err := manifest.Read("in", strings.NewReader(text), manifest.Options{ShareValues: true})
	if err != nil {
		t.Fatal(err)
	}
	apart := mustRead(t, text)
	if d := cmp.Diff(apart.Objects, shared.Objects) + cmp.Diff(apart.Notes, shared.Notes); d != "" {
		t.Errorf("sharing changed what was read (-apart +shared):\n%s", d)
	}
}

func TestOnlyDeepValuesAreSharedAndOnlyOnRequest(t *testing.T) {
	text := head + "a: {b: {c: d}, e: {c: d}}\nf: {name: a}\n"
	for _, share := range []bool{false, true} {
		set, err := manifest.Read("in", strings.NewReader(text), manifest.Options{ShareValues: share})
		if err != nil {
			t.Fatal(err)
		}
		obj := set.Objects[0].Object
		if tree.Same(obj["metadata"], obj["f"]) || !share && tree.Same(tree.Get(obj, "a", "b"), tree.Get(obj, "a", "e")) {
			t.Errorf("with ShareValues %t, editing one field would change another", share)
		}
	}
}
