package unknown

import (
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

const (
	// maxDistance is how many levels away a misindented field is looked for.
	maxDistance = 3
	nowhere     = maxDistance + 1
	maxListed   = 12
	// maxSearched bounds the fields that one piece of advice looks at, in a CRD of any size.
	maxSearched = 2000
)

// Advice is for a path that Fields returned. It gives the place where the field
// belongs, the name that it resembles or the names that are allowed, or is "".
func Advice(path paths.Path, manifest tree.Map, root *catalog.Type) string {
	levels := []level{{value: manifest, typ: root}}
	for _, step := range path[:len(path)-1] {
		levels = append(levels, levels[len(levels)-1].child(step))
	}
	parent := levels[len(levels)-1]
	if len(parent.typ.Def.All) > maxSearched {
		return ""
	}
	s := search{name: path[len(path)-1].Key, value: path.Get(manifest, paths.After), distance: nowhere}
	var names, openMaps []string
	for _, field := range parent.typ.Def.All {
		names = append(names, field.Name)
		if _, written := tree.GetMap(parent.value)[field.Name]; written && field.Form == catalog.Map && s.fits(field.Elem) {
			openMaps = append(openMaps, field.Name)
		}
	}
	slices.Sort(names)
	near := validate.Nearest(s.name, slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !s.fits(parent.typ.Def.Find(name))
	}))
	s.around(levels)
	switch hasHome := s.distance < nowhere; {
	case near != "" && (!hasHome || tree.Get(parent.value, near) == nil && s.distance > 1):
		return fmt.Sprintf("did you mean %s?", near)
	case hasHome && len(s.home) == 0:
		return "it belongs at the top level; check its indentation"
	case hasHome:
		return fmt.Sprintf("it belongs under %s; check its indentation", s.home)
	case openMaps != nil:
		return fmt.Sprintf("if it is a key of %s, indent it further", strings.Join(openMaps, " or "))
	case len(names) == 0 || len(names) > maxListed:
		return ""
	}
	return "the fields here are " + strings.Join(names, ", ")
}

// search looks for the nearest struct that declares a field and does not set it.
type search struct {
	name    string
	value   any
	visited int
	// home is the first such struct at the least distance so far.
	home     paths.Path
	distance int
}

func (s *search) around(levels []level) {
	s.below(levels[len(levels)-1], 0)
	distance := 0
	for _, ancestor := range slices.Backward(levels[:len(levels)-1]) {
		if ancestor.typ.Form == catalog.Struct && distance < maxDistance {
			distance++
			s.at(ancestor, distance)
		}
	}
}

func (s *search) at(l level, distance int) {
	if field := l.typ.Def.Find(s.name); distance < s.distance && field != nil && s.fits(field) && tree.Get(l.value, s.name) == nil {
		s.home, s.distance = l.path, distance
	}
}

func (s *search) below(l level, distance int) {
	switch l.typ.Form {
	case catalog.List:
		// A line that is indented too little follows the last item.
		s.below(l.child(paths.Item(max(len(tree.GetList(l.value))-1, 0))), distance)
	case catalog.Struct:
		s.at(l, distance)
		for _, field := range l.typ.Def.All {
			if s.visited++; s.visited > maxSearched {
				return
			}
			// A place that the manifest does not mention is a less likely one.
			step := maxDistance
			if _, written := tree.GetMap(l.value)[field.Name]; written {
				step = 1
			}
			if distance+step <= maxDistance {
				s.below(l.child(paths.Field(field.Name)), distance+step)
			}
		}
	}
}

func (s *search) fits(t *catalog.Type) bool {
	switch s.value.(type) {
	case nil:
		return true
	case tree.Map:
		return t.Form == catalog.Struct || t.Form == catalog.Map || t.Form == catalog.Any
	case []any:
		return t.Form == catalog.List || t.Form == catalog.Any
	}
	return t.Form >= catalog.String || t.Form == catalog.Any
}
