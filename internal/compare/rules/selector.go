package rules

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/livediff/livediff/internal/base/glob"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// Selector selects objects.
type Selector SelectorSpec

// NewSelector copies a normalize.Selector.
func NewSelector(s SelectorSpec) Selector {
	return Selector{slices.Clone(s.Groups), slices.Clone(s.Kinds), slices.Clone(s.Namespaces), slices.Clone(s.Names), maps.Clone(s.Labels)}
}

// String returns the selector as a rule file could write it.
func (s Selector) String() string {
	text, _ := json.Marshal(s) // it holds only strings
	return string(text)
}

// Subject is the pair that a selector is tried on. Either side may be the zero Object.
type Subject struct {
	object.ID
	Desired, Live object.Object
	// Manifests says that Live is an older manifest.
	Manifests bool
}

// Matches reports whether s selects the pair. The labels of either side will do.
func (s Selector) Matches(subject *Subject) bool {
	return allows(s.Groups, subject.Group) && allows(s.Kinds, subject.Kind) &&
		allows(s.Namespaces, subject.Namespace) && allows(s.Names, subject.Name) &&
		(len(s.Labels) == 0 || s.matchesLabels(subject.Desired.Labels()) || s.matchesLabels(subject.Live.Labels()))
}

func (s Selector) matchesLabels(labels tree.Map) bool {
	for key, pattern := range s.Labels {
		if value, ok := labels[key].(string); !ok || !glob.Match(pattern, value) {
			return false
		}
	}
	return true
}

func allows(patterns []string, text string) bool {
	return len(patterns) == 0 || glob.Any(patterns, text)
}
