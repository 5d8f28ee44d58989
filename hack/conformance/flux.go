package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/fluxcd/pkg/ssa"
	"github.com/fluxcd/pkg/ssa/normalize"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	runtimeclient "sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	fluxManager = "kustomize-controller"
	fluxGroup   = "kustomize.toolkit.fluxcd.io"
	// The Kustomization that applies.
	fluxName, fluxNamespace = "apps", "flux-system"
)

var errNotNormalized = errors.New("flux cannot normalize the manifest")

// byFlux takes the steps of kustomize-controller's reconciler, with its library.
// It calls ApplyAll where that calls ApplyAllStaged, which only adds an order
// among objects, and waits between them.
func (h *history) byFlux(ctx context.Context, _ bool) (object, error) {
	mapper := meta.NewDefaultRESTMapper(nil)
	mapper.AddSpecific(h.mapping.GroupVersionKind, h.mapping.Resource, h.mapping.Resource, h.mapping.Scope)
	client, err := runtimeclient.New(h.suite.servers.Config, runtimeclient.Options{Mapper: mapper})
	if err != nil {
		return nil, err
	}
	confine(h.desired)
	objects := []*unstructured.Unstructured{{Object: clone(h.desired)}}
	manager := ssa.NewResourceManager(client, nil, ssa.Owner{Field: fluxManager, Group: fluxGroup})
	manager.SetOwnerLabels(objects, fluxName, fluxNamespace)
	if err := normalize.UnstructuredList(objects); err != nil {
		return nil, fmt.Errorf("%w: %w", errNotNormalized, err)
	}
	if _, err := manager.ApplyAll(ctx, objects, fluxOptions()); err != nil {
		return nil, err
	}
	return h.get(ctx, nameOf(h.desired))
}

// fluxOptions are those of a Kustomization that sets none.
func fluxOptions() ssa.ApplyOptions {
	options := ssa.DefaultApplyOptions()
	options.ExclusionSelector = map[string]string{fluxGroup + "/reconcile": "disabled", fluxGroup + "/ssa": "ignore"}
	options.IfNotPresentSelector = map[string]string{fluxGroup + "/ssa": "ifnotpresent"}
	options.ForceSelector = map[string]string{fluxGroup + "/force": "enabled"}
	options.Cleanup = ssa.ApplyCleanupOptions{
		Annotations: []string{lastAppliedKey, fluxGroup + "/checksum", "fluxcd.io/sync-checksum"},
		Labels:      []string{"fluxcd.io/sync-gc-mark"},
		Exclusions:  map[string]string{fluxGroup + "/ssa": "merge"},
		FieldManagers: []ssa.FieldManager{
			{Name: "kubectl", OperationType: metav1.ManagedFieldsOperationApply},
			{Name: "kubectl", OperationType: metav1.ManagedFieldsOperationUpdate},
			{Name: "before-first-apply", OperationType: metav1.ManagedFieldsOperationUpdate},
			{Name: fluxManager, OperationType: metav1.ManagedFieldsOperationUpdate},
		},
	}
	return options
}
