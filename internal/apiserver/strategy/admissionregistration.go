package strategy

func admissionregistration() group {
	return group{types: map[string]Type{
		"MutatingWebhook":                      unordered("rules"),
		"ValidatingWebhook":                    unordered("rules"),
		"MatchResources":                       unordered("resourceRules", "excludeResourceRules"),
		"RuleWithOperations":                   unordered("operations", "apiGroups", "apiVersions", "resources"),
		"NamedRuleWithOperations":              unordered("operations", "apiGroups", "apiVersions", "resources", "resourceNames"),
		"ValidatingAdmissionPolicyBindingSpec": unordered("validationActions"),
	}}
}
