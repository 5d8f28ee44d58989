package deployer

import (
	"fmt"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// specField is a place in a Kustomization or a HelmRelease. Reading it as what it is not sets the first error.
type specField struct {
	kind  string
	value any
	path  paths.Path
	err   *error
}

// rootField returns an object less its metadata.
func rootField(obj *object.Object, err *error) specField {
	checked, fault := canon.Check(tree.Without(obj.Root, "metadata"), catalog.Unknown)
	if fault != nil {
		*err = fmt.Errorf("the %s's settings cannot be used: %w", obj.Kind, fault)
	}
	return specField{kind: obj.Kind, value: checked.Value, err: err}
}

func (f specField) malformed(expected string) {
	f.report(fmt.Errorf("the %s's %s is not used: expected %s", f.kind, f.path, expected))
}

func (f specField) report(err error) {
	if *f.err == nil {
		*f.err = err
	}
}

func valueOf[T any](f specField) T {
	typed, ok := f.value.(T)
	if !ok && f.value != nil {
		f.malformed(tree.Describe(typed))
	}
	return typed
}

func (f specField) at(key string) specField {
	return specField{f.kind, valueOf[tree.Map](f)[key], below(f.path, paths.Field(key)), f.err}
}

func (f specField) items() (items []specField) {
	for i, item := range valueOf[[]any](f) {
		items = append(items, specField{f.kind, item, below(f.path, paths.Item(i)), f.err})
	}
	return items
}

// texts leaves out the values that are no strings.
func (f specField) texts() map[string]string {
	texts := map[string]string{}
	for _, key := range tree.SortedKeys(valueOf[tree.Map](f)) {
		if child := f.at(key); valueOf[string](child) == child.value {
			texts[key] = valueOf[string](child)
		}
	}
	return texts
}

// oneOf returns "" for any other value.
func (f specField) oneOf(choices ...string) string {
	for _, choice := range choices {
		if f.value == choice {
			return choice
		}
	}
	f.malformed(strings.Join(choices, " or "))
	return ""
}

func below(path paths.Path, step paths.Step) paths.Path {
	return append(path[:len(path):len(path)], step)
}

// whyPaused returns why Flux does not reconcile a Kustomization or a HelmRelease, or "".
func whyPaused(obj *object.Object, spec specField) string {
	switch title := "the " + obj.Kind + " " + obj.Namespace + "/" + obj.Name; {
	case valueOf[bool](spec.at("suspend")):
		return title + " is suspended, so Flux changes nothing until it is resumed"
	case obj.Metadata["deletionTimestamp"] != nil:
		return title + " is being deleted, so Flux applies nothing more"
	}
	return ""
}
