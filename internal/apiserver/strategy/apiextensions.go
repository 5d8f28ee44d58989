package strategy

import (
	"strings"

	"github.com/livediff/livediff/internal/tree"
)

func apiextensions() group {
	return group{
		types: map[string]Type{
			"CustomResourceDefinitionNames":        {Default: defaultNames, Unordered: []string{"categories"}},
			"v1.CustomResourceConversion":          {Default: dropEmptyWebhook},
			"v1beta1.CustomResourceConversion":     {Default: defaultReviewVersions},
			"v1beta1.CustomResourceDefinitionSpec": {Default: defaultVersions},
		},
		kinds: map[string]Kind{"CustomResourceDefinition": {refuses: definitionRefuses}},
	}
}

func defaultNames(names tree.Map) tree.Map {
	kind := tree.GetString(names, "kind")
	if kind != "" && tree.IsZero(names["singular"]) {
		names = tree.With(names, strings.ToLower(kind), "singular")
	}
	if kind != "" && tree.IsZero(names["listKind"]) {
		names = tree.With(names, kind+"List", "listKind")
	}
	return names
}

// dropEmptyWebhook follows the server, whose internal type has no webhook struct.
func dropEmptyWebhook(conversion tree.Map) tree.Map {
	webhook := tree.GetMap(conversion, "webhook")
	if webhook["clientConfig"] == nil && tree.IsZero(webhook["conversionReviewVersions"]) {
		return tree.Without(conversion, "webhook")
	}
	return conversion
}

func defaultReviewVersions(conversion tree.Map) tree.Map {
	if tree.GetString(conversion, "strategy") == "Webhook" && tree.IsZero(conversion["conversionReviewVersions"]) {
		return tree.With(conversion, []any{"v1beta1"}, "conversionReviewVersions")
	}
	return conversion
}

// defaultVersions derives either of version and versions from the other.
func defaultVersions(spec tree.Map) tree.Map {
	if name := spec["version"]; !tree.IsZero(name) && tree.IsZero(spec["versions"]) {
		return tree.With(spec, []any{tree.Map{"name": name, "served": true, "storage": true}}, "versions")
	}
	return fillZero(spec, "version", tree.Get(itemAt(spec["versions"], 0), "name"))
}

func definitionRefuses(c change) bool {
	if c.alters("spec", "scope") || c.alters("spec", "names", "kind") {
		return c.status == nil || HasCondition(c.status, "Established")
	}
	return c.alters("spec", "group") || c.alters("spec", "names", "plural")
}
