package report_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report"
)

// file returns n lines of 32 bytes, of which every period-th has the version.
func file(n, period int, version string) string {
	var text strings.Builder
	for i := range n {
		value := "the same"
		if i%period == period/2 {
			value = version
		}
		fmt.Fprintf(&text, "setting.%07d = %-13s\n", i, value)
	}
	return text.String()
}

func TestLongValuesAreFolded(t *testing.T) {
	long := strings.Repeat("é", 5000)
	for _, test := range []struct {
		reason, from, to string
		want             []string
	}{
		{"one changed line is shown with its place", file(5000, 5000, "old"), file(5000, 5000, "new"),
			[]string{"@@ -2499,5 +2499,5 @@", "- setting.0002500 = old", "+ setting.0002500 = new"}},
		{"a rewritten file shows both sides, and counts the rest", file(5000, 1, "old"), file(5000, 1, "new"),
			[]string{"- setting.0000000 = old", "+ setting.0000000 = new", "4990 more lines"}},
		{"many scattered changes are counted", file(5000, 10, "old"), file(5000, 10, "new"),
			[]string{"- setting.0000015 = old", "more changed lines"}},
		{"a long line is cut to where it differs", long + "old" + long, long + "new" + long, []string{"éoldé", "énewé"}},
		{"a final newline is not invisible", "a\nb", "a\nb\n", []string{"a final newline is added"}},
		{"nor are line ends", "a\nb\n", "a\r\nb\r\n", []string{`+ a\r`}},
	} {
		got := write(t, rewrite(t, test.from, test.to), report.Options{})
		for _, want := range test.want {
			if !strings.Contains(got, want) || len(got) > 5000 || strings.Contains(got, `\x`) {
				t.Errorf("%s: want a short report with %q, got:\n%s", test.reason, want, got)
			}
		}
	}
}

func TestUnifiedFoldsNothing(t *testing.T) {
	got := write(t, rewrite(t, file(5000, 10, "old"), file(5000, 10, "new")), report.Options{Format: report.Unified})
	if removed, added := strings.Count(got, "\n- "), strings.Count(got, "\n+ "); removed != 500 || added != 500 {
		t.Errorf("500 scattered changes must give just those lines, got -%d +%d", removed, added)
	}
}

func TestLargeCreatedObjectIsFolded(t *testing.T) {
	r := compare(t, diff.Options{}, objects{configMap("big", map[string]any{"file": file(100, 1, "new")})}, nil)
	if got := write(t, r, report.Options{}); !strings.Contains(got, "... 102 lines") || strings.Contains(got, "setting.") {
		t.Errorf("a large new object must take one line:\n%s", got)
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	var before, after objects
	for i := range 1500 {
		name := fmt.Sprint("files-", i)
		before = append(before, configMap(name, map[string]any{"file": file(10, 1, "old")}))
		after = append(after, configMap(name, map[string]any{"file": file(10, 1, name)}))
	}
	r := compare(t, diff.Options{Mode: diff.Manifests}, after, append(before, configMap("zz-last", nil)))
	got := write(t, r, report.Options{Format: report.Markdown})
	if len(got) > 61_000 || strings.Count(got, "```")%2 != 0 {
		t.Errorf("Markdown must fit a comment and close its fences, but has %d bytes", len(got))
	}
	for _, want := range []string{"1500 to change", "zz-last` | **would be DELETED**", "least severe are omitted"} {
		if !strings.Contains(got, want) {
			t.Errorf("a capped report must keep the counts and the deletions, and say what it cut: no %q", want)
		}
	}
}

func BenchmarkLargeConfigMap(b *testing.B) {
	for _, lines := range []int{3200, 32000} {
		sorted := strings.SplitAfter(file(lines, 1, "old"), "\n")
		slices.Reverse(sorted)
		for _, test := range []struct{ name, from, to string }{
			{"one-line", file(lines, lines, "old"), file(lines, lines, "new")},
			{"scattered", file(lines, 10, "old"), file(lines, 10, "new")},
			{"rewritten", file(lines, 1, "old"), file(lines, 1, "new")},
			{"reversed", file(lines, 1, "old"), strings.Join(sorted, "")},
		} {
			r := rewrite(b, test.from, test.to)
			for _, format := range []report.Format{report.Text, report.Unified} {
				b.Run(fmt.Sprintf("%s/%s/%dkB", format, test.name, len(test.from)/1000), func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						if err := report.Write(io.Discard, r, report.Options{Format: format}); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		}
	}
}
