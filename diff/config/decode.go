package config

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// decode stores value in target by its JSON tags. Unlike encoding/json it is
// case-sensitive, refuses unknown keys, and gives positions in errors.
func (s *source) decode(value any, at paths.Path, target reflect.Value) error {
	kind := target.Kind()
	switch v := value.(type) {
	case tree.Map:
		if kind == reflect.Struct {
			return s.decodeStruct(v, at, target)
		}
		if kind == reflect.Map {
			return s.decodeMap(v, at, target)
		}
	case []any:
		if kind == reflect.Slice {
			return s.decodeList(v, at, target)
		}
	case nil:
		if kind == reflect.Interface {
			return nil
		}
	}
	if value == nil || !reflect.TypeOf(value).AssignableTo(target.Type()) {
		return s.errorf(at, "%s must be %s, not %s%s", name(at), expected(kind), tree.Describe(value), advice(value, target.Type()))
	}
	target.Set(reflect.ValueOf(value))
	return nil
}

func (s *source) decodeStruct(values tree.Map, at paths.Path, target reflect.Value) error {
	known := keysOf(target.Type())
	for _, key := range slices.Sorted(maps.Keys(values)) {
		field, child := slices.Index(known, key), append(slices.Clip(at), paths.Field(key))
		if field < 0 || key == "" {
			return s.errorf(child, "unknown key %.40q in %s: %s", key, name(at), suggest(key, known))
		}
		if values[key] == nil {
			continue // a key with nothing after it is as good as absent
		}
		if err := s.decode(values[key], child, target.Field(field)); err != nil {
			return err
		}
	}
	return nil
}

func (s *source) decodeMap(values tree.Map, at paths.Path, target reflect.Value) error {
	target.Set(reflect.MakeMapWithSize(target.Type(), len(values)))
	for _, key := range slices.Sorted(maps.Keys(values)) {
		entry := reflect.New(target.Type().Elem()).Elem()
		if err := s.decode(values[key], append(slices.Clip(at), paths.Field(key)), entry); err != nil {
			return err
		}
		target.SetMapIndex(reflect.ValueOf(key), entry)
	}
	return nil
}

func (s *source) decodeList(items []any, at paths.Path, target reflect.Value) error {
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		if err := s.decode(item, append(slices.Clip(at), paths.Item(i)), target.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

// keysOf returns the JSON key of each field, or "" if it has none.
func keysOf(t reflect.Type) []string {
	keys := make([]string, t.NumField())
	for i := range keys {
		if key, _, _ := strings.Cut(t.Field(i).Tag.Get("json"), ","); key != "-" {
			keys[i] = key
		}
	}
	return keys
}

func name(at paths.Path) string {
	if len(at) == 0 {
		return "the file"
	}
	return strings.TrimPrefix(at.String(), ".")
}

func expected(kind reflect.Kind) string {
	switch kind {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	default:
		return "a map"
	}
}

func advice(value any, want reflect.Type) string {
	_, isMap := value.(tree.Map)
	_, isText := value.(string)
	switch {
	case want.Kind() == reflect.String && !tree.IsContainer(value):
		return ": put it in quotes"
	case want.Kind() == reflect.Slice && (isText && want.Elem().Kind() == reflect.String || isMap && want.Elem().Kind() == reflect.Struct):
		return `: start each item with "- "`
	}
	return ""
}
