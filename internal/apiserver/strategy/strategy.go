// Package strategy holds what the API server does to built-in kinds and no
// schema says: conditional defaults, values that it keeps or allocates, and
// fields that an update may not change. Each API group has one file, and the
// core group one for each topic. Where releases disagree and none is known, 1.34
// with its default feature gates and admission plugins is the standard.
//
// Every function here is copy-on-write (see package tree): it returns its
// input itself when it changes nothing, and on an object that came from a
// server it must change nothing and allocate nothing. Maps and lists are where
// the schema says; a scalar may have any type.
package strategy

import (
	"maps"
	"strings"
	"sync"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Type is the behaviour of one Go type of the API, wherever it is used.
type Type struct {
	// Default fills conditional defaults and resolves aliases. It runs before
	// the value's fields are canonical and before their constant defaults, so
	// a field that is unset may be absent, null or zero. It is idempotent.
	Default func(value tree.Map) tree.Map
	// Conditional names fields whose generated constant default is wrong;
	// Default fills them instead.
	Conditional []string
	// Unordered names the list fields whose order means nothing.
	Unordered []string
	// Aliases maps a field to the one that keeps its value when a manifest
	// drops it, so that the removal has no effect.
	Aliases map[string]string
	// HoldsSecrets says that a value of this type is never shown.
	HoldsSecrets bool
}

// Kind is the behaviour of one kind on a write. Its functions get whole
// objects in canonical form, without status.
type Kind struct {
	// GatedDefault settles the defaults that hang on a feature gate. live is nil for a create.
	GatedDefault func(next, live tree.Map, running release.Release) tree.Map
	// Create returns a new object with what the server and its default admission
	// plugins add to it, less what needs a clock or an allocator.
	Create func(obj tree.Map) tree.Map
	// Tracked returns the two sides of a write that is no apply, as the field manager sees them.
	Tracked func(Write) (before, after tree.Map)
	// Untracked names a top-level field that no manager holds, since an update resets it.
	Untracked string
	// Update returns next with what the server keeps from live, clears, or
	// adds by admission.
	Update func(next, live tree.Map) tree.Map
	// Refuses reports whether the server refuses an update for its change at
	// this path. It runs once per change, so it must not walk whole lists.
	// status is nil when live is only an earlier manifest, which also lacks
	// the values that the server would have allocated.
	Refuses func(change paths.Path, next, live, status tree.Map, running release.Release) bool
	// Withholds returns the field that keeps an accepted update from doing what its manifest
	// asks, and why. requested is the object before Update, and next after.
	Withholds func(manifest, requested, next, live tree.Map) (field paths.Path, why string)
	// Restarts is nil for a kind that replaces no pods.
	Restarts Restarts

	// KindOf makes Refuses of these. fixed names fields that never change, like
	// "spec.selector", and refuses, which may be nil, judges the others.
	fixed   []string
	refuses func(change) bool
}

// Write is a request that is no apply.
type Write struct {
	// Before and After are canonical, and Before is nil for a create. Sent is After without its defaults.
	Before, After, Sent tree.Map
	// IsHeld reports whether a manager holds the field under keys.
	IsHeld func(keys ...string) bool
}

// group is one API group's file. Types are keyed by Go name ("Container"), or
// by version and name where versions differ ("v1beta1.DeploymentSpec"), which
// replaces the entry for all versions. Kinds are keyed in the same way.
type group struct {
	types map[string]Type
	kinds map[string]Kind
}

// groups is keyed by the first label of the API group, as in k8s.io/api.
var groups = sync.OnceValue(func() map[string]group {
	return map[string]group{
		"admissionregistration": admissionregistration(),
		"apiextensions":         apiextensions(),
		"apps":                  apps(),
		"autoscaling":           autoscaling(),
		"batch":                 batch(),
		"certificates":          certificates(),
		"coordination":          coordination(),
		"core":                  join(pods(), services(), configuration(), volumes(), nodes(), namespaces()),
		"discovery":             discovery(),
		"events":                events(),
		"extensions":            extensions(),
		"flowcontrol":           flowcontrol(),
		"lifecycle":             lifecycle(),
		"meta":                  meta(),
		"networking":            networking(),
		"node":                  node(),
		"policy":                policy(),
		"rbac":                  rbac(),
		"resource":              resources(),
		"scheduling":            scheduling(),
		"storage":               storage(),
		"storagemigration":      storagemigration(),
	}
})

func join(parts ...group) group {
	all := group{types: map[string]Type{}, kinds: map[string]Kind{}}
	for _, part := range parts {
		maps.Copy(all.types, part.types)
		maps.Copy(all.kinds, part.kinds)
	}
	return all
}

// TypeOf returns the behaviour of a type named like "core/v1.Container".
func TypeOf(name string) Type {
	groupName, versioned, _ := strings.Cut(name, "/")
	return Lookup(groups()[groupName].types, versioned)
}

// KindOf returns the behaviour of the kind whose type is named like
// "apps/v1.Deployment".
func KindOf(name string) Kind {
	groupName, versioned, _ := strings.Cut(name, "/")
	return withRefuses(Lookup(groups()[groupName].kinds, versioned))
}

// Lookup finds a name like "v1.Container" in a table that is keyed by Go name, or by version and name.
func Lookup[T any](table map[string]T, versioned string) T {
	if found, ok := table[versioned]; ok {
		return found
	}
	_, name, _ := strings.Cut(versioned, ".")
	return table[name]
}
