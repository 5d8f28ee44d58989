package apiserver

import (
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/object"
)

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
