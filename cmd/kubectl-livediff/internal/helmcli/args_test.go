package helmcli

import (
	"slices"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for _, c := range []struct{ reason, args, words, err string }{
		{"flags may come first", "-i --wait -f a.yaml shop chart", "shop chart -i --wait -f a.yaml", ""},
		{"a value may look like a flag", "shop --description --wait chart -f -", "shop chart --description --wait -f -", ""},
		{"a switch may have a value", "--wait=legacy shop chart -i=true", "shop chart --wait=legacy -i=true", ""},
		{"joined shorthands are not guessed at", "shop chart -if a.yaml", "", "apart"},
		{"a last flag cannot take a word that is added", "shop chart --description", "", "no value"},
		{"a bare dash is no flag", "shop chart -", "", "cannot read"},
		{"a masked Secret would read as a deletion", "shop chart --hide-secret", "", "leave out"},
		{"the chart is needed", "shop", "", "RELEASE and CHART"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			u, err := Parse(strings.Fields(c.args))
			if (err == nil) != (c.err == "") || (err != nil && !strings.Contains(err.Error(), c.err)) {
				t.Fatalf("the error is %v, want %q", err, c.err)
			}
			if err == nil && strings.Join(u.words(), " ") != c.words {
				t.Errorf("the words are %q, want %q", u.words(), c.words)
			}
		})
	}
}

func FuzzParse(f *testing.F) {
	f.Add("-i shop chart -fa --set a=b --x --dry-run=none")
	f.Add("shop chart -n=a --wait")
	f.Fuzz(func(t *testing.T, text string) {
		args := strings.Split(text, " ")
		u, err := Parse(args)
		if err != nil {
			return
		}
		words := u.words()
		if !slices.Equal(slices.Sorted(slices.Values(words)), slices.Sorted(slices.Values(args))) {
			t.Errorf("%q became %q", args, words)
		}
		if slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "--dry-run") }) {
			t.Errorf("%q could turn the dry run off", words)
		}
	})
}
