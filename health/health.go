// Package health says whether a Kubernetes object is healthy, from the object
// alone: it uses no cluster, no clock and no scripting engine.
//
//	result := health.Assess(deployment)
//	fmt.Printf("%s (%s: %s)\n", result.Status, result.Reason, result.Message)
//
// [Assess] judges one object, [AssessAll] finds the causes within a set, and
// [Worst] totals verdicts. To teach it a kind, pass a [Func], written in Go or
// read from YAML by [ParseRules].
package health

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/generic"
	"github.com/livediff/livediff/health/internal/kinds"
	"github.com/livediff/livediff/health/internal/verdict"
)

// Func judges the objects that it knows, and returns false for the rest. It
// must not modify obj, nor put a Secret's data in its Result. Assess fills in
// Basis and ResourceVersion.
type Func func(obj *unstructured.Unstructured) (Result, bool)

// Assess judges obj. The first of these that applies decides:
//
//  1. A nil obj is Missing.
//  2. An object that is being deleted is Progressing.
//  3. The custom functions, in order. One that panics gives Unknown.
//  4. The code for Kubernetes' own kinds, in every API version.
//  5. The embedded rules for well-known custom kinds.
//  6. A generic reader of conditions, phases, suspend flags and replica counts.
//  7. Otherwise the verdict is None.
//
// A status that describes an older generation is never Healthy, unless a
// custom function written in Go says so. A status of the wrong shape is
// Unknown, with the cause in the message.
//
// Assess does not modify obj, and is safe for concurrent use.
func Assess(obj *unstructured.Unstructured, custom ...Func) Result {
	if obj == nil {
		return newResult(Missing, "NotFound", "the object does not exist")
	}
	return assess(fields.Read(obj.Object), obj, custom)
}

func assess(o *fields.Object, obj *unstructured.Unstructured, custom []Func) Result {
	result, basis := judge(o, obj, custom)
	result.Basis = basis
	result.ResourceVersion = o.ResourceVersion
	result.Reason = oneLine(result.Reason, maxReason)
	// A long message is cut before its caveat.
	if message, ok := strings.CutSuffix(result.Message, generic.MayPredate); ok {
		result.Message = oneLine(message, maxMessage-len(generic.MayPredate)) + generic.MayPredate
	}
	result.Message = oneLine(result.Message, maxMessage)
	return result
}

func judge(o *fields.Object, obj *unstructured.Unstructured, custom []Func) (Result, Basis) {
	switch {
	case o.Fault != "":
		return checked(o, verdict.Result{}), BasisMetadata
	case o.Kind == "":
		return newResult(Unknown, "Malformed", "the object has no kind"), BasisMetadata
	case o.Deleting:
		return newResult(Progressing, "Terminating", deletion(o)), BasisMetadata
	}
	for _, judge := range custom {
		if result, ok := callCustom(judge, obj); ok {
			return result, BasisCustom
		}
	}
	if o.IsSecret() {
		return Result{Status: None}, ""
	}
	if judge := kinds.Builtin.Find(o); judge != nil {
		return checked(o, judge(o)), BasisBuiltin
	}
	if kinds.IsConfiguration(o) {
		return Result{Status: None}, ""
	}
	if result, ok := knownKind(o); ok {
		return checked(o, generic.WithDetail(o, result)), BasisRule
	}
	if result := checked(o, generic.WithDetail(o, generic.Judge(o))); result.Status != None {
		return result, BasisGeneric
	}
	return Result{Status: None}, ""
}

// checked replaces a verdict that rests on a field of the wrong shape.
func checked(o *fields.Object, result verdict.Result) Result {
	if o.Fault != "" {
		return newResult(Unknown, "Malformed", string(o.Fault))
	}
	return newResult(Status(result.Status), result.Reason, result.Message)
}

// deletion says what a deletion waits for.
func deletion(o *fields.Object) string {
	message := "being deleted"
	if names := o.Finalizers(); len(names) > 0 {
		message += "; waiting for finalizers: " + strings.Join(names, ", ")
	}
	if o.IsSecret() {
		return message
	}
	obstacle := generic.DeletionObstacle(o)
	if o.Is("", "Namespace") {
		obstacle = kinds.NamespaceObstacles(o)
	}
	return strings.TrimSuffix(message+"; "+obstacle, "; ")
}

func callCustom(judge Func, obj *unstructured.Unstructured) (result Result, ok bool) {
	if judge == nil {
		return Result{}, false
	}
	defer func() {
		// Only the type is shown: the value may quote a Secret.
		if cause := recover(); cause != nil {
			result, ok = newResult(Unknown, "CustomFuncFailed", fmt.Sprintf("a custom health function panicked with a %T", cause)), true
		}
	}()
	result, ok = judge(obj)
	if ok && !result.Status.valid() {
		result = newResult(Unknown, "CustomFuncFailed", "a custom health function returned a status that is not a verdict")
	}
	return result, ok
}
