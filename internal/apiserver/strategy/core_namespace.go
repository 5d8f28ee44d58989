package strategy

import (
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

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
			"ResourceQuota": {Refuses: altersQuotaScopes},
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
func keepNamespaceFinalizers(next, live, _ tree.Map) tree.Map {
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

func altersQuotaScopes(change paths.Path, next, live, _ tree.Map, _ release.Release) bool {
	if !change.Touches("spec", "scopes") {
		return false
	}
	scopes := changeInSet(change, next, live, byValue, "spec", "scopes")
	return scopes.adds() || scopes.removes()
}
