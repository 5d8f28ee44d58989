package catalog

import (
	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/object"
)

// Kind is one version of a kind.
type Kind struct {
	Root       *Type
	Namespaced bool
	// Builtin kinds are patched by merge keys; others by JSON merge patch.
	Builtin bool
	// Converted says that a webhook, not just a new apiVersion, converts a
	// custom kind between its versions.
	Converted bool
	// Custom is nil unless a CRD defines the kind.
	Custom *Custom
	// Plural is set if a CRD gives it.
	Plural string
	// Inferred says that no schema is at hand, and Root is a guess.
	Inferred bool
	strategy.Kind
}

// Set holds the built-in kinds and any custom ones. The zero value and nil
// hold the built-ins alone. It is immutable.
type Set struct {
	custom    map[groupKind]*definition
	passwords []Passwords
}

type groupKind struct{ group, kind string }

// definition is what one CRD defines.
type definition struct {
	namespaced bool
	versions   map[string]customVersion
}

// Kind returns the schema of a kind's version, or nil if it is unknown.
func (s *Set) Kind(apiVersion, kind string) *Kind {
	group, version := object.SplitAPIVersion(apiVersion)
	if custom := s.definition(group, kind); custom != nil {
		if found, ok := custom.versions[version]; ok {
			return found.kind()
		}
		return nil
	}
	return builtins().kind(apiVersion, kind)
}

// All yields the apiVersion and the kind of each version of each kind, in no order.
func (s *Set) All(yield func(apiVersion, kind string) bool) {
	for id := range builtins().kinds {
		if group, _ := object.SplitAPIVersion(id.apiVersion); s.definition(group, id.kind) == nil && !yield(id.apiVersion, id.kind) {
			return
		}
	}
	if s == nil {
		return
	}
	for id, custom := range s.custom {
		for version := range custom.versions {
			if !yield(id.group+"/"+version, id.kind) {
				return
			}
		}
	}
}

// Scope reports whether a kind is namespaced, if that is known.
func (s *Set) Scope(group, kind string) (namespaced, known bool) {
	if custom := s.definition(group, kind); custom != nil {
		return custom.namespaced, true
	}
	namespaced, known = builtins().scopes[groupKind{group, kind}]
	return namespaced, known
}

func (s *Set) definition(group, kind string) *definition {
	if s == nil {
		return nil
	}
	return s.custom[groupKind{group, kind}]
}
