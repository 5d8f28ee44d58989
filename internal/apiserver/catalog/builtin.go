package catalog

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// builtinText has the format that docs/schemas.md describes. A test reads all
// of it, so the parser can trust it.
//
//go:embed builtin.txt
var builtinText string

// library finds the sections of builtinText, and parses each on first use.
type library struct {
	kinds    map[versionKind]func() *Kind
	scopes   map[groupKind]bool
	sections map[string]string // by type name: the rest of its first line, and its fields

	parsing sync.Mutex
	parsed  map[string]*Fields
}

type versionKind struct{ apiVersion, kind string }

var builtins = sync.OnceValue(func() *library { return newLibrary(builtinText) })

func newLibrary(text string) *library {
	lib := &library{
		kinds:    make(map[versionKind]func() *Kind, 256),
		scopes:   make(map[groupKind]bool, 128),
		sections: make(map[string]string, 1024),
		parsed:   map[string]*Fields{},
	}
	head, types, _ := strings.Cut(text, "\ntype\t")
	for line := range strings.SplitSeq(head, "\n") {
		if columns := strings.Split(strings.TrimSpace(line), "\t"); columns[0] == "kind" {
			lib.addKind(columns[1], columns[2], columns[3] == "namespaced", columns[4])
		}
	}
	for section := range strings.SplitSeq(types, "\ntype\t") {
		end := strings.IndexAny(section, "\t\r\n")
		if end < 0 {
			end = len(section)
		}
		lib.sections[section[:end]] = section[end:]
	}
	return lib
}

func (l *library) addKind(apiVersion, kind string, namespaced bool, typeName string) {
	group, _ := object.SplitAPIVersion(apiVersion)
	l.scopes[groupKind{group, kind}] = namespaced
	l.kinds[versionKind{apiVersion, kind}] = sync.OnceValue(func() *Kind {
		return &Kind{Root: l.named(typeName), Namespaced: namespaced, Builtin: true, Kind: strategy.KindOf(goName(typeName))}
	})
}

func (l *library) kind(apiVersion, kind string) *Kind {
	if load := l.kinds[versionKind{apiVersion, kind}]; load != nil {
		return load()
	}
	return nil
}

// goName drops the number that tells a type's variants apart.
func goName(typeName string) string {
	name, _, _ := strings.Cut(typeName, "#")
	return name
}

// named returns the struct type with this name, or nil.
func (l *library) named(name string) *Type {
	if _, ok := l.sections[name]; !ok {
		return nil
	}
	l.parsing.Lock()
	defer l.parsing.Unlock()
	return l.parseType(name)
}

// Named returns the type that a rule names: Quantity, Duration, or one such as
// core/v1/PodSpec. It returns nil if there is none.
func Named(name string) *Type {
	slash := strings.LastIndexByte(name, '/')
	switch name {
	case "Quantity", "core/Quantity", "core/v1/Quantity":
		return &Type{Form: Quantity}
	case "Duration", "meta/v1/Duration":
		return &Type{Form: Duration}
	case "core/v1/ResourceList":
		return &Type{Form: Map, Elem: &Type{Form: Quantity, Milli: true}}
	}
	if slash < 0 {
		return nil
	}
	return builtins().named(name[:slash] + "." + name[slash+1:])
}

func objectMeta() *Type {
	meta := builtins().named("meta/v1.ObjectMeta")
	meta.Name, meta.Blank = "metadata", nil
	return meta
}

func scalarType(name string) *Type {
	var form Form
	var zero any
	switch name {
	case "any":
		return &Type{Custom: true, Atomic: true}
	case "string":
		form, zero = String, ""
	case "bool":
		form, zero = Bool, false
	case "int":
		form, zero = Int, int64(0)
	case "float":
		form, zero = Float, int64(0)
	case "intorstring":
		form, zero = IntOrString, int64(0)
	case "quantity":
		form, zero = Quantity, "0"
	case "duration":
		form, zero = Duration, "0s"
	case "bytes":
		form, zero = Bytes, ""
	case "time":
		form = Time
	case "microtime":
		form = MicroTime
	default:
		return nil
	}
	return &Type{Form: form, Blank: zero}
}

// parseType returns a new Type, whose Blank is the Go type's zero value.
func (l *library) parseType(expression string) *Type {
	if rest, ok := strings.CutPrefix(expression, "[]"); ok {
		return &Type{Form: List, Elem: l.parseType(rest)}
	}
	if rest, ok := strings.CutPrefix(expression, "map["); ok {
		return &Type{Form: Map, Elem: l.parseType(rest[:len(rest)-1])}
	}
	if rest, ok := strings.CutPrefix(expression, "either["); ok {
		t := l.parseType(rest[:len(rest)-1])
		t.OrAny = true
		return t
	}
	if t := scalarType(expression); t != nil {
		return t
	}
	return &Type{Form: Struct, Def: l.parseStruct(expression), Blank: tree.Map{}, Atomic: strings.HasPrefix(l.sections[expression], "\tatomic")}
}

func (l *library) parseStruct(name string) *Fields {
	if def := l.parsed[name]; def != nil {
		return def
	}
	_, lines, _ := strings.Cut(l.sections[name], "\n")
	def := &Fields{GoType: goName(name), Type: strategy.TypeOf(goName(name))}
	l.parsed[name] = def
	for line := range strings.Lines(lines) {
		field := l.parseField(strings.Split(strings.TrimSpace(line), "\t"))
		if slices.Contains(def.Conditional, field.Name) {
			field.Default = nil
		}
		// Only the core group's defaulters round a ResourceList.
		if field.Form == Map && !strings.HasPrefix(name, "core/") {
			field.Elem.Milli = false
		}
		field.Unordered = slices.Contains(def.Unordered, field.Name)
		def.add(field)
	}
	return def
}

func (l *library) parseField(columns []string) *Type {
	expression, isPointer := strings.CutPrefix(columns[1], "*")
	field := l.parseType(expression)
	field.Name = columns[0]
	// Storage as protobuf loses an empty list or map, whatever its JSON tag says.
	field.ZeroIsUnset = !isPointer && field.Form != Struct && field.Form != Any
	if isPointer || field.Form == Bytes {
		field.Blank = nil
	}
	isTime := !isPointer && (field.Form == Time || field.Form == MicroTime)
	field.BlankIsNull = field.Blank == nil && (isTime || !slices.Contains(columns[2:], "omitempty")) && !slices.Contains(columns[2:], "omitzero")
	for _, attribute := range columns[2:] {
		field.setAttribute(attribute)
	}
	return field
}

func (t *Type) setAttribute(attribute string) {
	switch name, value, _ := strings.Cut(attribute, "="); name {
	case "omitempty":
		// It has no effect on what is a struct in Go.
		if t.Form == String || t.Form == Bool || t.Form == Int || t.Form == Float {
			t.Blank = nil
		}
	case "omitzero":
		t.Blank = nil
	case "patch":
		t.PatchMerge = strings.Contains(value, "merge")
		t.PatchReplace = strings.Contains(value, "replace")
		if t.Form == List {
			t = t.Elem
		}
		t.RetainKeys = strings.Contains(value, "retainKeys")
	case "mergeKey":
		t.MergeKey = []string{value}
	case "list":
		t.IsSet = value == "set"
	case "keys":
		t.Keys = strings.Split(value, ",")
	case "map":
		t.Atomic = value == "atomic"
	case "resourceList":
		t.Elem.Milli = true
	case "default":
		if parsed, err := tree.ParseLike(value, nil); err == nil {
			t.Default = parsed
		}
	}
}
