package strategy

import "github.com/livediff/livediff/internal/tree"

func networking() group {
	return join(traffic(), group{kinds: map[string]Kind{
		"IngressClass": frozen("spec.controller"),
		"IPAddress":    frozen("spec.parentRef"),
		"ClusterCIDR":  frozen("spec"),
		"ServiceCIDR":  {refuses: altersServiceRange},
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
func altersServiceRange(c change) bool {
	before, after := tree.GetList(c.live, "spec", "cidrs"), tree.GetList(c.next, "spec", "cidrs")
	addsFamily := len(before) == 1 && len(after) == 2 && tree.Same(before[0], after[0])
	return !addsFamily && c.alters("spec", "cidrs")
}
