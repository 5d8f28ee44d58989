package main

import (
	"context"
	"errors"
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

var errConflict = errors.New("the object has been modified")

func (c memoryCluster) Send(_ context.Context, write diff.Write) error {
	obj, old := write.Object, c[write.Object.GetName()]
	if write.Verb == diff.VerbPatch {
		text, err := old.MarshalJSON()
		if err != nil {
			return err
		}
		if text, err = jsonpatch.MergePatch(text, write.Patch); err != nil {
			return err
		}
		if err := obj.UnmarshalJSON(text); err != nil {
			return err
		}
	}
	switch {
	case old != nil && old.GetResourceVersion() != obj.GetResourceVersion():
		return errConflict
	case write.Verb == diff.VerbApply:
		return c.store(diff.ServerSide, fieldManager, obj)
	}
	return c.store(diff.Put, fieldManager, obj)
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
	version := 100
	if old != nil {
		if version, err = strconv.Atoi(old.GetResourceVersion()); err != nil {
			return err
		}
	}
	stored.SetResourceVersion(strconv.Itoa(version + 1))
	c[obj.GetName()] = stored
	return nil
}
