package rules

import "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

// Spec is a rule as its author gives it. Users know it as normalize.Rule.
type Spec struct {
	// Name appears in explanations and errors.
	Name string `json:"name,omitempty"`
	// Match selects objects. The zero value selects all.
	Match SelectorSpec `json:"match,omitzero"`
	// Ignore lists paths where no difference counts.
	Ignore []string `json:"ignore,omitempty"`
	// IgnoreManagers lists field managers (globs). A difference in a field that
	// one of them holds in the live object does not count.
	IgnoreManagers []string `json:"ignoreManagers,omitempty"`
	// CountRemovals narrows IgnoreManagers to fields that the manifest sets, as
	// Argo CD does: an apply that would remove or reset one is still a change.
	CountRemovals bool `json:"countRemovals,omitempty"`
	// Unordered lists paths of lists whose order does not count.
	Unordered []string `json:"unordered,omitempty"`
	// Defaults maps a path to the value that its absence means.
	Defaults map[string]any `json:"defaults,omitempty"`
	// Types maps a path to the built-in type that it is compared as: Quantity,
	// Duration, or a type of the API such as core/v1/PodSpec. A list is
	// compared as a list of that type.
	Types map[string]string `json:"types,omitempty"`
	// Mask lists paths whose values are kept out of all output, like a Secret's.
	// One in status also masks the whole health message.
	Mask []string `json:"mask,omitempty"`
	// Preset names a rule that is built in because paths cannot express it.
	// Recommended returns those that are on by default.
	Preset string `json:"preset,omitempty"`
	// Optional says that the rule may match nothing, without a warning.
	Optional bool `json:"optional,omitempty"`
	// IgnoreFunc returns more paths to ignore, where fixed paths will not do. When two
	// objects differ it is called with a copy of each, less status; an index in a path
	// refers to that copy. It may be called concurrently.
	IgnoreFunc func(obj *unstructured.Unstructured) ([]string, error) `json:"-"`
}

// SelectorSpec is a selector as its author gives it. Users know it as normalize.Selector.
type SelectorSpec struct {
	// Groups holds API groups. The core group is "".
	Groups     []string `json:"groups,omitempty"`
	Kinds      []string `json:"kinds,omitempty"`
	Namespaces []string `json:"namespaces,omitempty"`
	Names      []string `json:"names,omitempty"`
	// Labels maps each label that the object must have to a glob for its value.
	Labels map[string]string `json:"labels,omitempty"`
}
