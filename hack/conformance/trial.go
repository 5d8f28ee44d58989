package main

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// exchange is one deploy and the server's answer. It holds nothing of livediff's,
// so a saved one can be judged again.
type exchange struct {
	ID       string `json:"id"`
	Workflow string `json:"way"`
	Kind     string `json:"kind"`
	Story    string `json:"story"`
	// Problem is for the reader of a saved disagreement.
	Problem string `json:"problem,omitempty"`

	Desired  object   `json:"desired"`
	Live     object   `json:"live,omitempty"` // nil for a create
	Releases []object `json:"releases,omitempty"`
	// The server answers with one of these.
	Stored  object               `json:"stored,omitempty"`
	Refusal []metav1.StatusCause `json:"refusal,omitempty"`
	// Sync takes the place of all those in the workflow argocd.
	Sync *syncRecord `json:"sync,omitempty"`
}

// trial is an exchange with what the judge must know of it.
type trial struct {
	exchange
	*subject
	workflow *workflow
}

// subject is a kind as one server knows it.
type subject struct {
	root   *shape
	custom bool
	minor  int // the server's release
	gates  map[string]bool
	// unchecked lists the refusals that livediff does not claim to foresee.
	unchecked []unchecked
}

const lastAppliedKey = "kubectl.kubernetes.io/last-applied-configuration"

var lastApplied = path{"metadata", "annotations", lastAppliedKey}

// content returns a copy of obj without status, and without what the server and
// kubectl write of their own accord.
func (s *subject) content(obj object) object {
	obj = clone(obj)
	for _, at := range []path{
		{"status"}, {"metadata", "managedFields"}, {"metadata", "resourceVersion"}, {"metadata", "generation"},
		{"metadata", "selfLink"}, lastApplied, {"metadata", "annotations", "deprecated.daemonset.template.generation"},
	} {
		remove(obj, at)
	}
	if len(get[object](obj, "metadata", "annotations")) == 0 {
		remove(obj, path{"metadata", "annotations"})
	}
	if !s.custom {
		s.root.dropNulls(obj)
	}
	return obj
}

// shapeAt returns a nil shape for an undeclared place, and a nil field unless
// the last step is one.
func (s *subject) shapeAt(at path) (found *shape, f *field) {
	found = s.root
	for _, step := range at {
		key, _ := step.(string)
		f = found.fields[key]
		if found = found.child(step); found == nil {
			return nil, nil
		}
	}
	return found, f
}

// verdict holds one agreement, one disagreement, or each cause that was needed.
type verdict []finding

func (v verdict) class() class { return v[0].class }

// finding says where and how two answers differ.
type finding struct {
	outcome
	at     path
	detail string
}

type outcome struct {
	class class
	name  string
	// ceiling is the percentage of cases that a cause may explain. See allowance.
	ceiling float64
}

type class string

const (
	agreed    class = "agreed"
	explained class = "explained"
	disagreed class = "DISAGREED"
)

func agreement(name string) outcome              { return outcome{class: agreed, name: name} }
func fault(name string) outcome                  { return outcome{class: disagreed, name: name} }
func cause(ceiling float64, name string) outcome { return outcome{explained, name, ceiling} }
