package compare

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Simplified returns content with what the rules dismiss taken out: ignored
// fields are dropped, sets sorted, and quantities spelled one way.
func (c *Config) Simplified(content tree.Map) (tree.Map, error) {
	s := simplifier{Config: c}
	return tree.GetMap(s.value(content, c.root())), s.err
}

type simplifier struct {
	*Config
	err error
}

func (s *simplifier) value(v any, at place) any {
	if at.isDefault(v) {
		return absent
	}
	if directive := at.rules.At(rules.Retype); directive != nil {
		formed, t, err := retype(v, directive.Type)
		if err != nil {
			s.err = directive.Misfit()
			return v
		}
		v, at.typ = formed, t
	}
	switch typed := v.(type) {
	case tree.Map:
		return s.object(typed, at)
	case []any:
		return s.list(typed, at)
	}
	if isQuantity, _ := s.isQuantity(at); isQuantity {
		v, _ = new(canon.Canonicalizer).Form(v, nil, &catalog.Type{Form: catalog.Quantity})
	}
	return v
}

func (s *simplifier) object(m tree.Map, at place) any {
	out := make(tree.Map, len(m))
	for key, child := range m {
		if next := at.field(key, nil, nil); next.rules.At(rules.Ignore) == nil {
			if child = s.value(child, next); child != absent {
				out[key] = child
			}
		}
	}
	if len(out) == 0 && len(m) > 0 && at.typ.Form != catalog.Struct {
		return absent
	}
	return out
}

// list keeps an item that is ignored by its index: without it, another would
// take that index.
func (s *simplifier) list(items []any, at place) any {
	out := make([]any, 0, len(items))
	for i, v := range items {
		if item := rules.Only(paths.Before, i, v); at.rules.Skips(at.typ, item) == nil {
			simple := s.value(v, at.item(item))
			if _, wasMap := v.(tree.Map); simple == absent && wasMap {
				simple = tree.Map{}
			} else if simple == absent {
				simple = v
			}
			out = append(out, simple)
		}
	}
	if len(out) == 0 && len(items) > 0 {
		return absent
	}
	if s.unordered(at) != nil {
		sortItems(out, at.typ)
	}
	return out
}

// sortItems orders by keys first, so that an edit does not move an item.
func sortItems(items []any, t *catalog.Type) {
	type keyed struct {
		key  string
		item any
	}
	sorted := make([]keyed, len(items))
	for i, item := range items {
		var key []byte
		for _, name := range t.Keys {
			key = tree.AppendJSON(key, t.KeyValue(item, name))
		}
		sorted[i] = keyed{string(tree.AppendJSON(key, item)), item}
	}
	slices.SortFunc(sorted, func(a, b keyed) int { return strings.Compare(a.key, b.key) })
	for i := range sorted {
		items[i] = sorted[i].item
	}
}
