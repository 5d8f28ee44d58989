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
	// ID is the target. Its namespace is empty for a cluster-scoped kind.
	object.ID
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
		n = &node{value: value, parent: n, key: key}
	}
	return n
}

// absent is any field that is not there. It is never modified.
var absent = &node{}

func (n *node) text() string { return tree.GetString(n.value) }

func (n *node) items() []*node {
	list := tree.GetList(n.value)
	items := make([]*node, len(list))
	for i, value := range list {
		items[i] = &node{value: value, parent: n, index: i}
	}
	return items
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
