package argocd

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/tree/paths"
	"github.com/livediff/livediff/normalize"
)

const customizations = "resource.customizations"

// readCustomizationKey reads resource.customizations.<aspect>.<group>_<Kind>,
// given what follows the prefix.
func (l *loader) readCustomizationKey(key string, value setting) {
	aspect, target, _ := strings.Cut(key, ".")
	if target == "all" {
		target = "*_*"
	}
	group, kind := splitTarget(target, "_")
	if aspect == "knownTypeFields" {
		value = value.embedded()
	}
	l.readCustomization(aspect, group, kind, value)
}

// readCustomizationMap reads the older form, a map from group/Kind to aspects.
func (l *loader) readCustomizationMap(targets, data setting) {
	for _, target := range targets.keys() {
		group, kind := splitTarget(target, "/")
		suffix := strings.Replace(target, "/", "_", 1)
		if target == "*/*" {
			suffix = "all"
		}
		aspects := targets.get(target)
		for _, aspect := range aspects.keys() {
			if newer := data.get(customizations + "." + aspect + "." + suffix); !newer.absent() {
				aspects.get(aspect).unused("replaced by " + newer.path + ", as it is in Argo CD")
				continue
			}
			l.readCustomization(aspect, group, kind, aspects.get(aspect))
		}
	}
}

func splitTarget(target, separator string) (group, kind string) {
	if group, kind, found := strings.Cut(target, separator); found {
		return group, kind
	}
	return "", target
}

func (l *loader) readCustomization(aspect, group, kind string, value setting) {
	switch aspect {
	case "ignoreDifferences":
		if match, ok := selectKinds(value, group, kind); ok {
			lists := value.embedded()
			lists.only(jsonPointers, jqPathExpressions, managedFieldsManagers)
			l.readIgnore(lists, match)
		}
	case "knownTypeFields":
		if match, ok := selectKinds(value, group, kind); ok {
			l.readKnownTypes(value, match)
		}
	case "health", "health.lua", "useOpenLibs", "health.lua.useOpenLibs":
		value.unused("Lua is not run; livediff's own health rules decide")
	case "ignoreResourceUpdates":
		value.unused("it says when Argo CD compares again, not what counts as a difference")
	case "actions": // buttons in the web UI
	default:
		value.unused(unknownSetting)
	}
}

func (l *loader) readKnownTypes(fields setting, match normalize.Selector) {
	for _, entry := range fields.items() {
		l.rolloutTyped = l.rolloutTyped || slices.Contains(match.Groups, "argoproj.io") && slices.Contains(match.Kinds, "Rollout")
		entry.only("field", "type")
		field := entry.get("field").text()
		keys := strings.Split(field, ".")
		if field == "" || keys[0] == "" {
			entry.unused(`field must be keys with dots between them, as in "spec.template.spec"`)
			continue
		}
		rule := normalize.Rule{
			Name: entry.String(), Match: match,
			Types: map[string]string{paths.Of(keys...).String(): entry.get("type").text()},
		}
		if !isValid(rule) {
			entry.unused("the type is not one that livediff knows")
			continue
		}
		l.rules = append(l.rules, rule)
	}
}

// addDefaultTypes compares a Rollout's template as a PodSpec, unless argocd-cm gives types for it.
func (l *loader) addDefaultTypes() {
	if !l.rolloutTyped {
		l.rules = append(l.rules, normalize.Rule{
			Name:  "Argo CD's type for a Rollout",
			Match: normalize.Selector{Groups: []string{"argoproj.io"}, Kinds: []string{"Rollout"}},
			Types: map[string]string{".spec.template.spec": "core/v1/PodSpec"},
		})
	}
}

// isValid lets a bad entry be skipped, as in Argo CD, instead of failing diff.New.
func isValid(rule normalize.Rule) bool {
	_, err := diff.New(diff.Options{Rules: []normalize.Rule{rule}, NoRecommended: true})
	return err == nil
}
