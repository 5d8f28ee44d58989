package main

import (
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// constants holds the string constants of the API packages.
type constants struct {
	Enums   map[string][]string                       // by import path and Go name of their type
	Untyped map[string][]struct{ Name, Value string } // by import path
}

// deepFill is deep enough to reach a template's labels from a workload's spec, and limits from a Pod's.
const deepFill = 3

// A sample makes a new value on every call, because defaulters write into what they are given.
type sample func() reflect.Value

// samples returns the values to try in a field. The first is the one that a filled struct holds.
func (c constants) samples(f field) []sample {
	t := f.typ
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	var values []any
	switch t.Kind() {
	case reflect.String:
		for _, s := range c.stringsFor(t, f) {
			values = append(values, s)
		}
	case reflect.Bool:
		values = []any{true, false}
	case reflect.Int, reflect.Int32, reflect.Int64:
		values = []any{7, 0}
	default:
		return []sample{
			func() reflect.Value { return c.fill(f.typ, 0) },
			func() reflect.Value { return c.fill(f.typ, deepFill) },
		}
	}
	samples := make([]sample, len(values))
	for i, value := range values {
		samples[i] = func() reflect.Value { return wrap(f.typ, reflect.ValueOf(value).Convert(t)) }
	}
	return samples
}

// stringsFor returns an enum's values. A plain string gets two image-like words and the untyped
// constants that are named after the field, such as UserKind for Subject.Kind.
func (c constants) stringsFor(t reflect.Type, f field) []string {
	if values := c.enum(t); len(values) > 0 {
		return values
	}
	values := []string{"sample", "sample:1"}
	for _, constant := range c.Untyped[f.Owner[:strings.LastIndex(f.Owner, ".")]] {
		if strings.HasSuffix(constant.Name, f.goName) {
			values = append(values, constant.Value)
		}
	}
	return values
}

func (c constants) enum(t reflect.Type) []string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return c.Enums[qualifiedName(t)]
}

// fill returns a value of type t in which everything is set, down to depth structs.
func (c constants) fill(t reflect.Type, depth int) reflect.Value {
	v := reflect.New(t).Elem()
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return hold(t, c.fill(t.Elem(), depth))
	case reflect.String:
		v.SetString("sample")
		if values := c.enum(t); len(values) > 0 {
			v.SetString(values[0])
		}
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int32, reflect.Int64:
		v.SetInt(7)
	case reflect.Struct:
		switch {
		case t == reflect.TypeFor[resource.Quantity]():
			return reflect.ValueOf(*resource.NewQuantity(7, resource.DecimalSI))
		case t == reflect.TypeFor[intstr.IntOrString]():
			return reflect.ValueOf(intstr.IntOrString{IntVal: 7})
		case depth > 0 && !hasOwnJSON(t):
			for _, f := range fieldsOf(t) {
				v.FieldByIndex(f.index).Set(c.fill(f.typ, depth-1))
			}
		}
	}
	return v
}

// hold returns a pointer, list or map of type t with one element.
func hold(t reflect.Type, element reflect.Value) reflect.Value {
	switch t.Kind() {
	case reflect.Pointer:
		p := reflect.New(t.Elem())
		p.Elem().Set(element)
		return p
	case reflect.Slice:
		return reflect.Append(reflect.MakeSlice(t, 0, 1), element)
	default:
		m := reflect.MakeMap(t)
		m.SetMapIndex(mapKey(t), element)
		return m
	}
}

// mapKey is a resource name, as pod-level resources are defaulted for those only.
func mapKey(t reflect.Type) reflect.Value { return reflect.ValueOf("cpu").Convert(t.Key()) }

// wrap puts v inside the pointers, lists and maps that make it a t.
func wrap(t reflect.Type, v reflect.Value) reflect.Value {
	if t == v.Type() {
		return v
	}
	return hold(t, wrap(t.Elem(), v))
}

// unwrap undoes wrap for a struct. It returns the zero Value if the struct is gone.
func unwrap(v reflect.Value) reflect.Value {
	for v.IsValid() && v.Kind() != reflect.Struct {
		switch {
		case isUnset(v):
			return reflect.Value{}
		case v.Kind() == reflect.Pointer:
			v = v.Elem()
		case v.Kind() == reflect.Slice:
			v = v.Index(0)
		default:
			v = v.MapIndex(mapKey(v.Type()))
		}
	}
	return v
}

func isUnset(v reflect.Value) bool {
	if v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
		return v.Len() == 0
	}
	return v.IsZero()
}
