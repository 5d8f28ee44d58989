package manifest_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
)

const savedDump = `{"apiVersion":"v1","kind":"List",
"livediff":{"version":1,"kubeVersion":"v1.34.3","namespace":"shop","listed":[{"kind":"LimitRange","namespace":"shop"}],"absent":[{"kind":"Secret","namespace":"shop","name":"db"}],"failed":[{"kind":"ConfigMap","namespace":"shop","name":"b","reason":"forbidden"}]},
"items":[
{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a","namespace":"shop","uid":"1"}}
]}
`

func TestSavedDumpTellsWhatWasRead(t *testing.T) {
	dump, err := manifest.Read("dump", strings.NewReader(savedDump), manifest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var written strings.Builder
	if err := dump.WriteDump(&written); err != nil || written.String() != savedDump {
		t.Errorf("it is written back as %s, with the error %v", &written, err)
	}
	var text string
	for _, name := range []string{"a", "b", "c"} {
		text += "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + ", namespace: shop}}\n"
	}
	desired, err := manifest.Read("manifests", strings.NewReader(text), manifest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	differ, err := diff.New(diff.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var got []diff.Status
	for _, result := range differ.CompareAll(desired.Objects, dump.View()).Results {
		got = append(got, result.Status)
	}
	if d := cmp.Diff([]diff.Status{diff.InSync, diff.Unknown, diff.Missing}, got); d != "" {
		t.Errorf("a failed lookup must spoil its own object alone (-want +got):\n%s", d)
	}
}

func FuzzCoverage(f *testing.F) {
	f.Add(savedDump)
	f.Add(`{"apiVersion":"v1","kind":"List","livediff":{"version":1,"helm":[]},"items":[]}`)
	f.Fuzz(func(t *testing.T, text string) {
		first, err := manifest.Read("dump", strings.NewReader(text), manifest.Options{MaxStreamBytes: 1 << 20})
		if err != nil || first.Coverage == nil {
			return
		}
		var written bytes.Buffer
		if err := (&manifest.Set{Coverage: first.Coverage}).WriteDump(&written); err != nil {
			t.Fatal(err)
		}
		second, err := manifest.Read("dump", &written, manifest.Options{})
		if err != nil || len(second.View().Failures) != len(first.View().Failures) || second.Coverage.Namespace != first.Coverage.Namespace {
			t.Errorf("%+v is read back as %+v, with the error %v", first.Coverage, second.Coverage, err)
		}
	})
}
