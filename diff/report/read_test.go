package report_test

import (
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report"
)

func checkReadsBack(t *testing.T, stored string) {
	t.Helper()
	r, opts, err := report.Read(strings.NewReader(stored))
	if err != nil {
		t.Fatal(err)
	}
	if d := cmp.Diff(stored, write(t, r, opts)); d != "" {
		t.Errorf("a report that is read back must lose nothing (-stored +again):\n%s", d)
	}
}

func storedRename(t testing.TB) string {
	r := compare(t, diff.Options{Mode: diff.Manifests},
		objects{configMap("app-4444444444", map[string]any{"level": "debug"})}, objects{configMap("app-2222222222", map[string]any{"level": "info"})})
	finding := report.Finding{Rule: "debug", Level: report.LevelNote, Message: "it logs much", Object: r.Results[1].Key}
	return write(t, r, report.Options{Format: report.JSON, Tool: "lint", Findings: []report.Finding{finding}})
}

func TestReadKeepsRenamesAndFindings(t *testing.T) {
	stored := storedRename(t)
	checkReadsBack(t, stored)
	r, opts, err := report.Read(strings.NewReader("\ufeff" + strings.ReplaceAll(stored, "\n", "\r\n")))
	if err != nil {
		t.Fatal(err)
	}
	opts.Format = report.Text
	expectInOrder(t, write(t, r, opts), "renamed from app-2222222222", `"info" -> "debug"`, "it logs much")
}

func TestReadRefusesWhatIsNoReport(t *testing.T) {
	for text, want := range map[string]string{
		"": "not a JSON report", `{"kind": "List"}`: "not a JSON report", `{"version": 1, "status": "InSync", "results": "hunter2"}`: "not a JSON report",
		`{"version": 1, "health": "Healthy"}`: "not a JSON report", `{"version": 2, "status": "InSync"}`: "version 2",
	} {
		if _, _, err := report.Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: want an error with %q and no value, got %v", text, want, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(storedRename(f))
	f.Fuzz(func(t *testing.T, text string) {
		r, opts, err := report.Read(strings.NewReader(text))
		if err != nil {
			return
		}
		for _, opts.Format = range report.Formats() {
			if err := report.Write(io.Discard, r, opts); err != nil && len(opts.Findings) == 0 {
				t.Errorf("%s: %v", opts.Format, err)
			}
		}
	})
}

func TestARecreatedObjectIsShownAndReadBack(t *testing.T) {
	frozen := func(level string) objects {
		obj := configMap("app", map[string]any{"level": level})
		obj.Object["immutable"] = true
		obj.SetAnnotations(map[string]string{"kustomize.toolkit.fluxcd.io/force": "enabled"})
		return objects{obj}
	}
	stored := write(t, compare(t, diff.Options{Deployer: diff.Flux}, frozen("debug"), frozen("info")), report.Options{Format: report.JSON})
	expectInOrder(t, stored, `"needsReplace": true`, `"recreates": true`)
	checkReadsBack(t, stored)
	r, _, err := report.Read(strings.NewReader(stored))
	if err != nil {
		t.Fatal(err)
	}
	expectInOrder(t, write(t, r, report.Options{}), "would be DELETED and created anew")
}
