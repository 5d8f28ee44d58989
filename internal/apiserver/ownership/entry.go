// Package ownership reads managedFields: who holds which field.
//
// The field sets are read in place, as the maps that they are in an object, so
// a walk pays only for the nodes that it visits.
package ownership

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// Entry is one manager's record.
type Entry struct {
	Manager     string
	IsApply     bool
	Subresource string
	APIVersion  string
	Time        string
	Fields      Node
}

// Read returns the entries of managedFields. With an error it still returns the
// well-formed ones. An entry for the status subresource counts too: the Deployment
// controller holds the revision annotation through one.
func Read(managedFields any) ([]Entry, error) {
	coerced, err := tree.Coerce(managedFields)
	items, isList := coerced.([]any)
	if err != nil || (!isList && coerced != nil) {
		return nil, errors.New("managedFields is not a list")
	}
	entries := make([]Entry, 0, len(items))
	for i, item := range items {
		record, _ := item.(tree.Map)
		if entry, isSound := readEntry(record); isSound {
			entries = append(entries, entry)
		} else if err == nil {
			err = fmt.Errorf("managedFields[%d] is malformed", i)
		}
	}
	return entries, err
}

func readEntry(record tree.Map) (entry Entry, isSound bool) {
	for key, value := range record {
		switch key {
		case "manager":
			entry.Manager, _ = value.(string)
		case "operation":
			entry.IsApply = value == "Apply"
		case "subresource":
			entry.Subresource, _ = value.(string)
		case "apiVersion":
			entry.APIVersion, _ = value.(string)
		case "time":
			entry.Time, _ = value.(string)
		case "fieldsV1":
			if entry.Fields, _ = value.(tree.Map); entry.Fields == nil && value != nil {
				return entry, false
			}
		}
	}
	return entry, record != nil && entry.Fields.isSound()
}

// CompareTimes orders two entries' times, which the server writes in UTC. An entry with
// no time is a predicted one, and sorts last.
func CompareTimes(a, b string) int {
	const never = "~"
	return strings.Compare(cmp.Or(a, never), cmp.Or(b, never))
}

// WroteLastApplied reports whether the entry is that of a client-side apply.
func (e *Entry) WroteLastApplied() bool {
	return e.Fields.Under("metadata", "annotations", object.LastAppliedAnnotation) != nil
}

// IsHandEdit reports whether a person made the entry with an interactive tool.
func (e Entry) IsHandEdit() bool {
	switch strings.ToLower(e.Manager) {
	case "kubectl-edit", "kubectl-patch", "kubectl-set", "kubectl-label", "kubectl-annotate", "kubectl-scale",
		"kubectl-rollout", "kubectl-replace", "kubectl-taint", "kubectl-cordon",
		"k9s", "dashboard", "dashboard-api", "kubernetes-dashboard", "headlamp", "lens", "freelens", "openlens",
		// The server takes the name from the User-Agent: a browser's, and Lens's.
		"mozilla", "node-fetch":
		return true
	case "kubectl": // scale and rollout undo, and any edit before 1.19
		return e.Fields != nil && !e.IsApply && !e.WroteLastApplied()
	}
	return false
}
