package normalize

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/compare/rules"
)

// IgnoreAnnotation is the annotation in which a manifest lists paths of its
// own to ignore, one a line or separated by commas. It is not read from live
// objects, where it would let a hand edit hide itself.
const IgnoreAnnotation = "livediff/ignore"

// Rule says which differences do not count, and which values are secret. It
// affects the comparison and nothing else: a patch leaves what a rule
// dismisses as it is, and health is judged on the whole object.
//
// A path is a JSON pointer (/spec/replicas, with * for any key or index) or
// dotted (.spec.containers[name="app"].image, .metadata.labels["a.io/b"], [*],
// [0]). A dotted path may match keys by a glob (.data[tmp-*]), and a field at
// any depth (..image). A path printed in a report is a valid path here.
//
// The JSON form is the format of a rule in a rule file.
type Rule struct {
	// Name appears in explanations and errors.
	Name string `json:"name,omitempty"`
	// Match selects objects. The zero value selects all.
	Match Selector `json:"match,omitzero"`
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

// Selector selects objects. Each list holds globs (* and ?), of which one must
// match; an empty list matches all.
type Selector struct {
	// Groups holds API groups. The core group is "".
	Groups     []string `json:"groups,omitempty"`
	Kinds      []string `json:"kinds,omitempty"`
	Namespaces []string `json:"namespaces,omitempty"`
	Names      []string `json:"names,omitempty"`
	// Labels maps each label that the object must have to a glob for its value.
	Labels map[string]string `json:"labels,omitempty"`
}

// Recommended returns the rules that apply unless they are turned off. They
// dismiss what the server would count as a change and no person would:
//
//   - set-order: the order of lists that are sets, such as an autoscaler's
//     metrics, tolerations, ports, RBAC rules, and a CRD's set and map lists;
//     never that of args, command, env, containers or initContainers, of a list
//     in a pod template, or of a map list that the author reordered;
//   - aggregated-rules: the rules of a ClusterRole that has an aggregationRule;
//   - injected-ca-bundle: a caBundle that the manifest leaves empty or as the
//     placeholder Cg==, as in a webhook, CRD or APIService; not one that an
//     earlier manifest set and this one drops;
//   - quantity-spelling: in a custom resource, how a quantity is spelled, where
//     the CRD marks one or under resources.limits and resources.requests.
func Recommended() []Rule {
	presets := rules.Recommended()
	recommended := make([]Rule, len(presets))
	for i, preset := range presets {
		recommended[i] = Rule{Name: preset, Preset: preset}
	}
	return recommended
}
