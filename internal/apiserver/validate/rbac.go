package validate

import "github.com/livediff/livediff/internal/apiserver/strategy"

func rbac() group {
	inRBAC := fields{"apiGroup": enum{strategy.RBACGroup}}
	return group{
		"Role": fields{"rules": each(forbidden{"nonResourceURLs"})},
		"PolicyRule": all{
			with("nonResourceURLs", forbidden{"apiGroups", "resources", "resourceNames"}),
			without("nonResourceURLs", required{"apiGroups", "resources"}),
		},
		"AggregationRule": required{"clusterRoleSelectors"},

		"RoleBinding": fields{"roleRef": fields{"kind": enum{"Role", "ClusterRole"}}},
		"ClusterRoleBinding": fields{
			"roleRef":  fields{"kind": enum{"ClusterRole"}},
			"subjects": each(when("kind", "ServiceAccount", required{"namespace"})),
		},
		"RoleRef": all{inRBAC, fields{"name": pathSegment}},
		"Subject": all{
			fields{"kind": enum{"ServiceAccount", "User", "Group"}},
			when("kind", "ServiceAccount", forbidden{"apiGroup"}, fields{"name": subdomain}),
			when("kind", "User", inRBAC), when("kind", "Group", inRBAC),
		},
	}
}
