package kustomize

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/internal/document"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// places finds where a built field was written. kustomize tells only each object's
// file, so a field is looked for there and in the patches, by its value.
type places struct {
	files   *files
	origins map[*unstructured.Unstructured]string
	// sets parses each file on first use.
	sets map[string]func() *manifest.Set
	// patches holds the objects of the files that are no object's origin, by kind.
	patches func() map[string][]written
}

// written is an object as a file has it.
type written struct {
	*unstructured.Unstructured
	in *manifest.Set
}

func newPlaces(f *files) *places {
	p := &places{files: f, origins: map[*unstructured.Unstructured]string{}, sets: map[string]func() *manifest.Set{}}
	for path, text := range f.texts {
		p.sets[path] = sync.OnceValue(func() *manifest.Set {
			set, _ := manifest.Read(f.name(path), bytes.NewReader(text), manifest.Options{}) // not every file holds objects
			return set
		})
	}
	p.patches = sync.OnceValue(func() map[string][]written {
		isOrigin, byKind := map[string]bool{}, map[string][]written{}
		for _, path := range p.origins {
			isOrigin[path] = true
		}
		for _, path := range slices.Backward(f.order) { // the last to apply wins
			if !isOrigin[path] {
				for _, obj := range p.sets[path]().Objects {
					byKind[obj.GetKind()] = append(byKind[obj.GetKind()], written{obj, p.sets[path]()})
				}
			}
		}
		return byKind
	})
	return p
}

func (p *places) add(obj *unstructured.Unstructured, path string) {
	if folder, name, err := p.files.FileSystem.CleanedAbs(path); err == nil {
		path = folder.Join(name)
	}
	p.origins[obj] = path
}

func (p *places) locate(obj *unstructured.Unstructured, pointer string) diff.Position {
	path := p.origins[obj]
	source := p.source(obj, path)
	if source.Unstructured == nil {
		return p.generator(obj, path)
	}
	best, bestScore := follow(obj.Object, source.Object, pointer)
	if pointer != "" {
		name := source.GetName()
		for _, patch := range p.patches()[obj.GetKind()] {
			if !strings.Contains(patch.GetName(), name) || !strings.Contains(obj.GetName(), patch.GetName()) {
				continue
			}
			if at, score := follow(obj.Object, patch.Object, pointer); score > bestScore {
				source, best, bestScore = patch, at, score
			}
		}
	}
	return source.in.Locate(source.Unstructured, best)
}

// source picks the object of a file whose name is the longest part of the built one.
func (p *places) source(obj *unstructured.Unstructured, path string) (best written) {
	if p.sets[path] == nil {
		return best
	}
	set, bestScore := p.sets[path](), -1
	kind, name, namespace := obj.GetKind(), obj.GetName(), obj.GetNamespace()
	for _, candidate := range set.Objects {
		if candidate.GetKind() != kind {
			continue
		}
		score := 0
		if strings.Contains(name, candidate.GetName()) {
			score = 2 * len(candidate.GetName())
		}
		if candidate.GetNamespace() == namespace {
			score++
		}
		if score > bestScore {
			best, bestScore = written{candidate, set}, score
		}
	}
	return best
}

// generator returns the item of a kustomization that made a ConfigMap or a Secret.
func (p *places) generator(obj *unstructured.Unstructured, path string) diff.Position {
	parsed := document.Parse(string(p.files.texts[path]), tree.MaxBytes)
	key, at, longest := map[string]string{"ConfigMap": "configMapGenerator", "Secret": "secretGenerator"}[obj.GetKind()], parsed.Origin.At, 0
	for i, item := range tree.GetList(parsed.Value, key) {
		if name := tree.GetString(item, "name"); len(name) > longest && strings.Contains(obj.GetName(), name) {
			at, longest = parsed.Origin.Descend("/"+key+"/"+strconv.Itoa(i)).At, len(name)
		}
	}
	return diff.Position{File: p.files.name(path), Line: int(at.Line), Column: int(at.Column)}
}

// follow turns a pointer into built into one into source, as far as that has it.
// The score grows with the depth, and is higher for the same value.
func follow(built, source any, pointer string) (found string, score int) {
	for _, segment := range strings.Split(pointer, "/")[1:] {
		if items, isList := built.([]any); isList {
			i, err := strconv.Atoi(segment)
			if err != nil || i < 0 || i >= len(items) {
				return found, score
			}
			others := tree.GetList(source)
			built = items[i]
			if i = counterpart(built, i, others); i < 0 {
				return found, score
			}
			source, segment = others[i], strconv.Itoa(i)
		} else {
			key := paths.UnescapeKey(segment)
			if _, has := tree.GetMap(source)[key]; !has {
				return found, score
			}
			built, source = tree.Get(built, key), tree.Get(source, key)
		}
		found, score = found+"/"+segment, score+2
	}
	if tree.Equal(built, source) {
		score++
	}
	return found, score
}

// counterpart returns the index of an item among others, or -1. A patch moves the items that it names.
func counterpart(item any, index int, others []any) int {
	name := tree.GetString(item, "name")
	i := slices.IndexFunc(others, func(other any) bool {
		return name != "" && tree.GetString(other, "name") == name || tree.Equal(item, other)
	})
	if i < 0 && name == "" && index < len(others) {
		return index
	}
	return i
}
