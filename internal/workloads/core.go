package workloads

import (
	"slices"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

func pod(w workload) []Children {
	return ephemeralClaims(Children{Manifest: w.root, Source: paths.Path{}, Count: 1, Kept: true})
}

// ephemeralClaims returns the claims that are created for each of some Pods, which cannot start without them.
func ephemeralClaims(pods Children) (all []Children) {
	for i, volume := range tree.GetList(pods.Manifest, "spec", "volumes") {
		if template := tree.GetMap(volume, "ephemeral", "volumeClaimTemplate"); template != nil {
			owner, claims := asWorkload(pods.Manifest), pods
			claims.volume, claims.podSource = tree.GetString(volume, "name"), pods.Source
			claims.Manifest = owner.child("v1", "PersistentVolumeClaim", owner.name()+"-"+claims.volume, template, nil)
			claims.Source = slices.Concat(pods.Source, paths.Of("spec", "volumes"), paths.Path{paths.Item(i)}, paths.Of("ephemeral", "volumeClaimTemplate"))
			all = append(all, claims)
		}
	}
	return all
}
