package deployer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

const (
	argoTrackingAnnotation     = "argocd.argoproj.io/tracking-id"
	argoInstallationAnnotation = "argocd.argoproj.io/installation-id"
	argoDefaultLabel           = "app.kubernetes.io/instance"
	// argoOwnLabel is the tracking label that Argo CD's chart configures.
	argoOwnLabel = "argocd.argoproj.io/instance"
)

// ArgoMarkPaths are the annotations that Argo CD adds, which only some renders have.
func ArgoMarkPaths() []string {
	return []string{
		paths.Of("metadata", "annotations", argoTrackingAnnotation).String(),
		paths.Of("metadata", "annotations", argoInstallationAnnotation).String(),
	}
}

// trackingMethod is a value of application.resourceTrackingMethod. If it is not set,
// the release tells, or else the objects must.
type trackingMethod string

const (
	trackByLabel      trackingMethod = "label"
	trackByAnnotation trackingMethod = "annotation"
	trackByBoth       trackingMethod = "annotation+label"
)

// argoTracking is how Argo CD marks the objects of an Application.
type argoTracking struct {
	// isRead says that argocd-cm is at hand, and home is its namespace.
	isRead       bool
	home         string
	method       trackingMethod
	labelKey     string
	installation string
	// example, unless nil, is an object that a sync has marked. It stands for those that none has.
	example *object.Object
}

func (t *argoTracking) read(obj *object.Object) error {
	var err error
	data := fieldOf(obj, "data", &err)
	read := argoTracking{isRead: true, home: obj.Namespace, labelKey: data.text("application.instanceLabelKey"), installation: data.text("installationID")}
	read.method = trackingMethod(data.at("application.resourceTrackingMethod").choice(string(trackByLabel), string(trackByAnnotation), string(trackByBoth)))
	if err != nil {
		return fmt.Errorf("%s: %w", obj.Name, err)
	}
	*t = read
	return nil
}

func isMarkedByArgoCD(live *object.Object) bool {
	return annotation(live, argoTrackingAnnotation) != "" || label(live, argoOwnLabel) != ""
}

func isSyncedByArgoCD(live *object.Object) bool {
	return slices.ContainsFunc(tree.GetList(live.Metadata, "managedFields"), func(entry any) bool {
		manager := tree.GetString(entry, "manager")
		return manager == argoManager || (manager == argoController && !IsArgoApplication(live.ID))
	})
}

// trackedInstance returns the Application that the tracking annotation names, or "".
func trackedInstance(live *object.Object) string {
	instance, _, _ := strings.Cut(annotation(live, argoTrackingAnnotation), ":")
	return instance
}

// ApplicationOf reports whether Argo CD deploys a live object. name is its Application's,
// or "" if no annotation tells.
func ApplicationOf(live *object.Object) (name string, ok bool) {
	instance := trackedInstance(live) // NAME, or NAMESPACE_NAME
	return instance[strings.Index(instance, "_")+1:], isMarkedByArgoCD(live) || isSyncedByArgoCD(live)
}

// labelKeyOn returns the key of the tracking label.
func (t *argoTracking) labelKeyOn(live *object.Object) string {
	if t.labelKey == "" && label(live, argoOwnLabel) != "" {
		return argoOwnLabel
	}
	return cmp.Or(t.labelKey, argoDefaultLabel)
}

// considerExample keeps the first object with the annotation, since that leaves no doubt of the
// method, or else the first with the label.
func (t *argoTracking) considerExample(obj *object.Object) {
	switch {
	case t.example != nil && trackedInstance(t.example) != "":
	case trackedInstance(obj) != "", t.example == nil && label(obj, t.labelKeyOn(obj)) != "" && isSyncedByArgoCD(obj):
		t.example = obj
	}
}

// Tracks reports whether a sync of the Application would prune a live object that has no manifest.
func (s *ArgoSettings) Tracks(live *object.Object) bool {
	return s.tracking.tracks(s.application, live)
}

