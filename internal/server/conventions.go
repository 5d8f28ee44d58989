package server

import (
	"strings"

	"github.com/livediff/livediff/internal/tree"
)

// This file holds what a field's name means in any kind, custom ones included.

// LastAppliedAnnotation holds the manifest of the last client-side apply.
const LastAppliedAnnotation = "kubectl.kubernetes.io/last-applied-configuration"

// restartStamp is what kubectl rollout restart writes.
var restartStamp = []string{"spec", "template", "metadata", "annotations", "kubectl.kubernetes.io/restartedAt"}

// KeepActions returns a manifest with the marks that actions left on live. A
// restart is no edit to undo.
func KeepActions(manifest, live tree.Map) tree.Map { return keep(manifest, live, restartStamp...) }

// IsInjected reports whether a controller commonly fills the field with this name.
func IsInjected(field string) bool { return field == "caBundle" }

// IsInjectionPlaceholder reports whether v leaves an injected field to be filled:
// it is empty, or the one newline that kubebuilder writes.
func IsInjectionPlaceholder(v any) bool { return v == "" || v == "Cg==" }

// IsNullFromGenerators reports whether a null in this field means nothing: Go's
// encoding writes one into every template.
func IsNullFromGenerators(field string) bool { return field == "creationTimestamp" }

// IsFreeForm reports whether a field with this name holds a chart's values. No
// schema describes those, so the server stores a null there, which deletes a default.
func IsFreeForm(field string) bool {
	return strings.HasPrefix(field, "values") || strings.HasSuffix(field, "Values")
}

// ResourceStep counts the steps of a path into resources.limits.* or
// resources.requests.*, where any kind keeps quantities.
type ResourceStep uint8

const (
	inResources ResourceStep = iota + 1
	inResourceList
	// AtResourceQuantity is the last step.
	AtResourceQuantity
)

// Field takes the next step.
func (s ResourceStep) Field(key string) ResourceStep {
	switch {
	case s == inResourceList:
		return AtResourceQuantity
	case s == inResources && (key == "limits" || key == "requests"):
		return inResourceList
	case key == "resources":
		return inResources
	}
	return 0
}
