// Package canon puts objects in the form in which a server stores them. Check
// vets a tree's shape, and a Canonicalizer then drops what the server drops, fills its
// defaults and spells each value as it does. Both are copy-on-write.
package canon

import (
	"cmp"
	"slices"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Problem is the kind of a finding.
type Problem int

// The problems.
const (
	Malformed   Problem = iota // the object cannot be compared
	Invalid                    // the server would refuse a value
	Placeholder                // a mask or an unknown value, which does not fit the type
	Undeclared                 // a built-in kind has no such field
	Pruned                     // a CRD drops the field
)

// Finding is a problem at one place. It never holds the value there.
type Finding struct {
	Problem Problem
	Path    paths.Path
	Cause   error
}

func (f Finding) Error() string {
	if len(f.Path) == 0 {
		return f.Cause.Error()
	}
	return f.Path.String() + ": " + f.Cause.Error()
}

func (f Finding) Unwrap() error { return f.Cause }

// trail collects findings. A walk keeps no path: each level adds its step to
// the findings below it on the way back up.
type trail struct {
	findings []Finding
}

func (t *trail) report(problem Problem, cause error) {
	t.findings = append(t.findings, Finding{Problem: problem, Cause: cause})
}

// under adds a step to the findings made since there were mark of them.
func (t *trail) under(mark int, step paths.Step) {
	for i := mark; i < len(t.findings); i++ {
		t.findings[i].Path = append(t.findings[i].Path, step)
	}
}

func (t *trail) underKey(mark int, key string) {
	if len(t.findings) > mark {
		t.under(mark, paths.Field(key))
	}
}

// underItem names the item by its index: its keys may be masked.
func (t *trail) underItem(mark, index int) {
	if len(t.findings) > mark {
		t.under(mark, paths.Item(index))
	}
}

// take returns the findings in a fixed order, and forgets them.
func (t *trail) take() []Finding {
	findings := t.findings
	t.findings = nil
	for _, f := range findings {
		slices.Reverse(f.Path)
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Problem, b.Problem), slices.CompareFunc(a.Path, b.Path, func(a, b paths.Step) int {
			return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Position(), b.Position()))
		}))
	})
	return findings
}

// FieldSet holds fields that no schema declares.
type FieldSet map[Field]bool

// Field names a field of a struct, wherever that is used.
type Field struct {
	Parent *catalog.Fields
	Name   string
}
