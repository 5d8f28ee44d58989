package deployer

import (
	"bytes"
	"cmp"
	"compress/flate"
	"fmt"
	"slices"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// maxRecordBytes is the most that a Secret or a ConfigMap holds.
const maxRecordBytes = 1 << 20

// verdicts says why Helm would fail before it sends any object, and what could not be read.
func (u *helmUpgrade) verdicts(flags HelmFlags) (verdicts []Verdict) {
	release := u.release
	if u.flux != nil && u.flux.err != nil {
		verdicts = append(verdicts, Verdict{ID: u.flux.helmRelease.ID, Tool: Helm, Err: u.flux.err})
	}
	if release.unreadable != nil {
		return append(verdicts, *release.unreadable)
	}
	verdict := Verdict{ID: release.last.ID, Tool: Helm}
	if release == &noRelease {
		verdict.ID = object.ID{Kind: "Secret", Namespace: u.Namespace, Name: recordPrefix + u.Name + ".v1"}
	}
	refuse := func(reason apiserver.Reason, format string, args ...any) {
		message := fmt.Sprintf("Helm cannot deploy release %q: ", u.Name) + fmt.Sprintf(format, args...)
		verdict.Refusals = append(verdict.Refusals, apiserver.Refusal{Reason: reason, Message: message})
	}
	switch last := release.last; {
	case last.isPending() && u.flux == nil: // helm-controller marks it as failed, and goes on
		refuse(apiserver.Conflict, "revision %d is pending, so another operation is in progress: wait for it, or roll back if it was interrupted", last.number)
	case last.status() == "uninstalling" && release.base.number == last.number:
		refuse(apiserver.Conflict, "it is being uninstalled: wait for that, or uninstall it again if that was interrupted")
	}
	for _, reason := range u.unservedInRecord() {
		refuse(apiserver.NotServed, "the manifest of revision %d has %s: rewrite the record, as the mapkubeapis plugin does", release.base.number, reason)
	}
	if flags.ForceReplace && !u.installs && u.flux == nil && cmp.Or(u.cluster.Mode, u.mode()) == ServerSide {
		refuse(apiserver.Conflict, "it is applied server-side, which --force-replace cannot be used with")
	}
	if size := u.recordSize(); size > maxRecordBytes {
		refuse(apiserver.TooLarge, "its record would take about %d KiB, and the server stores at most 1024: split the chart, or shrink its files", size>>10)
	}
	if len(verdict.Refusals) > 0 {
		verdicts = append(verdicts, verdict)
	}
	return verdicts
}

// unservedInRecord describes the API versions of the last manifest that the server lacks.
// Helm looks up each of them, even one whose objects the chart has dropped.
func (u *helmUpgrade) unservedInRecord() (reasons []string) {
	if u.release.manifest == nil {
		return nil
	}
	seen := map[[2]string]bool{}
	for i := range u.release.manifest.objects {
		obj := &u.release.manifest.objects[i]
		key := [2]string{obj.APIVersion, obj.Kind}
		if seen[key] || slices.Contains(u.cluster.served[kindOf(obj)], obj.APIVersion) {
			continue
		}
		seen[key] = true
		if crd := u.cluster.crds[kindOf(obj)]; (crd != nil && !serves(crd, obj.APIVersion)) || u.cluster.Server.HasRemoved(obj.APIVersion, obj.Kind) {
			reasons = append(reasons, fmt.Sprintf("a %s of %s, which the server no longer serves", obj.Kind, obj.APIVersion))
		}
	}
	return reasons
}

// recordSize estimates the next record, or returns 0 if it surely fits. The record holds the
// chart and its values too. Those are not at hand, so they are taken to keep their size.
func (u *helmUpgrade) recordSize() int {
	var next, hooks, last []tree.Map
	for _, manifest := range u.manifests {
		switch {
		case isInCRDsFolder(manifest):
		case hookOf(manifest).isHook:
			hooks = append(hooks, manifest.Root)
		default:
			next = append(next, manifest.Root)
		}
	}
	nextText, hookText := encodeAll(next), encodeAll(hooks)
	if u.release.record.Size+inBase64(len(nextText)+len(hookText)) <= maxRecordBytes {
		return 0
	}
	size, rest := packedSize(nextText), packedSize(hookText)
	if manifest := u.release.manifest; manifest != nil {
		for _, obj := range manifest.objects {
			last = append(last, obj.Root)
		}
		rest = max(rest, u.release.record.Size-packedSize(encodeAll(last)))
	}
	return size + rest
}

func encodeAll(objects []tree.Map) (text []byte) {
	for _, obj := range objects {
		if checked, err := canon.Check(obj, catalog.Unknown); err == nil { // the object's own result has the error
			text = tree.AppendJSON(text, checked.Value)
		}
	}
	return text
}

func inBase64(size int) int { return size * 4 / 3 }

func packedSize(text []byte) int {
	var packed bytes.Buffer
	// Neither the level nor the writer can fail.
	packer, _ := flate.NewWriter(&packed, flate.DefaultCompression)
	_, _ = packer.Write(text)
	_ = packer.Close()
	return inBase64(packed.Len())
}

// unusable gives an error for each release whose deployed manifest is not at hand.
func (r *HelmReleases) unusable() (verdicts []Verdict) {
	for _, release := range r.all() {
		if release.unreadable != nil {
			verdicts = append(verdicts, *release.unreadable)
		} else if release.last.status() == "superseded" {
			verdicts = append(verdicts, Verdict{ID: release.last.ID, Tool: Helm, Err: errSuperseded})
		}
	}
	return verdicts
}

// Recorded calls add with each object of each release's deployed manifest, which has the
// release's namespace unless it names another, and with the record that holds it.
func (r *HelmReleases) Recorded(add func(manifest *object.Object, release Owner, record object.ID)) {
	for _, release := range r.all() {
		if release.manifest == nil {
			continue
		}
		for i := range release.manifest.objects {
			if obj := &release.manifest.objects[i]; release.manifest.get(obj.ID) == obj && !obj.HasGeneratedName() {
				add(obj, release.Owner, release.base.ID)
			}
		}
	}
}
