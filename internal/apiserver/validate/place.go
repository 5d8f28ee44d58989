package validate

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// review is a request and what has been found in it.
type review struct {
	Request
	refusals []Refusal
	// gatedVolumes and claimTemplates hold names, and are filled on first use.
	gatedVolumes, claimTemplates map[string]bool
	// places has room for new places. They are many, and none outlives the rules of its struct.
	places []place
}

// placeRoom is more than the rules of most structs need at once.
type placeRoom [128]place

var placeRooms = sync.Pool{New: func() any { return new(placeRoom) }}

// place is a value in the object, or the lack of one.
type place struct {
	*review
	value  any
	typ    *catalog.Type
	parent *place
	key    string
	index  int // in a parent that is a list
}

// at returns the place under these keys.
func (p *place) at(keys ...string) *place {
	for _, key := range keys {
		p = p.child(key, p.get(key))
	}
	return p
}

func (p *place) child(key string, value any) *place {
	typ := p.typ.Field(key)
	return p.below(value, typ, key, paths.Absent)
}

func (p *place) below(value any, typ *catalog.Type, key string, index int) *place {
	if len(p.places) == 0 {
		return &place{p.review, value, typ, p, key, index}
	}
	free := &p.places[0]
	*free, p.places = place{p.review, value, typ, p, key, index}, p.places[1:]
	return free
}

// in returns what another version of the object has at this place.
func (p *place) in(version tree.Map) any {
	switch {
	case p.parent == nil:
		return version
	case p.index == paths.Absent:
		return tree.Get(p.parent.in(version), p.key)
	}
	if items := tree.GetList(p.parent.in(version)); p.index < len(items) {
		return items[p.index]
	}
	return nil
}

// items yields the items of the list under these keys.
func (p *place) items(keys ...string) iter.Seq[*place] {
	return func(yield func(*place) bool) {
		items := tree.GetList(p.value, keys...)
		if len(items) == 0 {
			return
		}
		list := p.at(keys...)
		for i, item := range items {
			if !yield(list.below(item, list.typ.Item(), "", i)) {
				return
			}
		}
	}
}

// entries yields the entries of the map under these keys, in no order.
func (p *place) entries(keys ...string) iter.Seq[*place] {
	return func(yield func(*place) bool) {
		entries := tree.GetMap(p.value, keys...)
		if len(entries) == 0 {
			return
		}
		parent := p.at(keys...)
		for key, value := range entries {
			if !yield(parent.child(key, value)) {
				return
			}
		}
	}
}

// isIn reports whether the object is of this kind.
func (p *place) isIn(kind string) bool { return strings.HasSuffix(p.Kind.Root.Def.GoType, "."+kind) }

func (p *place) objectName() string { return tree.GetString(p.Object, "metadata", "name") }

func (p *place) get(keys ...string) any { return tree.Get(p.value, keys...) }

func (p *place) text(keys ...string) string { return tree.GetString(p.value, keys...) }

func (p *place) isTrue(keys ...string) bool { return p.get(keys...) == true }

func (p *place) list(keys ...string) []any { return tree.GetList(p.value, keys...) }

// lists reports whether the list under key has this string.
func (p *place) lists(key, item string) bool { return slices.Contains(p.list(key), any(item)) }

// setOf returns the strings that a list's items are, or have under keys.
func setOf(items []any, keys ...string) map[string]bool {
	set := map[string]bool{}
	for _, item := range items {
		set[tree.GetString(item, keys...)] = true
	}
	return set
}

func (p *place) integer(keys ...string) (int64, bool) {
	n, ok := p.get(keys...).(int64)
	return n, ok
}

func (p *place) quantity(keys ...string) (resource.Quantity, bool) {
	quantity, err := tree.Quantity(p.get(keys...))
	return quantity, err == nil
}

// exceeds reports whether there is a number or quantity at both places, and p's is the greater.
func (p *place) exceeds(other *place) bool {
	if p.value == nil || other.value == nil {
		return false
	}
	a, aOK := p.quantity()
	b, bOK := other.quantity()
	return aOK && bOK && a.Cmp(b) > 0
}

// has reports whether the field under these keys is set. The canonical form
// writes "" for some strings that are not.
func (p *place) has(keys ...string) bool {
	v := p.get(keys...)
	if v == "" {
		return !p.at(keys...).typ.ZeroIsUnset
	}
	return v != nil
}

func (p *place) hasUndeclared() bool {
	for key := range tree.GetMap(p.value) {
		if _, declared := p.typ.Child(key); !declared {
			return true
		}
	}
	return false
}

func (p *place) path() paths.Path {
	var path paths.Path
	for ; p.parent != nil; p = p.parent {
		if p.index == paths.Absent {
			path = append(path, paths.Field(p.key))
		} else {
			path = append(path, paths.Item(p.index))
		}
	}
	slices.Reverse(path)
	return path
}

// refuse records a refusal, unless the value only stands in for the real one.
func (p *place) refuse(reason Reason, message string) {
	if !tree.IsUnknown(p.value) {
		p.refuseKey(reason, message)
	}
}

// refuseKey records a refusal that holds whatever the value is.
func (p *place) refuseKey(reason Reason, message string) {
	p.refusals = append(p.refusals, Refusal{Path: p.path(), Reason: reason, Message: message})
}

func (p *place) refuseIf(isWrong bool, reason Reason, message string) {
	if isWrong {
		p.refuse(reason, message)
	}
}
