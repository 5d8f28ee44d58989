package config

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver/validate"
)

// suggest returns the known key that an unknown one was meant as, or "".
func suggest(key string, known []string) string {
	if ours := translate(key); slices.Contains(known, ours) {
		return ours
	}
	return validate.Nearest(key, known)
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
