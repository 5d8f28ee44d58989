package fields

import (
	"strconv"
	"time"
)

// Fault describes the first field that had the wrong shape. It names the path
// and the types, never the value. The zero Fault means that all was well.
type Fault string

// Map is a map inside an object. An absent or null field reads as zero. So does
// a field of the wrong shape, which also sets the Fault: read everything, then
// check once.
type Map struct {
	fields map[string]any
	fault  *Fault // nil if lenient
	place  place
}

// place is the way from the root to a Map. It is a fixed array so that reading
// allocates nothing; steps beyond it print as "..".
type place struct {
	keys    [4]string
	indexes [4]int32 // one more than the list index; 0 for a map's field
	depth   int
}

func (p *place) push(key string) {
	if p.depth < len(p.keys) {
		p.keys[p.depth] = key
	}
	p.depth++
}

func (p *place) String() string {
	path := ""
	for i := range min(p.depth, len(p.keys)) {
		path += "." + p.keys[i]
		if p.indexes[i] > 0 {
			path += "[" + strconv.Itoa(int(p.indexes[i]-1)) + "]"
		}
	}
	if p.depth > len(p.keys) {
		path += "."
	}
	return path
}

// Root starts reading an object.
func Root(fields map[string]any, fault *Fault) Map {
	return Map{fields: fields, fault: fault}
}

// Lenient starts reading a map in which a field of the wrong shape is no fault.
func Lenient(fields map[string]any) *Map {
	return &Map{fields: fields}
}

// Fields returns the map itself, which must not be modified.
func (m *Map) Fields() map[string]any { return m.fields }

// Get returns a field as a plain value.
func (m *Map) Get(key string) any { return Plain(m.fields[key]) }

// Has reports whether the field is present and not null.
func (m *Map) Has(key string) bool { return m.Get(key) != nil }

// Reject records that the field is not what its reader wants.
func (m *Map) Reject(key, want string) {
	m.RejectAt(m.place.String()+"."+key, m.Get(key), want)
}

// RejectAt is Reject for a value at any path.
func (m *Map) RejectAt(path string, got any, want string) {
	if m.fault != nil && *m.fault == "" {
		*m.fault = Fault(path + " is " + Shape(got) + ", not " + want)
	}
}

// Map reads a field that holds a map.
func (m *Map) Map(key string) *Map {
	// Small enough to inline, which keeps the result on the caller's stack.
	child := *m
	child.enter(key)
	return &child
}

func (m *Map) enter(key string) {
	v := m.Get(key)
	fields, ok := v.(map[string]any)
	if !ok && v != nil {
		m.Reject(key, "a map")
	}
	m.fields = fields
	m.place.push(key)
}

// Lenient reads a field that may have any shape as a map, in which nothing is a fault.
func (m *Map) Lenient(key string) *Map {
	fields, _ := m.Get(key).(map[string]any)
	return Lenient(fields)
}

// String reads a field that holds a string.
func (m *Map) String(key string) string {
	v := m.Get(key)
	s, ok := v.(string)
	if !ok && v != nil {
		m.Reject(key, "a string")
	}
	return s
}

// Bool reads a field that holds a boolean.
func (m *Map) Bool(key string) bool {
	v := m.Get(key)
	b, ok := v.(bool)
	if !ok && v != nil {
		m.Reject(key, "a boolean")
	}
	return b
}

// Int reads a field that holds a whole number.
func (m *Map) Int(key string) int64 { return m.IntOr(key, 0) }

// IntOr is Int for a field whose absence means something other than 0.
func (m *Map) IntOr(key string, absent int64) int64 {
	v := m.Get(key)
	if v == nil {
		return absent
	}
	n, ok := Int(v)
	if !ok {
		m.Reject(key, "a whole number")
	}
	return n
}

// Text reads a scalar of any type as text. A list or a map reads as "", and is
// no fault: it is for fields whose shape differs between operators.
func (m *Map) Text(key string) string {
	text, _ := Text(m.Get(key))
	return text
}

// Time reads a field that holds an RFC 3339 time.
func (m *Map) Time(key string) time.Time {
	s := m.String(key)
	if s == "" {
		return time.Time{}
	}
	t, err := time.Parse(time.RFC3339, s)
	if err != nil {
		m.Reject(key, "an RFC 3339 time")
	}
	return t
}

// List is a list of maps inside an object.
type List struct {
	items []any
	at    Map
}

// List reads a field that holds a list of maps.
func (m *Map) List(key string) List {
	v := m.Get(key)
	items, ok := v.([]any)
	if !ok && v != nil {
		m.Reject(key, "a list")
	}
	list := List{items: items, at: *m}
	list.at.place.push(key)
	return list
}

// Len returns the number of items.
func (l List) Len() int { return len(l.items) }

// All yields each item.
func (l List) All(yield func(Map) bool) {
	for i := range l.items {
		if !yield(l.At(i)) {
			return
		}
	}
}

// At reads one item.
func (l List) At(i int) Map {
	item := l.at
	if last := item.place.depth - 1; last < len(item.place.indexes) {
		item.place.indexes[last] = int32(i + 1) //nolint:gosec // No list has 2^31 items.
	}
	v := Plain(l.items[i])
	fields, ok := v.(map[string]any)
	if !ok {
		item.RejectAt(item.place.String(), v, "a map")
	}
	item.fields = fields
	return item
}

// IsBlank reports whether a status holds only the zeros that the API server writes on creation.
func (m *Map) IsBlank() bool {
	for _, field := range m.fields {
		v := Plain(field)
		if n, ok := Int(v); !Empty(v) && (!ok || n != 0) {
			return false
		}
	}
	return true
}
