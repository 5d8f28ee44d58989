package main

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

// These stand in for the types of k8s.io/api, which a real controller imports.
// Like those, they convert to more than was set: creationTimestamp: null,
// strategy: {} and status: {}. None of that is a difference.

func newScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(schema.GroupVersion{Group: "apps", Version: "v1"}, &Deployment{})
	return scheme
}

// Deployment is named for its kind, as a Scheme requires.
type Deployment struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   deploymentSpec `json:"spec"`
	Status struct{}       `json:"status"`
}

// DeepCopyObject makes it a runtime.Object.
func (d *Deployment) DeepCopyObject() runtime.Object {
	out := &Deployment{}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(d)
	utilruntime.Must(err)
	utilruntime.Must(runtime.DefaultUnstructuredConverter.FromUnstructured(fields, out))
	return out
}

type deploymentSpec struct {
	Replicas *int32                `json:"replicas,omitempty"`
	Selector *metav1.LabelSelector `json:"selector"`
	Template podTemplate           `json:"template"`
	Strategy struct{}              `json:"strategy"`
}

type podTemplate struct {
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec podSpec `json:"spec"`
}

type podSpec struct {
	Containers []container `json:"containers"`
}

type container struct {
	Name      string    `json:"name"`
	Image     string    `json:"image,omitempty"`
	Args      []string  `json:"args,omitempty"`
	Resources resources `json:"resources"`
}

type resources struct {
	Requests map[string]resource.Quantity `json:"requests,omitempty"`
}
