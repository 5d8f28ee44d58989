// Package gated knows the kinds and fields that hang on a feature gate, and drops
// from an object what a server of one release would not store.
package gated

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Request is one create or update of a built-in kind.
type Request struct {
	// Object and Old are in canonical form. Old is nil for a create.
	Object, Old tree.Map
	Root        *catalog.Type
	Release     release.Release
	// RefusesTooNew says that a field which came after the release is left for validation to refuse.
	RefusesTooNew bool
}

// Drop returns the object less the fields whose gate is off, or that the release lacks, and
// a finding for each. As on a server, a feature stays if the old object uses it anywhere.
// A finding is Pruned, or Undeclared for a field inside a dropped one that the server refuses.
func Drop(request Request) (tree.Map, []canon.Finding) {
	d := dropper{Request: request}
	kept := tree.GetMap(d.value(request.Object, request.Old, request.Root, nil))
	slices.SortFunc(d.findings, func(a, b canon.Finding) int { return cmp.Compare(a.Path.String(), b.Path.String()) })
	return kept, d.findings
}

type dropper struct {
	Request
	findings []canon.Finding
	// used holds what Old uses. It is nil until a field is in question.
	used map[need]bool
}

// need is what a value asks of a server: a gate or, if it has none, a field that the release lacks.
type need struct {
	gate  *release.Gate
	field *catalog.Type
}

// value returns nil for a value that goes as a whole.
func (d *dropper) value(v, old any, t *catalog.Type, path paths.Path) any {
	switch {
	case !tree.IsContainer(v) || tree.Same(v, old):
		return v
	case t.Form == catalog.List:
		return keptItems(v, func(i int, item any) any {
			return d.value(item, paths.Path{paths.Item(i)}.Get(old, paths.Before), t.Elem, append(path, paths.Item(i)))
		})
	case t.Form != catalog.Struct && t.Form != catalog.Map:
		return v
	}
	content := tree.GetMap(v)
	edit := tree.Edit{Map: content}
	for key, child := range content {
		childType := t.Field(key)
		f, needed := d.unmet(t, key, child, path)
		var kept any
		switch {
		case needed == (need{}) || (f.staysInOldStruct && old != nil) || d.isInUse(needed):
			if !tree.IsContainer(child) {
				continue
			}
			kept = d.value(child, tree.Get(old, key), childType, append(path, paths.Field(key)))
		case f.takesStruct:
			d.report(path, f.gate)
			return nil
		default:
			d.report(append(path, paths.Field(key)), f.gate)
			d.findTooNew(child, childType, append(path, paths.Field(key)))
			kept = cmp.Or(f.resetsTo, childType.Default)
		}
		if kept == nil {
			edit.Delete(key)
		} else if !tree.Same(kept, child) {
			edit.Set(key, kept)
		}
	}
	switch {
	case tree.SameMap(edit.Map, content) || t.Form != catalog.Struct:
	case len(edit.Map) == 0 && goesWhenEmptied(t, d.Release):
		return nil
	case t.Def.GoType == "core/v1.PodSpec":
		return d.withoutLooseMounts(edit.Map, content, path)
	}
	return edit.Map
}

// keptItems is tree.MapItems less the items that become nil. It returns nil if none is left of them.
func keptItems(list any, change func(index int, item any) any) any {
	changed := tree.MapItems(list, change)
	if tree.Same(changed, list) {
		return list
	}
	if items := slices.DeleteFunc(tree.GetList(changed), func(item any) bool { return item == nil }); len(items) > 0 {
		return items
	}
	return nil
}

