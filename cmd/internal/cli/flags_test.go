package cli

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/livediff/livediff/normalize"
)

func TestParseSize(t *testing.T) {
	for text, want := range map[string]int64{
		"100": 100, "2k": 2000, "64Mi": 64 << 20, "64MiB": 64 << 20, "1GB": 1e9,
		"0": 0, "-1": 0, "Mi": 0, "1.5Gi": 0, "1iM": 0, "9999999999999Gi": 0,
	} {
		if got, err := parseSize(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("parseSize(%q) = %d, %v; want %d, or an error for 0", text, got, err, want)
		}
	}
}

func TestParseIgnore(t *testing.T) {
	for _, test := range []struct {
		reason, text, path string
		match              normalize.Selector
	}{
		{"a colon within a path starts nothing", `.data["a:/b"]`, `.data["a:/b"]`, normalize.Selector{}},
		{
			"a name may hold a colon", "clusterrole/system:view:/rules", "/rules",
			normalize.Selector{Groups: []string{"rbac"}, Kinds: []string{"ClusterRole"}, Names: []string{"system:view"}},
		},
		{
			"every part can be given", "*.example.com/shop/a.b:.spec", ".spec",
			normalize.Selector{Groups: []string{"example.com"}, Kinds: []string{"*"}, Namespaces: []string{"shop"}, Names: []string{"a.b"}},
		},
	} {
		got, err := parseIgnore(test.text, kindNames{"clusterrole": {{Group: "rbac", Kind: "ClusterRole"}}})
		want := normalize.Rule{Name: "--ignore " + test.text, Match: test.match, Ignore: []string{test.path}}
		if d := cmp.Diff(want, got); d != "" || err != nil {
			t.Errorf("%s: %v\n%s", test.reason, err, d)
		}
	}
}

func TestProgressIsErased(t *testing.T) {
	var out strings.Builder
	asked := make(chan struct{})
	status := sync.OnceValue(func() string { close(asked); return "reading\x1b" })
	showProgress(&out, 0, status, func() { <-asked })
	if got := out.String(); !strings.Contains(got, `livediff: reading\x1b (`) || !strings.HasSuffix(got, eraseLine) {
		t.Errorf("progress must be shown as text, and erased before the report: %q", got)
	}

	out.Reset()
	showProgress(&out, time.Hour, status, func() {})
	if out.Len() > 0 {
		t.Errorf("a short run must show no progress: %q", out.String())
	}
}
