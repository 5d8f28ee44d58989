package deployer

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fluxcd/pkg/envsubst"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/livediff/livediff/internal/tree"
)

// FuzzSubstitution checks that a string which is substituted alone comes out as it does in a whole document.
func FuzzSubstitution(f *testing.F) {
	for _, text := range []string{"${A}", "a-${A}", "${A}: b", "$${A} $$", "x\n${A}\n", "${B:=1.10}", " ${A}", "${A:1:-5}", "${", "${A//a/b}"} {
		for _, value := range []string{"", "1", "on", "'1'", "a: b", "[a]", "a #b", "it's", "0o17"} {
			f.Add(text, value)
		}
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		afterAnyBuild(text, []any{value})
		manifest := tree.Map{"v": text}
		s := substitution{fluxVariables: &fluxVariables{byName: map[string]fluxVariable{"A": {value: value}}}}
		got := s.fields(manifest, nil)
		if tree.HoldsPlaceholder(got) || !isRewritten(text) || !utf8.ValidString(text+" "+value) {
			return
		}
		written, err := yaml.Marshal(manifest)
		if err != nil {
			return
		}
		substituted, err := envsubst.Eval(string(written), func(name string) (string, bool) {
			return map[string]string{"A": strings.ReplaceAll(value, "\n", "")}[name], true
		})
		var want any
		if err == nil {
			written, err = yaml.YAMLToJSON([]byte(substituted))
		}
		if err == nil {
			err = json.Unmarshal(written, &want)
		}
		if err != nil || !tree.Equal(got["v"], tree.Get(want, "v")) {
			t.Errorf("got %#v; Flux gets %#v, %v", got, want, err)
		}
	})
}
