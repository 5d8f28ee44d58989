package config

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver/validate"
)

// suggest returns the known key that an unknown one was meant as, or "".
func suggest(key string, known []string) string {
	if ours := ourKeys[key]; slices.Contains(known, ours) {
		return ours
	}
	return validate.Nearest(key, known)
}

// ourKeys gives our key for one that Argo CD or Kubernetes would use.
var ourKeys = map[string]string{
	"jsonPointers": "ignore", "jqPathExpressions": "ignore", "paths": "ignore",
	"managedFieldsManagers": "ignoreManagers", "managers": "ignoreManagers",
	"knownTypeFields": "types", "ignoreDifferences": "rules", "apiGroups": "groups", "matchLabels": "labels",
	"group": "match", "groups": "match", "kind": "match", "kinds": "match", "selector": "match",
}
