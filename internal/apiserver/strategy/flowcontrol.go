package strategy

import "github.com/livediff/livediff/internal/tree"

const (
	zeroSharesAnnotation       = "flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares"
	defaultShares        int64 = 30
)

func flowcontrol() group {
	return group{types: map[string]Type{
		"FlowSchemaSpec":                            unordered("rules"),
		"PolicyRulesWithSubjects":                   unordered("subjects", "resourceRules", "nonResourceRules"),
		"ResourcePolicyRule":                        unordered("verbs", "apiGroups", "resources", "namespaces"),
		"NonResourcePolicyRule":                     unordered("verbs", "nonResourceURLs"),
		"v1beta3.PriorityLevelConfiguration":        {Default: defaultConcurrencyShares},
		"v1beta3.LimitedPriorityLevelConfiguration": {Conditional: []string{"nominalConcurrencyShares"}},
	}}
}

// defaultConcurrencyShares honours the annotation by which v1beta3 tells zero
// shares from none. The server keeps it only while they are zero.
func defaultConcurrencyShares(level tree.Map) tree.Map {
	limited := tree.GetMap(level, "spec", "limited")
	if limited != nil && tree.IsZero(limited["nominalConcurrencyShares"]) {
		if tree.Get(level, "metadata", "annotations", zeroSharesAnnotation) != nil {
			return tree.With(level, "", "metadata", "annotations", zeroSharesAnnotation)
		}
		return tree.With(level, defaultShares, "spec", "limited", "nominalConcurrencyShares")
	}
	return withoutAnnotations(level, zeroSharesAnnotation)
}
