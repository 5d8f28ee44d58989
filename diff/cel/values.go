package cel

import (
	"slices"
	"strings"
	"time"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"k8s.io/kube-openapi/pkg/validation/strfmt"

	"github.com/livediff/livediff/internal/apiserver/custom"
	"github.com/livediff/livediff/internal/apiserver/openapi"
	"github.com/livediff/livediff/internal/tree"
)

// adapter gives the values at one place the CEL type that their schema says.
// A nil schema leaves them as JSON has them.
type adapter struct{ schema *openapi.Schema }

func (a adapter) NativeToValue(v any) ref.Val {
	s := a.schema
	if s == nil {
		return types.DefaultTypeAdapter.NativeToValue(v)
	}
	switch v := v.(type) {
	case string:
		if s.Type == "string" {
			return formatted(v, s.Format)
		}
	case int64:
		if s.Type == "number" {
			return types.Double(v)
		}
	case tree.Map:
		if s.Values != nil && !s.IsResource {
			return types.NewStringInterfaceMap(adapter{s.Values}, v)
		}
		return object{types.NewStringInterfaceMap(types.DefaultTypeAdapter, v), v, s}
	case []any:
		list := types.NewDynamicList(adapter{s.Items}, v)
		if s.IsSet || s.Keys != nil {
			return unorderedList{list, s}
		}
		return list
	}
	return types.DefaultTypeAdapter.NativeToValue(v)
}

func formatted(text, format string) ref.Val {
	var value ref.Val
	var err error
	switch format {
	case "duration":
		var d time.Duration
		d, err = strfmt.ParseDuration(text)
		value = types.Duration{Duration: d}
	case "date":
		var t time.Time
		t, err = time.Parse(time.DateOnly, text)
		value = types.Timestamp{Time: t}
	case "date-time":
		var t strfmt.DateTime
		t, err = strfmt.ParseDateTime(text)
		value = types.Timestamp{Time: time.Time(t)}
	case "byte":
		var b strfmt.Base64
		err = b.UnmarshalText([]byte(text))
		value = types.Bytes(b)
	default:
		return types.String(text)
	}
	if err != nil {
		return fault("a string lacks the format " + format)
	}
	return value
}

func fault(message string) ref.Val { return types.WrapErr(custom.Fault(message)) }

// object is a map with declared fields. Rules write their names escaped, and
// a null field counts as not set.
type object struct {
	traits.Mapper
	fields tree.Map
	schema *openapi.Schema
}

var unescaper = strings.NewReplacer("__underscores__", "__", "__dot__", ".", "__dash__", "-", "__slash__", "/")

func (o object) Find(key ref.Val) (ref.Val, bool) {
	escaped, _ := key.(types.String)
	name := string(escaped)
	if strings.Contains(name, "__") {
		name = unescaper.Replace(name)
		if _, declared := o.schema.Properties[name]; !declared {
			// A reserved word, as in __namespace__.
			name = strings.TrimSuffix(strings.TrimPrefix(name, "__"), "__")
		}
	}
	if o.fields[name] == nil {
		return nil, false
	}
	return o.field(name), true
}

func (o object) field(name string) ref.Val {
	if o.schema.IsResource && name == "metadata" {
		return types.DefaultTypeAdapter.NativeToValue(o.fields[name])
	}
	return adapter{o.schema.Properties[name]}.NativeToValue(o.fields[name])
}

func (o object) Get(key ref.Val) ref.Val {
	if v, found := o.Find(key); found {
		return v
	}
	return types.NewErr("no such key: %v", key)
}

func (o object) Contains(key ref.Val) ref.Val {
	_, found := o.Find(key)
	return types.Bool(found)
}

func (o object) Equal(other ref.Val) ref.Val {
	twin, ok := other.(object)
	if !ok {
		return o.Mapper.Equal(other)
	}
	if len(o.fields) != len(twin.fields) {
		return types.False
	}
	for name := range o.fields {
		if types.Equal(o.field(name), twin.field(name)) != types.True {
			return types.False
		}
	}
	return types.True
}

// unorderedList is a set or a map list. Its order does not count for equality, and + merges by key.
type unorderedList struct {
	traits.Lister
	schema *openapi.Schema
}

func (l unorderedList) identity(item ref.Val) string {
	return openapi.Identity(item.Value(), l.schema.Keys)
}

func (l unorderedList) index() (items []ref.Val, positions map[string]int) {
	items, positions = itemsOf(l), map[string]int{}
	for i, item := range items {
		positions[l.identity(item)] = i
	}
	return items, positions
}

func (l unorderedList) Equal(other ref.Val) ref.Val {
	list, ok := other.(traits.Lister)
	if !ok || l.Size() != list.Size() {
		return types.False
	}
	items, positions := l.index()
	return types.Bool(!slices.ContainsFunc(itemsOf(list), func(item ref.Val) bool {
		i, found := positions[l.identity(item)]
		return !found || types.Equal(items[i], item) != types.True
	}))
}

func (l unorderedList) Add(other ref.Val) ref.Val {
	list, ok := other.(traits.Lister)
	if !ok {
		return types.MaybeNoSuchOverloadErr(other)
	}
	items, positions := l.index()
	for _, item := range itemsOf(list) {
		if i, found := positions[l.identity(item)]; found {
			items[i] = item
			continue
		}
		positions[l.identity(item)] = len(items)
		items = append(items, item)
	}
	return unorderedList{types.NewRefValList(types.DefaultTypeAdapter, items), l.schema}
}

func itemsOf(list traits.Lister) (items []ref.Val) {
	for it := list.Iterator(); it.HasNext() == types.True; {
		items = append(items, it.Next())
	}
	return items
}
