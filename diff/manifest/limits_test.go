package manifest_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/livediff/livediff/diff/manifest"
)

const mib = 1 << 20

func jsonWith(value string) string {
	return `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"a":` + value + `}`
}

func jsonList(items ...string) string {
	return `{"apiVersion":"v1","items":[` + strings.Join(items, ",") + `],"kind":"List"}`
}

// nested is a value that makes an object this many levels deep.
func nested(levels int) string {
	return strings.Repeat("[", levels-1) + strings.Repeat("]", levels-1)
}

// multiplying has aliases that multiply by ten at each level.
func multiplying(levels int) string {
	text := head + "l0: &l0 {}\n"
	for i := 1; i <= levels; i++ {
		text += fmt.Sprintf("l%d: &l%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*l%d,", i-1), 10))
	}
	return text
}

func TestLimits(t *testing.T) {
	megabytes := func(n int) string { return strings.Repeat("x", n*mib) }
	anchor := head + "a: &a " + megabytes(1) + "\n"
	aliases := func(n int) string { return "b: [" + strings.Repeat("*a,", n) + "]\n" }
	large, largeJSON := head+"a: "+megabytes(6), jsonWith(`"`+megabytes(6)+`"`)
	for _, c := range []struct {
		name, text string
		objects    int
		refusal    string
	}{
		{"object within the size", jsonWith(`"` + megabytes(15) + `"`), 1, ""},
		{"YAML object past it", head + "a: " + megabytes(16), 0, "16 MiB"},
		{"JSON object past it", jsonWith(`"` + megabytes(16) + `"`), 0, "16 MiB"},
		{"items of what is no List", head + "items:\n" + strings.Repeat("- "+megabytes(6)+"\n", 3), 0, "16 MiB"},
		{"millions of tiny items", `{"kind":"List","items":[` + strings.Repeat("1,", 9*mib) + "1]}", 0, "16 MiB"},
		{"YAML List past it", list(large, large, large), 3, ""},
		{"JSON List past it", jsonList(largeJSON, largeJSON, largeJSON), 3, ""},
		{"one item past it", list(head, head+"a: "+megabytes(16), head), 2, "in:6: the object is larger"},
		{"large List cut short", jsonList(largeJSON, largeJSON, largeJSON)[:17*mib], 0, "cut short"},
		{"large Lists appended", list(large, large) + list(large), 0, `no "---"`},
		{"aliases within the size", anchor + aliases(14), 1, ""},
		{"aliases past it", anchor + aliases(16), 0, "aliases are expanded"},
		{"aliases count for each item", list(anchor, head+aliases(10), head+aliases(10)), 3, ""},
		{"aliases that would print far more than their text", head + "a: &a [" + strings.Repeat("1,", 1000) + "]\nb: " + strings.Repeat("[", 120) + strings.Repeat("*a,", 100) + strings.Repeat("]", 120), 0, "more text"},
		{"a long string, many times in many objects", strings.Repeat(head+"a: &a "+strings.Repeat("x", 10_000)+"\n"+aliases(500)+"---\n", 3), 1, "more text"},
		{"aliases that multiply", multiplying(60), 0, "aliases are expanded"},
		{"aliases that multiply a little less", multiplying(6) + "z: [*l6, *l6]\n", 0, "more values"},
		{"YAML at the depth", head + "a: " + nested(128), 1, ""},
		{"YAML past it", head + "a: " + nested(129), 0, "128 levels"},
		{"YAML far past it", head + "a: " + nested(100_000), 0, "128 levels"},
		{"JSON at the depth", jsonWith(nested(128)), 1, ""},
		{"JSON past it", jsonWith(nested(129)), 0, "128 levels"},
		{"JSON far past it", jsonWith(nested(1_000_000)), 0, "128 levels"},
		{"a List adds no depth", list(head+"a: "+nested(128)) + "---\n" + jsonList(jsonWith(nested(128))), 2, ""},
		{"aliases add depth", head + "a: &a " + nested(128) + "\nb: [*a]\n", 0, "128 levels"},
		{"errors are counted past a hundred", strings.Repeat("a\n---\n", 150) + head, 1, "50 more errors"},
	} {
		t.Run(c.name, func(t *testing.T) {
			set, err := read(c.text)
			if len(set.Objects) != c.objects || (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("got %d objects and %v, want %d and %q", len(set.Objects), err, c.objects, c.refusal)
			}
		})
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestStreamLimit(t *testing.T) {
	if _, err := manifest.Read("in", endless{}, manifest.Options{MaxStreamBytes: mib}); !errors.Is(err, manifest.ErrStreamLimit) || !strings.Contains(err.Error(), "1 MiB") {
		t.Errorf("an endless stream gave %v", err)
	}
	size := int64(len(head))
	for limit, want := range map[int64]error{size: nil, size - 1: manifest.ErrStreamLimit} {
		if _, err := manifest.Read("in", strings.NewReader(head), manifest.Options{MaxStreamBytes: limit}); !errors.Is(err, want) {
			t.Errorf("%d bytes with a limit of %d gave %v", size, limit, err)
		}
	}
	if _, err := manifest.Read("in", strings.NewReader(multiplying(4)), manifest.Options{MaxStreamBytes: 2000}); !errors.Is(err, manifest.ErrStreamLimit) {
		t.Errorf("aliases must count as expanded in the stream too, got %v", err)
	}
	inFolder(t, map[string]string{"big.yaml": ""})
	if err := os.Truncate("big.yaml", 1<<30+1); err != nil {
		t.Fatal(err)
	}
	if _, err := manifest.Load(manifest.Options{}, "big.yaml"); err == nil || !strings.Contains(err.Error(), "1 GiB") {
		t.Errorf("a file past the default limit gave %v", err)
	}
}
