package argocd

import (
	"slices"
	"strings"
	"unicode"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree/paths"
	"github.com/livediff/livediff/normalize"
)

const unknownSetting = "not a setting that livediff knows"

func (l *loader) readConfigMap(configMap setting) {
	data := configMap.get("data")
	keys := data.keys()
	data.path = "" // people know a setting by its key alone
	for _, key := range keys {
		switch value := data.get(key); key {
		case customizations:
			l.readCustomizationMap(value.embedded(), data)
		case "resource.compareoptions":
			l.readCompareOptions(value.embedded())
		case "resource.exclusions":
			l.readExclusions(value.embedded())
		case "resource.inclusions":
			l.readInclusions(value.embedded())
		case "resource.sensitive.mask.annotations":
			l.readMaskedAnnotations(value)
		case "resource.respectRBAC":
			value.unused("say which namespaces were read instead")
		case "application.instanceLabelKey", "application.resourceTrackingMethod", "installationID":
			value.text() // package deployer reads them
		default:
			if rest, ok := strings.CutPrefix(key, customizations+"."); ok {
				l.readCustomizationKey(rest, value)
			} else if !isBesideThePoint(key) {
				value.unused(unknownSetting)
			}
		}
	}
}

// isBesideThePoint matches the keys about logins, the web UI, repositories and
// rendering, which bear on neither comparison nor health.
func isBesideThePoint(key string) bool {
	family, _, _ := strings.Cut(key, ".")
	return slices.Contains([]string{
		"accounts", "additionalUrls", "admin", "cluster", "commit", "configManagementPlugins", "dex", "exec", "extension",
		"ga", "globalProjects", "helm", "help", "jsonnet", "kustomize", "oidc", "passwordPattern", "project", "repositories",
		"repository", "server", "sourceHydrator", "statusbadge", "timeout", "ui", "url", "users", "webhook",
	}, family) || slices.Contains([]string{
		"application.allowedNodeLabels", "application.links", "application.sync.impersonation.enabled",
		"application.sync.requireOverridePrivilegeForRevisionSync", "resource.customLabels", "resource.excludeEventLabelKeys",
		"resource.ignoreResourceUpdatesEnabled", "resource.includeEventLabelKeys", "resource.links",
	}, key)
}

func (l *loader) readCompareOptions(options setting) {
	options.only("ignoreAggregatedRoles", "ignoreResourceStatusField", "ignoreDifferencesOnResourceUpdates")
	if aggregated := options.get("ignoreAggregatedRoles"); as[bool](aggregated, "true or false") {
		l.rules = append(l.rules, normalize.Rule{Name: aggregated.String(), Preset: "aggregated-rules"})
	} else if !aggregated.absent() {
		aggregated.unused("the recommended rule aggregated-rules ignores them unless it is turned off")
	}
	// Not read as text: "off" is one of the values, and YAML makes it a boolean.
	if status := options.get("ignoreResourceStatusField"); !status.absent() && status.value != "all" && status.value != "" {
		status.unused(`status never counts, as with "all"`)
	}
}

func (l *loader) readMaskedAnnotations(keys setting) {
	rule := normalize.Rule{Name: keys.String(), Match: normalize.Selector{Groups: []string{""}, Kinds: []string{object.SecretKind}}}
	for _, key := range strings.FieldsFunc(keys.text(), func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		rule.Mask = append(rule.Mask, paths.Of("metadata", "annotations", key).String())
	}
	if len(rule.Mask) > 0 {
		l.rules = append(l.rules, rule)
	}
}
