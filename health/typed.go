package health

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/livediff/livediff/internal/typed"
)

// AssessTyped is [Assess] for an object such as *appsv1.Deployment. A nil pointer is Missing.
//
// Typed clients leave apiVersion and kind empty. They are filled in for Kubernetes' own types, and
// for those that scheme knows; it may be nil. An object whose kind stays unknown, or that cannot
// be converted, is Unknown, and the message says why.
func AssessTyped(obj runtime.Object, scheme runtime.ObjectTyper, custom ...Func) Result {
	converted, failure := convert(obj, scheme)
	if failure != nil {
		return *failure
	}
	return Assess(converted, custom...)
}

// AssessAllTyped is [AssessAll] for typed objects, which it reads as [AssessTyped] does.
func AssessAllTyped(objects []runtime.Object, scheme runtime.ObjectTyper, custom ...Func) []*Assessment {
	converted, failures := make([]*unstructured.Unstructured, len(objects)), make([]*Result, len(objects))
	for i, obj := range objects {
		converted[i], failures[i] = convert(obj, scheme)
	}
	assessments := AssessAll(converted, custom...)
	for i, failure := range failures {
		if failure != nil {
			assessments[i].Result = *failure
		}
	}
	return assessments
}

func convert(obj runtime.Object, scheme runtime.ObjectTyper) (converted *unstructured.Unstructured, failure *Result) {
	converted, err := typed.Convert(obj, scheme)
	_, isUnstructured := obj.(*unstructured.Unstructured)
	var message string
	switch {
	case err != nil:
		message = err.Error()
	case converted != nil && !isUnstructured && !typed.HasKind(converted):
		message = "the " + typed.Name(obj) + " has no apiVersion and kind: set its TypeMeta, or pass a scheme that knows its type"
	default:
		return converted, nil
	}
	return nil, &Result{Status: Unknown, Reason: "Malformed", Message: oneLine(message, maxMessage), Basis: BasisMetadata}
}
