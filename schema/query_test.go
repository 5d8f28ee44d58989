package schema_test

import (
	"errors"
	"fmt"
	"log"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/livediff/livediff/schema"
)

func Example() {
	kind, err := schema.Builtin().Kind("batch/v1beta1", "CronJob")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", kind)
	// Output: {Namespaced:true Since:15 RemovedIn:25 Successor:batch/v1}
}

func ExampleSet_Field() {
	for _, path := range []string{".spec.ports", ".spec.ports[*].protocol", ".spec.clusterIP", ".spec.port"} {
		if field, err := schema.Builtin().Field("v1", "Service", path); errors.Is(err, schema.ErrUnknown) {
			fmt.Println(err)
		} else {
			fmt.Printf("%+v\n", field)
		}
	}
	// Output:
	// {Type:array Default:<nil> ListKeys:[port protocol] Immutable:false}
	// {Type:string Default:TCP ListKeys:[] Immutable:false}
	// {Type:string Default:<nil> ListKeys:[] Immutable:true}
	// .spec.port of v1 Service is not in the schema
}

func TestFieldKnowsWhatIsImmutable(t *testing.T) {
	for _, c := range []struct {
		apiVersion, kind   string
		immutable, mutable []string
	}{
		{"apps/v1", "Deployment", []string{".spec.selector", `.spec.selector.matchLabels["a.io/b"]`}, []string{".spec", ".spec.replicas", ".spec.template", ".metadata.labels"}},
		{"apps/v1", "StatefulSet", []string{".spec.serviceName", "/spec/volumeClaimTemplates/0/spec/resources"}, []string{".spec.updateStrategy"}},
		{"batch/v1", "Job", []string{".spec.template.spec.containers[*].image", ".spec.completionMode"}, []string{".spec.parallelism", ".spec.suspend"}},
		{"v1", "Pod", []string{`.spec.containers[name="app"].env`, ".spec.nodeName"}, []string{`.spec.containers[name="app"].image`}},
		{"v1", "PersistentVolumeClaim", []string{".spec.storageClassName", ".spec.accessModes"}, []string{".spec.resources.requests.storage"}},
		{"v1", "Secret", []string{".type"}, []string{".data.key"}},
		{"rbac.authorization.k8s.io/v1", "RoleBinding", []string{".roleRef.name"}, []string{".subjects"}},
	} {
		for want, list := range map[bool][]string{true: c.immutable, false: c.mutable} {
			for _, path := range list {
				if field, err := schema.Builtin().Field(c.apiVersion, c.kind, path); err != nil || field.Immutable != want {
					t.Errorf("%s %s: got %+v, %v; want Immutable %t", c.kind, path, field, err, want)
				}
			}
		}
	}
}

func TestACustomKindAnswersFromItsCRD(t *testing.T) {
	crd := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: zones.example.com}
spec:
  group: example.com
  names: {kind: Zone, plural: zones}
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-validations: [{rule: self == oldSelf}]
            properties:
              ttl: {type: integer, default: 60}
`), crd); err != nil {
		t.Fatal(err)
	}
	set, err := schema.Builtin().WithCRDs(crd)
	if err != nil {
		t.Fatal(err)
	}
	if kind, err := set.Kind("example.com/v1", "Zone"); err != nil || kind != (schema.Kind{}) {
		t.Errorf("got %+v, %v; want a cluster-scoped kind of no release", kind, err)
	}
	field, err := set.Field("example.com/v1", "Zone", ".spec.ttl")
	if d := cmp.Diff(schema.Field{Type: "integer", Default: int64(60), Immutable: true}, field); d != "" || err != nil {
		t.Errorf("error %v (-want +got):\n%s", err, d)
	}
	if !slices.Contains(set.Kinds(), metav1.TypeMeta{APIVersion: "example.com/v1", Kind: "Zone"}) {
		t.Error("Kinds lacks it")
	}
	if _, err := set.Kind("example.com/v2", "Zone"); !errors.Is(err, schema.ErrUnknown) {
		t.Errorf("a version that the CRD lacks: got %v", err)
	}
	for _, path := range []string{"spec", ".spec..ttl"} {
		if _, err := set.Field("example.com/v1", "Zone", path); err == nil || errors.Is(err, schema.ErrUnknown) {
			t.Errorf("%s: a malformed path is no unknown field: got %v", path, err)
		}
	}
}

func ExampleSet_Kinds() {
	for _, kind := range schema.Builtin().Kinds() {
		if kind.Kind == "CronJob" {
			fmt.Println(kind.APIVersion)
		}
	}
	// Output:
	// batch/v1
	// batch/v1beta1
	// batch/v2alpha1
}

func ExampleSet_Fields() {
	fields, err := schema.Builtin().Fields("v1", "Service", ".spec.ports[*]")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(slices.Sorted(maps.Keys(fields)), fields["targetPort"].Type)
	// Output: [appProtocol name nodePort port protocol targetPort] int-or-string
}

func TestStatusHasItsFields(t *testing.T) {
	for path, want := range map[string]schema.Field{
		".status":                                           {Type: "object"},
		".status.conditions":                                {Type: "array", ListKeys: []string{"type"}},
		".status.containerStatuses[*].ready":                {Type: "boolean"},
		".status.conditions[*].lastProbeTime":               {Type: "time"},
		".status.containerStatuses[*].resources.limits.cpu": {Type: "quantity"},
	} {
		got, err := schema.Builtin().Field("v1", "Pod", path)
		if d := cmp.Diff(want, got); d != "" || err != nil {
			t.Errorf("%s: error %v (-want +got):\n%s", path, err, d)
		}
	}
	for _, apiVersion := range []string{"apps/v1", "apps/v1beta1"} {
		if _, err := schema.Builtin().Field(apiVersion, "Deployment", ".status.nonsense"); !errors.Is(err, schema.ErrUnknown) {
			t.Errorf("%s: got %v", apiVersion, err)
		}
	}
}

func TestFieldsAgreeWithField(t *testing.T) {
	set := schema.Builtin()
	for _, kind := range set.Kinds() {
		for _, path := range []string{"", ".metadata", ".spec", ".status"} {
			fields, err := set.Fields(kind.APIVersion, kind.Kind, path)
			if err != nil && (path == "" || !errors.Is(err, schema.ErrUnknown)) {
				t.Errorf("%v %s: %v", kind, path, err)
			}
			if path == ".metadata" && (!fields["name"].Immutable || !fields["namespace"].Immutable) {
				t.Errorf("%v can be renamed", kind)
			}
			for name, want := range fields {
				if got, err := set.Field(kind.APIVersion, kind.Kind, path+"."+name); err != nil || !cmp.Equal(want, got) {
					t.Errorf("%v %s.%s: %+v and %+v, %v", kind, path, name, want, got, err)
				}
			}
		}
	}
}
