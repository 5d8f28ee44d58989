package diff

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/unknown"
	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// checkDecoding finds what stops the server from reading the manifest itself.
func (r *review) checkDecoding() {
	for _, finding := range r.checked.Invalid {
		// A custom kind's own fields are checked once merged, when it is known what the server holds.
		if r.kind.Custom != nil && !slices.ContainsFunc(finding.Path, func(step paths.Step) bool { return step.Key == "metadata" }) {
			continue
		}
		message := finding.Cause.Error()
		if mismatch := (canon.Mismatch{}); errors.As(finding.Cause, &mismatch) {
			message = mismatch.WithAdvice()
		}
		r.refuse(r.desired, finding.Path, RefusedWrongType, message)
	}
	if r.old == nil {
		r.checkBookkeeping()
	}
	if r.refusesUnknownFields() && (len(r.checked.Undeclared) > 0 || r.Desired.Root["status"] != nil) {
		r.checkUnknownFields()
	}
	if r.plan.Way == deployer.ServerSide && r.kind.Builtin {
		r.checkKeys(nil, r.desired, r.kind.Root)
	}
}

// checkBookkeeping finds a time that the server cannot read, although it would
// only replace it. Tools that quote every value write creationTimestamp: "null".
func (r *review) checkBookkeeping() {
	for _, field := range [...]string{"creationTimestamp", "deletionTimestamp"} {
		text, isText := r.Desired.Metadata[field].(string)
		if !isText || tree.IsStandIn(text) {
			continue
		}
		if _, err := time.Parse(time.RFC3339, text); err != nil {
			r.refuseNamed(paths.Of("metadata", field), RefusedWrongType, "must be an RFC 3339 time or null, and is best left out")
		}
	}
}

// refusesUnknownFields reports whether the deployer fails on a field that the kind
// lacks. Otherwise the server drops the field, with a warning.
func (r *review) refusesUnknownFields() bool {
	switch plan := &r.plan; {
	case plan.Way == deployer.ServerSide:
		return !plan.UsesGoType(r.ID, r.kind)
	case plan.Way == deployer.Update:
		return false
	case plan.Assumed:
		// A chart's render may well be for Helm 3.
		labels := r.Desired.Labels()
		return labels["app.kubernetes.io/managed-by"] != "Helm" && labels["helm.sh/chart"] == nil && labels["heritage"] != "Helm"
	default:
		// Argo CD runs kubectl's apply, but does not ask the server for strict decoding.
		return plan.Tool != deployer.Helm && plan.Tool != deployer.ArgoCD
	}
}

func (r *review) checkUnknownFields() {
	manifest, serverSide := withWrittenStatus(r.desired, r.Desired), r.plan.Way == deployer.ServerSide
	for _, field := range unknown.Fields(manifest, withWrittenStatus(r.liveAsRead, r.Live), r.kind.Root) {
		switch parent := field.Parent; {
		case !serverSide && field.Path.Get(manifest, paths.After) == nil: // kubectl does not send it
		// An object with no properties takes any field in the merge, and in the check that kubectl made itself before 1.25.
		case parent.Custom && len(parent.Def.All) == 0 && (serverSide || r.differ.release != 0 && r.differ.release < 25):
		case validate.HadField(parent, field.Name(), cmp.Or(r.differ.release, usualRelease)):
		case r.kind.Builtin && r.differ.release > catalog.NewestRelease:
			named, _ := r.config.Name(field.Path, manifest)
			r.unchecked.add(WarnUnchecked, named, fmt.Sprintf("Kubernetes has no such field up to 1.%d, the newest that livediff knows", catalog.NewestRelease))
		default:
			r.refuseUnknownField(manifest, field.Path, strings.TrimSuffix("unknown field: "+unknown.Advice(field.Path, manifest, r.kind.Root), ": "))
		}
	}
}

// refuseUnknownField passes over a field that a rule ignores, which is the way to
// say that the cluster has it.
func (r *review) refuseUnknownField(content tree.Map, path paths.Path, message string) {
	if named, ignored := r.config.Name(path, content); !ignored {
		r.refuseNamed(named, RefusedUnknownField, message)
	}
}

// withWrittenStatus puts an object's status back, which the server decodes before it drops it.
func withWrittenStatus(content tree.Map, obj object.Object) tree.Map {
	status, err := canon.Check(obj.Root["status"], catalog.Unknown)
	if err != nil || status.Value == nil {
		return content
	}
	return tree.With(content, status.Value, "status")
}

// checkKeys finds the repeated items that server-side apply cannot tell apart.
// Other ways to apply let many of them pass, such as a repeated env name.
func (r *review) checkKeys(path paths.Path, v any, t *catalog.Type) {
	// The server looks inside atomic values too, but not inside those that take several forms.
	if t.Form == catalog.Any || t.OrAny {
		return
	}
	for key, child := range tree.GetMap(v) {
		if childType, _ := t.Child(key); tree.IsContainer(child) {
			r.checkKeys(append(path, paths.Field(key)), child, childType)
		}
	}
	items := tree.GetList(v)
	for i, item := range items {
		r.checkKeys(append(path, paths.Item(i)), item, t.Item())
	}
	if len(items) < 2 || !t.IsAssociative() {
		return
	}
	index := t.Index(items, t.Keys, nil)
	for i := range items {
		at := append(slices.Clip(path), paths.Item(i))
		if first := index.Find(index.IDs[i]); first < i && !index.IDs[i].IsZero() {
			r.refuse(r.desired, at, RefusedDuplicate, fmt.Sprintf("has the same %s as item %d, which server-side apply does not allow",
				cmp.Or(strings.Join(t.Keys, " and "), "value"), first))
		}
	}
}
