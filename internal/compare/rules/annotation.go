package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// IgnoreAnnotation is normalize.IgnoreAnnotation.
const IgnoreAnnotation = "livediff/ignore"

// Each path is tried on each item that differs, and a manifest is not trusted.
const maxAnnotationPaths = 256

var annotationRule = &Rule{Label: "annotation " + IgnoreAnnotation}

// ignoreAnnotated ignores what the annotations of both sides do. On one side alone, it
// would let a pull request or a hand edit hide itself.
func (a *Active) ignoreAnnotated(subject *Subject) error {
	list := annotationOf(subject.Desired)
	if list == "" {
		return nil
	}
	wanted, err := splitPaths(list)
	if err != nil {
		return fmt.Errorf("%s: %w", paths.Of("metadata", "annotations", IgnoreAnnotation), err)
	}
	oldList := annotationOf(subject.Live)
	if list == oldList {
		return a.ignore(annotationRule, bothSides, wanted...)
	}
	old, _ := splitPaths(oldList) // a bad one has ignored nothing
	agreed := slices.Concat(within(wanted, old), within(old, wanted))
	return a.ignore(annotationRule, bothSides, slices.DeleteFunc(agreed, hidesAnnotation)...)
}

func annotationOf(obj object.Object) string {
	return tree.GetString(obj.Annotations()[IgnoreAnnotation])
}

// within returns the paths that are at or below one of the others.
func within(texts, others []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
		return !slices.ContainsFunc(others, func(other string) bool {
			rest, found := strings.CutPrefix(text, other)
			if other[0] == '/' {
				return found && (rest == "" || rest[0] == '/')
			}
			return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
		})
	})
}

// hidesAnnotation reports whether a path would hide that the annotation itself changes.
func hidesAnnotation(text string) bool {
	var alone Active
	if alone.ignore(annotationRule, bothSides, text) != nil {
		return true
	}
	for _, key := range [...]string{"metadata", "annotations", IgnoreAnnotation} {
		if alone.Root = alone.Root.Field(key); alone.Root.At(Ignore) != nil {
			return true
		}
	}
	return false
}

// splitPaths splits at line ends, and at commas outside brackets. It checks each path.
func splitPaths(list string) ([]string, error) {
	depth := 0
	var texts []string
	for text := range strings.FieldsFuncSeq(list, func(r rune) bool {
		switch r {
		case '[':
			depth++
		case ']':
			depth--
		}
		return r == '\n' || (r == ',' && depth == 0)
	}) {
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		if _, err := annotationRule.directive(text, Ignore); err != nil {
			return nil, err
		}
		if texts = append(texts, text); len(texts) > maxAnnotationPaths {
			return nil, fmt.Errorf("more than %d paths", maxAnnotationPaths)
		}
	}
	return texts, nil
}
