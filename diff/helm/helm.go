// Package helm turns the records that Helm keeps of its releases into
// [diff.Options]. Package diff knows Helm's objects without them; a record adds the
// manifest of the last revision, which tells exactly what an upgrade removes and
// deletes. docs/deployers.md has the commands that fetch one.
//
// A record holds the release's values and Secrets. No result or error quotes it.
package helm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
)

// Releases holds Helm's records. Make one with [Load]. It is safe for concurrent use.
type Releases struct {
	byName map[string][]*release
}

// Load finds Helm's records, the Secrets or ConfigMaps named sh.helm.release.v1.*,
// among live objects. It passes over the rest.
//
// A record is decoded when it is first needed. If it is corrupt, oversized or of a
// failed revision, its objects get a warning and a less exact prediction.
func Load(live ...*unstructured.Unstructured) *Releases {
	return &Releases{byName: collect(live)}
}

// Apply returns base with each release's record used for the objects annotated with that
// release. It does not modify base, and what base.Policy sets wins.
func (r *Releases) Apply(base diff.Options) diff.Options {
	if len(r.byName) == 0 || base.Mode == diff.Manifests || (base.Deployer != "" && base.Deployer != diff.Helm) {
		return base
	}
	opts := base
	opts.Policy = func(desired, live *unstructured.Unstructured) diff.Policy {
		policy := inherited(base, desired, live)
		if found := envelope(live); desired != nil && live != nil {
			if owner := deployer.ReleaseOf(&found); owner.Name != "" {
				current := r.find(owner)
				current.addTo(&policy, desired, &found, owner)
				if base.Mode == diff.Auto && policy.Mode == diff.Auto && policy.Released != nil && isHelms(base, policy, desired, &found) {
					policy.Mode = current.mode
				}
			}
		}
		return policy
	}
	return opts
}

// Upgrade is [Releases.Apply] for manifests that are the whole next revision of the
// release with this name. What the release has and they lack is then Extraneous,
// and a live object of another release, or of none, is a refusal.
//
// base.Namespace is the release's namespace. If it is empty, the record's is used;
// it is an error if several namespaces have a release of this name.
func (r *Releases) Upgrade(name string, base diff.Options) (diff.Options, error) {
	if base.Deployer != "" && base.Deployer != diff.Helm {
		return base, fmt.Errorf("a Helm release cannot be deployed by %s", base.Deployer)
	}
	opts := base
	if opts.Deployer = diff.Helm; base.Mode == diff.Manifests {
		return opts, nil
	}
	if namespaces := r.namespacesOf(name); base.Namespace == "" && len(namespaces) > 1 {
		return base, fmt.Errorf("the namespaces %s each have a release %q: name one", strings.Join(namespaces, " and "), name)
	} else if base.Namespace == "" && len(namespaces) == 1 {
		opts.Namespace = namespaces[0]
	}
	owner := deployer.Owner{Namespace: opts.Namespace, Name: name}
	current := r.find(owner)
	opts.Policy = func(desired, live *unstructured.Unstructured) diff.Policy {
		policy := inherited(base, desired, live)
		policy.Owner = cmp.Or(policy.Owner, types.NamespacedName(owner))
		if found := envelope(live); desired != nil {
			current.addTo(&policy, desired, &found, owner)
			if base.Mode == diff.Auto {
				policy.Mode = cmp.Or(policy.Mode, current.mode)
			}
		}
		return policy
	}
	opts.Inventory = slices.Concat(base.Inventory, current.inventory)
	if current.manifests == nil {
		opts.Owns = func(live *unstructured.Unstructured) bool {
			found := envelope(live)
			return deployer.IsMarkedByHelm(&found, owner) || (base.Owns != nil && base.Owns(live))
		}
	}
	return opts, nil
}

// isHelms reports whether Helm still deploys an object of a release, and so whether the
// record's way to apply counts. The object's own entry is of the last upgrade that changed it.
func isHelms(base diff.Options, policy diff.Policy, desired *unstructured.Unstructured, live *object.Object) bool {
	manifest := envelope(desired)
	managers, _ := ownership.Read(live.Metadata["managedFields"]) // the comparison warns of a malformed entry
	return deployer.Detect(&deployer.Evidence{
		Desired: &manifest, Live: live, Managers: managers, InRelease: true,
		Tool: deployer.Named(string(cmp.Or(policy.Deployer, base.Deployer))), Manager: cmp.Or(policy.FieldManager, base.FieldManager),
	}).Tool == deployer.Helm
}

func inherited(base diff.Options, desired, live *unstructured.Unstructured) diff.Policy {
	if base.Policy == nil {
		return diff.Policy{}
	}
	return base.Policy(desired, live)
}

// envelope ignores errors: the comparison reports a malformed object.
func envelope(obj *unstructured.Unstructured) object.Object {
	if obj == nil {
		return object.Object{}
	}
	read, _ := object.Read(obj.Object)
	return read
}
