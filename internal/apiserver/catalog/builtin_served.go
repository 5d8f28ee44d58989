package catalog

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/version"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/object"
)

//go:embed builtin_served.txt
var servedText string

// Served says which releases can serve one version of a built-in kind. A
// cluster may still have an alpha or beta version switched off.
type Served struct {
	APIVersion, Kind string
	// First and Last are minor versions, from release.Oldest to release.Newest.
	First, Last int
}

// AllServed lists every version of every built-in kind, those that are never
// stored (such as TokenReview) too. The caller must not modify it.
var AllServed = sync.OnceValue(func() []Served {
	var all []Served
	for line := range strings.Lines(servedText) {
		if columns := strings.Fields(line); columns[0] != "#" {
			// A test reads the whole file.
			first, _ := strconv.Atoi(columns[2])
			last, _ := strconv.Atoi(columns[3])
			all = append(all, Served{columns[0], columns[1], first, last})
		}
	}
	return all
})

// FindServed returns the releases of a kind's version, if any release serves it.
func FindServed(apiVersion, kind string) (Served, bool) {
	served, ok := servedByName()[versionKind{apiVersion, kind}]
	return served, ok
}

var servedByName = sync.OnceValue(func() map[versionKind]Served {
	byName := map[versionKind]Served{}
	for _, served := range AllServed() {
		byName[versionKind{served.APIVersion, served.Kind}] = served
	}
	return byName
})

// In reports whether a release serves the version. A release outside those
// covered is taken for the nearest that is.
func (s Served) In(minor int) bool {
	minor = min(max(minor, release.Oldest), release.Newest)
	return s.First <= minor && minor <= s.Last
}

// IsRemovedIn reports whether the version ended before a release or, if that is not known, the standard one.
func (s Served) IsRemovedIn(running release.Release) bool {
	return s.Last < min(running.OrStandard(), release.Newest)
}

// Successor returns the most stable API version under which a release serves
// the kind, or "" if there is none.
func (s Served) Successor(minor int) string {
	group, _ := object.SplitAPIVersion(s.APIVersion)
	var best, bestVersion string
	for _, other := range AllServed() {
		if other.Kind != s.Kind || !other.In(minor) {
			continue
		}
		// The kinds of extensions moved to groups of their own.
		otherGroup, otherVersion := object.SplitAPIVersion(other.APIVersion)
		if (otherGroup == group || group == "extensions") && version.CompareKubeAwareVersionStrings(otherVersion, bestVersion) >= 0 {
			best, bestVersion = other.APIVersion, otherVersion
		}
	}
	return best
}
