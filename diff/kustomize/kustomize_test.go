package kustomize_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/livediff/livediff/diff/kustomize"
	"github.com/livediff/livediff/diff/manifest"
)

const web = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  template:
    spec:
      containers:
      - name: proxy
        image: proxy
      - name: app
        image: app:1
`

type files = map[string]string

func load(t *testing.T, path string, contents files) (*manifest.Set, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range contents {
		err := os.MkdirAll(filepath.Dir(name), 0o700)
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			err = errors.Join(err, os.Symlink(target, name))
		} else {
			err = errors.Join(err, os.WriteFile(name, []byte(text), 0o600))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return manifest.Load(manifest.Options{Kustomize: kustomize.Build}, path)
}

var repository = files{
	"base/kustomization.yaml": "resources: [web.yaml]\n",
	"base/web.yaml":           web,
	"part/kustomization.yaml": "kind: Component\nnameSuffix: -x\n",
	"prod/kustomization.yaml": "resources: [../base]\nnamePrefix: prod-\npatches: [path: more.yaml]\nimages: [{name: proxy, newTag: '2'}]\n" +
		"configMapGenerator:\n- {name: settings, literals: [path=https://example.com], options: {disableNameSuffixHash: true}}\n",
	"prod/more.yaml":          "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  replicas: 3\n  template: {spec: {containers: [{name: app, image: 'app:2'}]}}\n",
	"flux/kustomization.yaml": "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\n",
}

func TestWhatIsBuilt(t *testing.T) {
	for path, want := range map[string]string{
		"prod": "prod-settings prod-web",
		"base": "web",
		".":    "apps prod-settings prod-web",
	} {
		set, err := load(t, path, repository)
		var names []string
		for _, obj := range set.Objects {
			names = append(names, obj.GetName())
			if annotations, has := obj.Object["metadata"].(map[string]any)["annotations"]; has {
				t.Errorf("%s has gained the annotations %v", obj.GetName(), annotations)
			}
		}
		if got := strings.Join(names, " "); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", path, got, err, want)
		}
	}
}

func TestPositionsAreInTheSources(t *testing.T) {
	set, err := load(t, "prod", repository)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		object        int
		pointer, want string
	}{
		{0, "/data/path", "prod/kustomization.yaml:6"},
		{1, "", "base/web.yaml:1"},
		{1, "/spec/replicas", "prod/more.yaml:5"},
		{1, "/spec/template/spec/containers/0/image", "prod/more.yaml:6"}, // the patch has moved app to the front
		{1, "/spec/template/spec/containers/1/image", "base/web.yaml:10"},
		{1, "/spec/template/spec/containers/1/absent", "base/web.yaml:9"},
	} {
		if at := set.Locate(set.Objects[c.object], c.pointer); fmt.Sprintf("%s:%d", filepath.ToSlash(at.File), at.Line) != c.want {
			t.Errorf("%q is placed at %v, want %s", c.pointer, at, c.want)
		}
	}
}

func TestNothingIsFetchedOrRun(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was fetched", r.URL) }))
	defer server.Close()
	t.Setenv("PATH", "") // no git and no helm
	url := server.URL + "/a/b"
	patcher := "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, path: '" + url + "'}"
	const k = "kustomization.yaml"
	for _, contents := range []files{
		{k: "resources: ['" + url + "']"},
		{k: "Resources: ['" + strings.ToUpper(url) + "']"},
		{k: "resources: ['git@" + server.Listener.Addr().String() + "/a/b']"},
		{k: "components: ['" + url + ".git']"},
		{k: "resources: [base]", "base/" + k: "resources: ['" + url + "']"},
		{k: "resources: [base]", "base/" + k: "-> other", "base/other": "resources: ['" + url + "']"},
		{k: "patches: [path: '" + url + "']"},
		{k: "replacements: [path: '" + url + "']"},
		{k: "openapi: {path: '" + url + "'}"},
		{k: "crds: ['" + url + "']"},
		{k: "configurations: ['" + url + "']"},
		{k: "secretGenerator: [{name: a, files: ['key=" + url + "']}]"},
		{k: "configMapGenerator: [{name: a, envs: ['" + url + "']}]"},
		{k: `transformers: ["` + patcher + `"]`},
		{k: "transformers: [p.yaml]", "p.yaml": patcher},
		{k: "transformers: [p]", "p/" + k: "resources: [p.yaml]", "p/p.yaml": patcher},
		{k: "transformers: [p]", "p/" + k: "resources: [p.yaml]\nnamePrefix: a", "p/p.yaml": strings.Replace(patcher, url, "local", 1)},
		{k: "generators: [g.yaml]", "g.yaml": "{apiVersion: example.com/v1, kind: Generator, metadata: {name: g}}"},
		{k: "helmCharts: [name: a]"},
	} {
		if _, err := load(t, ".", contents); !errors.Is(err, kustomize.ErrRenderFirst) {
			t.Errorf("%v: got %v", contents, err)
		}
	}
}

func TestErrorsNameTheCauseAndQuoteNoValue(t *testing.T) {
	const k, secret = "app/kustomization.yaml", "apiVersion: v1\nkind: Secret\nstringData: {a: hunter2}\n"
	aliases := secret + "l0: &l0 a\n"
	for i := range 30 {
		aliases += fmt.Sprintf("l%d: &l%[1]d [*l%d, *l%[2]d]\n", i+1, i)
	}
	for want, contents := range map[string]files{
		"absent.yaml does not exist":    {k: "resources: [absent.yaml]"},
		"unknown key resorces":          {k: "resorces: [a.yaml]"},
		"resources has the wrong type":  {k: "resources: hunter2"},
		"kind must be":                  {k: "kind: kustomization\nnamespace: a"},
		"is empty":                      {k: "# nothing yet\n"},
		"a.yaml:4: invalid YAML":        {k: "resources: [a.yaml]", "app/a.yaml": secret + "b: hunter2: c\n"},
		"kustomization.yaml:1: invalid": {k: "resources: hunter2: b"},
		"has no metadata.name":          {k: "resources: [a.yaml]", "app/a.yaml": secret},
		"is given twice":                {k: "resources: [a.yaml, b.yaml]", "app/a.yaml": web, "app/b.yaml": web},
		"not among the resources":       {k: "patches: [path: a.yaml]", "app/a.yaml": web},
		"there is no /spec/absent":      {k: `{resources: [a.yaml], patches: [{target: {name: web}, patch: '[{"op": "replace", "path": "/spec/absent/a", "value": "hunter2"}]'}]}`, "app/a.yaml": web},
		"a.yaml is outside the folder":  {k: "resources: [../a.yaml]", "a.yaml": web},
		"is a base of itself":           {k: "resources: [../b]", "b/kustomization.yaml": "resources: [../app]"},
		"aliases are expanded":          {k: "resources: [a.yaml]", "app/a.yaml": aliases},
		"run kubectl kustomize":         {k: "secretGenerator: [{name: a, literals: [hunter2]}]"},
	} {
		if _, err := load(t, "app", contents); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
