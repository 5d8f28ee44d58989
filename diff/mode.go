package diff

import (
	"fmt"
	"slices"

	"github.com/livediff/livediff/internal/deployer"
)

// Mode is the kind of apply that is predicted.
type Mode string

const (
	// Auto goes by the object's deployer and its latest record. Under a FieldManager
	// that is no known deployer's, it is ServerSide if that manager has an Apply entry
	// in managedFields, and otherwise ClientSide. It is also ServerSide for a manifest
	// of only nulls with no last-applied, since such an apply leaves no entry.
	Auto Mode = ""
	// ClientSide is a patch from the last manifest to this one, as kubectl apply and
	// Helm 3 make it. With no record of the last one, it removes nothing.
	ClientSide Mode = "ClientSide"
	// ServerSide is server-side apply. The changes are those of a forced one; a
	// conflict that the deployer would not force is a refusal.
	ServerSide Mode = "ServerSide"
	// Update is for a controller that creates and updates. What FieldManager holds,
	// under any operation, is ours, and is removed if the manifest lacks it. A null
	// sets nothing.
	Update Mode = "Update"
	// Put sends the whole manifest, as client.Update and kubectl replace do. Whatever
	// it lacks is removed, whoever set it, unless the server keeps it or a rule ignores
	// it. It needs no record, and no FieldManager.
	Put Mode = "Put"
	// Manifests predicts no apply. Both sides are normalized and each difference
	// that remains counts. "Live" is then the old manifest, and has no health.
	Manifests Mode = "Manifests"
)

func (m Mode) validate() error {
	switch m {
	case Auto, ClientSide, ServerSide, Update, Put, Manifests:
		return nil
	}
	return fmt.Errorf("unknown mode %q: use Auto, ClientSide, ServerSide, Update, Put or Manifests", string(m))
}

var modes = [...]Mode{deployer.ClientSide: ClientSide, deployer.ServerSide: ServerSide, deployer.Update: Update, deployer.Put: Put}

// merge returns zero for a mode that names no merge.
func (m Mode) merge() deployer.Mode { return deployer.Mode(max(0, slices.Index(modes[:], m))) }
