package main

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// edit changes an object in place. It returns where, or nil if it found no
// place to make its change.
type edit struct {
	name   string
	weight int
	make   func(*generator, editing) path
}

// editing is an object that is being edited. live is nil if there is none yet.
type editing struct {
	obj, live object
	sites     []site
}

var (
	growth = []edit{
		{"reach", 10, (*generator).reach},
		{"add-field", 8, (*generator).addField},
		{"add-item", 3, (*generator).addItem},
		{"change", 2, (*generator).change},
		{"swap-field", 2, (*generator).swapField},
	}
	allEdits = append(slices.Clip(growth),
		edit{"change", 8, (*generator).change},
		edit{"drop", 12, (*generator).drop},
		edit{"copy-item", 3, (*generator).copyItem},
		edit{"zero", 6, (*generator).zero},
		edit{"null", 4, (*generator).null},
		edit{"spell-default", 6, (*generator).spellDefault},
		edit{"respell", 3, (*generator).respell},
		edit{"reorder", 4, (*generator).reorder},
		edit{"add-undeclared", 2, (*generator).addUndeclared},
	)
)

// edit returns a changed copy of obj, and what was done where.
func (g *generator) edit(edits []edit, obj, live object) (edited object, name string, at path) {
	e := editing{obj: clone(obj), live: live}
	e.sites = sites(g.root, e.obj)
	for at == nil {
		chosen := weighted(g, edits, func(e edit) float64 { return float64(e.weight) })
		name, at = chosen.name, chosen.make(g, e)
	}
	for _, s := range sites(g.root, e.obj) {
		// kubectl regroups repeated finalizers and owners by accident, which livediff does not imitate.
		if items := get[[]any](s.value); s.field.owner == "ObjectMeta" && items != nil {
			set(e.obj, s.at, distinct(items))
		}
	}
	return e.obj, name, at
}

func distinct(items []any) []any {
	identity := func(item any) string { return get[string](item) + get[string](item, "uid") }
	kept := []any{}
	for _, item := range items {
		if !slices.ContainsFunc(kept, func(other any) bool { return identity(other) == identity(item) }) {
			kept = append(kept, item)
		}
	}
	return kept
}

func weighted[T any](g *generator, from []T, weight func(T) float64) T {
	var total float64
	for _, candidate := range from {
		total += weight(candidate)
	}
	left := g.random.Float64() * total
	for _, candidate := range from {
		if left -= weight(candidate); left < 0 {
			return candidate
		}
	}
	return from[len(from)-1]
}

// somewhere changes one of the sites that fit, other than the root and its
// metadata, which hold the object's identity.
func (g *generator) somewhere(e editing, fits func(site) bool, change func(site)) path {
	candidates := slices.DeleteFunc(slices.Clone(e.sites), func(s site) bool {
		return len(s.at) == 0 || len(s.at) == 1 && s.at[0] == "metadata" || !fits(s)
	})
	if len(candidates) == 0 {
		return nil
	}
	chosen := weighted(g, candidates, interest)
	change(chosen)
	return chosen.at
}

// interest keeps pod templates, which are large, and metadata, which all kinds
// share, from taking most edits.
func interest(s site) float64 {
	weight := 1 / float64(max(2, len(s.at)))
	if slices.Contains(s.at, any("metadata")) {
		weight /= 4
	}
	if slices.Contains(s.at, any("ownerReferences")) || s.at[len(s.at)-1] == "finalizers" {
		weight /= 4
	}
	return weight
}

func anywhere(site) bool { return true }

// absentFields lists the declared fields that could be added.
func absentFields(e editing) []site {
	var absent []site
	for _, s := range e.sites {
		members, isMap := s.value.(object)
		if !isMap {
			continue
		}
		for _, name := range sortedKeys(s.shape.fields) {
			if _, has := members[name]; !has && s.shape.fields[name].editable() {
				f := s.shape.fields[name]
				absent = append(absent, site{at: s.at.with(name), shape: f.shape, field: f})
			}
		}
	}
	return absent
}

func (g *generator) addField(e editing) path {
	absent := absentFields(e)
	if len(absent) == 0 {
		return nil
	}
	s := weighted(g, absent, func(s site) float64 {
		tries := float64(1 + g.tries[s.field])
		return interest(s) / (tries * tries)
	})
	g.tries[s.field]++
	set(e.obj, s.at, g.value(s.field, s.shape))
	return s.at
}

// swapField puts one struct in the place of a sibling, which is how the other
// members of a union, such as a volume's source, are reached.
func (g *generator) swapField(e editing) path {
	at := g.addField(e)
	if len(at) < 2 {
		return at
	}
	parent := get[object](e.obj, at[:len(at)-1]...)
	siblings := slices.DeleteFunc(sortedKeys(parent), func(key string) bool {
		return key == at[len(at)-1] || get[object](parent, key) == nil
	})
	if len(siblings) > 0 && at[0] != "metadata" {
		delete(parent, pick(g, siblings))
	}
	return at
}

