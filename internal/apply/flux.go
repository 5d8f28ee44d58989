package apply

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/tree"
)

// asFluxNormalizes takes a manifest through its Go type. On the way, Flux turns
// stringData into data, and names the protocol of a Service's or a container's ports.
func (r *Request) asFluxNormalizes(manifest tree.Map) tree.Map {
	if root := r.Kind.Root.Def; root.Aliases != nil {
		manifest = root.Default(manifest)
	}
	manifest = tree.Without(canon.ThroughGoType(manifest, r.Kind.Root), "status")
	if r.Manifest.Kind == "Service" {
		return tree.With(manifest, withProtocols(manifest["spec"]), "spec")
	}
	if keys := fluxContainers[r.Manifest.Kind]; keys != nil && strings.HasSuffix(r.Manifest.APIVersion, "v1") && tree.GetList(manifest, keys...) != nil {
		containers := tree.MapItems(tree.Get(manifest, keys...), func(_ int, container any) any { return withProtocols(container) })
		return tree.With(manifest, containers, keys...)
	}
	return manifest
}

var (
	templateContainers = []string{"spec", "template", "spec", "containers"}
	fluxContainers     = map[string][]string{
		"Pod": {"spec", "containers"}, "CronJob": append([]string{"spec", "jobTemplate"}, templateContainers...), "Job": templateContainers,
		"Deployment": templateContainers, "StatefulSet": templateContainers, "DaemonSet": templateContainers, "ReplicaSet": templateContainers,
	}
)

func withProtocols(parent any) any {
	ports := tree.MapItems(tree.Get(parent, "ports"), func(_ int, port any) any {
		if tree.Get(port, "protocol") != nil {
			return port
		}
		return tree.With(tree.GetMap(port), "TCP", "protocol")
	})
	return tree.With(tree.GetMap(parent), ports, "ports")
}

// fluxWritesNothing reports whether Flux would stop after a dry run that gave next.
// Of metadata, it compares only labels and annotations.
func (r *Request) fluxWritesNothing(next tree.Map) bool {
	live := r.Live.Canonical
	if r.Plan.Tool != deployer.Flux || r.AsMeant || live == nil || changesSpec(live, next) {
		return false
	}
	isSame := func(field string) bool {
		return tree.Equal(tree.Get(live, "metadata", field), tree.Get(next, "metadata", field))
	}
	takesOver := func(e ownership.Entry) bool { return r.Plan.Holds(&e) && (!e.IsApply || e.Manager != r.Plan.Manager) }
	return isSame("labels") && isSame("annotations") && !slices.ContainsFunc(r.Live.Managers, takesOver) &&
		(!r.Plan.DiscardsLastApplied() || r.Live.lastAppliedText() == "")
}
