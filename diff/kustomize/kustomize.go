// Package kustomize builds a kustomization as `kubectl kustomize` does, for
// [manifest.Options]. It fetches nothing and runs nothing: a remote base, a
// plugin and a Helm chart are errors.
//
//	set, err := manifest.Load(manifest.Options{Kustomize: kustomize.Build}, "testdata/overlay")
//
// kustomize itself writes its warnings about deprecated fields to standard error.
package kustomize

import (
	"bytes"
	"errors"
	"path/filepath"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/internal/base/guard"
)

// building is held during a build, since kustomize keeps its schema in a global.
var building sync.Mutex

// Build builds the kustomization in a folder. Of opts, it heeds the limit, which
// is for all the files that it reads. No error quotes them.
func Build(folder string, opts manifest.Options) (*manifest.Build, error) {
	files, err := newFiles(folder, opts.MaxStreamBytes)
	if err != nil {
		return nil, err
	}
	resources, err := run(files)
	build := &manifest.Build{Uses: files.uses}
	if err != nil {
		return build, err
	}
	places := newPlaces(files)
	for _, r := range resources.Resources() {
		obj, origin, err := convert(r, files)
		if err != nil {
			return build, err
		}
		if obj != nil {
			build.Objects = append(build.Objects, obj)
			places.add(obj, origin)
		}
	}
	build.Locate = places.locate
	return build, nil
}

func run(files *files) (resources resmap.ResMap, err error) {
	building.Lock()
	defer building.Unlock()
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified // as kubectl has it
	err = guard.Run(func() (err error) {
		resources, err = krusty.MakeKustomizer(options).Run(files, files.root)
		return err
	})
	if files.setsSchema {
		openapi.ResetOpenAPI()
	}
	switch {
	case files.refusal != nil:
		return nil, files.refusal
	case err != nil:
		return nil, files.explain(err)
	}
	return resources, nil
}

// convert returns a resource as an object, which is nil if it is not for a
// cluster, and the file that it came from.
func convert(r *resource.Resource, files *files) (obj *unstructured.Unstructured, path string, err error) {
	path = files.rootFile
	origin, err := r.GetOrigin()
	if origin != nil {
		path = filepath.Join(files.root, origin.Path+origin.ConfiguredIn)
	}
	if err == nil && !files.keepsOrigins {
		err = r.SetOrigin(nil)
	}
	text, marshalErr := r.MarshalJSON()
	if err != nil || marshalErr != nil {
		return nil, path, files.errorIn(path, errors.New("an object cannot be written as JSON: it may have a repeated key, or one that is no string"))
	}
	set, err := manifest.Read(path, bytes.NewReader(text), manifest.Options{AllowEmpty: true})
	if unread, ok := errors.AsType[*manifest.Error](err); ok {
		return nil, path, files.errorIn(path, unread.Err)
	}
	if len(set.Objects) > 0 {
		obj = set.Objects[0]
	}
	return obj, path, nil
}
