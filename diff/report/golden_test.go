package report_test

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/diff/report"
	"github.com/livediff/livediff/normalize"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestGolden(t *testing.T) {
	testdata, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir("../..")
	for _, test := range []struct {
		name, desired, live string
		options             diff.Options
		explain             bool
	}{
		{name: "drift", desired: "examples/shop/manifests", live: "examples/shop/live.yaml"},
		{
			name: "review", desired: "examples/pull-request/new.yaml", live: "examples/pull-request/old.yaml",
			options: diff.Options{Mode: diff.Manifests},
		},
		{
			name: "trouble", desired: "diff/report/testdata/desired.yaml", live: "diff/report/testdata/live.yaml",
			options: diff.Options{Exclude: []normalize.Selector{{Names: []string{"skipped"}}}},
		},
		{
			name: "explained", desired: "examples/shop/manifests/settings.yaml", live: "examples/shop/live.yaml", explain: true,
			options: diff.Options{Rules: []normalize.Rule{{Name: "runtime-data", Ignore: []string{"/data"}}}},
		},
	} {
		desired, desiredErr := manifest.Load(manifest.Options{}, test.desired)
		live, liveErr := manifest.Load(manifest.Options{}, test.live)
		test.options.Locate = func(obj *unstructured.Unstructured, pointer string) diff.Position {
			position := desired.Locate(obj, pointer)
			if position.File == "" {
				position = live.Locate(obj, pointer)
			}
			position.File = filepath.ToSlash(position.File)
			return position
		}
		r := compare(t, test.options, desired.Objects, live.Objects)
		for _, format := range report.Formats() {
			t.Run(test.name+"/"+string(format), func(t *testing.T) {
				got := write(t, r, report.Options{Format: format, Explain: test.explain, InputErrors: []error{desiredErr, liveErr}})
				checkGolden(t, filepath.Join(testdata, test.name+"."+string(format)), got)
				if format == report.JSON {
					checkReadsBack(t, got)
				}
			})
		}
	}
}

func checkGolden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if d := cmp.Diff(string(want), got); d != "" {
		t.Errorf("the format changed; if that is meant, run go test -update (-want +got):\n%s", d)
	}
}

func TestJSONKeepsValuesExactly(t *testing.T) {
	r := &diff.Report{Status: diff.OutOfSync, Results: []*diff.Result{{Status: diff.OutOfSync, Changes: []diff.Change{
		{Op: diff.Replace, From: false, To: int64(0)},
		{Op: diff.Replace, From: nil, To: ""},
		{Op: diff.Add, To: int64(1<<53 + 1)},
		{Op: diff.Remove, From: []any{}},
	}}}}
	var decoded struct {
		Results []struct{ Changes []map[string]json.RawMessage }
	}
	if err := json.Unmarshal([]byte(write(t, r, report.Options{Format: report.JSON})), &decoded); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, change := range decoded.Results[0].Changes {
		got = append(got, string(change["from"])+">"+string(change["to"]))
	}
	if d := cmp.Diff([]string{"false>0", `null>""`, ">9007199254740993", "[]>"}, got); d != "" {
		t.Errorf("from and to must keep zero values and big integers, and be absent only for add and remove:\n%s", d)
	}
}

func TestInputErrorsAreNeverInSync(t *testing.T) {
	r := compare(t, diff.Options{}, nil, nil)
	for _, format := range report.Formats() {
		got := write(t, r, report.Options{Format: format, InputErrors: []error{nil, errors.New("the disk is gone")}})
		if strings.Contains(got, "In sync") || strings.Contains(got, "InSync") ||
			!strings.Contains(got, "the disk is gone") && !strings.Contains(got, "1 input error") {
			t.Errorf("%s must tell of unread input, and not claim to be in sync:\n%s", format, got)
		}
	}
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, os.ErrClosed }

func TestWriteReturnsErrors(t *testing.T) {
	r := rewrite(t, "a", "b")
	for _, format := range report.Formats() {
		if err := report.Write(brokenWriter{}, r, report.Options{Format: format}); !errors.Is(err, os.ErrClosed) {
			t.Errorf("%s: a failed write must be returned, got %v", format, err)
		}
	}
	var out strings.Builder
	if report.Write(&out, r, report.Options{Format: "html"}) == nil || report.Write(&out, nil, report.Options{}) == nil || out.Len() > 0 {
		t.Error("an unknown format and a nil report must be errors that write nothing")
	}
}

func TestUncountedDifferencesDoNotFail(t *testing.T) {
	uncounted := func(_, _ *unstructured.Unstructured) diff.Policy { return diff.Policy{OmitStatus: true} }
	r := compare(t, diff.Options{Policy: uncounted}, objects{configMap("optional", nil)}, nil)
	if got := write(t, r, report.Options{}); !strings.HasPrefix(got, "In sync: 1 to create (a policy") {
		t.Errorf("a total that leaves a difference out must say so:\n%s", got)
	}
	if got := write(t, r, report.Options{Format: report.JUnit}); strings.Contains(got, "<failure") {
		t.Errorf("JUnit must not fail a report that is in sync:\n%s", got)
	}
}
