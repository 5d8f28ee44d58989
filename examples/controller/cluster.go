package main

import (
	"context"
	"strconv"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/livediff/livediff/diff"
)

// memoryCluster holds objects by name. Differ.Apply plays the server, so they have
// their defaults and managedFields.
type memoryCluster map[string]*unstructured.Unstructured

func (c memoryCluster) Get(_ context.Context, like runtime.Object) (*unstructured.Unstructured, error) {
	name, err := meta.NewAccessor().Name(like)
	return c[name], err
}

func (c memoryCluster) Apply(_ context.Context, manifest *unstructured.Unstructured) error {
	return c.store(diff.ServerSide, fieldManager, manifest)
}

func (c memoryCluster) Create(_ context.Context, manifest *unstructured.Unstructured) error {
	return c.store(diff.Update, fieldManager, manifest)
}

func (c memoryCluster) Patch(_ context.Context, live *unstructured.Unstructured, patch []byte) error {
	operations, err := jsonpatch.DecodePatch(patch)
	if err != nil {
		return err
	}
	text, err := c[live.GetName()].MarshalJSON()
	if err != nil {
		return err
	}
	if text, err = operations.Apply(text); err != nil {
		return err
	}
	patched := &unstructured.Unstructured{}
	if err := patched.UnmarshalJSON(text); err != nil {
		return err
	}
	return c.store(diff.Update, fieldManager, patched)
}

func (c memoryCluster) store(mode diff.Mode, manager string, obj *unstructured.Unstructured) error {
	server, err := diff.New(diff.Options{Mode: mode, FieldManager: manager})
	if err != nil {
		return err
	}
	old := c[obj.GetName()]
	stored, err := server.Apply(obj, old)
	if err != nil {
		return err
	}
	version := 0
	if old != nil {
		if version, err = strconv.Atoi(old.GetResourceVersion()); err != nil {
			return err
		}
	}
	stored.SetResourceVersion(strconv.Itoa(version + 1))
	c[obj.GetName()] = stored
	return nil
}
