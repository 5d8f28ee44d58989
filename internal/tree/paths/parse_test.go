package paths_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

var sample = tree.Map{"a": tree.Map{
	"x.io/k~": "v", "0": "v",
	"l": []any{tree.Map{"name": "a,b]", "port": int64(80), "on": true}, tree.Map{"name": "1", "only": "v"}},
}}

var samplePaths = map[string]bool{
	`/a/x.io~1k~0`: true, `/a/x.io/k`: false, `/a/0`: true, `/a/l/1/only`: true, `/a/l/0/only`: false, `/a/l/01`: false, `/a/l/-1`: false, `/*/l/*/only`: true,
	`.a["x.io/k~"]`: true, `.a['x.io/k~']`: true, `.a."x.io/k~"`: true, `.a.0`: true, `.a[0]`: false, `.a.l[1].only`: true, `.a.l[2]`: false, `.a.l[*].only`: true, `.a.l[].only`: true,
	`.a.l.only`: false, `.*.l`: true, `.a["*"]`: false, `.a.l[name="a,b]"].port`: true, `.a.l[port=80, on=true]`: true, `.a.l[port=80,on=false]`: false,
	`.a.l[port="80"]`: true, `.a.l[name=1].only`: true, `.a.l[name == "1"]`: true,
	`.a[x.io/*]`: true, `.a[y.io/*]`: false, `.a["x.io/*"]`: false, `/a/x.io~1*`: false, `.a.x*`: true, `.a.*/k*`: true, `.a.l.*l*`: false, `.a.l[*].o?l*`: true,
	`..only`: true, `.a..only`: true, `.a.**.only`: true, `..a`: true, `..a..a`: false, `..l[1].only`: true, `..[port=80].on`: true, `..[x.*]`: true, `..only.*`: false, `..l..o*y`: true,
}

// matches reports whether the pattern covers a place in v, which stands at path.
func matches(pattern paths.Pattern, v any, path paths.Path) bool {
	found := pattern.Covers(path)
	for key, child := range tree.GetMap(v) {
		found = found || matches(pattern, child, append(path, paths.Field(key)))
	}
	for i, item := range tree.GetList(v) {
		step := paths.Item(i)
		for key, value := range tree.GetMap(item) {
			step.Filter = append(step.Filter, paths.Term{Key: key, Value: value})
		}
		found = found || matches(pattern, item, append(path, step))
	}
	return found
}

func TestWhatPathsMatch(t *testing.T) {
	for text, want := range samplePaths {
		if pattern, err := paths.Parse(text); err != nil || matches(pattern, sample, nil) != want {
			t.Errorf("%s: error %v, want a match to be %t", text, err, want)
		}
	}
}

func TestBadPathsAreRefused(t *testing.T) {
	for _, text := range []string{
		``, `a.b`, `x/z`, `.`, `.a.`, `.a..`, `...a`, `..`, `.a.b?`, `.a[b*=1]`, `..a..a..a..a`, `.a[`, `.a[0`, `.a[-1]`, `.a[b]`, `.a[b=]`, `.a[b="c]`, `.a["\q"]`, `.a[b=1,]`, `.a/b`, `.a b`, `/a~`, `/a~2`,
		strings.Repeat(".a", tree.MaxDepth+1),
	} {
		if _, err := paths.Parse(text); err == nil {
			t.Errorf("%.40q is accepted", text)
		}
	}
}

// FuzzParsePath reads its text as a path, and then as a key and a name whose
// printed path must find them again.
func FuzzParsePath(f *testing.F) {
	for text := range samplePaths {
		f.Add(text)
	}
	for _, text := range []string{"", "*", "0", "a\n\"\\", "é\u2028", "true"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if pattern, err := paths.Parse(text); err == nil && len(pattern) == 0 {
			t.Errorf("%q is empty", text)
		}
		if !utf8.ValidString(text) {
			return
		}
		item := paths.Item(0)
		item.Filter = []paths.Term{{Key: text, Value: text}}
		path := paths.Path{paths.Field(text), item, paths.Field(text)}
		holding := func(key, name string) any { return tree.Map{key: []any{tree.Map{text: name}}} }
		pattern, err := paths.Parse(path.String())
		if err != nil || !matches(pattern, holding(text, text), nil) || matches(pattern, holding(text+"x", text), nil) || matches(pattern, holding(text, text+"x"), nil) {
			t.Errorf("%s does not name just its own place (error: %v)", path, err)
		}
		if pattern, err := paths.Parse(path.Pointer()); err != nil || !matches(pattern, holding(text, text), nil) {
			t.Errorf("%s does not name its own place (error: %v)", path.Pointer(), err)
		}
	})
}
