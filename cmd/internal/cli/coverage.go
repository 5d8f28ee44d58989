package cli

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/internal/display"
)

// adopt takes what the plugin's dump says of the cluster and the deploy, unless a flag says it.
func (r *Comparison) adopt(coverage *manifest.Coverage) {
	if coverage == nil {
		return
	}
	opts := &r.options
	opts.KubeVersion = cmp.Or(r.flags.KubeVersion, coverage.KubeVersion, opts.KubeVersion)
	opts.Namespace = cmp.Or(r.flags.Namespace, coverage.Namespace, opts.Namespace)
	helm := coverage.Helm
	if helm == nil {
		return
	}
	r.flags.HelmRelease = cmp.Or(r.flags.HelmRelease, helm.Release)
	opts.ForceConflicts, opts.ForceReplace = opts.ForceConflicts || helm.ForceConflicts, opts.ForceReplace || helm.ForceReplace
	opts.TakeOwnership, opts.NoHooks = opts.TakeOwnership || helm.TakeOwnership, opts.NoHooks || helm.NoHooks
	opts.CreateNamespace = opts.CreateNamespace || helm.CreateNamespace
	if r.mode == diff.Auto && helm.ServerSide {
		r.mode = diff.ServerSide
	} else if r.mode == diff.Auto {
		r.mode = diff.ClientSide
	}
}

// withoutContext narrows a test to leave out what was fetched only to judge other objects
// by, such as a quota: it is not to be pruned, or to be given a verdict.
func withoutContext(test func(*unstructured.Unstructured) bool, coverage *manifest.Coverage) func(*unstructured.Unstructured) bool {
	if test == nil || coverage == nil {
		return test
	}
	isContext := make(map[diff.Key]bool, len(coverage.Context))
	for _, lookup := range coverage.Context {
		isContext[lookup.Key()] = true
	}
	return func(obj *unstructured.Unstructured) bool { return !isContext[keyOf(obj)] && test(obj) }
}

// unreadWarnings tells of the kinds that are unchecked since the plugin could not read them.
func unreadWarnings(coverage *manifest.Coverage) (warnings []diff.Warning) {
	if coverage == nil {
		return nil
	}
	for _, message := range describeFailures(coverage.Unread) {
		warnings = append(warnings, diff.Warning{Code: diff.WarnUnchecked, Message: message})
	}
	return warnings
}

// describeFailures returns a sentence for each reason.
func describeFailures(lookups []manifest.Lookup) (sentences []string) {
	const mostNamed = 20
	byReason := map[string][]string{}
	for _, l := range lookups {
		kind := cmp.Or(l.Kind, "the API "+l.Group)
		if !slices.Contains(byReason[l.Reason], kind) {
			byReason[l.Reason] = append(byReason[l.Reason], kind)
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		kinds := slices.Sorted(slices.Values(byReason[reason]))
		if len(kinds) > mostNamed {
			kinds = append(kinds[:mostNamed], display.Count(len(kinds)-mostNamed, "more kind"))
		}
		sentences = append(sentences, "what depends on these is unchecked, since "+reason+": "+strings.Join(kinds, ", "))
	}
	return sentences
}
