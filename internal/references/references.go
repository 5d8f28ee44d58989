// Package references knows which other objects an object names, and which it will cause to
// be created. It reads one object at a time and never says whether a target exists.
//
// A field of the wrong type reads as absent: validation reports it.
package references

import (
	"slices"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Reference is one place where an object names another, or a key in another.
type Reference struct {
	// ID is the target. Its namespace is empty for a kind that is known to be cluster-scoped.
	object.ID
	// AnyGroup says that the reference does not give the group, so Group is only the likeliest.
	AnyGroup bool
	// Port is the name or number of a backend's port, or "".
	Port string
	// Key is the key that is read from a Secret or ConfigMap, or "" for the whole object.
	Key string
	// Optional says that the referrer works without the target, or without the key.
	Optional bool
	Use      Use
	// Container names the container that reads it or, for a volume, the first that mounts it.
	Container string
	// Path leads to the field with the target's name, and KeyPath to the one with Key.
	Path, KeyPath paths.Path
}

// Use says what a target is used for.
type Use string

// The uses in a Pod's spec.
const (
	Env            Use = "env"
	EnvFrom        Use = "envFrom"
	Volume         Use = "volume"
	PullSecret     Use = "imagePullSecret"
	ServiceAccount Use = "serviceAccount"
	PriorityClass  Use = "priorityClass"
	RuntimeClass   Use = "runtimeClass"
	ResourceClaim  Use = "resourceClaim"
)

// The uses in other objects.
const (
	Backend   Use = "backend"   // Requests are sent to it.
	DependsOn Use = "dependsOn" // It must be ready first.
	Deployed  Use = "deployed"  // The referrer deploys it.
	Deployer  Use = "deployer"  // It deploys the referrer.
	Needed    Use = "needed"    // Any other: a source, an issuer, a store, a target.
)

// node is a value in an object, with the way to it. Most nodes hold no reference, so the
// path is built only on request.
type node struct {
	value  any
	parent *node
	key    string
	index  int // of a list's item, where key is empty
}

func (n *node) field(keys ...string) *node {
	for _, key := range keys {
		value := tree.Get(n.value, key)
		if value == nil {
			return absent
		}
		n = &node{value: plain(value), parent: n, key: key}
	}
	return n
}

// plain converts a value that was built by hand, such as a []map[string]any.
func plain(value any) any {
	if converted, err := tree.Coerce(value); err == nil {
		return converted
	}
	return nil
}

// absent is any field that is not there. It is never modified.
var absent = &node{}

func (n *node) text() string { return tree.GetString(n.value) }

func (n *node) items() []*node {
	list := tree.GetList(n.value)
	items := make([]*node, len(list))
	for i, value := range list {
		items[i] = &node{value: plain(value), parent: n, index: i}
	}
	return items
}

// each returns what is under keys, where "*" stands for each item of a list.
func (n *node) each(keys ...string) []*node {
	i := slices.Index(keys, "*")
	if i < 0 {
		if n = n.field(keys...); n == absent {
			return nil
		}
		return []*node{n}
	}
	var found []*node
	for _, item := range n.field(keys[:i]...).items() {
		found = append(found, item.each(keys[i+1:]...)...)
	}
	return found
}

// keyedByName are the lists whose items a report names by their name.
var keyedByName = []string{"containers", "initContainers", "ephemeralContainers", "env", "volumes", "imagePullSecrets", "resourceClaims"}

func (n *node) path() paths.Path {
	var path paths.Path
	for ; n.parent != nil; n = n.parent {
		step := paths.Field(n.key)
		if n.key == "" {
			step = paths.Item(n.index)
			if name := tree.GetString(n.value, "name"); name != "" && slices.Contains(keyedByName, n.parent.key) {
				step.Filter = []paths.Term{{Key: "name", Value: name}}
			}
		}
		path = append(path, step)
	}
	slices.Reverse(path)
	return path
}
