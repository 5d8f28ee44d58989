package catalog

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/livediff/livediff/internal/object"
)

// rows returns the columns of each line of builtin.txt. A field's first is empty.
func rows() (all [][]string) {
	for line := range strings.Lines(builtinText) {
		if !strings.HasPrefix(line, "#") {
			all = append(all, strings.Split(strings.TrimRight(line, "\r\n"), "\t"))
		}
	}
	return all
}

// The parser trusts the file, so nothing in it may be unknown to the parser.
func TestBuiltinTextIsWellFormed(t *testing.T) {
	declared := map[string]bool{}
	for _, row := range rows() {
		if row[0] == "type" {
			if declared[row[1]] {
				t.Errorf("the type %s is declared twice", row[1])
			}
			declared[row[1]] = true
		}
	}
	attributes := []string{"omitempty", "omitzero", "patch", "mergeKey", "list", "keys", "map", "resourceList", "default", "conditional"}
	unwrap := strings.NewReplacer("*", "", "[]", "", "map[", "", "either[", "", "]", "")
	for _, row := range rows() {
		switch {
		case row[0] == "type":
		case row[0] == "kind" && len(row) == 5:
			if !declared[row[4]] || (row[3] != "cluster" && row[3] != "namespaced") {
				t.Errorf("%q: unknown type or scope", row)
			}
		case row[0] == "" && len(row) >= 3:
			if name := unwrap.Replace(row[2]); !declared[name] && scalarType(name) == nil {
				t.Errorf("%q: unknown type", row)
			}
			for _, attribute := range row[3:] {
				name, value, _ := strings.Cut(attribute, "=")
				if !slices.Contains(attributes, name) || (name == "default" && !json.Valid([]byte(value))) {
					t.Errorf("%q: bad attribute %s", row, attribute)
				}
			}
		default:
			t.Errorf("%q is no kind, type or field", row)
		}
	}
}

func TestEveryKindLoads(t *testing.T) {
	var set *Set
	for _, row := range rows() {
		if row[0] != "kind" {
			continue
		}
		group, _ := object.SplitAPIVersion(row[1])
		kind := set.Kind(row[1], row[2])
		if namespaced, known := set.Scope(group, row[2]); kind == nil || !known || namespaced != kind.Namespaced || namespaced != (row[3] == "namespaced") {
			t.Errorf("%q: the kind is absent, or its versions disagree on its scope", row)
		} else if metadata, declared := kind.Root.Child("metadata"); !declared || metadata.Form != Struct {
			t.Errorf("%q has no metadata", row)
		}
	}
}

func TestEveryTypeLoads(t *testing.T) {
	var name string
	var owner *Type
	for _, row := range rows() {
		switch row[0] {
		case "type":
			if name, owner = row[1], builtins().named(row[1]); owner == nil {
				t.Fatalf("%s does not load", name)
			}
		case "":
			field, declared := owner.Child(row[1])
			hasDefault := slices.ContainsFunc(row[3:], func(attribute string) bool { return strings.HasPrefix(attribute, "default=") })
			if !declared || (hasDefault && field.Default == nil && !slices.Contains(owner.Def.Conditional, row[1])) {
				t.Errorf("%s.%s is lost, or its default is", name, row[1])
			}
			for _, key := range slices.Concat(field.Keys, field.MergeKey) {
				if _, declared := field.Item().Child(key); !declared && field.Form == List {
					t.Errorf("the items of %s.%s lack the key %s", name, row[1], key)
				}
			}
		}
	}
}

func TestRemovedVersionsAreKnown(t *testing.T) {
	for _, kind := range [][2]string{
		{"extensions/v1beta1", "Ingress"}, {"extensions/v1beta1", "Deployment"}, {"autoscaling/v2beta1", "HorizontalPodAutoscaler"},
		{"policy/v1beta1", "PodSecurityPolicy"}, {"apiextensions.k8s.io/v1beta1", CRDKind}, {"apiregistration.k8s.io/v1", "APIService"},
	} {
		if new(Set).Kind(kind[0], kind[1]) == nil {
			t.Errorf("%s is unknown", kind)
		}
	}
}
