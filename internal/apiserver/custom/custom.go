// Package custom says why the API server would refuse a custom resource: for
// its CRD's OpenAPI constraints, or for its CEL rules.
//
// It links no CEL. The caller brings a Compiler, or the rules go unchecked.
package custom

import (
	"fmt"
	"math"
	"slices"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/openapi"
	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Reasons beyond those of package validate.
const (
	Immutable validate.Reason = "immutable"
	WrongType validate.Reason = "wrong-type"
)

// Request is one create or update.
type Request struct {
	// Object is what the server would store, in canonical form, with its status.
	Object tree.Map
	// Old is what the server holds, or nil for a create.
	Old  tree.Map
	Kind *catalog.Custom
	// CEL may be nil.
	CEL *CEL
	// Quotable reports whether a message may hold the values at and below a path.
	Quotable func(paths.Path) bool
}

// Unchecked is a constraint that could not be judged.
type Unchecked struct {
	Path    paths.Path
	Message string
}

// Verdict holds the refusals, and the constraints that went unchecked.
type Verdict struct {
	Refusals  []validate.Refusal
	Unchecked []Unchecked
}

// Object validates a request. Like the server's ratcheting, it accepts an invalid value
// that the update leaves unchanged.
func Object(request Request) Verdict {
	if request.Old != nil && tree.Equal(request.Object, request.Old) {
		return Verdict{}
	}
	w := &walker{Request: request}
	w.replicas()
	if request.Kind.Schema == nil {
		return w.Verdict
	}
	schema, err := request.Kind.Schema()
	if err != nil {
		w.skip(nil, "the CRD's schema cannot be read: "+err.Error())
		return w.Verdict
	}
	root := place{value: withGeneratedName(request.Object), schema: schema}
	if request.Old != nil {
		root.old = request.Old
	}
	w.walk(root, schema)
	if request.Old != nil && hasDuplicate(w.Refusals) && hasDuplicate(violations(request.Old, schema)) {
		// The server checks no list of an object that already has a duplicate.
		w.Refusals = slices.DeleteFunc(w.Refusals, isDuplicate)
	}
	if !slices.ContainsFunc(w.Refusals, blocksRules) {
		w.evaluateRules()
	}
	return w.Verdict
}

// Violations checks a value alone against the OpenAPI constraints of a schema.
func Violations(value any, schema tree.Map) []validate.Refusal {
	return violations(value, openapi.Read(schema))
}

func violations(value any, schema *openapi.Schema) []validate.Refusal {
	var w walker
	if schema != nil {
		w.walk(place{value: value}, schema)
	}
	return w.Refusals
}

func isDuplicate(r validate.Refusal) bool { return r.Reason == validate.Duplicate }
func hasDuplicate(refusals []validate.Refusal) bool {
	return slices.ContainsFunc(refusals, isDuplicate)
}

// blocksRules reports whether a refusal makes the server skip the CEL rules.
func blocksRules(r validate.Refusal) bool {
	return r.Reason != validate.Invalid && r.Reason != validate.Duplicate
}

// withGeneratedName names an object as the server does before it validates.
func withGeneratedName(object tree.Map) tree.Map {
	prefix := tree.GetString(object, "metadata", "generateName")
	if prefix == "" || tree.GetString(object, "metadata", "name") != "" {
		return object
	}
	return tree.With(object, strategy.GeneratedName(prefix), "metadata", "name")
}

func (w *walker) replicas() {
	keys := w.Kind.Replicas
	v := tree.Get(w.Object, keys...)
	if keys == nil || v == nil || tree.IsPlaceholder(v) || tree.Equal(v, tree.Get(w.Old, keys...)) {
		return
	}
	if count, ok := v.(int64); !ok || count < 0 || count > math.MaxInt32 {
		w.refuseAt(paths.Of(keys...), validate.Invalid, fmt.Sprintf("a count of replicas must be an integer from 0 to %d", math.MaxInt32))
	}
}

// place is a value in the object.
type place struct {
	value any
	// old is the value that the server pairs with it, or nil.
	old any
	// held says that the value is unchanged, so ratcheting applies.
	held bool
	// schema gives the value its type. A branch of allOf or anyOf gives none.
	schema *openapi.Schema
}
