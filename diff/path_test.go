package diff_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
)

func TestAPathReadsBackAndMatchesItself(t *testing.T) {
	forPairs(t, func(t *testing.T, options diff.Options, desired, live *object) {
		for _, change := range mustCompare(t, options, desired, live).Changes {
			for _, leaf := range change.Leaves() {
				var parsed diff.Path
				if err := json.Unmarshal([]byte(toJSON(leaf.Path)), &parsed); err != nil || !parsed.Equal(leaf.Path) {
					t.Errorf("%s reads back as %s, %v", leaf.Path, parsed, err)
				}
				for _, pattern := range []string{leaf.Path.String(), leaf.Path.Pointer(), change.Path.String()} {
					if !must(leaf.Path.Match(pattern)) {
						t.Errorf("%s does not match %s", leaf.Path, pattern)
					}
				}
				expect(t, "steps", strings.Count(leaf.Path.Pointer(), "/"), len(leaf.Path.Steps()))
			}
		}
	})
}

func TestAParsedPath(t *testing.T) {
	keyed := must(diff.ParsePath(`.spec.containers[name="app"].args[1]`))
	expect(t, "steps", []diff.Step{
		{Field: "spec"}, {Field: "containers"}, {IsItem: true, Index: -1, Keys: fields{"name": "app"}}, {Field: "args"}, {IsItem: true, Index: 1},
	}, keyed.Steps())
	expect(t, "a pointer has no index to offer", "", keyed.Pointer())
	expect(t, "the whole object", diff.Path{}, must(diff.ParsePath("")))
	for _, text := range []string{"spec", ".spec[*]", "/spec/*", "..image", ".a["} {
		_, err := diff.ParsePath(text)
		expectError(t, err, text)
	}
	_, err := keyed.Match("spec")
	expectError(t, err, "spec")
}

func FuzzParsePath(f *testing.F) {
	for _, seed := range []string{"", `.a[b="c",d=1].e[0]`, `.["a.b"]`, "/a~1b/0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path, err := diff.ParsePath(text)
		if err != nil {
			return
		}
		if again, err := diff.ParsePath(path.String()); err != nil || again.String() != must(diff.ParsePath(again.String())).String() {
			t.Errorf("%q is written %q, which reads back as %q, %v", text, path, again, err)
		}
	})
}

func TestLeaves(t *testing.T) {
	for _, c := range []struct {
		reason string
		change diff.Change
		want   []string
	}{
		{"a scalar is its own leaf", diff.Change{Op: diff.Replace, From: "a", To: "b"}, []string{"replace  a b false"}},
		{"so is a new order", diff.Change{Op: diff.Reorder, From: []any{"a"}, To: []any{"b"}}, []string{"reorder  [a] [b] false"}},
		{"named items go by name", diff.Change{Op: diff.Remove, From: decode[any]("env: [{name: A}]")}, []string{`remove .env[name="A"].name A <nil> false`}},
		{"unless a name repeats", diff.Change{Op: diff.Add, To: decode[any]("env: [{name: A}, {name: A}]")}, []string{"add .env[0].name <nil> A false", "add .env[1].name <nil> A false"}},
		{"only secrets are masked", diff.Change{Op: diff.Add, Masked: true, To: decode[any]("{a: '***', b: {}}")}, []string{"add .a <nil> *** true", "add .b <nil> map[] false"}},
		{"a new shape goes and comes", diff.Change{Op: diff.Replace, From: "a", To: fields{"b": "c"}}, []string{"remove  a <nil> false", "add .b <nil> c false"}},
	} {
		var got []string
		for _, leaf := range c.change.Leaves() {
			got = append(got, fmt.Sprintf("%s %s %v %v %t", leaf.Op, leaf.Path, leaf.From, leaf.To, leaf.Masked))
		}
		expect(t, c.reason, c.want, got)
	}
}

func TestLocateFindsAnItemWhereTheManifestHasIt(t *testing.T) {
	set := must(manifest.Read("pod.yaml", strings.NewReader(`apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
  - name: first
  - name: app
    image: app:2
`), manifest.Options{}))
	for _, list := range []string{"{name: app}", "{name: a}, {name: b}, {name: c}, {name: app}"} {
		result := mustCompare(t, diff.Options{Locate: set.Locate}, set.Objects[0], build(pod, "spec: {containers: ["+list+"]}"))
		expect(t, "a change", 8, result.Locate(result.Changes[len(result.Changes)-1].Path).Line)
		expect(t, "a parsed path", 8, result.Locate(must(diff.ParsePath(".spec.containers[name=app].image"))).Line)
		expect(t, "a field that is not written", 7, result.Locate(must(diff.ParsePath(".spec.containers[name=app].tty"))).Line)
	}
}
