// Package release is the one value that says which Kubernetes a server runs.
package release

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/util/version"
)

// Releases by minor version. The schemas cover Oldest to Newest. Where releases
// disagree and none is given, Standard decides.
const (
	Oldest   = 15
	Standard = 34
	Newest   = 37
)

// Release is a server's version and feature gates. The zero value is a server of which neither is known.
// A rule asks for the gate that it has or, if it has none, names its releases.
type Release struct {
	// Minor is the 34 of 1.34.
	Minor int
	// overrides holds the gates that the server is started with.
	overrides map[*Gate]bool
}

// Parse reads a version such as "1.34" or "v1.34.3". "" gives the zero Release.
func Parse(text string) (Release, error) {
	if text == "" {
		return Release{}, nil
	}
	parsed, err := version.ParseGeneric(text)
	if err != nil || parsed.Major() != 1 || parsed.Minor() < Oldest || parsed.Minor() > 1000 {
		return Release{}, fmt.Errorf("bad Kubernetes version %q: use one from 1.%d on, such as 1.34 or v1.34.3", text, Oldest)
	}
	return Release{Minor: int(parsed.Minor())}, nil //nolint:gosec // it is at most 1000
}

// IsKnown reports whether a version was given.
func (r Release) IsKnown() bool { return r.Minor != 0 }

// Before reports whether the server is known to be older than a release.
func (r Release) Before(minor int) bool { return r.IsKnown() && r.Minor < minor }

// Since reports whether the server is known to have reached a release.
func (r Release) Since(minor int) bool { return r.Minor >= minor }

// Is reports whether the server is known to run one release.
func (r Release) Is(minor int) bool { return r.Minor == minor }

// IsPastNewest reports whether the server may have kinds and fields that the schemas lack.
func (r Release) IsPastNewest() bool { return r.Minor > Newest }

// OrStandard returns the minor version, or Standard if it is not known.
func (r Release) OrStandard() int { return cmp.Or(r.Minor, Standard) }
