package validate

import (
	"slices"
	"strings"
	"sync"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
)

const maxAnnotationBytes = 256 << 10

func meta() group {
	return group{
		// checkMetadata has the object's own. A template's has rules where it is used.
		"ObjectMeta":    unchecked("ownerReferences", "managedFields"),
		"LabelSelector": fields{"matchLabels": labels()},
		"LabelSelectorRequirement": all{
			fields{"key": qualifiedName, "operator": enum{"In", "NotIn", "Exists", "DoesNotExist"}, "values": each(labelValue)},
			operands(),
		},
	}
}

// operands is for the requirements of every sort of selector.
func operands() rule {
	return all{
		when("operator", "In", required{"values"}), when("operator", "NotIn", required{"values"}),
		when("operator", "Exists", forbidden{"values"}), when("operator", "DoesNotExist", forbidden{"values"}),
	}
}

func labels() rule { return all{qualifiedName.keys(), each(labelValue)} }

func labelsAndAnnotations() fields {
	return fields{"labels": labels(), "annotations": all{qualifiedName.anyCase().keys(), check(checkAnnotationsSize)}}
}

func checkAnnotationsSize(annotations *place) {
	annotations.refuseIf(textBytes(annotations) > maxAnnotationBytes, TooLarge,
		"annotations may total at most 256 KiB, and a client-side apply keeps a copy of the manifest in one")
}

// textBytes adds up the keys and values of a map of strings.
func textBytes(p *place) (size int) {
	for key, value := range tree.GetMap(p.value) {
		size += len(key) + len(tree.GetString(value))
	}
	return size
}

// templateMetadata is for the templates of claims.
func templateMetadata() rule {
	return all{labelsAndAnnotations(), noEmpty{"ownerReferences", "finalizers", "managedFields"}, forbidden{
		"name", "generateName", "namespace", "uid", "resourceVersion", "generation", "ownerReferences", "finalizers",
		"managedFields", "selfLink", "deletionTimestamp", "deletionGracePeriodSeconds",
	}}
}

var metadataOfEveryKind = sync.OnceValue(func() rule {
	owner := all{
		required{"apiVersion", "kind", "name", "uid"},
		fields{"apiVersion": pattern(`^([^/]*/)?[^/]+$`, "a version, after an optional group and '/'"), "kind": notEmpty, "name": notEmpty, "uid": notEmpty},
	}
	return all{
		labelsAndAnnotations(),
		fields{"ownerReferences": all{each(owner), check(checkOneController)}, "finalizers": each(qualifiedName)},
		check(func(metadata *place) {
			if metadata.lists("finalizers", "orphan") && metadata.lists("finalizers", "foregroundDeletion") {
				metadata.at("finalizers").refuse(Invalid, "must not have both orphan and foregroundDeletion")
			}
		}),
	}
})

var finalizerName = format{func(s string) bool {
	return strings.Contains(s, "/") && qualifiedName.accepts(s) || s == "kubernetes" || s == "orphan" || s == "foregroundDeletion"
}, "a name with a domain, like example.com/cleanup"}

func checkMetadata(object *place) {
	metadata := object.at("metadata")
	metadataOfEveryKind().apply(metadata)
	if object.Old == nil {
		checkName(metadata)
	} else if object.OldIsTerminating {
		held := setOf(tree.GetList(object.Old, "metadata", "finalizers"))
		for finalizer := range metadata.items("finalizers") {
			finalizer.refuseIf(!held[finalizer.text()], Forbidden, "no finalizer may be added while the object is being deleted")
		}
	}
	if object.Kind == nil {
		return
	}
	if object.Kind.Namespaced {
		dnsLabel.or("").apply(metadata.at("namespace"))
	}
	// An update of a StorageVersion has no validation of its own.
	if object.Kind.Builtin && !allowsBareFinalizers(object.Kind.Root.Def.GoType) && (object.Old == nil || !object.isIn("StorageVersion")) {
		each(finalizerName).apply(metadata.at("finalizers"))
	}
}

// allowsBareFinalizers is true of the types that apimachinery alone validates the metadata of.
func allowsBareFinalizers(goType string) bool {
	groupName, _, _ := strings.Cut(goType, "/")
	return slices.Contains([]string{"admissionregistration", "apiextensions", "apiregistration", "coordination", "node", "policy"}, groupName) ||
		goType == "core/v1.Event"
}

func checkName(metadata *place) {
	if metadata.text("name") == "" && metadata.text("generateName") == "" {
		metadata.at("name").refuse(Required, "name or generateName is required")
	}
	name := nameFormat(metadata.review)
	name.or("").apply(metadata.at("name"))
	name.asPrefix().or("").apply(metadata.at("generateName"))
}

func nameFormat(r *review) format {
	switch {
	case r.Kind == nil:
		// An aggregated API may allow any name that fits in a URL.
		return pathSegment
	case !r.Kind.Builtin:
		return subdomain
	}
	goType := r.Kind.Root.Def.GoType
	_, kind, _ := strings.Cut(goType, ".")
	switch kind {
	case "Service":
		return serviceName(r)
	case "Namespace":
		return dnsLabel
	case "StatefulSet":
		if !r.Release.Before(26) {
			return dnsLabel
		}
	case "IPAddress":
		return canonicalAddress
	case "StorageVersion":
		return format{func(s string) bool { return strings.Contains(s, ".") && isSubdomain(s) }, "a group, a dot and a resource, in lower case"}
	case "LeaseCandidate":
		return configKey
	case "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding", "PodDisruptionBudget", "APIService",
		"CertificateSigningRequest", "ClusterTrustBundle":
		return pathSegment
	}
	if !rulesOf(r.Kind.Root.Def).isStandard || goType == "core/v1.Event" {
		return pathSegment
	}
	return subdomain
}

func serviceName(r *review) format {
	if r.Release.Lacks(release.RelaxedServiceNameValidation) {
		return letterLabel
	}
	return dnsLabel
}

func checkOneController(owners *place) {
	controllers := 0
	for owner := range owners.items() {
		if owner.isTrue("controller") {
			controllers++
			owner.at("controller").refuseIf(controllers > 1, Invalid, "only one owner may be the controller")
		}
	}
}

// Selects reports whether a label selector matches labels. What is malformed
// in it has a refusal of its own, and matches.
func Selects(selector any, labels tree.Map) bool {
	for key, value := range tree.GetMap(selector, "matchLabels") {
		if !tree.Same(labels[key], value) {
			return false
		}
	}
	return !slices.ContainsFunc(tree.GetList(selector, "matchExpressions"), func(requirement any) bool {
		value, isSet := labels[tree.GetString(requirement, "key")]
		isListed := slices.ContainsFunc(tree.GetList(requirement, "values"), func(v any) bool { return tree.Same(v, value) })
		switch tree.GetString(requirement, "operator") {
		case "In":
			return !isListed
		case "NotIn":
			return isListed
		case "Exists":
			return !isSet
		case "DoesNotExist":
			return isSet
		}
		return false
	})
}
