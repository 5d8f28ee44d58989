// Package health says whether a Kubernetes object is healthy, from the object
// alone: it uses no cluster, no clock and no scripting engine.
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
		return verdict(Missing, "NotFound", "the object does not exist")
	}
	return read(obj).assess(obj, custom)
}

func (o *object) assess(obj *unstructured.Unstructured, custom []Func) Result {
	result, basis := o.judge(obj, custom)
	result.Basis = basis
	result.ResourceVersion = o.resourceVersion
	result.Reason = oneLine(result.Reason, maxReason)
	result.Message = oneLine(result.Message, maxMessage)
	return result
}

// object is what every layer needs of the object being judged.
type object struct {
	root                 fields.Map
	fault                fields.Fault
	group, version, kind string
	resourceVersion      string
	generation           int64
	deleting             bool
}

func read(obj *unstructured.Unstructured) *object {
	o := &object{}
	o.root = fields.Root(obj.Object, &o.fault)
	o.kind = o.root.String("kind")
	o.version = o.root.String("apiVersion")
	if group, version, ok := strings.Cut(o.version, "/"); ok {
		o.group, o.version = group, version
	}
	metadata := o.root.Map("metadata")
	o.resourceVersion = metadata.Text("resourceVersion")
	o.generation = metadata.Int("generation")
	o.deleting = !fields.Empty(metadata.Get("deletionTimestamp"))
	return o
}

func (o *object) judge(obj *unstructured.Unstructured, custom []Func) (Result, Basis) {
	switch {
	case o.fault != "":
		return o.checked(Result{}), BasisMetadata
	case o.kind == "":
		return verdict(Unknown, "Malformed", "the object has no kind"), BasisMetadata
	case o.deleting:
		return deletion(o), BasisMetadata
	}
	for _, judge := range custom {
		if result, ok := callCustom(judge, obj); ok {
			return result, BasisCustom
		}
	}
	if o.isSecret() {
		return Result{Status: None}, ""
	}
	if judge := findCode(builtinKinds[:], o); judge != nil {
		return o.checked(judge(o)), BasisBuiltin
	}
	if result, ok := knownKind(o); ok {
		return o.checked(result), BasisRule
	}
	if result := o.checked(generic(o)); result.Status != None {
		return result, BasisGeneric
	}
	return Result{Status: None}, ""
}

// checked replaces a verdict that rests on a field of the wrong shape.
func (o *object) checked(result Result) Result {
	if o.fault != "" {
		return verdict(Unknown, "Malformed", string(o.fault))
	}
	return result
}

func (o *object) isSecret() bool { return o.group == "" && o.kind == "Secret" }

// annotation returns "" for one that is absent or not a scalar.
func (o *object) annotation(name string) string {
	return o.root.Map("metadata").Map("annotations").Text(name)
}

func deletion(o *object) Result {
	var names []string
	finalizers, _ := o.root.Map("metadata").Get("finalizers").([]any)
	for _, finalizer := range finalizers {
		if name, ok := fields.Plain(finalizer).(string); ok {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return verdict(Progressing, "Terminating", "being deleted")
	}
	return verdict(Progressing, "Terminating", "being deleted; waiting for finalizers: "+strings.Join(names, ", "))
}

func callCustom(judge Func, obj *unstructured.Unstructured) (result Result, ok bool) {
	if judge == nil {
		return Result{}, false
	}
	defer func() {
		// Only the type is shown: the value may quote a Secret.
		if cause := recover(); cause != nil {
			result, ok = verdict(Unknown, "CustomFuncFailed", fmt.Sprintf("a custom health function panicked with a %T", cause)), true
		}
	}()
	result, ok = judge(obj)
	if ok && !result.Status.valid() {
		result = verdict(Unknown, "CustomFuncFailed", "a custom health function returned a status that is not a verdict")
	}
	return result, ok
}
