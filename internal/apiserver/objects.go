package apiserver

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// Manifest is an object as its author wrote it.
type Manifest struct {
	*object.Object
	// Checked is its content, which lacks status and bookkeeping.
	Checked canon.Checked
}

// ReadManifest checks the shape of obj's content, under an API version and a namespace.
func ReadManifest(obj *object.Object, kind *catalog.Kind, apiVersion, namespace string) (Manifest, error) {
	checked, err := canon.Check(obj.Content(apiVersion, namespace), kind.Root)
	return Manifest{obj, checked}, err
}

// Live is an object that the server holds. The zero value is an absent one.
type Live struct {
	object.Object
	// AsRead is its checked content, and Canonical that in canonical form.
	AsRead, Canonical tree.Map
	Managers          []ownership.Entry
	// Accepted holds the fields that it has and its schema lacks.
	Accepted canon.FieldSet
	// IsEarlier says that the object is only an earlier version, such as an old render.
	// A request takes its place, and nothing is merged or kept.
	IsEarlier bool
}

// Read fills in the object's content, under an API version and a namespace.
func (l *Live) Read(root *catalog.Type, apiVersion, namespace string) error {
	content := l.Content(apiVersion, namespace)
	if canon.IsFormed(content, root) {
		l.AsRead, l.Canonical = content, content
		return nil
	}
	checked, err := canon.Check(content, root)
	if err != nil {
		return err
	}
	if !l.IsEarlier || l.FromCluster() {
		l.Accepted = checked.Undeclared
	}
	canonicalizer := canon.Canonicalizer{Accepted: l.Accepted}
	l.AsRead = checked.Map()
	l.Canonical, _ = canonicalizer.Object(l.AsRead, nil, root)
	return canonicalizer.Err()
}

// Status is nil if no server wrote the object.
func (l *Live) Status() tree.Map {
	if l.IsEarlier && !l.FromCluster() {
		return nil
	}
	return tree.GetMap(l.Root, "status")
}

// LastAppliedText returns the last-applied annotation, or "".
func (l *Live) LastAppliedText() string {
	return tree.GetString(l.Annotations(), object.LastAppliedAnnotation)
}

// TakesMerge reports whether a request is merged into the object.
func (l *Live) TakesMerge() bool { return l.Canonical != nil && !l.IsEarlier }

func (l *Live) isHeld(keys ...string) bool {
	return slices.ContainsFunc(l.Managers, func(entry ownership.Entry) bool { return entry.Fields.Under(keys...) != nil })
}
