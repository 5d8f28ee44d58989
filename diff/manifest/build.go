package manifest

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/document"
	"github.com/livediff/livediff/internal/tree"
)

// Build is what [Options.Kustomize] made of a folder. It may come with an error.
type Build struct {
	Objects []*unstructured.Unstructured
	// Locate is as [Set.Locate].
	Locate func(obj *unstructured.Unstructured, pointer string) diff.Position
	// Uses holds the folders of the other kustomizations that went into it, as
	// absolute paths without links.
	Uses []string
}

// ErrComponent is [Options.Kustomize]'s error for a folder that is only a part of others.
var ErrComponent = errors.New("a kustomize component, which is built only as a part of a kustomization")

var kustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// isKustomization is false of Flux's kind of that name, which people save under the same file name.
func (l *loader) isKustomization(path string) bool {
	if l.opts.Kustomize == nil {
		return false
	}
	info, err := fs.Stat(l.files, path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := l.files.Open(path)
	if err != nil {
		return true // so that the build says why
	}
	defer file.Close()                                             //nolint:errcheck // it is only read
	text, _ := document.ReadText(file, info.Size(), tree.MaxBytes) // likewise
	for doc := range (&document.Reader{Limit: tree.MaxBytes}).Documents(text) {
		apiVersion := tree.GetString(doc.Value, "apiVersion")
		return apiVersion == "" || strings.HasPrefix(apiVersion, "kustomize.config.k8s.io/")
	}
	return true
}

// buildKustomizations leaves out a base that an overlay beside it uses, since
// only the overlay is deployed.
func (l *loader) buildKustomizations() {
	folders := l.kustomizations
	l.kustomizations = nil
	builds, errs, used := make([]*Build, len(folders)), make([]error, len(folders)), map[string]bool{}
	// Backwards, since "base" sorts before its overlays and need not be built at all.
	for i, folder := range slices.Backward(folders) {
		if resolved, _ := l.files.resolve(folder); used[resolved] {
			continue
		}
		if builds[i], errs[i] = l.opts.Kustomize(folder, l.opts); builds[i] != nil {
			for _, base := range builds[i].Uses {
				used[base] = true
			}
		}
	}
	for i, folder := range folders {
		resolved, _ := l.files.resolve(folder) // if it fails, so did the build
		switch _, placed := errors.AsType[*Error](errs[i]); {
		case used[resolved]:
			l.skip(folder, "it is a part of another kustomization")
		case errors.Is(errs[i], ErrComponent):
			l.skip(folder, ErrComponent.Error())
		case placed:
			l.errs = append(l.errs, errs[i])
		case errs[i] != nil:
			l.failFile(folder, errs[i])
		default:
			for _, obj := range builds[i].Objects {
				l.set.Objects = append(l.set.Objects, obj)
				l.set.origins[obj] = origin{built: builds[i]}
			}
		}
	}
}
