package main

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/diff/report"
	"github.com/livediff/livediff/schema"
)

// imagesThatBecomeLatest lets an image pass that was latest before.
func imagesThatBecomeLatest(result *diff.Result) (findings []report.Finding) {
	for _, container := range result.Containers() {
		if isLatest(container.Image) && !isLatest(container.Before["image"]) {
			image := container.Path.Child("image")
			findings = append(findings, report.Finding{
				Rule: "latest-image", Level: report.LevelError, Message: container.Image + " can change under you: pin a tag or a digest",
				Object: result.Key, Path: image, Position: result.Locate(image),
			})
		}
	}
	return findings
}

// isLatest is also true of an image with no tag and no digest.
func isLatest(value any) bool {
	image, _ := value.(string)
	_, tag, tagged := strings.Cut(path.Base(image), ":")
	return image != "" && (!tagged || tag == "latest")
}

// fieldsSetToTheirDefault looks at a manifest as it is written.
func fieldsSetToTheirDefault(obj *unstructured.Unstructured, from *manifest.Set) ([]report.Finding, error) {
	key := diff.Key{Group: obj.GroupVersionKind().Group, Kind: obj.GetKind(), Namespace: obj.GetNamespace(), Name: obj.GetName()}
	var findings []report.Finding
	for _, leaf := range (diff.Change{Op: diff.Add, To: obj.Object}).Leaves() {
		switch field, err := schema.Builtin().Field(obj.GetAPIVersion(), obj.GetKind(), leaf.Path.String()); {
		case errors.Is(err, schema.ErrUnknown):
		case err != nil:
			return nil, err
		case field.Default != nil && reflect.DeepEqual(field.Default, leaf.To):
			findings = append(findings, report.Finding{
				Rule: "redundant-default", Level: report.LevelNote, Message: fmt.Sprintf("%v is the default", field.Default),
				Object: key, Path: leaf.Path, Position: from.Locate(obj, leaf.Path.Pointer()),
			})
		}
	}
	return findings, nil
}
