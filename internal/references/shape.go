package references

import (
	"strings"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// maxShapeDepth is how many maps and lists deep byShape looks into a spec.
const maxShapeDepth = 6

// byShape appends the fields under holder that look like references: a map with a kind and a
// name, and a field named for its target's kind, as in clusterRef, clusterName or cluster: {name}.
func byShape(found []Reference, o object.Object, holder *Place, depth int) []Reference {
	if depth > maxShapeDepth {
		return found
	}
	for _, key := range tree.SortedKeys(tree.GetMap(holder.value)) {
		if namesNoNeed(key) {
			continue
		}
		places := holder.each(key, "*")
		if len(places) == 0 {
			places = holder.each(key)
		}
		for _, at := range places {
			ref, ok := readTarget(at, groupKind{o.Group, kindNamedBy(key, at)}, Needed, o.Namespace)
			if !ok {
				found = byShape(found, o, at, depth+1)
				continue
			}
			if at.field("apiVersion") == absent && at.field("group") == absent && at.field("apiGroup") == absent {
				ref.AnyGroup = true
			}
			found = append(found, ref)
		}
	}
	return found
}

// namesNoNeed reports whether a field describes other objects, or names one that uses or comes from o.
func namesNoNeed(key string) bool {
	switch key {
	case "metadata", "values", "match", "exclude", "claimRef", "consumerRef", "writeConnectionSecretToRef":
		return true
	}
	return strings.HasSuffix(key, "emplate") || strings.HasSuffix(key, "elector")
}

// kindNamedBy returns the kind that a field's name gives to the value at, or "".
func kindNamedBy(key string, at *Place) string {
	kind := ""
	for _, suffix := range [...]string{"KeyRef", "Ref", "Refs", "Reference", "References"} {
		if stem, ok := strings.CutSuffix(key, suffix); ok && kind == "" {
			kind = stem
		}
	}
	if stem, ok := strings.CutSuffix(key, "Name"); ok && at.text() != "" {
		kind = stem
	}
	if fields := len(tree.GetMap(at.value)); kind == "" && (fields == 1 || fields == 2 && at.field("namespace") != absent) {
		kind = key
	}
	switch {
	case kind == "":
		return ""
	case strings.HasSuffix(kind, "Secret"): // As in passwordSecretRef.
		return "Secret"
	}
	return strings.ToUpper(kind[:1]) + kind[1:]
}
