// Package helm turns the records that Helm keeps of its releases into
// [diff.Options]. Package diff knows Helm's objects without them; a record adds the
// manifest of the last revision, which tells exactly what an upgrade removes and
// deletes. docs/helm.md has the commands that fetch one.
//
//	differ, err := diff.New(helm.Load(live...).Apply(diff.Options{Namespace: "prod"}))
//
// A record holds the release's values and Secrets. No result or error quotes it.
package helm

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
)

// Releases holds Helm's records. Make one with [Load]. It is safe for concurrent use.
type Releases struct {
	records *deployer.HelmReleases
	live    []*unstructured.Unstructured
}

// Load finds Helm's records, the Secrets or ConfigMaps named sh.helm.release.v1.*,
// among live objects. It passes over the rest.
//
// A record is decoded when it is first needed. If it is corrupt or oversized, CompareAll
// gives it an Unknown result, and its objects get a warning and a less exact prediction.
func Load(live ...*unstructured.Unstructured) *Releases {
	live = slices.DeleteFunc(slices.Clone(live), func(obj *unstructured.Unstructured) bool { return obj == nil })
	var stores []object.Object
	for _, obj := range live {
		if object.IsSecret(obj.Object) || obj.GetKind() == "ConfigMap" {
			read, _ := object.Read(obj.Object) // the comparison reports a malformed object
			stores = append(stores, read)
		}
	}
	return &Releases{deployer.FindHelmReleases(stores, decode), live}
}

// Apply returns base with each release's record used for the objects annotated with that
// release. CompareAll takes manifests that pair with such objects for the whole next
// revision, as [Releases.Upgrade] does. It does not modify base.
func (r *Releases) Apply(base diff.Options) diff.Options {
	return with(base, deployer.HelmSettings{Releases: r.records})
}

// Upgrade is [Releases.Apply] for manifests that are the whole next revision of the
// release with this name. What the release has and they lack is then Extraneous,
// and a live object of another release, or of none, is a refusal. If the dump has
// neither a record nor an object of the release, the deploy is its first install.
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
	if namespaces := r.records.NamespacesOf(name); base.Namespace == "" && len(namespaces) > 1 {
		return base, fmt.Errorf("the namespaces %s each have a release %q: name one", strings.Join(namespaces, " and "), name)
	} else if base.Namespace == "" && len(namespaces) == 1 {
		opts.Namespace = namespaces[0]
	}
	return with(opts, deployer.HelmSettings{Releases: r.records, Upgraded: deployer.Owner{Namespace: opts.Namespace, Name: name}}), nil
}

func with(opts diff.Options, settings deployer.HelmSettings) diff.Options {
	opts.DeployerSettings = (*diff.DeployerSettings)((*deployer.Settings)(opts.DeployerSettings).WithHelm(settings))
	return opts
}
