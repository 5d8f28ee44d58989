package admit

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/tree"
)

// MayMatch reports whether a policy or a webhook configuration, which may be nil, has a rule that
// may be for a resource. A binding only narrows its policy. What cannot be read may match anything.
func MayMatch(config tree.Map, resource string) bool {
	if config == nil || strings.HasSuffix(tree.GetString(config, "kind"), "Binding") {
		return false
	}
	rules := slices.Clip(tree.GetList(config, "spec", "matchConstraints", "resourceRules"))
	for _, webhook := range tree.GetList(config, "webhooks") {
		rules = append(rules, tree.GetList(webhook, "rules")...)
	}
	return len(rules) == 0 || slices.ContainsFunc(rules, func(rule any) bool {
		names := tree.GetList(rule, "resources")
		return len(names) == 0 || slices.ContainsFunc(names, func(item any) bool {
			name, _, _ := strings.Cut(tree.GetString(item), "/")
			return name == resource || name == "*" || name == ""
		})
	})
}
