package deployer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/document"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// overlay is the patches and images of a Kustomization, or of a HelmRelease's post-renderer, as a
// series of steps. Flux has Kustomize take them, which is too large for package diff to link.
// A step returns nil for an object that it drops from the build.
type overlay []func(obj object.Object, t *catalog.Type) (_ tree.Map, failure string)

const (
	droppedByPatch = "a patch drops it from what Flux builds"
	maxPatchBytes  = 4 << 20
)

func readOverlay(spec specField) (o overlay) {
	for _, entry := range spec.at("patches").items() {
		target := readTarget(entry.at("target"))
		for parsed := range (&document.Reader{Limit: maxPatchBytes}).Documents(entry.text("patch")) {
			o = append(o, readPatch(entry, parsed, target)...)
		}
	}
	for _, entry := range spec.at("images").items() {
		change := readImage(entry)
		o = append(o, func(obj object.Object, _ *catalog.Type) (tree.Map, string) {
			if obj.Kind == catalog.CRDKind {
				return obj.Root, ""
			}
			return tree.GetMap(withImages(obj.Root, "", change)), ""
		})
	}
	return o
}

// apply returns a checked manifest as the overlay leaves it, or nil if it is dropped. After a failure it is as it was.
func (o overlay) apply(manifest tree.Map, schemas *catalog.Set) (_ tree.Map, failure string) {
	root := manifest
	for _, step := range o {
		obj, _ := object.Read(root) // the comparison reports what is malformed
		if namespaced, isKnown := schemas.Scope(obj.Group, obj.Kind); namespaced || !isKnown {
			obj.Namespace = cmp.Or(obj.Namespace, "default")
		}
		t := catalog.Unknown
		if kind := schemas.Kind(obj.APIVersion, obj.Kind); kind != nil && kind.Builtin {
			t = kind.Root
		}
		next, failure := step(obj, t)
		if failure != "" {
			return manifest, failure
		} else if root = next; root == nil {
			break
		}
	}
	return root, ""
}

func readPatch(entry specField, parsed document.Parsed, target func(object.Object) bool) overlay {
	operations, fields := tree.GetList(parsed.Value), tree.GetMap(parsed.Value)
	for _, item := range parsed.Items {
		operations = append(operations, item.Value)
	}
	switch hasTarget := entry.at("target").value != nil; {
	case parsed.Failure != nil || (fields == nil && (operations == nil || !hasTarget)):
		entry.at("patch").malformed("a strategic merge patch, or a JSON patch with a target")
		return nil
	case !hasTarget:
		named, _ := object.Read(fields) // one with no name matches nothing
		target = func(obj object.Object) bool {
			return obj.APIVersion == named.APIVersion && obj.Kind == named.Kind && obj.Name == named.Name && cmp.Or(named.Namespace, obj.Namespace) == obj.Namespace
		}
	}
	// Such a patch names its object, and does not rename it.
	for _, keys := range identityFields {
		fields = tree.Without(fields, keys...)
	}
	return overlay{func(obj object.Object, t *catalog.Type) (tree.Map, string) {
		switch {
		case !target(obj):
			return obj.Root, ""
		case operations == nil:
			return tree.GetMap(withMergePatch(obj.Root, fields, t)), ""
		}
		var root any = obj.Root
		for _, operation := range operations {
			// Copies of copies grow fast, so each result is checked.
			checked, err := canon.Check(withOperation(root, operation), catalog.Unknown)
			if root = checked.Value; err != nil || checked.Map() == nil {
				return nil, "Flux fails on " + entry.path.String() + " of its " + entry.kind + ": an operation does not fit this object"
			}
		}
		return tree.GetMap(root), ""
	}}
}

// withMergePatch is Kustomize's strategic merge. It returns nil for a deletion.
func withMergePatch(v, patch any, t *catalog.Type) any {
	switch patch := patch.(type) {
	case tree.Map:
		switch patch["$patch"] {
		case "delete":
			return nil
		case "replace":
			v = nil
		}
		merged := tree.GetMap(v)
		if merged == nil {
			merged = tree.Map{}
		}
		for key, child := range patch {
			if childType := t.Field(key); key != "$patch" {
				merged = tree.With(merged, withMergePatch(merged[key], child, childType), key)
			}
		}
		return merged
	case []any:
		return withItems(tree.GetList(v), patch, t)
	}
	return patch
}

