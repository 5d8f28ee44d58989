package strategy

import "github.com/livediff/livediff/internal/tree"

func namespaces() group {
	return group{
		types: map[string]Type{
			"Namespace":                         {Default: labelNamespace},
			"NamespaceSpec":                     unordered("finalizers"),
			"LimitRangeItem":                    {Default: defaultLimitRangeItem},
			"ResourceQuotaSpec":                 unordered("scopes"),
			"ScopeSelector":                     unordered("matchExpressions"),
			"ScopedResourceSelectorRequirement": unordered("values"),
		},
		kinds: map[string]Kind{
			"Namespace":     {Create: withFinalizer("kubernetes", "spec", "finalizers"), Update: keepNamespaceFinalizers},
			"ResourceQuota": {refuses: altersQuotaScopes},
		},
	}
}

func labelNamespace(namespace tree.Map) tree.Map {
	name := tree.Get(namespace, "metadata", "name")
	if tree.IsZero(name) {
		return namespace
	}
	return tree.With(namespace, name, "metadata", "labels", "kubernetes.io/metadata.name")
}

// keepNamespaceFinalizers ignores a list that only the finalize subresource writes.
func keepNamespaceFinalizers(next, live tree.Map) tree.Map {
	return keep(next, live, "spec", "finalizers")
}

func defaultLimitRangeItem(item tree.Map) tree.Map {
	if tree.GetString(item, "type") != "Container" {
		return item
	}
	item = fillKeys(item, "default", tree.GetMap(item, "max"))
	item = fillKeys(item, "defaultRequest", tree.GetMap(item, "default"))
	return fillKeys(item, "defaultRequest", tree.GetMap(item, "min"))
}

func altersQuotaScopes(c change) bool {
	return c.Touches("spec", "scopes") && (c.adds(byValue, "spec", "scopes") || c.removes(byValue, "spec", "scopes"))
}
