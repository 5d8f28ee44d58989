package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/argoproj/gitops-engine/pkg/sync/common"
	"github.com/argoproj/gitops-engine/pkg/utils/kube"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// This file stands for the part of Argo CD that is outside the engine.

const (
	trackingID    = "argocd.argoproj.io/tracking-id"
	trackingLabel = "app.kubernetes.io/instance"
)

func (r *request) has(option string) bool { return slices.Contains(r.SyncOptions, option) }

func (r *request) idOf(obj *unstructured.Unstructured, namespace string) string {
	return fmt.Sprintf("%s:%s/%s:%s/%s", r.Name, obj.GroupVersionKind().Group, obj.GetKind(), namespace, obj.GetName())
}

// mark fails as Argo CD does, on a value that is no string.
func (r *request) mark(manifest *unstructured.Unstructured) error {
	add := func(field, key, value string) error {
		if marks, _, _ := unstructured.NestedFieldNoCopy(manifest.Object, "metadata", field); marks == nil {
			unstructured.RemoveNestedField(manifest.Object, "metadata", field)
		}
		if _, _, err := unstructured.NestedStringMap(manifest.Object, "metadata", field); err != nil {
			return err
		}
		return unstructured.SetNestedField(manifest.Object, value, "metadata", field, key)
	}
	if r.TrackingMethod != "label" {
		if err := add("annotations", trackingID, r.idOf(manifest, r.Namespace)); err != nil {
			return err
		}
	}
	if r.TrackingMethod != "annotation" {
		return add("labels", trackingLabel, r.Name)
	}
	return nil
}

// ownerOf returns the Application that a live object's mark names, or "".
func (r *request) ownerOf(live *unstructured.Unstructured) string {
	if r.TrackingMethod == "label" {
		return live.GetLabels()[trackingLabel]
	}
	if parts := strings.SplitN(live.GetAnnotations()[trackingID], ":", 3); len(parts) == 3 {
		return parts[0]
	}
	return ""
}

// manages reports whether a sync looks at a live object.
func (r *request) manages(live *unstructured.Unstructured) bool {
	hasManifest := slices.ContainsFunc(r.Manifests, func(m *unstructured.Unstructured) bool { return kube.GetResourceKey(m) == kube.GetResourceKey(live) })
	return hasManifest || (r.ownerOf(live) == r.Name && len(live.GetOwnerReferences()) == 0)
}

func failure(obj *unstructured.Unstructured, message string) *answer {
	result := common.ResourceSyncResult{ResourceKey: kube.GetResourceKey(obj), Status: common.ResultCodeSyncFailed, Message: message}
	return &answer{Phase: common.OperationFailed, Message: message, Results: []common.ResourceSyncResult{result}}
}

// prepare marks the manifests. It returns why the sync does not start, or nil.
func (r *request) prepare() *answer {
	for _, manifest := range r.Manifests {
		if err := r.mark(manifest); err != nil {
			return failure(manifest, "the tracking mark cannot be set: "+err.Error())
		}
	}
	for _, live := range r.Live {
		if owner := r.ownerOf(live); r.has("FailOnSharedResource=true") && r.manages(live) && owner != "" && owner != r.Name {
			return failure(live, "a shared resource")
		}
	}
	return nil
}

// Normalize takes out what ignoreDifferences names, for the engine's diff.
func (r *request) Normalize(obj *unstructured.Unstructured) error {
	for _, keys := range r.Ignored[obj.GetKind()] {
		unstructured.RemoveNestedField(obj.Object, keys...)
	}
	return nil
}

// respectIgnored gives a manifest the live values of the ignored fields.
func (r *request) respectIgnored(manifest, live *unstructured.Unstructured) *unstructured.Unstructured {
	manifest = manifest.DeepCopy()
	for _, keys := range r.Ignored[live.GetKind()] {
		unstructured.RemoveNestedField(manifest.Object, keys...)
		if value, found, _ := unstructured.NestedFieldNoCopy(live.Object, keys...); found {
			// A parent that is null or no map is replaced, as by a patch.
			for i := len(keys) - 1; unstructured.SetNestedField(manifest.Object, value, keys...) != nil; i-- {
				unstructured.RemoveNestedField(manifest.Object, keys[:i]...)
			}
		}
	}
	return manifest
}
