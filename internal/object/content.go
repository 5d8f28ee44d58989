package object

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/livediff/livediff/internal/tree"
)

// LastAppliedAnnotation holds the manifest of the last client-side apply.
const LastAppliedAnnotation = "kubectl.kubernetes.io/last-applied-configuration"

// LastAppliedKeys lead to that annotation.
var LastAppliedKeys = []string{"metadata", "annotations", LastAppliedAnnotation}

// What the server or kubectl rewrites on its own account.
var (
	bookkeepingFields = [...]string{
		"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp",
		"deletionGracePeriodSeconds", "managedFields", "selfLink",
	}
	bookkeepingAnnotations = [...]string{LastAppliedAnnotation, "deprecated.daemonset.template.generation"}
)

// Content returns the object less status and bookkeeping, under the given
// apiVersion and namespace.
func (o Object) Content(apiVersion, namespace string) tree.Map {
	root := tree.Edit{Map: o.Root}
	if metadata := o.ownMetadata(namespace); !tree.Same(metadata, o.Root["metadata"]) {
		root.Set("metadata", metadata)
	}
	if apiVersion != o.APIVersion {
		root.Set("apiVersion", apiVersion)
	}
	root.Delete("status")
	if o.IsEncrypted() {
		root.Delete("sops")
	}
	return root.Map
}

func (o Object) ownMetadata(namespace string) tree.Map {
	metadata := tree.Edit{Map: without(o.Metadata, bookkeepingFields[:])}
	metadata.Owned = len(metadata.Map) < len(o.Metadata)
	if namespace == "" {
		metadata.Delete("namespace")
	} else if namespace != o.Namespace {
		metadata.Set("namespace", namespace)
	}
	annotations := o.Annotations()
	if kept := without(annotations, bookkeepingAnnotations[:]); len(kept) < len(annotations) {
		if len(kept) == 0 {
			metadata.Delete("annotations")
		} else {
			metadata.Set("annotations", kept)
		}
	}
	return metadata.Map
}

// without returns m less keys: m itself if it has none of them. Few entries are
// left as a rule, so copying those beats cloning the map.
func without(m tree.Map, keys []string) tree.Map {
	var buffer [8]tree.Member
	kept := buffer[:0]
	for key, value := range m {
		if !slices.Contains(keys, key) {
			kept = append(kept, tree.Member{Key: key, Value: value})
		}
	}
	switch len(kept) {
	case len(m):
		return m
	case 0:
		return nil
	}
	return tree.MapOf(kept)
}

// WithContent is the inverse of Content: it returns whole, a checked object,
// with its content changed from before to after.
func WithContent(whole, before, after tree.Map) tree.Map {
	return overlay(whole, before, after, 0)
}

func overlay(whole, before, after tree.Map, level int) tree.Map {
	nested := [...]string{"metadata", "annotations"}
	edit := tree.Edit{Map: whole}
	keys := maps.Clone(before)
	if keys == nil {
		keys = tree.Map{}
	}
	maps.Copy(keys, after)
	for key := range keys {
		v, kept := after[key]
		old, had := before[key]
		if kept == had && tree.Same(v, old) {
			continue
		}
		if level < len(nested) && key == nested[level] {
			merged := overlay(tree.GetMap(whole, key), tree.GetMap(old), tree.GetMap(v), level+1)
			v, kept = merged, len(merged) > 0
		}
		if kept {
			edit.Set(key, v)
		} else {
			edit.Delete(key)
		}
	}
	return edit.Map
}

// Bookkeeping returns the keys of each part of the object that Content drops.
func (o Object) Bookkeeping() [][]string {
	var found [][]string
	for _, key := range bookkeepingAnnotations {
		if o.Annotations()[key] != nil {
			found = append(found, []string{"metadata", "annotations", key})
		}
	}
	for _, key := range bookkeepingFields {
		if _, ok := o.Metadata[key]; ok {
			found = append(found, []string{"metadata", key})
		}
	}
	if o.IsEncrypted() {
		found = append(found, []string{"sops"})
	}
	if _, ok := o.Root["status"]; ok {
		found = append(found, []string{"status"})
	}
	return found
}

// LastApplied returns the manifest of the last client-side apply, or nil if
// there is none. Parts equal to those of like are shared with it.
func (o Object) LastApplied(like tree.Map) (tree.Map, error) {
	annotation := o.Annotations()[LastAppliedAnnotation]
	text, isString := annotation.(string)
	var err error
	switch {
	case annotation == nil || (isString && text == ""):
		return nil, nil
	case !isString:
		err = errors.New("not a string")
	case len(text) > tree.MaxBytes:
		err = tree.ErrTooLarge
	default:
		var v any
		v, err = tree.ParseLike(text, like)
		if manifest, ok := v.(tree.Map); ok {
			return manifest, nil
		} else if err == nil {
			err = errors.New("not a JSON object")
		}
	}
	return nil, fmt.Errorf("the last-applied annotation is %w", err)
}
