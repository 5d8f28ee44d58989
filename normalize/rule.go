package normalize

import (
	"github.com/livediff/livediff/internal/compare/rules"
)

// IgnoreAnnotation is the annotation in which a manifest lists paths of its
// own to ignore, one a line or separated by commas. A path counts once the live
// or old object ignores it too, so that no change can hide itself.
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
// Its fields are the keys of a rule in a rule file, which docs/rules.md
// describes: Name, Match, Ignore, IgnoreManagers, CountRemovals, Unordered,
// Defaults, Types, Mask, Preset and Optional. IgnoreFunc, for Go alone, returns
// more paths to ignore in an object.
type Rule = rules.Spec

// Selector selects objects. Groups, Kinds, Namespaces and Names hold globs
// (* and ?), of which one must match; an empty list matches all, and the core
// group is "". Labels maps each label that the object must have to a glob.
type Selector = rules.SelectorSpec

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
//     earlier manifest set and this one drops or empties;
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
