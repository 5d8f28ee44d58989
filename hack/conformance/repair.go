package main

import (
	"maps"
	"regexp"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var (
	pathStep = regexp.MustCompile(`\[([^\]]*)\]|([^.\[]+)`)
	quoted   = regexp.MustCompile(`"([^"]*)"`)
)

// repair gives new values to the fields that a refusal names, and reports
// whether it changed any. This is how fields that depend on others are reached.
func (g *generator) repair(obj object, refusal error, edited path) bool {
	repaired := false
	for _, cause := range causesOf(refusal) {
		s, found := g.locate(obj, cause.Field)
		if !found {
			continue
		}
		if _, supported, listed := strings.Cut(cause.Message, "supported values:"); listed {
			g.learned[s.field] = nil
			for _, match := range quoted.FindAllStringSubmatch(supported, -1) {
				g.learned[s.field] = append(g.learned[s.field], match[1])
			}
		}
		switch {
		case strings.Contains(cause.Message, "more than 1") && len(edited) >= len(s.at) && len(s.at) > 1:
			keepOneMember(obj, edited[:len(s.at)])
		case cause.Type == metav1.CauseTypeForbidden && s.value != nil:
			remove(obj, s.at)
		case isEmpty(s.value) || s.shape.fields == nil && s.shape.items == nil:
			set(obj, s.at, g.value(s.field, s.shape))
		default:
			continue
		}
		repaired = true
	}
	return repaired
}

// keepOneMember clears a union, such as a volume's source, of the members other
// than the one at the path. They are the structs beside it, bar a few of a
// PersistentVolume's.
func keepOneMember(obj object, member path) {
	maps.DeleteFunc(get[object](obj, member[:len(member)-1]...), func(key string, value any) bool {
		return key != member[len(member)-1] && get[object](value) != nil && key != "capacity" && key != "nodeAffinity"
	})
}

// locate follows a path as the server prints it, such as spec.ports[0].name, to
// its end or to the first member that is absent.
func (g *generator) locate(obj object, text string) (site, bool) {
	s := site{value: obj, shape: g.root}
	for _, match := range pathStep.FindAllStringSubmatch(text, -1) {
		var step any = match[1] + match[2]
		if index, err := strconv.Atoi(match[1]); err == nil {
			step = index
		}
		f, child := s.shape.fields[match[2]], s.shape.child(step)
		if f == nil {
			f = s.field
		}
		if child == nil || !f.editable() {
			return site{}, false
		}
		value, found := lookup(s.value, step)
		s = site{s.at.with(step), value, child, f}
		if !found {
			_, isMember := step.(string)
			return s, isMember
		}
	}
	return s, len(s.at) > 0
}
