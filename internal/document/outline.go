package document

import (
	"slices"
	"strings"
)

// outline is the top-level keys of a document. It is read from the layout
// alone, so a document that does not parse has one too.
type outline []string

// outlineKeys are the only keys that tell what a document is.
var outlineKeys = []string{"apiVersion", "kind", "metadata", "spec", "data", "stringData", "items"}

func outlineOf(doc fragment) outline {
	var keys outline
	add := func(written string) {
		if key := strings.Trim(written, "\"' \t\n"); slices.Contains(outlineKeys, key) && !keys.has(key) {
			keys = append(keys, key)
		}
	}
	if !startsFlow(doc.text) {
		indent := indentOf(doc.text)
		for _, line := range lines(doc.text) {
			if key, _, found := strings.Cut(line, ":"); found && indentOf(line) <= indent {
				add(key)
			}
		}
		return keys
	}
	top, previous := 1, 0
	if strings.HasPrefix(strings.TrimSpace(doc.text), "[") {
		top = 2 // an array of objects
	}
	for i, depth := range punctuation(doc.text) {
		if doc.text[i] == ':' && depth == top {
			add(doc.text[previous:i])
		}
		previous = i + 1
	}
	return keys
}

func (o outline) has(anyOf ...string) bool {
	return slices.ContainsFunc(anyOf, func(key string) bool { return slices.Contains(o, key) })
}

// isManifest tells an object, however broken, from a chart's description or
// values, which may also set apiVersion and kind.
func (o outline) isManifest() bool {
	hasBody := o.has("spec", "data", "stringData", "items")
	if o.has("apiVersion") {
		return hasBody || o.has("metadata")
	}
	return hasBody && o.has("kind") && o.has("metadata")
}

// isCutList reports whether a List lacks its end: kubectl writes the kind after the items.
func (o outline) isCutList() bool {
	return o.has("apiVersion") && o.has("items") && !o.has("kind", "metadata")
}

// HoldsManifest reports whether some document of a text is laid out like an object, even if it does not parse.
func HoldsManifest(text string) bool {
	for doc := range splitDocuments(text) {
		if outlineOf(doc.fragment).isManifest() {
			return true
		}
	}
	return false
}
