package layout

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

func TestHunksTurnBeforeIntoAfter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		alphabet, edits := 1+random.IntN(50), random.IntN(150)
		before := make([]string, random.IntN(200))
		for i := range before {
			before[i] = fmt.Sprint(random.IntN(alphabet))
		}
		after := slices.Clone(before)
		for range random.IntN(edits + 1) {
			if i := random.IntN(len(after) + 1); i < len(after) && random.IntN(2) == 0 {
				after = slices.Delete(after, i, i+1)
			} else {
				after = slices.Insert(after, i, fmt.Sprint(random.IntN(2*alphabet)))
			}
		}
		checkHunks(t, before, after, 1+random.IntN(3))
	}
	before, after := make([]string, 3*maxEdits), make([]string, 3*maxEdits)
	for i := range before {
		before[i], after[i] = fmt.Sprint(i), fmt.Sprint(i, strings.Repeat("!", i%2))
	}
	checkHunks(t, before, after, 1)
}

func checkHunks(t *testing.T, before, after []string, context int) {
	t.Helper()
	var got []string
	next, number := 0, regexp.MustCompile(`\d+`)
	for _, e := range Hunks(before, after, context) {
		if e.Mark == Header {
			start, _ := strconv.Atoi(number.FindString(e.Text))
			start = max(start-1, next)
			got, next = append(got, before[next:start]...), start
			continue
		}
		if e.Mark != Removed {
			got = append(got, e.Text)
		}
		if e.Mark != Added {
			if before[next] != e.Text {
				t.Fatalf("the diff quotes %q for %q", e.Text, before[next])
			}
			next++
		}
	}
	if got = append(got, before[next:]...); !slices.Equal(got, after) {
		t.Fatalf("a diff must lose no line: %q to %q gave %q", before, after, got)
	}
}

func TestYAMLLinesReadBack(t *testing.T) {
	want := map[string]any{
		"strings": []any{"", "1", "1e3", "0x1f", "12:30", "2025-01-01", "yes", "Null", "~", "a: b", "a:", "- a", "100m", "--flag=x", "#"},
		"scalars": []any{nil, false, 1.5, map[string]any{}, []any{}},
		"nested":  []any{[]any{"a", []any{"b"}}, map[string]any{"list": []any{"c"}, "map": map[string]any{"on": "d"}}},
		"files":   []any{"a \nb\n", "a\nb", map[string]any{"file": "a\n\nb\n"}},
	}
	var text []byte
	for _, l := range YAMLLines(want) {
		text = append(text, l+"\n"...)
	}
	var got map[string]any
	if err := yaml.Unmarshal(text, &got); err != nil {
		t.Fatalf("%v:\n%s", err, text)
	}
	if d := cmp.Diff(want, got); d != "" {
		t.Errorf("values that differ must look different, and as YAML means them:\n%s", d)
	}
}
