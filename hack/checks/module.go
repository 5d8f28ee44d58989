package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
)

const rootPath = "github.com/livediff/livediff"

// module is a Go module on disk, as the go command sees it.
type module struct{ path, dir string }

// listed is the part of `go list -json` that the checks read.
type listed struct {
	ImportPath    string
	Imports, Deps []string
}

func findRoot() (module, error) {
	dir, err := module{}.goCommand("list", "-m", "-f", "{{.Dir}}", rootPath)
	return module{rootPath, strings.TrimSpace(string(dir))}, err
}

func (m module) goCommand(args ...string) ([]byte, error) {
	var complaint bytes.Buffer
	command := exec.Command("go", args...)
	command.Dir, command.Stderr = m.dir, &complaint
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", strings.Join(args, " "), err, &complaint)
	}
	return out, nil
}

func (m module) list(args ...string) ([]listed, error) {
	out, err := m.goCommand(append([]string{"list", "-json=ImportPath,Imports,Deps"}, args...)...)
	if err != nil {
		return nil, err
	}
	var packages []listed
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		packages = append(packages, p)
	}
	return packages, nil
}

// short leaves the module's path out of one of its import paths.
func (m module) short(importPath string) string {
	return strings.TrimPrefix(importPath, m.path+"/")
}

// within reports whether path is tree or lies under it.
func within(path, tree string) bool {
	return path == tree || strings.HasPrefix(path, tree+"/")
}
