// Package suggest says what a manifest's author may have meant.
package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/catalog"
	"github.com/livediff/livediff/internal/paths"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/validate"
)

const (
	// maxDistance is how many levels away a misindented field is looked for.
	maxDistance = 3
	maxListed   = 12
)

// level is a value on the way to the field, with its type.
type level struct {
	path  paths.Path
	value any
	typ   *catalog.Type
}

func (l level) child(step paths.Step) level {
	typ := l.typ.Item()
	if !step.IsItem {
		typ, _ = l.typ.Child(step.Key)
	}
	return level{append(slices.Clip(l.path), step), paths.Path{step}.Get(l.value, paths.After), typ}
}

// Field returns advice for the undeclared field at path in a manifest: the place
// where it belongs, the name that it resembles, or the names that are allowed.
func Field(path paths.Path, manifest tree.Map, root *catalog.Type) string {
	levels := []level{{value: manifest, typ: root}}
	for _, step := range path[:len(path)-1] {
		levels = append(levels, levels[len(levels)-1].child(step))
	}
	parent, name := levels[len(levels)-1], path[len(path)-1].Key
	if parent.typ.Form != catalog.Struct {
		return ""
	}
	var names []string
	for _, field := range parent.typ.Def.All {
		names = append(names, field.Name)
	}
	slices.Sort(names)
	near := validate.Nearest(name, names)
	if near != "" && tree.Get(parent.value, near) == nil {
		return fmt.Sprintf("did you mean %s?", near)
	}
	if home, found := findHome(levels, name, tree.Get(parent.value, name)); found {
		if len(home.path) == 0 {
			return "it belongs at the top level; check its indentation"
		}
		return fmt.Sprintf("it belongs under %s; check its indentation", home.path)
	}
	switch {
	case near != "":
		return fmt.Sprintf("did you mean %s?", near)
	case len(names) == 0 || len(names) > maxListed:
		return ""
	}
	return "the fields here are " + strings.Join(names, ", ")
}

// findHome returns the nearest place that declares the field and lacks it.
func findHome(levels []level, name string, value any) (home level, found bool) {
	type candidate struct {
		level
		distance int
	}
	var candidates []candidate
	var search func(l level, distance int, downward bool)
	search = func(l level, distance int, downward bool) {
		switch {
		case distance > maxDistance:
		case l.typ.Form == catalog.List && downward:
			// A line that is indented too little follows the last item.
			search(l.child(paths.Item(max(len(tree.GetList(l.value))-1, 0))), distance, true)
		case l.typ.Form == catalog.Struct:
			if field := l.typ.Def.Find(name); field != nil && fits(value, field) && tree.Get(l.value, name) == nil {
				candidates = append(candidates, candidate{l, distance})
			}
			if !downward {
				return
			}
			for _, field := range l.typ.Def.All {
				// A place that the manifest does not mention is a less likely one.
				step := maxDistance
				if _, written := tree.GetMap(l.value)[field.Name]; written {
					step = 1
				}
				search(l.child(paths.Field(field.Name)), distance+step, true)
			}
		}
	}
	search(levels[len(levels)-1], 0, true)
	distance := 0
	for _, ancestor := range slices.Backward(levels[:len(levels)-1]) {
		if ancestor.typ.Form == catalog.Struct {
			distance++
			search(ancestor, distance, false)
		}
	}
	if len(candidates) == 0 {
		return level{}, false
	}
	return slices.MinFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.distance, b.distance) }).level, true
}

func fits(value any, t *catalog.Type) bool {
	switch value.(type) {
	case tree.Map:
		return t.Form <= catalog.Map
	case []any:
		return t.Form == catalog.List || t.Form == catalog.Any
	}
	return t.Form >= catalog.String || t.Form == catalog.Any
}
