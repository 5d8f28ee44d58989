package catalog

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/version"

	"github.com/livediff/livediff/internal/apiserver/openapi"
	"github.com/livediff/livediff/internal/tree"
)

// Custom is what a CRD asks of the objects of one version, beyond their types.
type Custom struct {
	Served bool
	// HasStatusSubresource says that an apply cannot set status.
	HasStatusSubresource bool
	// Replicas holds the keys of the field that the scale subresource sets, if there is one.
	Replicas []string
	// Schema reads the version's schema on first use. It is nil if there is none.
	Schema func() (*openapi.Schema, error)
}

// readCustom reads one of a CRD's versions. schemaText is empty if it has no schema.
func readCustom(spec tree.Map, version any, schemaText string) *Custom {
	subresources := tree.GetMap(version, "subresources")
	if subresources == nil {
		subresources = tree.GetMap(spec, "subresources")
	}
	custom := &Custom{Served: tree.Get(version, "served") != false, HasStatusSubresource: subresources["status"] != nil}
	if path := tree.GetString(subresources, "scale", "specReplicasPath"); path != "" {
		custom.Replicas = strings.Split(strings.TrimPrefix(path, "."), ".")
	}
	if schemaText != "" {
		custom.Schema = sync.OnceValues(func() (*openapi.Schema, error) { return openapi.Parse(schemaText) })
	}
	return custom
}

// ServedVersions returns the versions that a kind's CRD serves, the preferred
// one first, and whether the set has that CRD.
func (s *Set) ServedVersions(group, kind string) (served []string, defined bool) {
	custom := s.definition(group, kind)
	if custom == nil {
		return nil, false
	}
	served = slices.DeleteFunc(slices.Collect(maps.Keys(custom.versions)), func(name string) bool {
		return !custom.versions[name].Served
	})
	slices.SortFunc(served, func(a, b string) int { return version.CompareKubeAwareVersionStrings(b, a) })
	return served, true
}