// withItems puts the items of the patch first, except known ones of a list with several keys, such as ports.
func withItems(list, patch []any, t *catalog.Type) []any {
	isDirective := func(item any) bool { return tree.Equal(item, tree.Map{"$patch": "replace"}) }
	first, rest, keys := []any{}, slices.Clone(list), t.MergeKey
	if !t.PatchMerge || slices.ContainsFunc(patch, isDirective) {
		rest = nil
	}
	if len(t.Keys) > 1 {
		keys = t.Keys
	}
	for _, item := range slices.DeleteFunc(slices.Clone(patch), isDirective) {
		switch i := t.Index(rest, keys, nil).Find(t.Identify(item, keys)); {
		case i == paths.Absent:
			first = append(first, withMergePatch(nil, item, t.Item()))
		case len(keys) > 1:
			rest[i] = withMergePatch(rest[i], item, t.Item())
		default:
			first, rest[i] = append(first, withMergePatch(rest[i], item, t.Item())), nil
		}
	}
	return slices.DeleteFunc(append(first, rest...), func(item any) bool { return item == nil })
}

// withOperation applies one operation of a JSON patch, and returns nil if that fails.
func withOperation(root, operation any) any {
	op, value := tree.GetString(operation, "op"), tree.Get(operation, "value")
	path, isPointer := tokensOf(tree.GetString(operation, "path"))
	if from, hasFrom := tokensOf(tree.GetString(operation, "from")); hasFrom && (op == "copy" || op == "move") {
		if value = valueAt(root, from); op == "move" {
			root = withValueAt(root, from, nil)
		}
		op = "add"
	}
	parentPath, last := path[:len(path)-1], path[len(path)-1]
	parent := valueAt(root, parentPath)
	list, isList := parent.([]any)
	i, isItem := indexIn(append(slices.Clip(list), nil), last)
	switch old := valueAt(root, path); {
	case !isPointer || !tree.IsContainer(parent):
	case op == "add" && isList && last == "-":
		return withValueAt(root, parentPath, append(slices.Clip(list), value))
	case op == "add" && isList && isItem:
		return withValueAt(root, parentPath, slices.Insert(slices.Clone(list), i, value))
	case (op == "add" || op == "replace") && (!isList || (op == "replace" && old != nil)):
		return withValueAt(root, path, value)
	case op == "remove" && old != nil:
		return withValueAt(root, path, nil)
	case op == "test" && tree.Equal(old, value):
		return root
	}
	return nil
}

func readImage(entry specField) func(image string) string {
	newName, newTag, digest := entry.text("newName"), entry.text("newTag"), entry.text("digest")
	pattern, err := regexp.Compile("^(?P<name>" + entry.text("name") + `)(?P<version>(:[\w.{}-]*)?(@sha256:[\w.{}-]*)?)$`)
	if err != nil {
		entry.at("name").malformed("the name of an image")
	}
	version := strings.TrimSuffix(":"+newTag, ":") + strings.TrimSuffix("@"+digest, "@")
	return func(image string) string {
		if err != nil || !pattern.MatchString(image) {
			return image
		}
		return cmp.Or(newName, pattern.ReplaceAllString(image, "$name")) + cmp.Or(version, pattern.ReplaceAllString(image, "$version"))
	}
}

// withImages changes the image of each container and image volume. field is the name of the list or map that v is in.
func withImages(v any, field string, change func(string) string) any {
	fields, isMap := v.(tree.Map)
	if !isMap {
		return tree.MapItems(v, func(_ int, item any) any { return withImages(item, field, change) })
	}
	return tree.MapValues(fields, func(key string, child any) any {
		if text, isText := child.(string); isText && ((key == "image" && (field == "containers" || field == "initContainers")) || (key == "reference" && field == "image")) {
			return change(text)
		}
		return withImages(child, key, change)
	})
}

// drop plans for a manifest that a patch takes out of the build.
func (p *Plan) drop(prunes bool) {
	if p.Skip, p.IsUnsent = droppedByPatch, !prunes; prunes {
		p.delete(droppedByPatch)
	}
}
