package validate

import (
	"iter"
	"slices"

	"github.com/livediff/livediff/internal/catalog"
	"github.com/livediff/livediff/internal/paths"
	"github.com/livediff/livediff/internal/tree"
)

// review is a request and what has been found in it.
type review struct {
	Request
	refusals []Refusal
}

// before reports whether the server is known to be older than a release.
func (r *review) before(release int) bool { return r.Release != 0 && r.Release < release }

// since reports whether the server is known to have reached a release.
func (r *review) since(release int) bool { return r.Release >= release }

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
		typ, _ := p.typ.Child(key)
		p = &place{review: p.review, value: tree.Get(p.value, key), typ: typ, parent: p, key: key, index: paths.Absent}
	}
	return p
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
			if !yield(&place{review: p.review, value: item, typ: list.typ.Item(), parent: list, index: i}) {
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
		for key := range entries {
			if !yield(parent.at(key)) {
				return
			}
		}
	}
}

func (p *place) text(keys ...string) string { return tree.GetString(p.value, keys...) }

func (p *place) isTrue(keys ...string) bool { return tree.Get(p.value, keys...) == true }

// has reports whether the field under these keys is set. The canonical form
// writes "" for some strings that are not.
func (p *place) has(keys ...string) bool {
	v := tree.Get(p.value, keys...)
	if v == "" {
		return !p.at(keys...).typ.ZeroIsUnset
	}
	return v != nil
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
	if !tree.IsStandIn(p.value) {
		p.refusals = append(p.refusals, Refusal{Path: p.path(), Reason: reason, Message: message})
	}
}