// unmet returns what a field's value needs and the server lacks, or the zero need.
func (d *dropper) unmet(t *catalog.Type, key string, value any, path paths.Path) (feature, need) {
	field, isDeclared := t.Child(key)
	if t.Form != catalog.Struct || !isDeclared || tree.Same(value, field.Default) || field.Blank != nil {
		return feature{}, need{}
	}
	if validate.IsTooNew(t, key, d.Release) {
		if d.RefusesTooNew {
			return feature{}, need{}
		}
		return feature{}, need{field: field}
	}
	for _, f := range features[nameOf(t)] {
		if slices.Contains(f.fields, key) && d.Release.Lacks(f.gate) && !tree.Same(value, f.resetsTo) &&
			(f.kinds == nil || slices.Contains(f.kinds, nameOf(d.Root)[1])) && (f.guards == nil || f.guards(value, path, d.Release)) {
			return f, need{gate: f.gate}
		}
	}
	return feature{}, need{}
}

func (d *dropper) isInUse(needed need) bool {
	if d.used == nil {
		d.used = map[need]bool{}
		d.findUses(d.Old, d.Root, nil)
	}
	return d.used[needed]
}

func (d *dropper) findUses(v any, t *catalog.Type, path paths.Path) {
	for i, item := range tree.GetList(v) {
		d.findUses(item, t.Item(), append(path, paths.Item(i)))
	}
	for key, child := range tree.GetMap(v) {
		_, needed := d.unmet(t, key, child, path)
		d.used[needed] = true
		if childType, declared := t.Child(key); declared {
			d.findUses(child, childType, append(path, paths.Field(key)))
		}
	}
}

// findTooNew looks inside a dropped value, which the server decodes although validation never sees it.
func (d *dropper) findTooNew(v any, t *catalog.Type, path paths.Path) {
	for i, item := range tree.GetList(v) {
		d.findTooNew(item, t.Item(), append(path, paths.Item(i)))
	}
	for key, child := range tree.GetMap(v) {
		if d.RefusesTooNew && validate.IsTooNew(t, key, d.Release) {
			cause := fmt.Errorf("there is no such field in Kubernetes 1.%d", d.Release.Minor)
			d.findings = append(d.findings, canon.Finding{Problem: canon.Undeclared, Path: slices.Concat(path, paths.Of(key)), Cause: cause})
		} else if childType, declared := t.Child(key); declared {
			d.findTooNew(child, childType, append(path, paths.Field(key)))
		}
	}
}

// withoutLooseMounts drops from a pod's spec the mounts of the volumes that it has lost.
func (d *dropper) withoutLooseMounts(spec, before tree.Map, path paths.Path) tree.Map {
	if len(tree.GetList(spec, "volumes")) == len(tree.GetList(before, "volumes")) {
		return spec
	}
	isLost := map[string]bool{}
	for _, volume := range tree.GetList(before, "volumes") {
		isLost[tree.GetString(volume, "name")] = tree.Get(volume, "image") != nil
	}
	for _, list := range [...]string{"containers", "initContainers", "ephemeralContainers"} {
		spec = tree.With(spec, tree.MapItems(spec[list], func(i int, container any) any {
			kept := keptItems(tree.Get(container, "volumeMounts"), func(j int, mount any) any {
				if !isLost[tree.GetString(mount, "name")] {
					return mount
				}
				d.report(append(path, paths.Field(list), paths.Item(i), paths.Field("volumeMounts"), paths.Item(j)), release.ImageVolume)
				return nil
			})
			return tree.With(tree.GetMap(container), kept, "volumeMounts")
		}), list)
	}
	return spec
}

func (d *dropper) report(path paths.Path, gate *release.Gate) {
	var cause error
	switch {
	case gate == nil || d.Release.Predates(gate):
		cause = fmt.Errorf("the server drops this, since Kubernetes 1.%d has no such field", d.Release.Minor)
	case d.Release.TurnsOff(gate):
		cause = fmt.Errorf("the server drops this, since the feature gate %s is off", gate.Name)
	default:
		cause = fmt.Errorf("the server drops this, since the feature gate %s is off by default in Kubernetes 1.%d", gate.Name, d.Release.Minor)
	}
	d.findings = append(d.findings, canon.Finding{Problem: canon.Pruned, Path: slices.Clone(path), Cause: cause})
}
