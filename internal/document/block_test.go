package document

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	yaml "go.yaml.in/yaml/v3"
)

// checkShortCut reports whether fromBlock reads a text, and wants from it all that the library's tree gives.
func checkShortCut(t *testing.T, text string) (taken bool) {
	t.Helper()
	p := (&Reader{Limit: 1 << 20}).parser(text)
	for src := range splitDocuments(text) {
		doc := src.fragment
		dashed := startsItem(strings.TrimLeft(doc.text, " "))
		got, ok := p.fromBlock(doc, dashed)
		if !ok {
			continue
		}
		taken = true
		root, failure := parseYAML(doc)
		if failure != nil || checkText(doc) != nil || dashed && (root.Kind != yaml.SequenceNode || len(root.Content) != 1) {
			t.Fatalf("%q is read, but the library refuses it or finds several items: %v", doc.text, failure)
		}
		if dashed {
			root = root.Content[0]
		}
		want := p.fromYAML(root, doc.at, extents{})
		if want.Failure != nil || !reflect.DeepEqual(got.Value, want.Value) {
			t.Fatalf("%q: got %#v, want %#v, %v", doc.text, got.Value, want.Value, want.Failure)
		}
		if strings.ContainsAny(doc.text, "\u0085\u2028\u2029") {
			continue // the library counts these as line ends, and editors do not
		}
		for _, m := range want.Origin.marks.all {
			wantAt, _ := want.Origin.marks.find(m.path)
			if at, _ := got.Origin.marks.find(m.path); at != wantAt {
				t.Fatalf("%q: the field at %v is placed at %v", doc.text, wantAt, at)
			}
		}
		if got.Origin.At != want.Origin.At || !slices.Equal(got.Remarks, want.Remarks) {
			t.Fatalf("%q: got %v at %v, want %v at %v", doc.text, got.Remarks, got.Origin.At, want.Remarks, want.Origin.At)
		}
	}
	return taken
}

var blockSamples = []string{
	"a: b\nc:\n  d: 1\n  'e f': \"g\"\n  h:\n  - --i\n  - j: {}\n    k: []\n  -   l:\n      - no\nm:\n",
	"- f:a:\n    .: {}\n    k:{\"name\":\"b\"}: {}\n  on: 0644\n",
	"# c\na: |+\n  b\n  # c\n\nd: 'e\n\n  f'\n\n# g\nh: i\n  j # k\né: [l,\n  m]\n<<: {n: o}\na: '{{ .Values.a }}'",
}

func TestShortCutReadsWhatProgramsWrite(t *testing.T) {
	for _, text := range blockSamples {
		if !checkShortCut(t, text) {
			t.Errorf("%q is left to the library", text)
		}
	}
}

func TestShortCutAgreesWithTheLibrary(t *testing.T) {
	starts := []string{"", "", "a:", "a:", "b: ", "c: ", "- ", "- ", "- a: ", "- b:", "-", "- - ", "'d': ", `"e":`, "y: ", "~: ", "? ", ": ", "<<: ", "é:", "&x a: ", "a : ", "\t", "\ufeffa: "}
	ends := []string{
		"", "", "", "v", "1", "v w", "v ", "v # c", "v#c", "# c", "# é", "v: w", "v:", "-v", "-", "{}", "[]", "{a: b}", "[a,", "b]", "'v'", "'v''w'", "'v", "w'", `"v\n"`, `"v`, `w"`,
		"|", "|+", ">-", "|1", "&x", "&x v", "*x", "!", "! 1", "!!map", "%v", ".nan", "v\t", "v\u0085b: c", "\x00", "'{{ .Chart.v }}'",
	}
	random, taken := rand.New(rand.NewPCG(1, 2)), 0
	for range 30_000 {
		var text string
		for i := range 1 + random.IntN(4) {
			text += strings.Repeat(" ", min(i, 1)*[]int{0, 0, 0, 1, 2, 2, 4}[random.IntN(7)]) + starts[random.IntN(len(starts))] + ends[random.IntN(len(ends))] + "\n"
		}
		if checkShortCut(t, text) {
			taken++
		}
	}
	if taken < 1000 {
		t.Errorf("only %d texts took the short cut, too few to test it", taken)
	}
}

func FuzzShortCut(f *testing.F) {
	for _, text := range blockSamples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkShortCut(t, lineEnds.Replace(text)) })
}
