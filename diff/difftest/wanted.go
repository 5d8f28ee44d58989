package difftest

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/internal/display"
	"github.com/livediff/livediff/internal/mask"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

func (s *objectSet) differences(path string, text []byte) ([]string, error) {
	file, err := manifest.Read(path, bytes.NewReader(text), manifest.Options{})
	if err != nil {
		return nil, err
	}
	want, holdsCredential := make([]member, len(file.Objects)), false
	for i, obj := range file.Objects {
		f, err := formsOf(obj, s.opts)
		if err == nil && holdsSecret(obj, s.opts) {
			err = fmt.Errorf("%s: %w", idOf(obj.Object), errHoldsSecret)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", file.Locate(obj, "").Line, err)
		}
		secrets := cmp.Or(s.byID[idOf(f.masked).Stored()].secrets, s.masks.ForObject(obj))
		want[i].written = obj.Object
		want[i].hidden, _ = secrets.Objects(f.masked, nil)
		holdsCredential = holdsCredential || !tree.Equal(want[i].hidden, f.shown)
	}
	found := s.compare(want)
	if len(found) == 0 && holdsCredential {
		return nil, errHoldsCredential
	}
	return found, nil
}

// holdsSecret reports whether an object has a Secret's value, or one that a rule masks.
func holdsSecret(golden *unstructured.Unstructured, opts Options) bool {
	// The canonical form has no last-applied annotation, which is a copy of the values.
	lastApplied := tree.GetString(golden.Object, "metadata", "annotations", object.LastAppliedAnnotation)
	if object.IsSecret(golden.Object) && lastApplied != "" && lastApplied != tree.Masked {
		return true
	}
	opts.Schemas = nil // a field with the format password is only a credential
	f, err := formsOf(golden, opts)
	return err == nil && !tree.Equal(f.shown, f.masked)
}

// differencesFromObjects also compares what is masked, which no file holds.
func (s *objectSet) differencesFromObjects(objects []*unstructured.Unstructured) ([]string, error) {
	opts := s.opts
	opts.FailOnRefused = false
	other, err := newObjectSet(objects, opts)
	if err != nil {
		return nil, err
	}
	// Each side may hold a copy of a secret of the other.
	other.maskWith(s.masks)
	s.maskWith(other.masks)
	found := s.compare(other.members)
	reported := map[string]bool{}
	for _, line := range found {
		place, _, _ := strings.Cut(line, ": want ")
		place, _, _ = strings.Cut(place, ": (-want +got)")
		reported[place] = true
	}
	shown := func(m member) tree.Map { return m.shown }
	for _, result := range s.differ.CompareAll(s.objects(shown), diff.View{Objects: other.objects(shown)}).Results {
		id := object.ID(result.Key).Stored()
		for _, c := range s.counted(result, other.byID[id].written, other.byID[id].shown, s.byID[id].shown) {
			if place := placeOf(result.Key, c.Path); !reported[place] {
				found = append(found, place+": a secret value differs")
			}
		}
	}
	return found, nil
}

func (s *objectSet) maskWith(masks *mask.Set) {
	for i := range s.members {
		m := &s.members[i]
		m.hidden, _ = masks.ForObject(&unstructured.Unstructured{Object: m.hidden}).Objects(m.hidden, nil)
		s.byID[idOf(m.hidden).Stored()] = *m
	}
}

// compare describes how the members differ from what is wanted, of which it reads the written and hidden forms.
func (s *objectSet) compare(want []member) (found []string) {
	byID, view := map[object.ID]member{}, diff.View{}
	for _, w := range want {
		byID[idOf(w.hidden).Stored()] = w
		view.Objects = append(view.Objects, &unstructured.Unstructured{Object: w.hidden})
	}
	for _, result := range s.differ.CompareAll(s.objects(func(m member) tree.Map { return m.hidden }), view).Results {
		want, got := byID[object.ID(result.Key).Stored()], s.byID[object.ID(result.Key).Stored()]
		if s.opts.Subset && want.written == nil {
			continue
		}
		if result.Status == diff.Excluded && !tree.Equal(want.hidden, got.hidden) {
			found = append(found, display.Line(result.Key.String())+": differs") // one of Helm's records
		}
		result.Changes = s.counted(result, want.written, want.hidden, got.hidden)
		if s.opts.Subset {
			result.Changes = append(result.Changes, writtenNulls(want.written, got, s.opts.Schemas, result.Changes)...)
		}
		found = append(found, describeResult(result)...)
	}
	return found
}

// counted returns a result's changes, with those to status and less those outside a subset.
func (s *objectSet) counted(result *diff.Result, written, want, got tree.Map) []diff.Change {
	changes := result.Changes
	if s.opts.Status && want != nil && got != nil {
		changes = append(changes, statusChanges(want, got)...)
	}
	return slices.DeleteFunc(changes, func(c diff.Change) bool { return s.opts.Subset && !asserts(written, c) })
}
