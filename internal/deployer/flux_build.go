package deployer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// fluxMember is a manifest's part in a Kustomization.
type fluxMember struct {
	*kustomization
	// isPrebuilt says that the manifest is the output of flux build.
	isPrebuilt bool
	// substitutes says that the manifest went through postBuild here.
	substitutes bool
	// failsBuild says that Flux fails on the manifest even if it would not apply it.
	failsBuild bool
	// isDropped says that a patch takes the manifest out of the build.
	isDropped  bool
	refusals   []apiserver.Refusal
	unknownKey compare.Unknowns
}

func disablesSubstitution(manifest *object.Object) bool {
	const key = fluxPrefix + "substitute"
	return label(manifest, key) == "disabled" || annotation(manifest, key) == "disabled"
}

// identify returns the ID that a build gives a manifest, taking its kind to be namespaced.
func (k *kustomization) identify(manifest *object.Object) object.ID {
	id := manifest.ID
	if id.Namespace = cmp.Or(k.targetNamespace, id.Namespace); isNamespace(id) {
		id.Name = cmp.Or(k.targetNamespace, id.Name)
	}
	id.Name = k.rename(id)
	if k.variables != nil && !disablesSubstitution(manifest) {
		s := substitution{fluxVariables: k.variables}
		id.Name, id.Namespace = tree.GetString(s.value(id.Name, nil)), tree.GetString(s.value(id.Namespace, nil))
	}
	return id.Stored()
}

func (k *kustomization) rename(id object.ID) string {
	if isNamespace(id) || id.Kind == catalog.CRDKind || id.Kind == "APIService" {
		return id.Name
	}
	return k.prefix + id.Name + k.suffix
}

func isNamespace(id object.ID) bool { return id.Group == "" && id.Kind == "Namespace" }

// build replaces a manifest by what the Kustomization makes of it. rendered holds the IDs of its manifests as written.
func (k *kustomization) build(manifest *object.Object, rendered manifestIndex, schemas *catalog.Set) *fluxMember {
	member := &fluxMember{kustomization: k, isPrebuilt: isMarkedByFlux(manifest)}
	checked, err := canon.Check(manifest.Root, catalog.Unknown)
	if err != nil {
		return member // the comparison reports it
	}
	root, built := checked.Map(), &object.Built{}
	namespaced, isKnown := schemas.Scope(manifest.Group, manifest.Kind)
	if !member.isPrebuilt {
		root = member.patch(root, manifest.ID, schemas)
	}
	if !member.isPrebuilt && k.targetNamespace != "" {
		if _, isListedBare := k.inventory[withoutNamespace(manifest.ID)]; namespaced || (!isKnown && !isListedBare) {
			root = tree.With(root, k.targetNamespace, "metadata", "namespace")
		}
		root = retarget(root, manifest.ID, k.targetNamespace, rendered)
	}
	if member.substitutes = !member.isPrebuilt && k.variables != nil && !disablesSubstitution(manifest); member.substitutes && holdsRewritten(root) {
		s := substitution{fluxVariables: k.variables, hidesNames: manifest.IsSecret()}
		root = withKnownIdentity(s.fields(root, nil), root)
		member.refusals, member.unknownKey, built.SecretPaths = append(member.refusals, s.refusals...), s.unknownKey, s.secretPaths
	}
	member.failsBuild = len(member.refusals) > 0
	root = withCommon(root, k.common)
	if next, err := object.Read(root); err == nil && !tree.SameMap(root, manifest.Root) {
		next.Chart, next.Built = manifest.Chart, built
		*manifest = next
	}
	if namespaced && manifest.Namespace == "" && k.err == nil {
		member.refuse(paths.Of("metadata", "namespace"), "Flux has no default namespace: name one, or set targetNamespace in "+k.title())
	}
	if _, isEncrypted := root["sops"]; isEncrypted && manifest.IsSecret() && !k.decrypts && !strings.EqualFold(annotation(manifest, fluxPrefix+"decrypt"), "disabled") {
		member.failsBuild = true
		member.refuse(paths.Of("sops"), "the Secret is encrypted with SOPS, and "+k.title()+" has no spec.decryption")
	}
	return member
}

func (m *fluxMember) patch(root tree.Map, id object.ID, schemas *catalog.Set) tree.Map {
	patched, failure := m.overlay.apply(root, schemas)
	if m.isDropped = patched == nil; m.isDropped {
		return root
	} else if failure != "" {
		m.refuse(nil, failure)
	}
	if name := m.rename(id); name != id.Name {
		return tree.With(patched, name, "metadata", "name")
	}
	return patched
}

func (m *fluxMember) refuse(path paths.Path, message string) {
	m.refusals = append(m.refusals, apiserver.Refusal{Path: path, Reason: apiserver.Invalid, Message: message})
}

var identityFields = [][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}}

// withKnownIdentity leaves as written a part of the identity that has come out as no name.
func withKnownIdentity(built, written tree.Map) tree.Map {
	for _, keys := range identityFields {
		if text := tree.GetString(built, keys...); text == "" || tree.WhyUnknown(text) != "" {
			built = tree.With(built, tree.Get(written, keys...), keys...)
		}
	}
	return built
}

func withCommon(root tree.Map, common commonMetadata) tree.Map {
	for field, values := range common {
		if own := tree.Get(root, "metadata", field); own != nil && tree.GetMap(own) == nil {
			continue // the comparison reports it
		}
		for key, value := range values {
			root = tree.With(root, value, "metadata", field, key)
		}
	}
	return root
}

// manifestIndex holds the namespaces of the manifests of each kind and name.
type manifestIndex map[object.ID][]string

// retarget changes what Kustomize's namespace transformer does, besides metadata.namespace.
func retarget(root tree.Map, id object.ID, target string, rendered manifestIndex) tree.Map {
	// A reference moves along with its object, if that is of the same build.
	follow := func(reference any, kind string) any {
		namespaces, namespace := rendered[object.ID{Kind: kind, Name: tree.GetString(reference, "name")}], tree.GetString(reference, "namespace")
		if slices.ContainsFunc(namespaces, func(own string) bool { return namespace == "" || namespace == cmp.Or(own, "default") }) {
			return tree.With(tree.GetMap(reference), target, "namespace")
		}
		return reference
	}
	conversion := []string{"spec", "conversion", "webhook", "clientConfig", "service", "namespace"}
	switch {
	case isNamespace(id):
		return tree.With(root, target, "metadata", "name")
	case id.Kind == "APIService" && id.Group == "apiregistration.k8s.io":
		return tree.With(root, target, "spec", "service", "namespace")
	case id.Kind == catalog.CRDKind && tree.Get(root, conversion...) != nil:
		return tree.With(root, target, conversion...)
	case id.Group == strategy.RBACGroup:
		return tree.With(root, tree.MapItems(root["subjects"], func(_ int, subject any) any {
			if tree.GetString(subject, "name") == "default" {
				return tree.With(tree.GetMap(subject), target, "namespace")
			}
			return follow(subject, "ServiceAccount")
		}), "subjects")
	case id.Group == admit.Group:
		return tree.With(root, tree.MapItems(root["webhooks"], func(_ int, webhook any) any {
			if service := tree.Get(webhook, "clientConfig", "service"); service != nil {
				return tree.With(tree.GetMap(webhook), follow(service, "Service"), "clientConfig", "service")
			}
			return webhook
		}), "webhooks")
	}
	return root
}
