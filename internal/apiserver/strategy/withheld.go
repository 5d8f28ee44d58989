package strategy

import (
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// staysHeadless finds a dropped clusterIP: None, which the server puts back as it would an address.
func staysHeadless(_, requested, next, _ tree.Map) (paths.Path, string) {
	if tree.Get(requested, "spec", "clusterIP") != nil || !isHeadless(tree.GetMap(next, "spec")) {
		return nil, ""
	}
	return paths.Of("spec", "clusterIP"), "the manifest no longer asks for a headless Service, but the server keeps it so: delete the Service to give it an address"
}

// staysPaused finds a new template that a pause, which is not the manifest's, keeps from rolling out.
func staysPaused(manifest, _, next, live tree.Map) (paths.Path, string) {
	if !isTrue(tree.Get(next, "spec", "paused")) || isTrue(tree.Get(manifest, "spec", "paused")) ||
		tree.Equal(tree.Get(next, "spec", "template"), tree.Get(live, "spec", "template")) {
		return nil, ""
	}
	return paths.Of("spec", "paused"), "the Deployment is paused in the cluster, so the new template gets no Pods: run kubectl rollout resume"
}
