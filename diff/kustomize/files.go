package kustomize

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/internal/document"
)

// maxReads stops bases that each name the next twice, which doubles the work at each level.
const maxReads = 20_000

// files is the disk as kustomize sees it. kustomize has no option that keeps it
// off the network, so each kustomization is checked here before it gets to see it.
type files struct {
	filesys.FileSystem
	// root is the folder that is built, and base what names in messages are relative to.
	root, base string
	bytesLeft  int64
	reads      int
	reader     document.Reader

	// folders holds the folder of each kustomization that kustomize has asked for.
	folders map[string]string
	// texts holds what was read, and order its paths.
	texts map[string][]byte
	order []string

	rootFile                 string
	uses                     []string
	keepsOrigins, setsSchema bool
	// refusal is kept because kustomize takes a failed read for an absent file.
	refusal error
}

func newFiles(folder string, limit int64) (*files, error) {
	if limit <= 0 {
		limit = 1 << 30
	}
	f := &files{
		FileSystem: filesys.MakeFsOnDisk(), bytesLeft: limit, reader: document.Reader{Limit: limit},
		folders: map[string]string{}, texts: map[string][]byte{},
	}
	root, err := filesys.ConfirmDir(f.FileSystem, folder)
	if f.root = root.String(); err == nil && !filepath.IsAbs(folder) {
		root, err = filesys.ConfirmDir(f.FileSystem, ".")
		f.base = root.String()
	}
	return f, err
}

// name returns what messages call a file.
func (f *files) name(path string) string {
	if relative, err := filepath.Rel(f.base, path); err == nil && f.base != "" {
		return relative
	}
	return path
}

func (f *files) errorIn(path string, err error) error {
	return f.errorAt(path, document.Place{}, err)
}

func (f *files) errorAt(path string, at document.Place, err error) error {
	return &manifest.Error{Position: diff.Position{File: f.name(path), Line: int(at.Line), Column: int(at.Column)}, Err: err}
}

// CleanedAbs comes before each ReadFile, and alone sees the name of a file that is a link.
func (f *files) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	folder, name, err := f.FileSystem.CleanedAbs(path)
	if err == nil && slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path)) {
		f.folders[folder.Join(name)] = filepath.Dir(path)
	}
	return folder, name, err
}

func (f *files) ReadFile(path string) ([]byte, error) {
	text, err := f.read(path)
	folder, isKustomization := f.folders[path]
	delete(f.folders, path)
	var k types.Kustomization
	// What does not parse is a generator's data, or else kustomize refuses it too.
	if err != nil || !isKustomization || k.Unmarshal(text) != nil {
		return text, err
	}
	if err := f.checkKustomization(path, folder, k); err != nil {
		return nil, f.refuse(err)
	}
	f.setsSchema = f.setsSchema || len(k.OpenAPI) > 0
	switch {
	case folder != f.root:
		f.uses = append(f.uses, folder)
		return text, nil
	case f.rootFile != "", k.CheckEmpty() != nil:
		return text, nil //nolint:nilerr // kustomize says so itself
	case k.Kind == types.ComponentKind:
		return nil, f.refuse(manifest.ErrComponent)
	}
	f.rootFile, f.keepsOrigins = path, slices.Contains(k.BuildMetadata, types.OriginAnnotations)
	k.BuildMetadata = append(k.BuildMetadata, types.OriginAnnotations)
	return json.Marshal(k)
}

func (f *files) refuse(err error) error {
	f.refusal = cmp.Or(f.refusal, err)
	return err
}

// read holds a file to the limits, of which kustomize has none.
func (f *files) read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case f.refusal != nil || err != nil:
		return nil, cmp.Or(f.refusal, err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("'%s' is not a regular file", path)
	}
	if f.bytesLeft -= info.Size(); f.bytesLeft < 0 {
		return nil, f.refuse(f.errorIn(path, manifest.ErrStreamLimit))
	}
	if f.reads++; f.reads > maxReads {
		return nil, f.refuse(fmt.Errorf("the kustomization reads more than the limit of %d files", maxReads))
	}
	text, err := os.ReadFile(path) //nolint:gosec // kustomize has confined it to a kustomization's folder
	if err != nil {
		return nil, f.refuse(f.errorIn(path, errors.Unwrap(err)))
	}
	if _, seen := f.texts[path]; !seen {
		f.texts[path], f.order = text, append(f.order, path)
	}
	return text, f.checkAliases(path, text)
}

func (f *files) checkAliases(path string, data []byte) error {
	if !bytes.Contains(data, []byte("&")) || !bytes.Contains(data, []byte("*")) {
		return nil
	}
	text, _ := document.ReadText(bytes.NewReader(data), 0, f.reader.Limit) // its size has been checked
	for doc := range f.reader.Documents(text) {
		for _, part := range append(doc.Items, doc) {
			if part.Failure != nil && document.IsAliasLimit(part.Failure.Err) {
				return f.refuse(f.errorAt(path, part.Failure.At, part.Failure.Err))
			}
		}
	}
	return nil
}
