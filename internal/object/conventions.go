package object

import "strings"

// This file holds what a field's name means in any kind, custom ones included.

// IsInjected reports whether a controller commonly fills the field with this name.
func IsInjected(field string) bool { return field == "caBundle" }

// IsInjectionPlaceholder reports whether v leaves an injected field to be filled:
// it is empty, or the one newline that kubebuilder writes.
func IsInjectionPlaceholder(v any) bool { return v == "" || v == "Cg==" }

// IsNullFromGenerators reports whether a null in this field means nothing: Go's
// encoding writes one into every template.
func IsNullFromGenerators(field string) bool { return field == "creationTimestamp" }

// IsFreeForm reports whether a field of this name holds Helm values. They have no
// schema, so the server keeps a null there, and Helm reads it as "unset the default".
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
