package main

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/livediff/livediff/cmd/livediff/internal/cli"
)

const (
	secretText   = "swordfish-swordfish"
	secretNumber = "8675309112"
)

// secretBodies are ways to get a Secret right and wrong. TEXT, BASE64 and NUMBER
// stand for the value, and METADATA for the usual members.
var secretBodies = []string{
	"metadata: {METADATA}\ndata: {key: BASE64}",
	"metadata: {METADATA}\nstringData: {key: TEXT, file: \"a\\nTEXT\\n\"}",
	"metadata: {METADATA}\nimmutable: true\ntype: example.com/a\ndata: {key: BASE64}",
	"metadata: {METADATA}\ndata: {key: TEXT!}",
	"metadata: {METADATA}\ndata: {key: NUMBER}\nstringData: {other: NUMBER}",
	"metadata: {METADATA}\ndata: TEXT",
	"metadata: {METADATA}\nstringData: [TEXT]",
	"metadata: {METADATA}\ndata: {key: {inner: TEXT}}",
	"metadata: {METADATA}\nstringData: {key: [{name: TEXT}]}",
	"metadata: {METADATA}\nstringdata: {key: TEXT}",
	"metadata: {METADATA}\nspec: {data: {key: BASE64}}",
	"metadata: {METADATA, stringData: {key: TEXT}}",
	"metadata: [TEXT]\ndata: {key: BASE64}",
	"metadata: {METADATA, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{\"stringData\": {\"key\": \"TEXT\"}}'}}",
	"metadata: {METADATA, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{\"data\": TEXT'}}",
	"metadata: {METADATA}\nstringData: {key: *TEXT}",
	"metadata: {METADATA}\nstringData: {key: !!int TEXT}",
	"metadata: {METADATA}\nstringData: {key: \"TEXT}",
	"metadata: {METADATA}\nstringData: {key: TEXT, key: TEXT2}",
}

func TestSecretsNeverShow(t *testing.T) {
	encoded := base64.StdEncoding.EncodeToString([]byte(secretText))
	folder := t.TempDir()
	file := func(name, body, metadata string) string {
		fill := strings.NewReplacer("TEXT", secretText, "BASE64", encoded, "NUMBER", secretNumber, "METADATA", metadata)
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, []byte("apiVersion: v1\nkind: Secret\n"+fill.Replace(body)+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	shows := func(args ...string) (bool, string) {
		var out strings.Builder
		a := &app{console: cli.Console{Stdout: &out, Stderr: &out}}
		a.run(append(args, "--config="))
		got := out.String()
		return strings.Contains(got, "swordfish") || strings.Contains(got, encoded[:12]) || strings.Contains(got, secretNumber), got
	}
	const named, stored = "name: s, namespace: shop", "name: s, namespace: shop, uid: u"
	const otherBody = "metadata: {METADATA}\ndata: {key: b3RoZXI=}"
	other, otherLive := file("other.yaml", otherBody, named), file("other-live.yaml", otherBody, stored)
	unrelated := file("unrelated.yaml", otherBody, "name: t, namespace: shop")

	if shown, got := shows("--show-secrets", file("new.yaml", secretBodies[0], named), otherLive); !shown {
		t.Fatalf("--show-secrets must show the value, or this test could not see a leak:\n%s", got)
	}
	for _, body := range secretBodies {
		desired, live := file("desired.yaml", body, named), file("live.yaml", body, stored)
		runs := [][]string{{"normalize", live}, {"normalize", "-ojson", desired}, {"health", live}, {"health", "-ojson", live}}
		for _, format := range cli.Formats() {
			for _, args := range [][]string{
				{desired, otherLive}, {other, live}, {desired, live}, {desired, other}, {other, desired},
				{desired, unrelated}, {unrelated, desired}, {"--prune", unrelated, live}, {"--strict", other, live},
				{"--mode=server-side", desired, otherLive}, {"--ignore=/data", desired, otherLive},
			} {
				runs = append(runs, append([]string{"--explain", "-o", format}, args...))
			}
		}
		for _, args := range runs {
			if shown, got := shows(args...); shown {
				t.Errorf("a Secret's value shows in livediff %s\nfor %s\n%s", strings.Join(args, " "), body, got)
				break
			}
		}
	}
}
