package validate

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/livediff/livediff/internal/object"
)

func admissionregistration() group {
	const wildcard = alone("*")
	conditions := all{maxItems(64), unique{"name"}}
	webhooks := fields{"webhooks": unique{"name"}}
	webhook := all{check(checkExpressions), fields{
		"name":        checkedAsField(validation.IsFullyQualifiedName, "a lower-case domain of at least three parts, like policy.example.com"),
		"sideEffects": enum{"None", "NoneOnDryRun"}, "timeoutSeconds": between{1, 30},
		"admissionReviewVersions": reviewVersions(), "matchConditions": conditions,
	}}
	operations := all{required{"operations", "apiGroups", "apiVersions", "resources"}, fields{
		"operations": wildcard, "apiGroups": wildcard, "apiVersions": all{wildcard, each(notEmpty)},
		"resources": all{alone("*/*"), each(notEmpty), check(checkResourceOverlap)},
	}}
	policy := all{check(checkExpressions), required{"matchConstraints"}, fields{"matchConstraints": required{"resourceRules"}, "matchConditions": conditions}}
	binding := all{required{"policyName"}, fields{"policyName": subdomain}}
	// There is no object to mutate in a deletion.
	mutates := fields{"resourceRules": each(fields{"operations": each(enum{"CREATE", "UPDATE", "CONNECT", "*"})})}
	return group{
		"ValidatingWebhookConfiguration": webhooks,
		"MutatingWebhookConfiguration":   webhooks,
		"ValidatingWebhook":              webhook,
		"MutatingWebhook":                webhook,
		"WebhookClientConfig":            webhookClient(),
		"ServiceReference":               webhookService(),
		"RuleWithOperations":             operations,
		"NamedRuleWithOperations":        all{operations, fields{"resourceNames": all{each(pathSegment), unique{}}}},
		"MatchCondition":                 fields{"name": qualifiedName},

		"ValidatingAdmissionPolicySpec": all{
			policy, atLeastOne{"validations", "auditAnnotations"}, fields{"auditAnnotations": all{maxItems(20), unique{"key"}}},
		},
		"ParamKind": all{required{"apiVersion", "kind"}, fields{"kind": letterLabel.anyCase(), "apiVersion": format{func(s string) bool {
			groupName, version := object.SplitAPIVersion(s)
			return subdomain.or("").accepts(groupName) && letterLabel.accepts(version)
		}, "a version, after an optional group and '/', in lower case"}}},
		"Validation": fields{"message": oneLine, "reason": enum{"Forbidden", "Invalid", "RequestEntityTooLarge"}},
		"Variable":   fields{"name": format{isCELIdentifier, "a CEL identifier: letters, digits and '_', and no reserved word"}},
		"AuditAnnotation": fields{
			"key": format{func(key string) bool { return qualifiedName.accepts("policy/" + key) }, "at most 63 letters, digits, '-', '_' and '.'" + nameEnds},
		},
		"ValidatingAdmissionPolicyBindingSpec": all{binding, required{"validationActions"}, fields{"validationActions": unique{}}, check(func(spec *place) {
			isBoth := spec.lists("validationActions", "Deny") && spec.lists("validationActions", "Warn")
			spec.at("validationActions").refuseIf(isBoth, Invalid, "must not have both Deny and Warn")
		})},
		"ParamRef": all{
			exactlyOne("name", "selector"), required{"parameterNotFoundAction"},
			fields{"name": pathSegment, "parameterNotFoundAction": enum{"Allow", "Deny"}},
		},

		"MutatingAdmissionPolicySpec":        all{policy, required{"mutations", "reinvocationPolicy"}, fields{"failurePolicy": enum{"Fail", "Ignore"}, "matchConstraints": mutates}},
		"MatchResources":                     fields{"matchPolicy": enum{"Equivalent", "Exact"}},
		"ApplyConfiguration":                 required{"expression"},
		"JSONPatch":                          required{"expression"},
		"Mutation":                           union("patchType", map[string]string{"ApplyConfiguration": "applyConfiguration", "JSONPatch": "jsonPatch"}),
		"MutatingAdmissionPolicyBindingSpec": all{binding, fields{"matchResources": mutates}},
	}
}

// checkExpressions takes a webhook or a policy's spec. Only a policy that declares params or variables has them.
func checkExpressions(owner *place) {
	value := expression{"object": nil, "oldObject": nil, "request": nil, "namespaceObject": nil, "authorizer": nil}
	if owner.has("paramKind") {
		value["params"] = nil
	}
	// Match conditions come before the variables.
	fields{"matchConditions": each(fields{"expression": maps.Clone(value).condition()})}.apply(owner)
	if owner.has("variables") {
		value["variables"] = objectWith(slices.Collect(maps.Keys(setOf(owner.list("variables"), "name")))...)
	}
	condition, computed := fields{"expression": value.condition(), "messageExpression": value}, fields{"expression": value}
	fields{
		"validations": each(condition), "variables": each(computed),
		"auditAnnotations": each(fields{"valueExpression": value}),
		"mutations":        each(fields{"applyConfiguration": computed, "jsonPatch": computed}),
	}.apply(owner)
}

// webhookClient, webhookService and reviewVersions also serve a CRD's conversion webhook.
func webhookClient() rule {
	return all{exactlyOne("service", "url"), fields{"url": format{func(s string) bool {
		u, err := url.Parse(s)
		return err == nil && u.Scheme == "https" && u.Host != "" && u.User == nil && u.Fragment == "" && u.RawQuery == ""
	}, "like https://host/path, without a user, query or fragment"}}}
}

func webhookService() rule {
	return fields{"port": portNumber, "path": format{func(path string) bool {
		segments := strings.Split(strings.TrimSuffix(path, "/"), "/")
		return segments[0] == "" && subdomain.acceptsAll(segments[1:])
	}, "'/' and segments of lower-case letters, digits, '-' and '.'" + nameEnds}}
}

func reviewVersions() rule {
	return all{each(letterLabel), unique{}, check(func(versions *place) {
		isKnown := func(version any) bool { return version == "v1" || version == "v1beta1" }
		versions.refuseIf(!slices.ContainsFunc(versions.list(), isKnown), Invalid, "must have v1 or v1beta1")
	})}
}

// checkResourceOverlap refuses what an earlier wildcard covers. Of the resources
// with no subresource, the server compares only the last with "*".
func checkResourceOverlap(resources *place) {
	const message = "a wildcard in this list covers it already"
	seen := map[string]bool{}
	var lastPlain *place
	for item := range resources.items() {
		if resource, subresource, ok := strings.Cut(item.text(), "/"); ok {
			item.refuseIf(seen[resource+"/*"] || seen["*/"+subresource], Duplicate, message)
		} else {
			lastPlain = item
		}
		seen[item.text()] = true
	}
	if seen["*"] && lastPlain.text() != "*" {
		lastPlain.refuse(Duplicate, message)
	}
}
