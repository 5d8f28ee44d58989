package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/validate"
)

// suggest says what to write in place of an unknown key.
func suggest(key string, known []string) string {
	known = slices.DeleteFunc(slices.Clone(known), func(k string) bool { return k == "" })
	if ours := translate(key); slices.Contains(known, ours) {
		return fmt.Sprintf("did you mean %q?", ours)
	}
	if best := validate.Nearest(key, known); best != "" {
		return fmt.Sprintf("did you mean %q?", best)
	}
	return "expected one of " + strings.Join(known, ", ")
}

// translate gives our key for one that Argo CD or Kubernetes would use.
func translate(key string) string {
	switch key {
	case "jsonPointers", "jqPathExpressions", "paths":
		return "ignore"
	case "managedFieldsManagers", "managers":
		return "ignoreManagers"
	case "knownTypeFields":
		return "types"
	case "ignoreDifferences":
		return "rules"
	case "apiGroups":
		return "groups"
	case "matchLabels":
		return "labels"
	case "group", "groups", "kind", "kinds", "selector":
		return "match"
	}
	return ""
}
