package strategy

import "github.com/livediff/livediff/internal/tree"

// RBACGroup is the API group of roles and their bindings.
const RBACGroup = "rbac.authorization.k8s.io"

func rbac() group {
	return group{
		types: map[string]Type{
			"Role":               unordered("rules"),
			"ClusterRole":        unordered("rules"),
			"RoleBinding":        unordered("subjects"),
			"ClusterRoleBinding": unordered("subjects"),
			"PolicyRule":         unordered("verbs", "apiGroups", "resources", "resourceNames", "nonResourceURLs"),
			"AggregationRule":    unordered("clusterRoleSelectors"),
			"Subject":            {Default: defaultSubject},
			"v1alpha1.Subject":   {Default: defaultAlphaSubject},
		},
		kinds: map[string]Kind{
			"RoleBinding":        frozen("roleRef"),
			"ClusterRoleBinding": frozen("roleRef"),
		},
	}
}

func defaultSubject(subject tree.Map) tree.Map {
	if kind := tree.GetString(subject, "kind"); kind == "User" || kind == "Group" {
		return fillZero(subject, "apiGroup", RBACGroup)
	}
	return subject
}

// defaultAlphaSubject derives the version from the kind, whatever was written.
// The user "*" meant everyone.
func defaultAlphaSubject(subject tree.Map) tree.Map {
	switch kind := tree.GetString(subject, "kind"); kind {
	case "ServiceAccount":
		return tree.With(subject, "v1", "apiVersion")
	case "User", "Group":
		if kind == "User" && byName(subject) == "*" {
			subject = tree.With(tree.With(subject, "Group", "kind"), "system:authenticated", "name")
		}
		return tree.With(subject, RBACGroup+"/v1alpha1", "apiVersion")
	}
	return subject
}