func (t *argoTracking) tracks(app *argoApplication, live *object.Object) bool {
	instance, subject, _ := strings.Cut(annotation(live, argoTrackingAnnotation), ":")
	switch owners, _ := tree.Coerce(live.Metadata["ownerReferences"]); {
	case !tree.IsZero(owners):
		return false
	case t.method == trackByLabel || (t.method == "" && instance == ""):
		return app.isLabel(label(live, t.labelKeyOn(live))) && !isStatefulClaim(live)
	}
	return t.isOfThisInstallation(live) && slices.Contains(app.instances, instance) && names(subject, live.ID)
}

func (t *argoTracking) isOfThisInstallation(live *object.Object) bool {
	return t.installation == "" || annotation(live, argoInstallationAnnotation) == t.installation
}

// names reports whether group/Kind:namespace/name is id. If not, a controller copied the
// annotation from another object. A cluster-scoped object's has the destination namespace.
func names(subject string, id object.ID) bool {
	rest, sameKind := strings.CutPrefix(subject, id.Group+"/"+id.Kind+":")
	namespace, name, _ := strings.Cut(rest, "/")
	return sameKind && name == id.Name && (id.Namespace == "" || id.Namespace == namespace)
}

// isStatefulClaim detects the numbered claims of a StatefulSet, which get its labels and
// no owner reference.
func isStatefulClaim(live *object.Object) bool {
	stem := strings.TrimRight(live.Name, "0123456789")
	return live.Group == "" && live.Kind == "PersistentVolumeClaim" && stem != live.Name && strings.HasSuffix(stem, "-") &&
		!hasLastApplied(live) && !isSyncedByArgoCD(live)
}

// asLabel cuts a long name to fit a label.
func asLabel(instance string) string {
	const maxLabel = 63
	if len(instance) <= maxLabel {
		return instance
	}
	return strings.TrimRight(instance[:maxLabel], "-_.")
}

func (a *argoApplication) isLabel(value string) bool {
	return value != "" && slices.ContainsFunc(a.instances, func(instance string) bool { return asLabel(instance) == value })
}

// instanceOn returns the name that a sync writes to an object, or "" if it is not known.
func (a *argoApplication) instanceOn(live *object.Object) string {
	for _, instance := range a.instances {
		if instance == trackedInstance(live) || asLabel(instance) == label(live, argoDefaultLabel) || asLabel(instance) == label(live, argoOwnLabel) {
			return instance
		}
	}
	if len(a.instances) == 0 {
		return ""
	}
	return a.instances[0]
}

// argoMarks is what a sync adds to a manifest. A mark with no value is left out.
type argoMarks struct {
	// instance is for a tracking id that is computed, and id is one that is copied from the live object.
	instance, id string
	installation string
	labelKey     string
	label        string
	// overridesLabel says that the label is sure to be Argo CD's, and not the chart's.
	overridesLabel bool
}

// methodFor returns the method, the object that shows it, and whether it is more than a guess.
func (t *argoTracking) methodFor(live *object.Object) (_ trackingMethod, example *object.Object, isKnown bool) {
	if example = live; t.example != nil && trackedInstance(live) == "" && (trackedInstance(t.example) != "" || !isSyncedByArgoCD(live)) {
		example = t.example
	}
	key := t.labelKeyOn(example)
	switch hasLabel := label(example, key) != ""; {
	case t.method != "":
		return t.method, example, true
	case trackedInstance(example) != "" && hasLabel && key == argoOwnLabel:
		return trackByBoth, example, true
	case trackedInstance(example) != "":
		return trackByAnnotation, example, true
	case hasLabel:
		return trackByLabel, example, key == argoOwnLabel || isSyncedByArgoCD(example)
	}
	return trackByAnnotation, example, false
}

