package health

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

type Kiln struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Status            struct {
		Phase string `json:"phase"`
	} `json:"status"`
}

func (k *Kiln) DeepCopyObject() runtime.Object { return &Kiln{k.TypeMeta, *k.DeepCopy(), k.Status} }

func TestTypedObjects(t *testing.T) {
	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(schema.GroupVersion{Group: "example.com", Version: "v1"}, &Kiln{})
	owner := &Kiln{ObjectMeta: metav1.ObjectMeta{Name: "a"}}
	failed := &Kiln{ObjectMeta: metav1.ObjectMeta{Name: "b", OwnerReferences: []metav1.OwnerReference{{Kind: "Kiln", Name: "a"}}}}
	failed.Status.Phase = "Failed"
	if got := AssessTyped(failed, scheme); got.Status != Degraded || failed.Kind != "" {
		t.Errorf("got %+v, and the input's kind is %q", got, failed.Kind)
	}
	if got := AssessTyped(failed, nil); got.Status != Unknown || !strings.Contains(got.Message, "pass a scheme") {
		t.Errorf("with no way to know the kind: %+v", got)
	}
	all := AssessAllTyped([]runtime.Object{owner, failed, (*Kiln)(nil), nil}, scheme)
	if all[0].Strict().Status != Degraded || all[2].Result.Status != Missing || all[3].Result.Status != Missing {
		t.Errorf("got %v, %v and %v", all[0].Strict(), all[2].Result, all[3].Result)
	}
	if got := AssessAllTyped([]runtime.Object{owner}, nil)[0].Result; got.Status != Unknown {
		t.Errorf("in a set, with no way to know the kind: %+v", got)
	}
}
