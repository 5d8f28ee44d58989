package fetch

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"

	"github.com/livediff/livediff/cmd/kubectl-livediff/internal/kube"
	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/helm"
	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/references"
	"github.com/livediff/livediff/internal/tree"
)

// argoNamespace is where Argo CD is usually installed.
const argoNamespace = "argocd"

// addRecords adds what the deployers keep of the last deploy, and the objects that it made.
func (p *preview) addRecords(ctx context.Context) error {
	queries := p.fluxObjects()
	if err := p.run(ctx, queries...); err != nil {
		return err
	}
	applications, err := p.addApplications(ctx)
	if err != nil {
		return err
	}
	if len(applications) == 1 && p.Namespace == "" {
		p.namespace = cmp.Or(tree.GetString(applications[0].Root, "spec", "destination", "namespace"), p.namespace)
	}
	owners := append(foundBy(queries), applications...)
	settings := settingsOf(owners)
	if err := p.run(ctx, settings...); err != nil {
		return err
	}
	if err := p.addArgoController(ctx, foundBy(settings)); err != nil {
		return err
	}
	p.manifests = p.place(p.built(), p.namespace)
	if err := p.run(ctx, p.objectsOf(p.manifests)...); err != nil {
		return err
	}
	records := p.helmRecords()
	if err := p.run(ctx, records...); err != nil {
		return err
	}
	queries = slices.Concat(inventoriesOf(owners), recordedIn(foundBy(records)), p.prunable())
	if err := p.run(ctx, queries...); err != nil {
		return err
	}
	declared := groupBy(p.manifests, func(manifest *object.Object) object.ID { return manifest.Stored() })
	p.undeclared = slices.DeleteFunc(foundBy(queries), func(live *object.Object) bool { return declared[live.Stored()] != nil })
	return nil
}

func (p *preview) mayBeBy(tool diff.Deployer) bool {
	if p.HelmRelease != "" {
		return tool == diff.Helm
	}
	return p.Deployer == "" || p.Deployer == tool
}

// fluxObjects asks for the Kustomizations and HelmReleases that the live objects' labels name.
func (p *preview) fluxObjects() (queries []*query) {
	tools := map[object.ID]diff.Deployer{kustomizationKind: diff.Flux, helmReleaseKind: diff.Helm}
	for _, live := range p.allLive() {
		for _, ref := range references.Of(*live, false) {
			if ref.Use == references.Deployer && (p.mayBeBy(tools[kindOf(ref.ID)]) || p.mayBeBy(diff.Flux)) {
				queries = append(queries, named(ref.ID, forContext)...)
			}
		}
	}
	// With targetNamespace the objects are not where the manifests say. A namespace that was chosen is meant, though.
	isUnplaced := p.Namespace == "" && p.namespace == metav1.NamespaceDefault && len(namespacesOf(p.allLive())) == 0
	if queries == nil && (p.Deployer == diff.Flux || (isUnplaced && p.mayBeBy(diff.Flux))) {
		listsManifest := p.listsManifest()
		return []*query{{ID: kustomizationKind, purpose: forContext, keep: func(k *object.Object) bool {
			spec := tree.GetMap(k.Root, "spec")
			return (spec["targetNamespace"] != nil || spec["namePrefix"] != nil || spec["nameSuffix"] != nil) && listsManifest(k)
		}}}
	}
	return queries
}

// listsManifest returns the test for a Kustomization or Application that has deployed an object of a manifest's kind and name.
func (p *preview) listsManifest() func(*object.Object) bool {
	declared := groupBy(p.manifests, func(manifest *object.Object) object.ID { return one(manifest.ID, "", manifest.Name) })
	return func(owner *object.Object) bool {
		return slices.ContainsFunc(references.Of(*owner, false), func(ref references.Reference) bool {
			name := strings.TrimSuffix(strings.TrimPrefix(ref.Name, tree.GetString(owner.Root, "spec", "namePrefix")), tree.GetString(owner.Root, "spec", "nameSuffix"))
			return ref.Use == references.Deployed && declared[one(ref.ID, "", name)] != nil
		})
	}
}

// addApplications finds Argo CD's Applications by name, or else by the objects that they list.
func (p *preview) addApplications(ctx context.Context) ([]*object.Object, error) {
	names := map[string]bool{}
	for _, live := range p.allLive() {
		if name, ok := deployer.ApplicationOf(live); ok && p.mayBeBy(diff.ArgoCD) {
			names[name] = true
		}
	}
	if p.Deployer == diff.ArgoCD && len(names) == 0 {
		names[""] = true
	}
	for _, namespace := range []string{"", argoNamespace} {
		var queries []*query
		for name := range names {
			q := &query{ID: one(applicationKind, namespace, ""), purpose: forContext, keep: p.listsManifest()}
			if name != "" {
				q.keep, q.Fields = nil, byName(name)
			}
			queries = append(queries, q)
		}
		if err := p.run(ctx, queries...); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(queries, func(q *query) bool { return q.denial != nil }) {
			delete(p.unread, applicationKind)
			return foundBy(queries), nil
		}
	}
	return nil, nil
}

