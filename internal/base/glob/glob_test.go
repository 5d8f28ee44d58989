package glob_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/livediff/livediff/internal/base/glob"
)

func TestGlobAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	word := func(letters ...string) (text string) {
		for range random.IntN(6) {
			text += letters[random.IntN(len(letters))]
		}
		return text
	}
	for range 3000 {
		pattern, text := word("a", "é", "/", "[", `\`, "*", "*", "*", "?"), word("a", "é", "/", "[", `\`, "*")
		want := regexp.MustCompile("^" + strings.NewReplacer("*", ".*", "?", ".", "[", `\[`, `\`, `\\`).Replace(pattern) + "$").MatchString(text)
		if glob.Match(pattern, text) != want {
			t.Fatalf("%q on %q: want %t", pattern, text, want)
		}
		if glob.AnyFold([]string{"b", pattern}, strings.ToUpper(text)) != want {
			t.Fatalf("%q on %q in upper case: want %t", pattern, text, want)
		}
	}
}
