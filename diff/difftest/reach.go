package difftest

import "reflect"

// reference identifies a pointer, map or slice, any of which can lead back to itself.
type reference struct {
	typ     reflect.Type
	address uintptr
	length  int
}

func referenceOf(v reflect.Value) (reference, bool) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Map:
		return reference{v.Type(), v.Pointer(), 0}, true
	case reflect.Slice:
		return reference{v.Type(), v.Pointer(), v.Len()}, true
	default:
		return reference{}, false
	}
}

// holdsObject reports whether a matching object can be reached from v through exported fields.
func holdsObject(v reflect.Value, match func(reflect.Value) bool) bool {
	seen := map[reference]bool{}
	for pending := []reflect.Value{v}; len(pending) > 0; {
		v, pending = pending[len(pending)-1], pending[:len(pending)-1]
		if !v.IsValid() || !v.CanInterface() {
			continue
		}
		if ref, ok := referenceOf(v); ok {
			if seen[ref] {
				continue
			}
			seen[ref] = true
		}
		if !isObject(v.Type()) {
			pending = appendParts(pending, v)
		} else if match(v) {
			return true
		}
	}
	return false
}

func appendParts(parts []reflect.Value, v reflect.Value) []reflect.Value {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		parts = append(parts, v.Elem())
	case reflect.Slice, reflect.Array, reflect.Map:
		for _, item := range v.Seq2() {
			parts = append(parts, item)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			parts = append(parts, v.Field(i))
		}
	}
	return parts
}

// replacer copies the parts of a value that lead to objects. The rest keeps its
// identity and everything keeps its type, so other options still apply.
type replacer struct {
	replace func(reflect.Value) reflect.Value
	copies  map[reference]reflect.Value
}

func replaceObjects(v reflect.Value, replace func(reflect.Value) reflect.Value) reflect.Value {
	return replacer{replace, map[reference]reflect.Value{}}.value(v)
}

func (r replacer) value(v reflect.Value) reflect.Value {
	if !holdsObject(v, func(reflect.Value) bool { return true }) {
		return v
	}
	if isObject(v.Type()) {
		return r.replace(v)
	}
	ref, isReference := referenceOf(v)
	if out, ok := r.copies[ref]; ok {
		return out
	}
	out := shallowCopy(v)
	if isReference {
		r.copies[ref] = out
	}
	switch v.Kind() {
	case reflect.Interface:
		out.Set(r.value(v.Elem()))
	case reflect.Map:
		for entry := v.MapRange(); entry.Next(); {
			out.SetMapIndex(entry.Key(), r.value(entry.Value()))
		}
	default:
		for _, part := range appendParts(nil, out) {
			if part.CanSet() {
				part.Set(r.value(part))
			}
		}
	}
	return out
}

// shallowCopy returns a value like v whose parts can be set. A map starts empty.
func shallowCopy(v reflect.Value) reflect.Value {
	out := reflect.New(v.Type()).Elem()
	switch v.Kind() {
	case reflect.Map:
		out.Set(reflect.MakeMap(v.Type()))
	case reflect.Slice:
		out.Set(reflect.AppendSlice(out, v))
	case reflect.Pointer:
		out.Set(reflect.New(v.Type().Elem()))
		out.Elem().Set(v.Elem())
	default:
		out.Set(v)
	}
	return out
}
