// Package object reads the envelope of a Kubernetes object: who it is, and
// which of its parts are the server's bookkeeping rather than its content.
package object

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// ID identifies an object.
type ID struct {
	Group, Kind, Namespace, Name string
}

func (id ID) String() string {
	kind, name := cmp.Or(id.Kind, "object"), id.Name
	if id.Group != "" {
		kind += "." + id.Group
	}
	if id.Namespace != "" {
		name = id.Namespace + "/" + name
	}
	if name == "" {
		return kind
	}
	return kind + " " + name
}

// Compare orders IDs by group, kind, namespace and name.
func (id ID) Compare(other ID) int {
	return cmp.Or(strings.Compare(id.Group, other.Group), strings.Compare(id.Kind, other.Kind),
		strings.Compare(id.Namespace, other.Namespace), strings.Compare(id.Name, other.Name))
}

// Stored returns the ID under which the server stores the object: the old group
// "extensions" served the same objects as the groups that replaced it.
func (id ID) Stored() ID {
	if id.Group == "extensions" {
		switch id.Kind {
		case "Deployment", "DaemonSet", "ReplicaSet":
			id.Group = "apps"
		case "Ingress", "NetworkPolicy":
			id.Group = "networking.k8s.io"
		case "PodSecurityPolicy":
			id.Group = "policy"
		}
	}
	return id
}

// Object is an object whose envelope has been read. Its content is unchecked.
type Object struct {
	ID
	APIVersion string
	Root       tree.Map
	Metadata   tree.Map
	// Chart is nil unless the object is known to come from a Helm chart.
	Chart *ChartSource
	// Built is nil unless Root is what a deployer makes of the manifest as written.
	Built *Built
}

// Built tells of what a deployer has put into a manifest.
type Built struct {
	// SecretPaths holds the places of the values that come from a Secret, as a rule names them.
	SecretPaths []string
}

// Read reads the envelope. With an error it still returns as much of the ID as
// it found. An object that has only a generateName is named "prefix*".
func Read(root tree.Map) (Object, error) {
	obj := Object{Root: root}
	var err error
	obj.Kind = read[string](&err, root, "", "kind")
	obj.APIVersion = read[string](&err, root, "", "apiVersion")
	obj.Group, _ = SplitAPIVersion(obj.APIVersion)
	obj.Metadata = read[tree.Map](&err, root, "", "metadata")
	obj.Name = read[string](&err, obj.Metadata, "metadata", "name")
	obj.Namespace = read[string](&err, obj.Metadata, "metadata", "namespace")
	if obj.Name == "" && tree.GetString(obj.Metadata, "generateName") != "" {
		obj.Name = tree.GetString(obj.Metadata, "generateName") + "*"
	}
	switch {
	case err != nil:
		return obj, err
	case obj.Kind == "":
		return obj, fmt.Errorf("%w (an object converted from a typed struct needs its TypeMeta set)", missing("kind"))
	case obj.APIVersion == "":
		return obj, missing("apiVersion")
	case obj.Name == "":
		return obj, missing("metadata", "name")
	}
	return obj, nil
}

// EnvelopeError is a field of the envelope that is missing or of the wrong type.
type EnvelopeError struct {
	Path    paths.Path
	Missing bool
	Problem string // unless it is missing
}

func (e *EnvelopeError) Error() string {
	switch {
	case e.Missing:
		return e.Path.String() + " is required"
	case len(e.Path) == 0:
		return e.Problem
	}
	return e.Path.String() + ": " + e.Problem
}

func missing(keys ...string) error { return &EnvelopeError{Path: paths.Of(keys...), Missing: true} }

// read returns a field of parent, which is the root or what stands under the key above. It keeps the first error in failure.
func read[T any](failure *error, parent tree.Map, above, key string) T {
	v := parent[key]
	typed, ok := v.(T)
	if ok || v == nil {
		return typed
	}
	path := paths.Of(strings.Fields(above + " " + key)...)
	v, err := tree.Coerce(v)
	switch typed, ok = v.(T); {
	case *failure != nil:
	case err != nil:
		*failure = fmt.Errorf("%s: %w", path, err)
	case !ok && v != nil:
		*failure = &EnvelopeError{Path: path, Problem: fmt.Sprintf("expected %s, found %s", tree.Describe(typed), tree.Describe(v))}
	}
	return typed
}

// Labels returns the labels, or nil if they are malformed, which checking the
// content reports.
func (o Object) Labels() tree.Map { return coerced(o.Metadata["labels"]) }

// Annotations is like Labels.
func (o Object) Annotations() tree.Map { return coerced(o.Metadata["annotations"]) }

func coerced(v any) tree.Map {
	v, _ = tree.Coerce(v)
	return tree.GetMap(v)
}

// ResourceVersion returns the resourceVersion, or "".
func (o Object) ResourceVersion() string {
	switch v, _ := tree.Coerce(o.Metadata["resourceVersion"]); v := v.(type) {
	case string:
		return v
	case int64:
		return string(tree.AppendScalar(nil, v))
	}
	return ""
}

// HasGeneratedName reports whether the server names the object, and so makes a
// new one each time.
func (o Object) HasGeneratedName() bool {
	return strings.HasSuffix(o.Name, "*") && tree.GetString(o.Metadata, "name") == ""
}

// IsBareName reports whether a manifest sets no value but its object's identity.
func (o Object) IsBareName() bool {
	for key, v := range o.Root {
		if key != "apiVersion" && key != "kind" && key != "metadata" && key != "status" && !isEmpty(v) {
			return false
		}
	}
	return len(o.Labels()) == 0 && len(o.Annotations()) == 0
}

func isEmpty(v any) bool { return v == nil || (tree.IsContainer(v) && tree.IsZero(v)) }

// FromCluster reports whether a server wrote the object.
func (o Object) FromCluster() bool {
	return o.ResourceVersion() != "" || tree.GetString(o.Metadata, "uid") != "" || len(tree.GetList(o.Metadata, "managedFields")) > 0
}

// IsGenerated reports whether a controller made the object: it is a controller's
// child, or one of those that Kubernetes makes with no owner reference. exists
// tells whether another object is in the cluster.
func (o Object) IsGenerated(exists func(ID) bool) bool {
	switch (ID{Group: o.Group, Kind: o.Kind, Name: o.Name}) {
	case ID{Kind: "ServiceAccount", Name: "default"}, ID{Kind: "ConfigMap", Name: "kube-root-ca.crt"}:
		return true
	case ID{Kind: "Endpoints", Name: o.Name}:
		return o.Annotations()[LastAppliedAnnotation] == nil && exists(ID{Kind: "Service", Namespace: o.Namespace, Name: o.Name})
	}
	owners, _ := tree.Coerce(o.Metadata["ownerReferences"])
	for _, owner := range tree.GetList(owners) {
		owner, _ = tree.Coerce(owner)
		if controller, _ := tree.Coerce(tree.Get(owner, "controller")); controller == true {
			return true
		}
	}
	return false
}

// IsEvent reports whether the object is an Event of either API.
func (o Object) IsEvent() bool {
	return o.Kind == "Event" && (o.Group == "" || o.Group == "events.k8s.io")
}

// SplitAPIVersion splits "apps/v1" or "v1" into group and version.
func SplitAPIVersion(apiVersion string) (group, version string) {
	if group, version, found := strings.Cut(apiVersion, "/"); found {
		return group, version
	}
	return "", apiVersion
}
