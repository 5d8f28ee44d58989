package manifest_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/livediff/livediff/diff/manifest"
)

// inFolder writes files into a new working directory.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestGitFolder(t *testing.T) {
	skipped := map[string]string{
		".livediff.yaml":           "rules: []\n",
		"Chart.yaml":               "apiVersion: v2\nname: c\nversion: 1.0.0\n",
		"values.yaml":              "kind: Deployment\napiVersion: apps/v1\nreplicas: 2\n",
		"values-prod.yaml":         "host: {{ .Env.HOST }}\n",
		"values-extra.yaml":        "a: {{ .A }}\nextra:\n- apiVersion: v1\n  metadata: {}\n",
		"secrets.yaml":             "kind: ENC[a]\npassword: ENC[b]\nsops: {mac: m}\n",
		"kustomization.yaml":       "resources: [a.yaml]\n",
		"part/kustomization.yml":   "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nmetadata: {name: c}\n",
		"part/patch.json":          `[{"op": "remove", "path": "/spec"}]`,
		"skaffold.yaml":            "apiVersion: skaffold/v4\nkind: Config\nmetadata: {name: s}\n",
		"ci.yml":                   "on: push\njobs: {}\n",
		"README.md":                "```\n" + named("readme") + "```\n",
		"Makefile":                 "all:\n\ttrue\n",
		"a.yaml.orig":              named("orig"),
		"empty.yaml":               "# later\n",
		"backup/metadata/version":  "1.1.0",
		"backup/metadata/empty.js": "",
	}
	files := map[string]string{
		".github/workflows/ci.yaml": named("hidden"),
		"a.yaml":                    named("1"),
		"b/c.YML":                   named("2"),
		"b/d.json":                  namedJSON("3"),
		"b/no-extension":            "---\n" + named("4"),
		"flux/kustomization.yaml":   "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: '5'}\n",
		"flux/values.yaml":          named("6"),
	}
	for name, text := range skipped {
		files[name] = text
	}
	inFolder(t, files)
	set, err := manifest.Load(manifest.Options{}, ".")
	if err != nil {
		t.Fatalf("files beside manifests are no error: %v", err)
	}
	var got []string
	for _, obj := range set.Objects {
		got = append(got, fmt.Sprint(obj.Object["metadata"].(map[string]any)["name"]))
	}
	if strings.Join(got, "") != "123456" {
		t.Errorf("got %q, want every manifest, in name order", got)
	}
	skipped[".github"] = ""
	for _, note := range set.Notes {
		name := filepath.ToSlash(note.Position.File)
		if _, ok := skipped[name]; !ok || !strings.HasPrefix(note.Message, "skipped: ") {
			t.Errorf("unexpected note %s", note)
		}
		delete(skipped, name)
	}
	for name := range skipped {
		t.Errorf("%s was dropped silently", name)
	}
}

func TestBrokenManifestInFolderIsAnError(t *testing.T) {
	for name, text := range map[string]string{
		"no-kind.yaml":     "apiVersion: v1\nmetadata: {name: x}\n",
		"no-type.yaml":     "metadata: {name: x}\nspec: {}\n",
		"syntax.yaml":      "a: [\n",
		"app-values.yaml":  head + "a: [\n",
		"app-values.json":  strings.TrimSuffix(namedJSON("x"), "}"),
		"all-values.json":  "[" + namedJSON("x"),
		"values.yaml":      "# a comment\n  'apiVersion': v1\n  'metadata': [\n",
		"values-flow.yaml": "{apiVersion: v1, data: {a: b",
		"values-bare.yaml": "kind: ConfigMap\nmetadata: {name: x}\ndata: {}\n",
		"values-sops.yaml": "apiVersion: ENC[a]\nkind: ENC[b]\nmetadata:\n  name: ENC[c]\n",
		"template.yaml":    named("{{ .Values.name }}"),
		"cut-in-half.yaml": head + "---\ndata: {a: b}\n",
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, map[string]string{name: text, "z.yaml": named("good")})
			set, err := manifest.Load(manifest.Options{}, ".")
			if err == nil || !strings.HasPrefix(err.Error(), name+":") || !strings.HasSuffix(names(set), "good") {
				t.Errorf("got %q and %v, want the good object and an error that names the file", names(set), err)
			}
		})
	}
}

func TestKubectlDiffFolders(t *testing.T) {
	inFolder(t, map[string]string{
		"LIVE-1/apps.v1.Deployment.default.web":     "",
		"MERGED-2/apps.v1.Deployment.default.web":   named("a"),
		"MERGED-2/v1.ConfigMap.default.README.md":   named("b"),
		"MERGED-2/v1.ConfigMap.default.values.yaml": named("c"),
		"copy/rbac.k8s.io.v1.ClusterRole..view":     named("d"),
	})
	live, err := manifest.Load(manifest.Options{}, "LIVE-1")
	if err != nil || !live.FromCluster() || len(live.Notes) > 0 {
		t.Errorf("an empty file is the cluster's word that the object is absent: %v %s", err, notes(live))
	}
	merged, err := manifest.Load(manifest.Options{}, "MERGED-2", "copy")
	if err != nil || names(merged) != "a b c d" {
		t.Errorf("got %q and %v: the end of an object's name is not an extension", names(merged), err)
	}
}

func TestLinks(t *testing.T) {
	inFolder(t, map[string]string{"app/a.yaml": named("a"), "shared/b.yaml": named("b")})
	for link, target := range map[string]string{"app/base": "../shared", "app/loop": ".", "shared/back": "../app", "app/self.yaml": "self.yaml", "app/stale": "gone"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skipf("no symbolic links here: %v", err)
		}
	}
	set, err := manifest.Load(manifest.Options{}, "app")
	if names(set) != "a b" || len(set.Notes) != 3 {
		t.Errorf("got %q, want each folder once and a note for each other link:\n%s", names(set), notes(set))
	}
	if err == nil || !strings.Contains(err.Error(), "self.yaml") {
		t.Errorf("a manifest's link that leads nowhere must be an error, got %v", err)
	}
}

func TestNamedPaths(t *testing.T) {
	inFolder(t, map[string]string{".hidden.txt": named("a"), "ci.yaml": "on: push\n", "docs/README.md": ""})
	set, err := manifest.Load(manifest.Options{Stdin: strings.NewReader(named("b"))}, ".hidden.txt", "absent.yaml", "-")
	if names(set) != "a b" || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %q and %v, want all that can be read whatever its name, and the cause", names(set), err)
	}
	if got := set.Locate(set.Objects[1], "").String(); got != "<stdin>:1" {
		t.Errorf("standard input is called %q", got)
	}
	if _, err := manifest.Load(manifest.Options{AllowEmpty: true}, "ci.yaml"); err == nil {
		t.Error("a file that was asked for by name must be a manifest")
	}
	if _, err := manifest.Load(manifest.Options{}, "docs"); !errors.Is(err, manifest.ErrEmpty) {
		t.Errorf("a folder with no manifest gave %v", err)
	}
}

func TestPipe(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no /dev/fd")
	}
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	_, err = w.WriteString(head)
	if err = errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	set, err := manifest.Load(manifest.Options{}, fmt.Sprintf("/dev/fd/%d", r.Fd()))
	if err = errors.Join(err, r.Close()); err != nil || names(set) != "a" {
		t.Errorf("process substitution gave %q and %v", names(set), err)
	}
}
