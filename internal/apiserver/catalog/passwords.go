package catalog

import (
	"slices"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Passwords is the fields of a custom kind that have the format password in any version.
type Passwords struct {
	Group, Kind string
	// Paths are written as a rule's are.
	Paths []string
}

// Passwords returns those of each CRD that has any. A definition that was replaced
// counts too, since the objects that were stored under it still hold the values.
func (s *Set) Passwords() []Passwords {
	if s == nil {
		return nil
	}
	return s.passwords
}

// PasswordsOf reads a CRD, v1 or v1beta1.
func PasswordsOf(crd tree.Map) Passwords {
	found := appendPasswords(nil, tree.GetMap(crd, "spec", "validation", "openAPIV3Schema"), nil)
	for _, version := range tree.GetList(crd, "spec", "versions") {
		found = appendPasswords(found, tree.GetMap(version, "schema", "openAPIV3Schema"), nil)
	}
	slices.Sort(found)
	group, kind := Defines(crd)
	return Passwords{group, kind, slices.Compact(found)}
}

// appendPasswords searches the schema that is under some keys. "" stands for any key or item.
func appendPasswords(found []string, schema tree.Map, keys []string) []string {
	if schema["format"] == "password" && len(keys) > 0 {
		path := ""
		for _, key := range keys {
			if key == "" {
				path += ".*"
			} else {
				path += paths.Of(key).String()
			}
		}
		return append(found, path)
	}
	for key, property := range tree.GetMap(schema, "properties") {
		found = appendPasswords(found, tree.GetMap(property), append(keys, key))
	}
	for _, key := range [...]string{"items", "additionalProperties"} {
		if element := tree.GetMap(schema, key); element != nil {
			found = appendPasswords(found, element, append(keys, ""))
		}
	}
	return found
}
