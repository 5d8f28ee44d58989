package deployer

import (
	"strings"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

func prepareForFlux(p *Plan, r apiserver.Request) apiserver.Request {
	if usesGoType(r.Manifest.Kind, r.Kind) {
		r.Body, r.FromGoType, r.FieldValidation = asFluxNormalizes(r.Body, r.Manifest.Object, r.Kind), true, apiserver.Ignore
	}
	if !p.flux.keepsEdits {
		r.LastApplied = apiserver.RemoveLastApplied
	}
	labels := marksOf(r.Body, "labels")
	labels.fill(fluxNameLabel, p.Owner.Name)
	labels.fill(fluxNamespaceLabel, p.Owner.Namespace)
	r.Body = labels.on(r.Body)
	return r
}

// usesGoType reports whether Flux decodes a manifest into its Go type first. It does for
// client-go's kinds, except roles, whose type would write a null over the rules that
// aggregation fills in.
func usesGoType(name string, kind *catalog.Kind) bool {
	return kind.Builtin && name != "Role" && name != "ClusterRole" && name != "APIService" && name != catalog.CRDKind
}

// asFluxNormalizes takes a manifest through its Go type. On the way, Flux turns
// stringData into data, and names the protocol of a Service's or a container's ports.
func asFluxNormalizes(manifest tree.Map, obj *object.Object, kind *catalog.Kind) tree.Map {
	if root := kind.Root.Def; root.Aliases != nil {
		manifest = root.Default(manifest)
	}
	manifest = tree.Without(canon.ThroughGoType(manifest, kind.Root), "status")
	if obj.Kind == "Service" {
		return tree.With(manifest, withProtocols(manifest["spec"]), "spec")
	}
	if keys := fluxContainers[obj.Kind]; keys != nil && strings.HasSuffix(obj.APIVersion, "v1") && tree.GetList(manifest, keys...) != nil {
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
