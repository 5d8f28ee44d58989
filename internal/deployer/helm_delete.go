package deployer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// An upgrade deletes what the last revision's manifest has and the new one lacks.

const keepAnnotation = "helm.sh/resource-policy"

// inventory lists the objects of the upgraded release's last revision.
func (s HelmSettings) inventory() []tree.Map {
	if s.Upgraded.Name == "" {
		return nil
	}
	return s.Releases.find(s.Upgraded).inventory
}

// helmIdentity strips a manifest to its identity and helm.sh/resource-policy.
func helmIdentity(manifest *object.Object) tree.Map {
	metadata := tree.Map{"name": manifest.Name, "namespace": manifest.Namespace}
	if annotation(manifest, keepAnnotation) == "keep" {
		metadata["annotations"] = tree.Map{keepAnnotation: "keep"}
	}
	return tree.Map{"apiVersion": manifest.APIVersion, "kind": manifest.Kind, "metadata": metadata}
}

// owns goes by Helm's marks if the release's record is not at hand. Controllers copy
// the marks to their own objects, so Helm must also be among the managers.
func (s HelmSettings) owns(live *object.Object) bool {
	if s.Upgraded.Name == "" || s.Releases.find(s.Upgraded).manifests != nil || !belongsTo(live, s.Upgraded) {
		return false
	}
	managers, _ := ownership.Read(live.Metadata["managedFields"]) // the comparison warns of a malformed entry
	return len(managers) == 0 || slices.ContainsFunc(managers, func(entry ownership.Entry) bool { return strings.Contains(entry.Manager, helmManager) })
}

func helmKeeps(obj *object.Object) string {
	switch {
	case IsHelmHook(obj):
		return "a Helm hook, which Helm leaves behind"
	case annotation(obj, keepAnnotation) == "keep":
		return "it has no manifest, but Helm keeps it (" + keepAnnotation + ": keep)"
	}
	return ""
}

// leavesRelease reports whether the upgrade deletes an object of the release whose
// manifest has become a hook. Helm deletes after the pre-upgrade hooks, and before the
// post-upgrade ones.
func (e *Evidence) leavesRelease(release Owner) bool {
	events, standing := annotation(e.Desired, helmHookAnnotation), e.Live
	if lists(events, "pre-upgrade") {
		standing = e.Desired
	}
	return !IsHelmHook(e.Live) && belongsTo(e.Live, cmp.Or(release, ReleaseOf(e.Live))) &&
		!lists(events, "post-upgrade") && annotation(standing, keepAnnotation) != "keep"
}