func (g *generator) addItem(e editing) path {
	return g.somewhere(e, func(s site) bool {
		_, isMap := s.value.(object)
		return s.shape.items != nil || isMap && (s.shape.values != nil || s.shape.open && !isSchemaUnion(s.shape))
	}, func(s site) {
		if s.shape.items == nil {
			key := g.key(s.field)
			set(e.obj, s.at.with(key), g.value(s.field, s.shape.child(key)))
			return
		}
		items := get[[]any](s.value)
		set(e.obj, s.at, slices.Insert(items, g.random.IntN(len(items)+1), g.value(s.field, s.shape.items)))
	})
}

// isSchemaUnion holds for the parts of a CRD that OpenAPI describes as any
// value, though they hold only schemas.
func isSchemaUnion(s *shape) bool { return strings.HasPrefix(s.name, "JSONSchemaPropsOr") }

// copyItem adds an item that differs from another in at most one field, and so
// often shares its merge key.
func (g *generator) copyItem(e editing) path {
	return g.somewhere(e, func(s site) bool { return s.shape.items != nil && len(get[[]any](s.value)) > 0 }, func(s site) {
		items := get[[]any](s.value)
		item := clone(pick(g, items))
		if members, isMap := item.(object); isMap && len(s.shape.items.fields) > 0 {
			if f := s.shape.items.fields[pick(g, sortedKeys(s.shape.items.fields))]; f.editable() {
				members[f.name] = g.value(f, f.shape)
			}
		}
		set(e.obj, s.at, append(items, item))
	})
}

func (g *generator) change(e editing) path {
	return g.somewhere(e, func(s site) bool { return s.shape.typ != "object" && s.shape.typ != "array" }, func(s site) {
		if on, isBool := s.value.(bool); isBool {
			set(e.obj, s.at, !on)
			return
		}
		set(e.obj, s.at, g.value(s.field, s.shape))
	})
}

func (g *generator) drop(e editing) path {
	return g.somewhere(e, anywhere, func(s site) { remove(e.obj, s.at) })
}

// withAbsent at times offers the fields that the object lacks in place of its own.
func (g *generator) withAbsent(e editing) editing {
	if g.chance(40) {
		e.sites = absentFields(e)
	}
	return e
}

func (g *generator) zero(e editing) path {
	zeros := object{
		"object": object{}, "array": []any{}, "string": "", "boolean": false,
		"integer": int64(0), "number": int64(0), "quantity": "0", "int-or-string": int64(0),
	}
	return g.somewhere(g.withAbsent(e), func(s site) bool { return s.shape.typ != "" && s.shape.format != "date-time" },
		func(s site) { set(e.obj, s.at, zeros[s.shape.typ]) })
}

func (g *generator) null(e editing) path {
	return g.somewhere(g.withAbsent(e), func(s site) bool {
		_, isMember := s.at[len(s.at)-1].(string)
		return isMember
	}, func(s site) { set(e.obj, s.at, nil) })
}

// spellDefault copies a field that only the live object has.
func (g *generator) spellDefault(e editing) path {
	e.sites = absentFields(e)
	return g.somewhere(e, func(s site) bool { return get[any](e.live, s.at...) != nil && s.at[0] != "metadata" },
		func(s site) { set(e.obj, s.at, clone(get[any](e.live, s.at...))) })
}

func (g *generator) respell(e editing) path {
	return g.somewhere(e, func(s site) bool {
		_, isQuantity := quantityOf(s.value)
		return s.shape.typ == "quantity" && isQuantity
	}, func(s site) {
		q, _ := quantityOf(s.value)
		spellings := []any{q.String(), fmt.Sprintf("%dm", q.MilliValue()), q.AsDec().String()}
		if q.MilliValue()%1000 == 0 {
			spellings = append(spellings, q.Value())
		}
		set(e.obj, s.at, pick(g, spellings))
	})
}

func quantityOf(value any) (resource.Quantity, bool) {
	q, err := resource.ParseQuantity(fmt.Sprint(value))
	return q, err == nil
}

func (g *generator) reorder(e editing) path {
	return g.somewhere(e, func(s site) bool { return len(get[[]any](s.value)) > 1 }, func(s site) {
		items := get[[]any](s.value)
		i := 1 + g.random.IntN(len(items)-1)
		j := g.random.IntN(i)
		items[i], items[j] = items[j], items[i]
	})
}

// addUndeclared exercises a CRD's pruning.
func (g *generator) addUndeclared(e editing) path {
	return g.somewhere(e, func(s site) bool {
		return g.custom && g.minor >= strictSince && s.shape.fields != nil && s.at[0] != "metadata"
	},
		func(s site) { set(e.obj, s.at.with("undeclared"), pick(g, words)) })
}

// excerpt returns what a controller that manages only the value at a path would
// apply: that value, and the keys of the list items above it.
func excerpt(s *shape, listKeys []string, value any, at path) any {
	if len(at) == 0 {
		return value
	}
	child, found := lookup(value, at[0])
	childShape := s.child(at[0])
	if !found || childShape == nil {
		return value
	}
	if key, isKey := at[0].(string); isKey {
		var keys []string
		if f := s.fields[key]; f != nil {
			keys = f.listKeys
		}
		return object{key: excerpt(childShape, keys, child, at[1:])}
	}
	item, isMap := excerpt(childShape, nil, child, at[1:]).(object)
	if !isMap || listKeys == nil {
		return value
	}
	for _, key := range listKeys {
		if keyValue, has := lookup(child, key); has {
			item[key] = keyValue
		}
	}
	return []any{item}
}
