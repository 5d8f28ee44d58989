package apiserver

import (
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// Converts reports whether Convert is needed between two API versions of a kind, and knows how.
func Converts(kind, from, to string) bool {
	isV2 := func(apiVersion string) bool {
		return apiVersion == "autoscaling/v2" || apiVersion == "autoscaling/v2beta2"
	}
	return kind == "HorizontalPodAutoscaler" && (from == autoscalingV1 && isV2(to) || isV2(from) && to == autoscalingV1)
}

// Convert returns a checked object in a version that it [Converts] to. The entries of
// managedFields come along, and status stays as it is.
//
// applier, unless empty, is about to apply in that version. If it last applied in the other, its metrics
// are not pruned: the server converts as it prunes, and takes the default that comes back for a kept field.
func Convert(obj tree.Map, apiVersion, applier string) tree.Map {
	content, held := autoscalerToV2, heldInV2
	if apiVersion == autoscalingV1 {
		content, held = autoscalerToV1, heldInV1
	}
	entries := tree.MapItems(tree.Get(obj, "metadata", "managedFields"), func(_ int, item any) any {
		entry, fields := tree.GetMap(item), tree.GetMap(item, "fieldsV1")
		if fields == nil || !Converts(tree.GetString(obj, "kind"), tree.GetString(entry, "apiVersion"), apiVersion) {
			return item
		}
		if applier != "" && entry["manager"] == applier && entry["operation"] == "Apply" {
			fields = withoutHeldMetrics(fields)
		}
		return tree.With(tree.With(entry, held(fields), "fieldsV1"), apiVersion, "apiVersion")
	})
	return tree.With(tree.With(content(obj), entries, "metadata", "managedFields"), apiVersion, "apiVersion")
}

// Relabels reports whether a manifest converts to the live object's API version by
// taking its name alone. kind is the manifest's.
func (s *Server) Relabels(manifest, live object.Object, kind *catalog.Kind) bool {
	other := s.Schemas.Kind(live.APIVersion, live.Kind)
	switch {
	case other == nil || kind.Inferred:
		return false
	case !kind.Builtin:
		// Without a webhook, the server converts any custom resource that way.
		return !kind.Converted || kind.Root.HasShapeOf(other.Root, nil)
	}
	// Each field that either object uses must be the same in both versions.
	for _, obj := range []object.Object{manifest, live} {
		if checked, err := canon.Check(obj.Content(obj.APIVersion, ""), catalog.Unknown); err != nil || !kind.Root.HasShapeOf(other.Root, checked.Value) {
			return false
		}
	}
	return true
}

// KindOf returns a kind's schema, or one that knows only metadata.
func (s *Server) KindOf(apiVersion, kind string) *catalog.Kind {
	if known := s.Schemas.Kind(apiVersion, kind); known != nil {
		return known
	}
	return &catalog.Kind{Root: catalog.Unknown, Inferred: true}
}
