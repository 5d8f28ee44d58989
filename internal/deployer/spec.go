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

// specField is a place in an object that holds a deployer's settings. Reading it as what it is not sets the first error.
type specField struct {
	kind  string
	value any
	path  paths.Path
	err   *error
}

// fieldOf returns a top-level field of an object.
func fieldOf(obj *object.Object, key string, err *error) specField {
	checked, fault := canon.Check(obj.Root[key], catalog.Unknown)
	f := specField{obj.Kind, checked.Value, paths.Of(key), err}
	if fault != nil {
		f.report(fmt.Errorf("the %s's settings cannot be used: %w", obj.Kind, fault))
	}
	return f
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

func (f specField) text(key string) string { return valueOf[string](f.at(key)) }

// commonMetadata is the labels and annotations that a setting gives to objects.
type commonMetadata map[string]map[string]string

func (f specField) metadata() commonMetadata {
	return commonMetadata{"labels": f.at("labels").texts(), "annotations": f.at("annotations").texts()}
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

// choice is oneOf for a setting that may be left out.
func (f specField) choice(choices ...string) string {
	if f.value == nil || f.value == "" {
		return ""
	}
	return f.oneOf(choices...)
}

func below(path paths.Path, step paths.Step) paths.Path {
	return append(path[:len(path):len(path)], step)
}
