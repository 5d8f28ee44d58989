package admit

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// requireDefinition refuses a new object of a kind that nothing defines yet.
func requireDefinition(r *Request, v *Verdict) {
	if r.Operation != Create || r.Kind.Builtin {
		return
	}
	if !r.Cluster.IsAbsent(object.ID{Group: catalog.CRDGroup, Kind: catalog.CRDKind, Name: r.Resource + "." + r.ID.Group}) {
		return
	}
	// The plural may be a guess, and an aggregated API serves kinds with no CRD.
	defines := func(crd tree.Map) bool {
		group, kind := catalog.Defines(crd)
		return group == r.ID.Group && kind == r.ID.Kind
	}
	aggregates := func(service tree.Map) bool {
		return tree.GetString(service, "spec", "group") == r.ID.Group && tree.Get(service, "spec", "service") != nil
	}
	if !slices.ContainsFunc(r.Cluster.List(catalog.CRDGroup, catalog.CRDKind, ""), defines) &&
		!slices.ContainsFunc(r.Cluster.List("apiregistration.k8s.io", "APIService", ""), aggregates) {
		v.deny(NotFound, paths.Of("kind"), "the cluster has no CRD for %s.%s when the deployer looks the kind up: install the CRD first", r.ID.Kind, r.ID.Group)
	}
}
