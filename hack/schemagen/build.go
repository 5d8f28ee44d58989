package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// apiRoots are the folders whose GROUP/VERSION subfolders hold API types.
var apiRoots = []struct{ module, folder string }{
	{"k8s.io/api", ""},
	{"k8s.io/apiextensions-apiserver", "pkg/apis"},
	{"k8s.io/kube-aggregator", "pkg/apis"},
}

var stagingModule = regexp.MustCompile(`(k8s\.io/\S+) => \./staging/`)

// A workspace is a temporary module in which the probe is built against one release.
type workspace struct {
	dir           string
	kubernetesDir string
	packages      map[string]string // the folder of each API package, by import path
}

// inspect runs the probe on the release's kinds whose Go types are not yet covered, and adds what reflection cannot see.
func (r release) inspect(probeDir string, covered map[string]bool) (_ *snapshot, err error) {
	dir, err := os.MkdirTemp("", "schemagen")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	w := &workspace{dir: dir, packages: map[string]string{}}
	if err := w.prepare(r, probeDir); err != nil {
		return nil, err
	}
	src, err := readSource(w.packages)
	if err != nil {
		return nil, err
	}
	wanted := slices.DeleteFunc(src.persistedTypes(), func(goType string) bool { return covered[goType] })
	if err := w.writeRegistrations(wanted); err != nil {
		return nil, err
	}
	request, err := json.Marshal(map[string]any{"Types": wanted, "Constants": src.constants})
	if err != nil {
		return nil, err
	}
	var s snapshot
	if err := w.goJSON(request, &s, "run", "-mod=mod", "."); err != nil {
		return nil, err
	}
	if len(s.Kinds) != len(wanted) {
		return nil, fmt.Errorf("the probe described %d kinds of %d", len(s.Kinds), len(wanted))
	}
	spec, err := readOpenAPI(w.kubernetesDir)
	if err != nil {
		return nil, err
	}
	s.annotate(spec, src)
	return &s, nil
}

func (w *workspace) prepare(r release, probeDir string) (err error) {
	if err := os.CopyFS(w.dir, os.DirFS(probeDir)); err != nil {
		return err
	}
	if w.kubernetesDir, err = w.download("k8s.io/kubernetes", r.String()); err != nil {
		return err
	}
	for _, root := range apiRoots {
		if err := w.findPackages(root.module, r.stagingVersion(), root.folder, "*/v*"); err != nil {
			return err
		}
	}
	// The shared metadata types are read for their markers, but hold no kinds.
	if err := w.findPackages("k8s.io/apimachinery", r.stagingVersion(), "pkg/apis", "meta/v1"); err != nil {
		return err
	}
	return w.writeGoMod(r)
}

func (w *workspace) findPackages(module, version, folder, pattern string) error {
	dir, err := w.download(module, version)
	if err != nil {
		return err
	}
	files, err := filepath.Glob(filepath.Join(dir, folder, pattern, "register.go"))
	for _, file := range files {
		pkgDir := filepath.Dir(file)
		w.packages[path.Join(module, filepath.ToSlash(strings.TrimPrefix(pkgDir, dir)))] = pkgDir
	}
	return err
}

// writeGoMod pins the staging modules, which Kubernetes' own go.mod points at folders that its module leaves out.
func (w *workspace) writeGoMod(r release) error {
	upstream, err := os.ReadFile(filepath.Join(w.kubernetesDir, "go.mod"))
	if err != nil {
		return err
	}
	mod := fmt.Appendf(nil, "module probe\n\ngo 1.24.0\n\nrequire k8s.io/kubernetes %s\n", r)
	for _, match := range stagingModule.FindAllSubmatch(upstream, -1) {
		mod = fmt.Appendf(mod, "replace %s => %[1]s %s\n", match[1], r.stagingVersion())
	}
	return os.WriteFile(filepath.Join(w.dir, "go.mod"), mod, 0o600)
}

// writeRegistrations imports only the packages of goTypes, which keeps the builds of older releases short.
func (w *workspace) writeRegistrations(goTypes []string) error {
	packages := map[string]bool{}
	for _, goType := range goTypes {
		packages[packageOf(goType)] = true
	}
	var imports, calls []byte
	for i, pkg := range sortedKeys(packages) {
		imports = fmt.Appendf(imports, "import types%d %q\n", i, pkg)
		calls = fmt.Appendf(calls, "types%d.AddToScheme,\n", i)
		// The defaulters of k8s.io/api live in Kubernetes itself; the other packages register their own.
		groupVersion, inAPI := strings.CutPrefix(pkg, "k8s.io/api/")
		if !inAPI {
			continue
		}
		_, err := os.Stat(filepath.Join(w.kubernetesDir, "pkg/apis", groupVersion, "zz_generated.defaults.go"))
		if errors.Is(err, os.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		imports = fmt.Appendf(imports, "import defaults%d %q\n", i, "k8s.io/kubernetes/pkg/apis/"+groupVersion)
		calls = fmt.Appendf(calls, "defaults%d.RegisterDefaults,\n", i)
	}
	code := fmt.Appendf(nil, `package main
import "k8s.io/apimachinery/pkg/runtime"
%s
func registrations() []func(*runtime.Scheme) error { return []func(*runtime.Scheme) error{
%s}}
`, imports, calls)
	return os.WriteFile(filepath.Join(w.dir, "register.go"), code, 0o600)
}

func (w *workspace) download(module, version string) (string, error) {
	var answer struct{ Dir string }
	err := w.goJSON(nil, &answer, "mod", "download", "-json", module+"@"+version)
	return answer.Dir, err
}

// goJSON runs the go command in the workspace and decodes what it prints.
func (w *workspace) goJSON(stdin []byte, answer any, args ...string) error {
	var stderr bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = w.dir, bytes.NewReader(stdin), &stderr
	cmd.Env = append(os.Environ(), "GOWORK=off")
	out, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("go %s: %w\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return json.Unmarshal(out, answer)
}
