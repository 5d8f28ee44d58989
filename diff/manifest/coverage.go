package manifest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// coverageKey is the field of a List that holds its Coverage.
const (
	coverageKey     = "livediff"
	coverageVersion = 1
)

var errCoverage = errors.New(`the dump's "` + coverageKey + `" field is malformed, or of a later livediff`)

// Coverage says how a dump was taken. kubectl livediff --save-dump writes it beside the objects.
type Coverage struct {
	// KubeVersion is the server's, and Namespace the one for manifests that name none.
	KubeVersion string `json:"kubeVersion,omitempty"`
	Namespace   string `json:"namespace,omitempty"`
	// Helm is set in a dump that was taken for a helm upgrade.
	Helm *HelmUpgrade `json:"helm,omitempty"`
	// Listed holds the kinds that were read in full, and Absent the objects that were
	// looked for and do not exist.
	Listed []Lookup `json:"listed,omitempty"`
	Absent []Lookup `json:"absent,omitempty"`
	// Failed holds the lookups without which an object has no verdict. Unread holds the
	// other lookups that failed, such as that of a quota.
	Failed []Lookup `json:"failed,omitempty"`
	Unread []Lookup `json:"unread,omitempty"`
	// Context holds the objects that were fetched only to judge others by.
	Context []Lookup `json:"context,omitempty"`
}

// Lookup names an object or, with no Name, a kind in a namespace or in all of them.
type Lookup struct {
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
	// Reason says why it failed, if it did.
	Reason string `json:"reason,omitempty"`
}

// Key returns what was looked up.
func (l Lookup) Key() diff.Key {
	return diff.Key{Group: l.Group, Kind: l.Kind, Namespace: l.Namespace, Name: l.Name}
}

// HelmUpgrade is a release, and the flags of helm upgrade that change its outcome.
type HelmUpgrade struct {
	Release         string `json:"release"`
	ServerSide      bool   `json:"serverSide,omitempty"`
	ForceConflicts  bool   `json:"forceConflicts,omitempty"`
	ForceReplace    bool   `json:"forceReplace,omitempty"`
	TakeOwnership   bool   `json:"takeOwnership,omitempty"`
	CreateNamespace bool   `json:"createNamespace,omitempty"`
	NoHooks         bool   `json:"noHooks,omitempty"`
}

// View returns the objects as a cluster's, with what s.Coverage says was listed or failed.
func (s *Set) View() diff.View {
	view := diff.View{Objects: s.Objects}
	if s.Coverage == nil {
		return view
	}
	for _, l := range s.Coverage.Listed {
		view.Listed = append(view.Listed, diff.Listing{Group: l.Group, Kind: l.Kind, Namespace: l.Namespace})
	}
	for _, l := range s.Coverage.Absent {
		view.Absent = append(view.Absent, l.Key())
	}
	for _, l := range s.Coverage.Failed {
		view.Failures = append(view.Failures, diff.ListFailure{Group: l.Group, Kind: l.Kind, Namespace: l.Namespace, Name: l.Name, Err: errors.New(l.Reason)})
	}
	return view
}

// storedCoverage is a Coverage in a file.
type storedCoverage struct {
	Version int `json:"version"`
	Coverage
}

// WriteDump writes the objects, with real values, and their Coverage as a List in JSON.
// Each object has a line of its own.
func (s *Set) WriteDump(w io.Writer) error {
	coverage, err := json.Marshal(storedCoverage{coverageVersion, *cmp.Or(s.Coverage, &Coverage{})})
	if err != nil {
		return err
	}
	text := fmt.Appendf(nil, "{\"apiVersion\":\"v1\",\"kind\":\"List\",\n%q:%s,\n\"items\":[", coverageKey, coverage)
	for i, obj := range s.Objects {
		if i > 0 {
			text = append(text, ',')
		}
		if _, err := object.Read(obj.Object); err != nil {
			return fmt.Errorf("object %d: %w", i+1, err)
		}
		if _, err := w.Write(tree.AppendJSON(append(text, '\n'), obj.Object)); err != nil {
			return err
		}
		text = text[:0]
	}
	_, err = w.Write(append(text, "\n]}\n"...))
	return err
}

// addCoverage reads a List's coverage. Of several, the first one's settings count.
func (s *Set) addCoverage(value any) error {
	var stored storedCoverage
	if json.Unmarshal(tree.AppendJSON(nil, value), &stored) != nil || stored.Version != coverageVersion {
		return errCoverage
	}
	if s.Coverage == nil {
		s.Coverage = &stored.Coverage
		return nil
	}
	c := s.Coverage
	c.Listed, c.Absent = append(c.Listed, stored.Listed...), append(c.Absent, stored.Absent...)
	c.Failed, c.Unread = append(c.Failed, stored.Failed...), append(c.Unread, stored.Unread...)
	c.Context = append(c.Context, stored.Context...)
	return nil
}
