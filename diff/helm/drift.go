package helm

import (
	"errors"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// ErrNoRecords reports live objects among which Helm has no record.
var ErrNoRecords = errors.New("there is no record of a Helm release")

type liveObject struct {
	source  *unstructured.Unstructured
	release deployer.Owner
}

// Drift returns the manifests that the releases last deployed, and base with the options
// under which CompareAll finds where the live objects have left them. Hand edits count, and
// a record that cannot be used is Unknown. Hooks and the crds folder are no part of a release.
//
// The manifests hold real values, a Secret's too.
func (r *Releases) Drift(base diff.Options) ([]*unstructured.Unstructured, diff.Options, error) {
	if r.records == nil {
		return nil, base, ErrNoRecords
	}
	live := map[object.ID]liveObject{}
	for _, obj := range r.live {
		read, _ := object.Read(obj.Object) // the comparison reports a malformed object
		live[read.ID] = liveObject{obj, deployer.ReleaseOf(&read)}
	}
	var manifests []*unstructured.Unstructured
	recordOf, places := map[*unstructured.Unstructured]*unstructured.Unstructured{}, map[object.ID]int{}
	r.records.Recorded(func(manifest *object.Object, release deployer.Owner, record object.ID) {
		obj := &unstructured.Unstructured{Object: tree.With(manifest.Root, manifest.Namespace, "metadata", "namespace")}
		id := manifest.ID
		if _, isNamespaced := live[id]; !isNamespaced {
			if id.Namespace = ""; live[id].source == nil {
				id = manifest.ID
			}
		}
		// An object that one release has taken from another stays in both records.
		if i, isTaken := places[id]; !isTaken {
			places[id], manifests = len(manifests), append(manifests, obj)
		} else if live[id].release == release {
			manifests[i] = obj
		}
		recordOf[obj] = live[record].source
	})
	opts := with(base, deployer.HelmSettings{Releases: r.records, Recorded: true})
	// No upgrade is planned, so a field that someone else has taken is drift, and no conflict.
	opts.Deployer, opts.Strict, opts.ForceConflicts = diff.Helm, true, true
	if base.Locate != nil {
		opts.Locate = func(obj *unstructured.Unstructured, pointer string) diff.Position {
			if record := recordOf[obj]; record != nil {
				return base.Locate(record, "")
			}
			return base.Locate(obj, pointer)
		}
	}
	return manifests, opts, nil
}
