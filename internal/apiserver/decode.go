package apiserver

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/apiserver/unknown"
	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// maxAdvised bounds the unknown fields of an object that get advice, since each takes a search.
const maxAdvised = 100

// decode finds what stops the server from reading the request.
func (w *write) decode() {
	r := &w.request
	manifest := r.Manifest.Checked
	for _, finding := range manifest.Invalid {
		// A custom kind's own fields are checked once merged, when it is known what the server holds.
		if r.Kind.Custom != nil && !slices.ContainsFunc(finding.Path, func(step paths.Step) bool { return step.Key == "metadata" }) {
			continue
		}
		message := finding.Cause.Error()
		if mismatch := (canon.Mismatch{}); errors.As(finding.Cause, &mismatch) {
			message = mismatch.WithAdvice()
		}
		w.refuseIn(manifest.Map(), finding.Path, WrongType, message)
	}
	for _, finding := range manifest.Placeholders {
		switch v := finding.Path.Get(manifest.Map(), paths.After); {
		case !tree.IsUnknown(v):
			w.refuseIn(manifest.Map(), finding.Path, WrongType, "is a mask, which stands for a secret value: give the real one")
		case tree.IsEncrypted(v) && !r.Manifest.IsEncrypted():
			w.refuseIn(manifest.Map(), finding.Path, WrongType, "is ciphertext, and the manifest has no sops block to decrypt it by")
		}
	}
	if w.old() == nil {
		w.checkTimestamps()
	}
	if r.FieldValidation == Strict && (len(manifest.Undeclared) > 0 || r.Manifest.Root["status"] != nil) {
		w.checkUnknownFields()
	}
	if r.Verb == Apply && r.Kind.Builtin {
		w.checkKeys(nil, manifest.Map(), r.Kind.Root)
	}
	w.checkSize()
}

// checkTimestamps finds a time that the server cannot read, although it would
// only replace it. Tools that quote every value write creationTimestamp: "null".
func (w *write) checkTimestamps() {
	for _, field := range [...]string{"creationTimestamp", "deletionTimestamp"} {
		text, isText := w.request.Manifest.Metadata[field].(string)
		if !isText || tree.IsUnknown(text) {
			continue
		}
		if _, err := time.Parse(time.RFC3339, text); err != nil {
			w.refuse(paths.Of("metadata", field), WrongType, "must be an RFC 3339 time or null, and is best left out")
		}
	}
}

func (w *write) checkUnknownFields() {
	r, running := &w.request, w.server.Release
	manifest := withWrittenStatus(r.Manifest.Checked.Map(), *r.Manifest.Object)
	for i, field := range unknown.Fields(manifest, withWrittenStatus(r.Live.AsRead, r.Live.Object), r.Kind.Root) {
		switch parent := field.Parent; {
		case r.Verb != Apply && field.Path.Get(manifest, paths.After) == nil: // the client does not send it
		// An object with no properties takes any field in the merge, and in the check that kubectl made itself before 1.25.
		case parent.Custom && len(parent.Def.All) == 0 && (r.Verb == Apply || running.Before(25)):
		case validate.HadField(parent.Def, field.Name(), running):
		case r.Kind.Builtin && running.IsPastNewest():
			w.skipIn(manifest, field.Path, fmt.Sprintf("Kubernetes has no such field up to 1.%d, the newest that livediff knows", release.Newest))
		case i >= maxAdvised:
			w.refuseIn(manifest, field.Path, UnknownField, "unknown field")
		default:
			w.refuseIn(manifest, field.Path, UnknownField, strings.TrimSuffix("unknown field: "+unknown.Advice(field.Path, manifest, r.Kind.Root), ": "))
		}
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

// checkKeys finds the repeated items that the request's merge cannot tell apart.
// Only server-side apply refuses them all, such as a repeated env name.
func (w *write) checkKeys(path paths.Path, v any, t *catalog.Type) {
	// The server looks inside atomic values too, but not inside those that take several forms.
	if t.Form == catalog.Any || t.OrAny {
		return
	}
	for key, child := range tree.GetMap(v) {
		if tree.IsContainer(child) {
			w.checkKeys(append(path, paths.Field(key)), child, t.Field(key))
		}
	}
	items := tree.GetList(v)
	for i, item := range items {
		w.checkKeys(append(path, paths.Item(i)), item, t.Item())
	}
	keys, isKeyed, consequence := t.Keys, t.IsAssociative(), "which server-side apply does not allow"
	if w.request.Verb == StrategicMergePatch {
		keys, isKeyed, consequence = t.MergeKey, t.MergeKey != nil, "so this update's patch does not match its $setElementOrder: remove one, or put them side by side"
	}
	if len(items) < 2 || !isKeyed {
		return
	}
	index := t.Index(items, keys, nil)
	for i := range items {
		if first := index.Find(index.IDs[i]); first < i && (w.request.Verb == Apply || index.IDs[i-1] != index.IDs[i]) {
			w.refuseIn(w.request.Manifest.Checked.Map(), append(slices.Clip(path), paths.Item(i)), Duplicate,
				fmt.Sprintf("has the same %s as item %d, %s", cmp.Or(strings.Join(keys, " and "), "value"), first, consequence))
		}
	}
}