// planMarks computes the marks if the Application is known, and otherwise takes them from the live object.
func (t *argoTracking) planMarks(e *Evidence, p *Plan) {
	live, app, m := e.Live, p.argo.application, &p.argo.marks
	method, example, isKnown := t.methodFor(live)
	m.labelKey = t.labelKeyOn(example)
	labelled := label(live, m.labelKey)
	if method == trackByLabel && !isKnown && p.Owner.Name != "" && !app.isLabel(labelled) {
		method = trackByAnnotation // the label is a chart's
	}
	if method != trackByLabel {
		m.id, m.installation = annotation(live, argoTrackingAnnotation), annotation(live, argoInstallationAnnotation)
	}
	// With no method set, annotation+label looks like a chart's own label.
	if m.overridesLabel = method != trackByAnnotation; m.overridesLabel || (t.method == "" && labelled == asLabel(trackedInstance(live))) {
		m.label = labelled
	}
	if e.Desired.Kind == catalog.CRDKind {
		return // no CRD is marked
	}
	if isKnown && method != trackByLabel {
		p.refuseNulls(e.Desired.Annotations(), "annotations")
	}
	if isKnown && method != trackByAnnotation {
		p.refuseNulls(e.Desired.Labels(), "labels")
	}
	// A guessed mark would be a false change, and a live object that was written by hand need have none.
	hidesMarks := live.Root != nil && m.id == "" && m.label == "" && (!isKnown || !live.FromCluster())
	if p.Owner.Name == "" || e.Renders || hidesMarks {
		return
	}
	owner := ""
	if method != trackByLabel {
		m.instance, m.installation = p.Owner.Name, cmp.Or(t.installation, annotation(example, argoInstallationAnnotation))
		if t.isOfThisInstallation(live) && !slices.Contains(app.instances, trackedInstance(live)) {
			owner = trackedInstance(live)
		}
	} else if !app.isLabel(labelled) {
		owner = labelled
	}
	if m.overridesLabel {
		m.label = asLabel(p.Owner.Name)
	}
	if owner != "" && app.options.Has(optionFailOnShared) {
		p.refuse(apiserver.Conflict, fmt.Sprintf("the object belongs to the Application %q, so the sync fails (%s)", owner, optionFailOnShared))
	}
}

// refuseNulls finds what stops Argo CD from adding a mark. No object of the Application is then synced.
func (p *Plan) refuseNulls(values tree.Map, field string) {
	for _, key := range tree.SortedKeys(values) {
		if values[key] == nil {
			p.refuseAt(paths.Of("metadata", field, key), apiserver.WrongType, `Argo CD cannot add its tracking mark beside a null: write "" or leave it out`)
		}
	}
}

// mark adds the marks to the body of a request.
func (a *argoPlan) mark(r *apiserver.Request) tree.Map {
	m, body := &a.marks, r.Body
	if m.instance != "" || m.id != "" {
		annotations := marksOf(body, "annotations")
		annotations.fill(argoTrackingAnnotation, m.id)
		annotations.override(argoTrackingAnnotation, a.trackingID(r))
		annotations.override(argoInstallationAnnotation, m.installation)
		body = annotations.on(body)
	}
	if m.label != "" {
		labels := marksOf(body, "labels")
		if labels.fill(m.labelKey, m.label); m.overridesLabel {
			labels.override(m.labelKey, m.label)
		}
		body = labels.on(body)
	}
	return body
}

// trackingID returns "" if the Application is not known.
func (a *argoPlan) trackingID(r *apiserver.Request) string {
	if a.marks.instance == "" {
		return ""
	}
	manifest, namespace := r.Manifest, tree.GetString(r.Body, "metadata", "namespace")
	if namespace == "" {
		// Before 3.0, a cluster-scoped object's id kept a namespace that its manifest named.
		parts := append(strings.SplitN(a.marks.id, ":", 3), "", "")
		last, _, _ := strings.Cut(parts[2], "/")
		if namespace = a.application.namespace; last != "" && (last == manifest.Namespace || !a.application.hasDestination) {
			namespace = last
		}
	}
	return fmt.Sprintf("%s:%s/%s:%s/%s", a.marks.instance, manifest.Group, manifest.Kind, namespace, tree.GetString(manifest.Metadata, "name"))
}
