package rulefile

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/tree"
)

// Decode stores the value in what target points to, by its JSON tags. Unlike
// encoding/json it is case-sensitive, refuses unknown keys, and gives positions.
func (n Node) Decode(target any) error { return n.decode(reflect.ValueOf(target).Elem()) }

// CheckKeys refuses anything but a map with known keys.
func (n Node) CheckKeys(known ...string) error {
	values, isMap := n.Value.(tree.Map)
	if !isMap {
		return n.wrongType(reflect.TypeOf(values))
	}
	for _, key := range tree.SortedKeys(values) {
		if slices.Contains(known, key) {
			continue
		}
		advice := "expected one of " + strings.Join(known, ", ")
		if n.file.Suggest != nil {
			if meant := n.file.Suggest(key, known); meant != "" {
				advice = fmt.Sprintf("did you mean %q?", meant)
			}
		}
		return n.Key(key).Errorf("unknown key %.40q in %s: %s", key, n.Name(), advice)
	}
	return nil
}

func (n Node) decode(target reflect.Value) error {
	values, isMap := n.Value.(tree.Map)
	list, isList := n.Value.([]any)
	switch kind := target.Kind(); {
	case kind == reflect.Struct:
		return n.decodeStruct(target)
	case kind == reflect.Map && isMap:
		target.Set(reflect.MakeMapWithSize(target.Type(), len(values)))
		for _, key := range tree.SortedKeys(values) {
			entry := reflect.New(target.Type().Elem()).Elem()
			if err := n.Key(key).decode(entry); err != nil {
				return err
			}
			target.SetMapIndex(reflect.ValueOf(key), entry)
		}
	case kind == reflect.Slice && isList:
		target.Set(reflect.MakeSlice(target.Type(), len(list), len(list)))
		for i, item := range n.Items() {
			if err := item.decode(target.Index(i)); err != nil {
				return err
			}
		}
	case kind == reflect.Interface && n.Value == nil:
	case n.Value == nil || !reflect.TypeOf(n.Value).AssignableTo(target.Type()):
		return n.wrongType(target.Type())
	default:
		target.Set(reflect.ValueOf(n.Value))
	}
	return nil
}

func (n Node) decodeStruct(target reflect.Value) error {
	var keys []string
	var fields []reflect.Value
	for field, value := range target.Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "-" {
			keys, fields = append(keys, key), append(fields, value)
		}
	}
	err := n.CheckKeys(keys...)
	for i, key := range keys {
		// A key with nothing after it is as good as absent.
		if member := n.Key(key); err == nil && member.Value != nil {
			err = member.decode(fields[i])
		}
	}
	return err
}

func (n Node) wrongType(want reflect.Type) error {
	_, isMap := n.Value.(tree.Map)
	_, isText := n.Value.(string)
	expected, advice := "a map", ""
	switch want.Kind() {
	case reflect.Bool:
		expected = "true or false"
	case reflect.String:
		if expected = "a string"; !tree.IsContainer(n.Value) {
			advice = ": put it in quotes"
		}
	case reflect.Slice:
		if expected = "a list"; isText && want.Elem().Kind() == reflect.String || isMap && want.Elem().Kind() == reflect.Struct {
			advice = `: start each item with "- "`
		}
	}
	return n.Errorf("%s must be %s, not %s%s", n.Name(), expected, tree.Describe(n.Value), advice)
}
