package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/helm"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
)

// withReleases adds the Helm records that the dump has, and what the render tells of its chart. release is --helm-release.
func withReleases(opts diff.Options, s sides, release string) (diff.Options, error) {
	opts.ChartSource = func(obj *unstructured.Unstructured) *diff.ChartSource {
		return cmp.Or(s.desired.ChartSource(obj), s.live.ChartSource(obj))
	}
	releases := helm.Load(s.live.Objects...)
	if release == "" {
		return releases.Apply(opts), nil
	}
	opts, err := releases.Upgrade(release, opts)
	if err != nil {
		return opts, fmt.Errorf("--helm-release: %w", err)
	}
	return opts, nil
}

// partialRenderHint is for deletions that a release's record shows, where no flag asked for any.
func partialRenderHint(r *diff.Report, opts diff.Options) []string {
	isByHelm := func(result *diff.Result) bool { return result.Deployer == diff.Helm }
	isDeleted := func(result *diff.Result) bool { return result.Status == diff.Extraneous }
	if opts.Deployer != "" || opts.Owns != nil || opts.Include != nil || !slices.ContainsFunc(r.Results, isByHelm) || !slices.ContainsFunc(r.Results, isDeleted) {
		return nil
	}
	return []string{"the manifests are taken for the whole of their Helm release: if they are only a part, name that with --include"}
}

// recordHint gives the command that fetches the records which the dump lacks.
func recordHint(r *diff.Report, s sides) []string {
	byHelm := map[diff.Key]bool{}
	for _, result := range r.Results {
		if result.Deployer == diff.Helm {
			byHelm[result.Key] = true
		}
	}
	if len(byHelm) == 0 {
		return nil
	}
	releases, recorded := map[deployer.Owner]bool{}, map[string]bool{}
	for _, obj := range s.live.Objects {
		live, _ := object.Read(obj.Object) // the report tells of one that is malformed
		if name, _ := deployer.RevisionOf(&live); name != "" {
			recorded[name] = true
		} else if release := deployer.ReleaseOf(&live); release.Name != "" && byHelm[diff.Key(live.ID)] {
			releases[release] = true
		}
	}
	unrecorded := slices.DeleteFunc(slices.Collect(maps.Keys(releases)), func(release deployer.Owner) bool { return recorded[release.Name] })
	if len(unrecorded) == 0 {
		return nil
	}
	// The names come from untrusted annotations, and will be pasted into a shell.
	scope := "-A -l owner=helm"
	if only := unrecorded[0]; len(unrecorded) == 1 && strings.Trim(only.Namespace+only.Name, "abcdefghijklmnopqrstuvwxyz0123456789.-") == "" && only.Namespace != "" {
		scope = "-n " + only.Namespace + " -l owner=helm,name=" + only.Name
	}
	return []string{"the dump lacks Helm's release record, which tells what an upgrade removes and deletes: add the output of kubectl get secret " + scope + " -o yaml"}
}
