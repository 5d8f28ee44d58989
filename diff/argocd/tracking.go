package argocd

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// trackingMethod is a value of application.resourceTrackingMethod.
type trackingMethod string

const (
	// byEither stands for the default, which was the label until Argo CD 3.0 made
	// it the annotation. The annotation decides on an object that has it.
	byEither             trackingMethod = ""
	byLabel              trackingMethod = "label"
	byAnnotation         trackingMethod = "annotation"
	byAnnotationAndLabel trackingMethod = "annotation+label"
)

// tracking is how Argo CD marks the objects of an Application.
type tracking struct {
	method       trackingMethod
	labelKey     string
	installation string
	// instances holds the Application's possible instance names, if one was given.
	instances []string
}

// identify works out the Application's instance name, which starts with its
// namespace unless that is Argo CD's own.
func (t *tracking) identify(application, configMap setting) {
	metadata := application.get("metadata")
	name, namespace := metadata.get("name").text(), metadata.get("namespace").text()
	home := cmp.Or(application.get("status").get("controllerNamespace").text(), configMap.get("metadata").get("namespace").text())
	switch {
	case name == "":
	case namespace == "" || namespace == home:
		t.instances = []string{name}
	case home != "":
		t.instances = []string{namespace + "_" + name}
	default:
		t.instances = []string{name, namespace + "_" + name}
	}
}

func (t *tracking) label() string { return cmp.Or(t.labelKey, deployer.ArgoDefaultLabel) }

// owns reports whether Argo CD would prune a live object that has no manifest.
func (t *tracking) owns(live *unstructured.Unstructured) bool {
	id := annotation(live, deployer.ArgoTrackingAnnotation)
	switch {
	case !tree.IsZero(valueAt(live, "metadata", "ownerReferences")):
		return false
	case t.method == byLabel || t.method == byEither && id == "":
		return slices.Contains(t.instances, textAt(live, "metadata", "labels", t.label())) && !isStatefulClaim(live)
	case t.installation != "" && annotation(live, deployer.ArgoInstallationAnnotation) != t.installation:
		return false
	}
	instance, subject, _ := strings.Cut(id, ":")
	return slices.Contains(t.instances, instance) && names(subject, live)
}

// names reports whether group/Kind:namespace/name is obj. If not, a controller
// copied the annotation from another object.
func names(subject string, obj *unstructured.Unstructured) bool {
	group, kind := groupKind(obj)
	rest, sameKind := strings.CutPrefix(subject, group+"/"+kind+":")
	namespace, name, _ := strings.Cut(rest, "/")
	own := textAt(obj, "metadata", "namespace")
	// A cluster-scoped object's id has the destination namespace.
	return sameKind && name == textAt(obj, "metadata", "name") && (own == "" || own == namespace)
}

// isStatefulClaim detects the numbered claims of a StatefulSet, which get its labels and
// no owner reference.
func isStatefulClaim(live *unstructured.Unstructured) bool {
	group, kind := groupKind(live)
	if group != "" || kind != "PersistentVolumeClaim" || annotation(live, object.LastAppliedAnnotation) != "" {
		return false
	}
	name := textAt(live, "metadata", "name")
	stem := strings.TrimRight(name, "0123456789")
	return stem != name && strings.HasSuffix(stem, "-")
}

// trackingPaths are the annotations that Argo CD adds, which only some renders have.
var trackingPaths = []string{
	paths.Of("metadata", "annotations", deployer.ArgoTrackingAnnotation).String(),
	paths.Of("metadata", "annotations", deployer.ArgoInstallationAnnotation).String(),
}

// instanceOf returns the instance name that a sync would write to live, or "".
func (t *tracking) instanceOf(live *object.Object) string {
	marked, _, _ := strings.Cut(tree.GetString(live.Annotations(), deployer.ArgoTrackingAnnotation), ":")
	switch {
	case len(t.instances) == 0:
		return ""
	case t.method == byLabel || slices.Contains(t.instances, marked):
		return cmp.Or(marked, t.instances[0])
	}
	return t.instances[0]
}

// wroteLabel reports whether the tracking label of live is Argo CD's doing, and
// not the manifest's. Charts set the same label, so no rule can ignore it outright.
func (t *tracking) wroteLabel(desired, live *unstructured.Unstructured) bool {
	value := textAt(live, "metadata", "labels", t.label())
	known := len(t.instances) > 0
	switch {
	case t.method == byAnnotation, value == "", known && !t.isLabelValue(value):
		return false
	case t.method != byEither, textAt(desired, "metadata", "labels", t.label()) == "":
		return true
	}
	// The manifest's own value is overwritten only under tracking by label.
	return known && annotation(live, deployer.ArgoTrackingAnnotation) == ""
}

func (t *tracking) isLabelValue(value string) bool {
	const maxLabel = 63
	return slices.ContainsFunc(t.instances, func(name string) bool {
		cut := name[:min(len(name), maxLabel)]
		return value == cut || value == strings.TrimRight(cut, "-_.")
	})
}
