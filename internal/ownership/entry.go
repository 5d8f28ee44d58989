// Package ownership reads managedFields: who holds which field.
//
// The field sets are read in place, as the maps that they are in an object, so
// a walk pays only for the nodes that it visits.
package ownership

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/server"
	"github.com/livediff/livediff/internal/tree"
)

// Entry is one manager's record.
type Entry struct {
	Manager     string
	IsApply     bool
	Subresource string
	APIVersion  string
	Fields      Node
}

// Read returns the entries of managedFields. With an error it still returns
// those that are sound. An entry for the status subresource counts too: the
// Deployment controller holds the revision annotation through one.
func Read(managedFields any) ([]Entry, error) {
	coerced, err := tree.Coerce(managedFields)
	items, isList := coerced.([]any)
	if err != nil || (!isList && coerced != nil) {
		return nil, errors.New("managedFields is not a list")
	}
	entries := make([]Entry, 0, len(items))
	for i, item := range items {
		record, _ := item.(tree.Map)
		entry := Entry{
			Manager:     tree.GetString(record["manager"]),
			IsApply:     record["operation"] == "Apply",
			Subresource: tree.GetString(record["subresource"]),
			APIVersion:  tree.GetString(record["apiVersion"]),
			Fields:      tree.GetMap(record["fieldsV1"]),
		}
		if record != nil && (entry.Fields != nil || record["fieldsV1"] == nil) && entry.Fields.isSound() {
			entries = append(entries, entry)
		} else if err == nil {
			err = fmt.Errorf("managedFields[%d] is malformed", i)
		}
	}
	return entries, err
}

// deployers are the known tools' managers. kubectl is last, since it is also
// what a person uses on an object that a tool deploys.
var deployers = [...]string{
	"argocd-controller", "argocd-application-controller", "kustomize-controller", "helm-controller", "helm", "flux", "kubectl",
}

// Applier returns the index of manager's Apply entry or, if manager is empty,
// of a known deployer's. It returns -1 if there is none.
func Applier(entries []Entry, manager string) int {
	candidates := deployers[:]
	if manager != "" {
		candidates = []string{manager}
	}
	for _, name := range candidates {
		if i := slices.IndexFunc(entries, func(e Entry) bool { return e.IsApply && e.Subresource == "" && e.Manager == name }); i >= 0 {
			return i
		}
	}
	return -1
}

// WroteLastApplied reports whether the entry is that of a client-side apply.
func (e Entry) WroteLastApplied() bool {
	return e.Fields.Under("metadata", "annotations", server.LastAppliedAnnotation) != nil
}

// IsHandEdit reports whether a person made the entry with an interactive tool.
func (e Entry) IsHandEdit() bool {
	switch strings.ToLower(e.Manager) {
	case "kubectl-edit", "kubectl-patch", "kubectl-set", "kubectl-label", "kubectl-annotate", "kubectl-scale",
		"kubectl-rollout", "kubectl-taint", "kubectl-cordon",
		"k9s", "dashboard", "dashboard-api", "kubernetes-dashboard", "headlamp", "lens", "freelens", "openlens",
		// The server takes the name from the User-Agent: a browser's, and Lens's.
		"mozilla", "node-fetch":
		return true
	case "kubectl":
		return e.Subresource == "scale"
	}
	return false
}
