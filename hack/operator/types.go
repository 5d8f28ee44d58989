package main

import (
	_ "embed"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"

	"github.com/livediff/livediff/diff/manifest"
)

var groupVersion = schema.GroupVersion{Group: "shop.example.com", Version: "v1"}

//go:embed crds.yaml
var crdText string

func loadTypes() (*runtime.Scheme, []*unstructured.Unstructured, error) {
	crds, err := manifest.Read("crds.yaml", strings.NewReader(crdText), manifest.Options{})
	if err != nil {
		return nil, nil, err
	}
	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(groupVersion, &Shop{}, &Backup{})
	scheme.AddKnownTypeWithName(groupVersion.WithKind("ShopList"), &list[Shop]{})
	scheme.AddKnownTypeWithName(groupVersion.WithKind("BackupList"), &list[Backup]{})
	metav1.AddToGroupVersion(scheme, groupVersion)
	return scheme, crds.Objects, clientgoscheme.AddToScheme(scheme)
}

// Shop is what a user asks for.
type Shop struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec ShopSpec `json:"spec"`
}

// ShopSpec decides all that the operator writes.
type ShopSpec struct {
	App   string `json:"app"`
	Image string `json:"image"`
	// Debug adds something of each sort to the children, to be removed when it is turned off.
	Debug bool `json:"debug,omitempty"`
}

// DeepCopyObject makes it a runtime.Object.
func (s *Shop) DeepCopyObject() runtime.Object { return &Shop{s.TypeMeta, *s.DeepCopy(), s.Spec} }

// Backup is a custom resource that the operator writes.
type Backup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec BackupSpec `json:"spec"`
}

// BackupSpec has what makes Go types awkward: Log is sent when it is empty, and Skip as null.
type BackupSpec struct {
	Targets []Target `json:"targets"`
	Skip    []string `json:"skip"`
	Log     struct {
		Level string `json:"level,omitempty"`
	} `json:"log"`
}

// Target has a default for Keep.
type Target struct {
	Name string `json:"name"`
	Keep int64  `json:"keep,omitempty"`
}

// DeepCopyObject makes it a runtime.Object.
func (b *Backup) DeepCopyObject() runtime.Object {
	return &Backup{b.TypeMeta, *b.DeepCopy(), BackupSpec{slices.Clone(b.Spec.Targets), slices.Clone(b.Spec.Skip), b.Spec.Log}}
}

type list[T any] struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`

	Items []T `json:"items"`
}

func (l *list[T]) DeepCopyObject() runtime.Object {
	out := &list[T]{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy()}
	for i := range l.Items {
		out.Items = append(out.Items, *any(any(&l.Items[i]).(runtime.Object).DeepCopyObject()).(*T))
	}
	return out
}
