package display_test

import (
	"strings"
	"testing"

	"github.com/livediff/livediff/internal/display"
	"github.com/livediff/livediff/internal/document"
	"github.com/livediff/livediff/internal/tree"
)

func TestYAMLIsSafeAndReadsBackTheSame(t *testing.T) {
	for _, text := range []string{
		"plain", "##[error]x", "a\n  ::error::x\n", "::warning::x", "::a:", `\##vso[task.x]`, "a\u202eb", "\x1b[31m", "a\u00a0b",
		"<<", "a\u0085b", "\x7f", "a\u2028b", "\U000e0067", "a\n\"<<\\0\": b\n",
		strings.Repeat("word ", 15) + strings.Repeat("::error::x ", 9),
	} {
		obj := tree.Map{"apiVersion": "v1", "kind": "ConfigMap", "data": tree.Map{text: text, "list": []any{text, "yes", "1", int64(1), "a\nb\n"}}}
		written, err := display.Manifest(obj)
		if err == nil {
			written, err = display.YAML(written)
		}
		if err != nil || !tree.Equal(document.Parse(string(written), tree.MaxBytes).Value, obj) {
			t.Errorf("%q does not read back (error: %v):\n%s", text, err, written)
		}
		for line := range strings.SplitSeq(string(written), "\n") {
			if display.Line(line) != line {
				t.Errorf("%q gives the unsafe line %q", text, line)
			}
		}
	}
}
