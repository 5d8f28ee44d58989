package main

import (
	"cmp"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	goBlock      = regexp.MustCompile("(?ms)^```go\n(.*?)^```")
	commentBlock = regexp.MustCompile(`(?m)(^\t.*\n)+`)
	comment      = regexp.MustCompile(`(?m)(^|\s)// .*$`)
	errorCheck   = regexp.MustCompile(`if err != nil \{\n.*\n\s*\}`)
)

// essence returns code without its comments, its spacing and its plain checks of an error.
func essence(code string) string {
	return " " + strings.Join(strings.Fields(errorCheck.ReplaceAllString(comment.ReplaceAllString(code, ""), "")), " ") + " "
}

// project holds the files of the repository by their paths from its root.
func project(t *testing.T) map[string]string {
	t.Helper()
	root, files := os.DirFS("../.."), map[string]string{}
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == "testdata" || entry.Name() == ".git" && entry.IsDir() {
			return cmp.Or(err, fs.SkipDir)
		}
		if extension := filepath.Ext(name); extension == ".go" || extension == ".md" {
			text, err := fs.ReadFile(root, name)
			files[name] = string(text)
			return err
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// isIn reports whether a block is, comments and error checks aside, a part of one of the sources.
func isIn(sources []string, block string) bool {
	want := essence(block)
	return slices.ContainsFunc(sources, func(source string) bool { return strings.Contains(source, want) })
}

func TestTheCodeInTheDocsIsCompiled(t *testing.T) {
	files := project(t)
	var sources []string
	for name, text := range files {
		if filepath.Ext(name) == ".go" {
			sources = append(sources, essence(text))
		}
	}
	for name, text := range files {
		if name != "README.md" && filepath.Dir(name) != "docs" {
			continue
		}
		for _, block := range goBlock.FindAllStringSubmatch(text, -1) {
			if !isIn(sources, block[1]) {
				t.Errorf("%s: no Go file has this code. Copy it from an example, or add one to examples/docs:\n%s", name, block[1])
			}
		}
	}
}

func TestEachPublicPackageOpensWithItsExample(t *testing.T) {
	comments, examples := map[string]string{}, map[string][]string{}
	for name, text := range project(t) {
		top, _, _ := strings.Cut(name, "/")
		if filepath.Ext(name) != ".go" || strings.Contains(name, "internal/") || !slices.Contains([]string{"diff", "health", "normalize", "schema"}, top) {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.PackageClauseOnly|parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		folder := filepath.Dir(name)
		if comments[folder] += file.Doc.Text(); strings.Contains(text, "\nfunc Example() {") {
			examples[folder] = append(examples[folder], essence(text))
		}
	}
	for folder, text := range comments {
		if block := commentBlock.FindString(text); block == "" || !isIn(examples[folder], block) {
			t.Errorf("%s: the package's comment must show lines of its func Example", folder)
		}
	}
}
