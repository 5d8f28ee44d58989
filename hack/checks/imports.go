package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// layers lists trees of packages from top to bottom. A package belongs to the
// deepest tree that holds it, and may import its own layer and those below.
var layers = []string{
	"cmd",
	"examples",
	"diff/difftest",
	"diff/report",
	"diff/argocd",
	"diff/helm",
	"diff/admission",
	"diff/cel",
	"diff/config",
	"diff/kustomize",
	"diff/manifest",
	"diff",
	"health",
	"normalize",
	"schema",
	"internal/cluster",
	"internal/workloads",
	"internal/deployer",
	"internal/mask",
	"internal/compare",
	"internal/typed",
	"internal/apiserver",
	"internal",
}

const (
	gojq  = "github.com/itchyny/gojq"
	celGo = "github.com/google/cel-go"
)

// importers lists the only trees that may import a module.
var importers = map[string][]string{
	gojq: {"diff/argocd"}, celGo: {"diff/cel", "diff/admission", "internal/apiserver/celenv"}, "k8s.io/client-go": {"cmd/kubectl-livediff"},
}

// heavy lists the modules that a caller must opt into.
var heavy = []string{gojq, celGo, "k8s.io/api", "k8s.io/apiserver", "k8s.io/client-go", "github.com/spf13/cobra", "github.com/aymanbagabas/go-udiff"}

// unreachable says what a package must not link, even through others.
var unreachable = map[string][]string{
	"cmd/livediff": {"k8s.io/client-go"},
	"diff":         heavy,
	"health":       append([]string{"diff", "normalize"}, heavy...),
}

// kubernetes builds only with replace directives, so only hack may require it.
const kubernetes = "k8s.io/kubernetes"

func checkImports(m module) ([]string, error) {
	packages, err := m.list("./...")
	if err != nil {
		return nil, err
	}
	text, err := m.goCommand("mod", "edit", "-json")
	if err != nil {
		return nil, err
	}
	problems, err := goModProblems(text)
	for _, p := range packages {
		problems = append(problems, importProblems(m, p)...)
	}
	return problems, err
}

func importProblems(m module, p listed) (problems []string) {
	name := m.short(p.ImportPath)
	layer := layerOf(name)
	if layer < 0 {
		return []string{name + " is in no layer: add it to hack/checks/imports.go"}
	}
	for _, imported := range p.Imports {
		if within(imported, m.path) && layerOf(m.short(imported)) < layer {
			problems = append(problems, fmt.Sprintf("%s imports %s, which is not below it", name, m.short(imported)))
		}
		for module, trees := range importers {
			if within(imported, module) && !slices.ContainsFunc(trees, func(tree string) bool { return within(name, tree) }) {
				problems = append(problems, fmt.Sprintf("%s imports %s, which only %s may", name, module, strings.Join(trees, ", ")))
			}
		}
	}
	for _, tree := range unreachable[name] {
		if slices.ContainsFunc(p.Deps, func(dep string) bool { return within(m.short(dep), tree) }) {
			problems = append(problems, fmt.Sprintf("%s links %s", name, tree))
		}
	}
	return problems
}

func layerOf(name string) int {
	found := -1
	for i, tree := range layers {
		if within(name, tree) && (found < 0 || len(tree) > len(layers[found])) {
			found = i
		}
	}
	return found
}

// goModProblems reads the output of `go mod edit -json`.
func goModProblems(text []byte) (problems []string, err error) {
	var file struct {
		Require []struct{ Path string }
		Replace []struct{ Old struct{ Path string } }
	}
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	for _, required := range file.Require {
		if required.Path == kubernetes {
			problems = append(problems, "go.mod requires "+required.Path)
		}
	}
	for _, replaced := range file.Replace {
		problems = append(problems, "go.mod replaces "+replaced.Old.Path+", which users' builds would not")
	}
	return problems, nil
}
