package workloads

import (
	"slices"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

const claimKind = "PersistentVolumeClaim"

// Alone returns a Pod that has no workload as its own child.
func Alone(pod tree.Map) Children {
	return Children{Kind: "Pod", Manifest: func() tree.Map { return pod }, Source: paths.Path{}, Count: 1, Kept: true}
}

func pod(w workload) []Children { return ephemeralClaims(Alone(w.root)) }

func isEphemeral(volume any) bool {
	return tree.GetMap(volume, "ephemeral", "volumeClaimTemplate") != nil
}

// ephemeralClaims returns the claims that are created for each of some Pods, which cannot start without them.
func ephemeralClaims(pods Children) (all []Children) {
	owner := asWorkload(pods.Manifest())
	for i, volume := range tree.GetList(owner.spec, "volumes") {
		if !isEphemeral(volume) {
			continue
		}
		claims, name := pods, tree.GetString(volume, "name")
		claims.Kind, claims.volume, claims.podSource = claimKind, name, pods.Source
		claims.Manifest = func() tree.Map {
			return owner.child("v1", claimKind, owner.Name+"-"+name, tree.GetMap(volume, "ephemeral", "volumeClaimTemplate"), nil)
		}
		claims.Source = slices.Concat(pods.Source, paths.Of("spec", "volumes"), paths.Path{paths.Item(i)}, paths.Of("ephemeral", "volumeClaimTemplate"))
		all = append(all, claims)
	}
	return all
}
