package strategy

import (
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

func networking() group {
	return join(traffic(), group{kinds: map[string]Kind{
		"IngressClass": frozen("spec.controller"),
		"IPAddress":    frozen("spec.parentRef"),
		"ClusterCIDR":  frozen("spec"),
		"ServiceCIDR":  {Refuses: altersServiceRange},
	}})
}

// traffic holds the types that the extensions group has too.
func traffic() group {
	return group{types: map[string]Type{
		"NetworkPolicySpec":        {Default: defaultPolicyTypes, Unordered: []string{"policyTypes", "ingress", "egress"}},
		"NetworkPolicyIngressRule": unordered("ports", "from"),
		"NetworkPolicyEgressRule":  unordered("ports", "to"),
		"IPBlock":                  unordered("except"),
		"IngressTLS":               unordered("hosts"),
	}}
}

func defaultPolicyTypes(spec tree.Map) tree.Map {
	switch {
	case !tree.IsZero(spec["policyTypes"]):
		return spec
	case tree.IsZero(spec["egress"]):
		return tree.With(spec, []any{"Ingress"}, "policyTypes")
	}
	return tree.With(spec, []any{"Ingress", "Egress"}, "policyTypes")
}

// altersServiceRange allows one change: a second range for the other family.
func altersServiceRange(change paths.Path, next, live, _ tree.Map, _ release.Release) bool {
	before, after := tree.GetList(live, "spec", "cidrs"), tree.GetList(next, "spec", "cidrs")
	addsFamily := len(before) == 1 && len(after) == 2 && tree.Same(before[0], after[0])
	return !addsFamily && alters(change, next, live, "spec", "cidrs")
}
