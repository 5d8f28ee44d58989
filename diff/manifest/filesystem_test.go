package manifest_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/livediff/livediff/diff/manifest"
)

const shopNamespace = "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n"

func ExampleLoadFS() {
	files := fstest.MapFS{
		"deploy/base/namespace.yaml": {Data: []byte(shopNamespace)},
		"deploy/README.md":           {Data: []byte("# The shop")},
	}
	set, err := manifest.LoadFS(files, manifest.Options{}, "deploy/", "absent.yaml")
	fmt.Println(set.Locate(set.Objects[0], "/metadata/name"))
	fmt.Println(set.Notes[0])
	fmt.Println(errors.Is(err, fs.ErrNotExist))
	// Output:
	// deploy/base/namespace.yaml:3
	// deploy/README.md: skipped: its name does not end in .yaml, .yml or .json
	// true
}

func TestLoadFSDoesNotLoopThroughALink(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "namespace"), []byte(shopNamespace), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(".", filepath.Join(folder, "again")); err != nil {
		t.Skip(err)
	}
	set, err := manifest.LoadFS(os.DirFS(folder), manifest.Options{}, ".")
	if err != nil || len(set.Objects) != 1 || fmt.Sprint(set.Notes) != "[again: skipped: it is a link to a folder]" {
		t.Errorf("got %d objects, notes %v and error %v; want one object and a note on the link", len(set.Objects), set.Notes, err)
	}
}
