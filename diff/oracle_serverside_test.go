package diff_test

import (
	"testing"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/merge"
	"sigs.k8s.io/structured-merge-diff/v6/typed"

	"github.com/livediff/livediff/diff"
)

// oracleTypes describes the templates of Deployment and Widget to structured-merge-diff.
var oracleTypes = must(typed.NewParser(`types:
- {name: scalar, scalar: untyped}
- {name: values, map: {elementType: {namedType: scalar}}}
- {name: atomicValues, map: {elementType: {namedType: scalar}, elementRelationship: atomic}}
- {name: set, list: {elementType: {namedType: scalar}, elementRelationship: associative}}
- name: atomic
  scalar: untyped
  list: {elementType: {namedType: atomic}, elementRelationship: atomic}
  map: {elementType: {namedType: atomic}, elementRelationship: atomic}
- name: meta
  map:
    elementType: {namedType: atomic}
    fields: [{name: labels, type: {namedType: values}}, {name: annotations, type: {namedType: values}}, {name: finalizers, type: {namedType: set}}]
- name: example.com/v1 Widget
  map:
    elementType: {namedType: scalar}
    fields:
    - {name: metadata, type: {namedType: meta}}
    - name: spec
      type:
        map:
          elementType: {namedType: atomic}
          fields:
          - {name: tags, type: {namedType: set}}
          - {name: settings, type: {namedType: values}}
          - {name: selector, type: {namedType: atomicValues}}
          - {name: limits, type: {namedType: values}}
          - name: steps
            type: {list: {elementRelationship: associative, keys: [name], elementType: {map: {elementType: {namedType: scalar}, fields: [{name: needs, type: {namedType: set}}]}}}}
          - name: ports
            type: {list: {elementRelationship: associative, keys: [port, protocol], elementType: {namedType: port}}}
- {name: port, map: {elementType: {namedType: scalar}, fields: [{name: protocol, type: {namedType: scalar}, default: TCP}]}}
- name: apps/v1 Deployment
  map:
    elementType: {namedType: scalar}
    fields:
    - {name: metadata, type: {namedType: meta}}
    - name: spec
      type:
        map:
          elementType: {namedType: atomic}
          fields:
          - {name: strategy, type: {map: {elementType: {namedType: scalar}, fields: [{name: rollingUpdate, type: {namedType: values}}]}}}
          - {name: template, type: {map: {fields: [{name: metadata, type: {namedType: meta}}, {name: spec, type: {namedType: pod}}]}}}
- name: pod
  map:
    elementType: {namedType: atomic}
    fields:
    - {name: containers, type: {list: {elementRelationship: associative, keys: [name], elementType: {namedType: container}}}}
    - {name: volumes, type: {list: {elementRelationship: associative, keys: [name], elementType: {namedType: volume}}}}
- {name: volume, map: {elementType: {namedType: scalar}, fields: [{name: emptyDir, type: {namedType: values}}, {name: secret, type: {namedType: values}}]}}
- name: container
  map:
    elementType: {namedType: atomic}
    fields:
    - {name: env, type: {list: {elementRelationship: associative, keys: [name], elementType: {namedType: values}}}}
    - {name: ports, type: {list: {elementRelationship: associative, keys: [containerPort, protocol], elementType: {namedType: port}}}}
    - {name: resources, type: {map: {fields: [{name: limits, type: {namedType: values}}]}}}
`))

type oneVersion struct{}

func (oneVersion) Convert(v *typed.TypedValue, _ fieldpath.APIVersion) (*typed.TypedValue, error) {
	return v, nil
}

func (oneVersion) IsMissingVersionError(error) bool { return false }

// oracle is an object under structured-merge-diff's management.
type oracle struct {
	kind     string
	content  *object
	managers fieldpath.ManagedFields
}

// write applies obj as manager or, for kubectl-edit, updates to it.
func (o *oracle) write(manager string, obj *object) {
	updater := (&merge.UpdaterBuilder{Converter: oneVersion{}, ReturnInputOnNoop: true}).BuildUpdater()
	typedOf := func(obj *object) *typed.TypedValue {
		return must(oracleTypes.Type(o.kind).FromUnstructured(clone(obj).Object))
	}
	var next *typed.TypedValue
	var err error
	if manager == "kubectl-edit" {
		next, o.managers, err = updater.Update(typedOf(o.content), typedOf(stored(obj)), "v1", o.managers, manager)
	} else {
		next, o.managers, err = updater.Apply(typedOf(o.content), typedOf(obj), "v1", o.managers, manager, true)
	}
	o.content = stored(&object{Object: must(next, err).AsValue().Unstructured().(fields)})
}

// bookkeeping is what the server strips from every field set.
var bookkeeping = fieldpath.NewSet(fieldpath.MakePathOrDie("apiVersion"), fieldpath.MakePathOrDie("kind"),
	fieldpath.MakePathOrDie("metadata"), fieldpath.MakePathOrDie("metadata", "name"))

func (o *oracle) live() *object {
	var lines []string
	for _, name := range sortedKeys(o.managers) {
		operation := " Update "
		if o.managers[name].Applied() {
			operation = " Apply "
		}
		lines = append(lines, name+operation+string(must(o.managers[name].Set().Difference(bookkeeping).ToJSON())))
	}
	return withManagers(clone(o.content), lines...)
}

// history returns an object that kubectl created and several managers wrote to.
func (g generator) history(kind string) *oracle {
	o := &oracle{kind: kind, content: build(kind, ""), managers: fieldpath.ManagedFields{}}
	o.write("kubectl", g.object(kind))
	for range g.IntN(4) {
		switch manager := pick(g, "kubectl", "operator", "kubectl-edit"); manager {
		case "kubectl-edit":
			o.write(manager, pick(g, g.edit(o.content), g.object(kind)))
		default:
			o.write(manager, g.object(kind))
		}
	}
	return o
}

func TestServerSideAgreesWithStructuredMergeDiff(t *testing.T) {
	forSeeds(t, func(t *testing.T, g generator) {
		o := g.history(pick(g, deployment, widget))
		desired, live := g.object(o.kind), o.live()
		result := mustCompare(t, diff.Options{Mode: diff.ServerSide, FieldManager: "kubectl", NoRecommended: true}, desired, live)
		o.write("kubectl", desired)
		expectSameObject(t, o.content, result, desired, live)
	})
}

func expectSameObject(t *testing.T, want *object, result *diff.Result, desired, live *object) {
	t.Helper()
	got := stored(must(result.Predicted()))
	if places := naiveDiff("/", stored(want).Object, got.Object); places != nil {
		t.Errorf("the prediction is wrong at %q\n%s\nwant: %s\ngot: %s", places, showPair(desired, live), toJSON(stored(want)), toJSON(got))
	}
}
