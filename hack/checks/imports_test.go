package main

import (
	"strings"
	"testing"
)

func TestImportRules(t *testing.T) {
	const ours = rootPath + "/"
	for _, c := range []struct{ reason, pkg, imports, links, want string }{
		{"imports may run down", "diff/report", ours + "diff", "", ""},
		{"imports may not run up", "schema", ours + "normalize", "", "not below"},
		{"the deepest tree decides the layer", "diff", ours + "diff/manifest", "", "not below"},
		{"the command's code is above the library", "cmd/internal/cli", ours + "diff/report", "", ""},
		{"other internal code is below it", "internal/tree", ours + "schema", "", "not below"},
		{"a new tree needs a place", "extras", "fmt", "", "no layer"},
		{"diff/argocd may import gojq", "diff/argocd", gojq, "", ""},
		{"nothing else may", "diff/config", gojq, "", "only diff/argocd"},
		{"CEL stays in its package", "diff/report", celGo + "/cel", "", "only diff/cel"},
		{"health stands alone", "health", "fmt", ours + "normalize", "links normalize"},
		{"diff links no API types", "diff", "fmt", "k8s.io/api/core/v1", "links k8s.io/api"},
		{"apimachinery is not k8s.io/api", "diff", "fmt", "k8s.io/apimachinery/pkg/runtime", ""},
		{"health links no client", "health", "fmt", "k8s.io/client-go/rest", "links k8s.io/client-go"},
		{"only the plugin has a client", "cmd/livediff", "fmt", "k8s.io/client-go/rest", "links k8s.io/client-go"},
		{"diff stays small", "diff", "fmt", "github.com/aymanbagabas/go-udiff/lcs", "links github.com/aymanbagabas/go-udiff"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			p := listed{ImportPath: ours + c.pkg, Imports: []string{c.imports}, Deps: []string{c.imports, c.links}}
			expect(t, importProblems(module{path: rootPath}, p), c.want)
		})
	}
}

func TestGoModRules(t *testing.T) {
	for _, c := range []struct{ reason, file, want string }{
		{"a caller may opt into client-go", `{"Require": [{"Path": "k8s.io/client-go"}]}`, ""},
		{"Kubernetes itself belongs in hack", `{"Require": [{"Path": "k8s.io/kubernetes"}]}`, "requires k8s.io/kubernetes"},
		{"a replace does not reach users", `{"Replace": [{"Old": {"Path": "example.com/a"}}]}`, "replaces example.com/a"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			problems, err := goModProblems([]byte(c.file))
			if err != nil {
				t.Fatal(err)
			}
			expect(t, problems, c.want)
		})
	}
}

func expect(t *testing.T, problems []string, want string) {
	t.Helper()
	if want == "" && len(problems) > 0 {
		t.Errorf("want no problem, got %q", problems)
	}
	if want != "" && (len(problems) != 1 || !strings.Contains(problems[0], want)) {
		t.Errorf("want one problem with %q, got %q", want, problems)
	}
}