// addArgoController looks for the workload whose image tells Argo CD's release, unless argocd-cm does.
// A denial goes unmentioned, since a result that needs the release says so itself.
func (p *preview) addArgoController(ctx context.Context, settings []*object.Object) error {
	var queries []*query
	for _, obj := range settings {
		if deployer.IsArgoConfigMap(obj.ID) && !deployer.TellsArgoRelease(obj) {
			queries = append(queries, listing(obj.Namespace, forContext, inGroup("apps", "StatefulSet", "Deployment")...)...)
		}
	}
	for _, q := range queries {
		q.Labels, q.keep = "app.kubernetes.io/component=application-controller", deployer.IsArgoController
	}
	err := p.run(ctx, queries...)
	for _, q := range queries {
		delete(p.unread, q.ID)
	}
	return err
}

func byName(name string) string { return fields.OneTermEqualSelector("metadata.name", name).String() }

// built returns the manifests as a Kustomization would apply them, which may move or rename them.
func (p *preview) built() []*object.Object {
	manifests := read(p.Manifests)
	if p.mayBeBy(diff.Flux) {
		deployer.BuildAsFlux(&deployer.Inputs{
			Desired: manifests, Live: slices.Collect(maps.Values(p.objects)), Server: &apiserver.Server{}, Namespace: p.namespace,
			Tool: map[diff.Deployer]*deployer.Tool{diff.Flux: deployer.Flux}[p.Deployer], IsListed: func(id object.ID) bool { return p.absent[id] },
		})
	}
	return manifests
}

// settingsOf asks for argocd-cm, and for the variables of a Kustomization.
func settingsOf(owners []*object.Object) (queries []*query) {
	for _, owner := range owners {
		if deployer.IsArgoApplication(owner.ID) {
			home := cmp.Or(tree.GetString(owner.Root, "status", "controllerNamespace"), owner.Namespace)
			queries = append(queries, named(one(configMapKind, home, "argocd-cm"), forContext)...)
		}
		for _, source := range tree.GetList(owner.Root, "spec", "postBuild", "substituteFrom") {
			queries = append(queries, named(object.ID{Kind: tree.GetString(source, "kind"), Namespace: owner.Namespace, Name: tree.GetString(source, "name")}, forContext)...)
		}
	}
	return queries
}

func inventoriesOf(owners []*object.Object) (queries []*query) {
	for _, owner := range owners {
		for _, ref := range references.Of(*owner, false) {
			if ref.Use == references.Deployed && strings.HasPrefix(ref.Path.String(), ".status") {
				queries = append(queries, named(ref.ID, forListing)...)
			}
		}
	}
	return queries
}

// helmRecords asks for the records of the release that was named, or of those that the live objects are of.
func (p *preview) helmRecords() (queries []*query) {
	if !p.mayBeBy(diff.Helm) {
		return nil
	}
	stored := map[deployer.Owner]bool{} // a release's name, and the namespace of its records
	if p.HelmRelease != "" {
		stored[deployer.Owner{Namespace: p.namespace, Name: p.HelmRelease}] = true
	}
	for _, live := range p.allLive() {
		release := deployer.ReleaseOf(live)
		if release.Name == "" || release.Namespace == "" || (p.HelmRelease != "" && release != deployer.Owner{Namespace: p.namespace, Name: p.HelmRelease}) {
			continue
		}
		for _, ref := range references.Of(*live, false) {
			if owner := p.objects[ref.ID]; owner != nil && ref.Use == references.Deployer && kindOf(ref.ID) == helmReleaseKind {
				release.Namespace = cmp.Or(tree.GetString(owner.Root, "spec", "storageNamespace"), owner.Namespace)
			}
		}
		stored[release] = true
	}
	for release := range stored {
		queries = append(queries, recordsIn(release.Namespace, release.Name)...)
	}
	return queries
}

// recordsIn asks for a release's records, or with no name for all. A superseded revision has no bearing.
func recordsIn(namespace, release string) []*query {
	selection := kube.Selection{Labels: "owner=helm,status!=superseded"}
	if release != "" {
		selection.Labels += ",name=" + release
	}
	queries := listing(namespace, forContext, secretKind, configMapKind)
	for _, q := range queries {
		q.Selection = selection
	}
	return queries
}

// recordedIn asks for the objects of each revision, since one that failed may have left some.
func recordedIn(records []*object.Object) (queries []*query) {
	for _, record := range records {
		for _, obj := range manifestsOf(record) {
			if obj.Name != "" {
				queries = append(queries, &query{ID: obj.ID, apiVersion: obj.APIVersion, purpose: forListing})
			}
		}
	}
	return queries
}

// manifestsOf returns what the records last deployed. The comparison tells of one that is corrupt.
func manifestsOf(records ...*object.Object) []*object.Object {
	var objects []*unstructured.Unstructured
	for _, record := range records {
		objects = append(objects, &unstructured.Unstructured{Object: record.Root})
	}
	manifests, _, _ := helm.Load(objects...).Drift(diff.Options{}) // its one error is that there are no records
	return read(manifests)
}
