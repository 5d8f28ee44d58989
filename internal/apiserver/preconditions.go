package apiserver

import (
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// checkPreconditions refuses a manifest that was exported from another object, or before
// this one last changed. kubectl and Helm create an object whatever these fields say.
func (w *write) checkPreconditions() {
	r := &w.request
	sent, stored := r.Manifest.ResourceVersion(), r.Live.ResourceVersion()
	if sent != "" && sent != "0" && stored != "" && sent != stored && r.Live.TakesMerge() {
		w.refuse(paths.Of("metadata", "resourceVersion"), Conflict, "the object has changed since this resourceVersion: leave the field out of the manifest")
	}
	sent, stored = tree.GetString(r.Manifest.Metadata, "uid"), tree.GetString(r.Live.Metadata, "uid")
	if sent != "" && sent != stored && ((stored != "" && r.Live.TakesMerge()) || (r.Live.Root == nil && r.Verb == Apply)) {
		w.refuse(paths.Of("metadata", "uid"), Conflict, "the cluster has no object with this uid: leave the field out of the manifest")
	}
}
