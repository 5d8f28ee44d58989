package diff

import (
	"fmt"
	"slices"

	"github.com/livediff/livediff/internal/deployer"
)

// Mode is the kind of apply that is predicted.
type Mode string

const (
	// Auto is ServerSide if the live object's managedFields has an Apply entry
	// from Options.FieldManager or, when that is empty, from a known deployer
	// (kubectl, Argo CD, Flux, Helm). It is also ServerSide for a manifest of only
	// nulls with no last-applied, since such an apply leaves no entry. Otherwise it
	// is ClientSide.
	Auto Mode = ""
	// ClientSide is kubectl apply: three-way with the last-applied annotation,
	// two-way without.
	ClientSide Mode = "ClientSide"
	// ServerSide is server-side apply, with conflicts forced.
	ServerSide Mode = "ServerSide"
	// Manifests predicts no apply. Both sides are normalized and each difference
	// that remains counts. "Live" is then the old manifest, and has no health.
	Manifests Mode = "Manifests"
)

func (m Mode) validate() error {
	switch m {
	case Auto, ClientSide, ServerSide, Manifests:
		return nil
	}
	return fmt.Errorf("unknown mode %q: use Auto, ClientSide, ServerSide or Manifests", string(m))
}

var modesByWay = [...]Mode{deployer.ClientSide: ClientSide, deployer.ServerSide: ServerSide}

func modeOf(way deployer.Way) Mode { return modesByWay[way] }

// way returns zero for a mode that names no way to merge.
func (m Mode) way() deployer.Way { return deployer.Way(max(0, slices.Index(modesByWay[:], m))) }
