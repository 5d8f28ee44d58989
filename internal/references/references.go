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
	Path, KeyPath *Place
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

// Place is a value in an object, with the way to it. Few references are ever shown, so the
// path is built only on request.
type Place struct {
	value  any
	parent *Place
	key    string
	index  int // of a list's item, where key is empty
}

func (p *Place) field(keys ...string) *Place {
	for _, key := range keys {
		value := tree.Get(p.value, key)
		if value == nil {
			return absent
		}
		p = &Place{value: plain(value), parent: p, key: key}
	}
	return p
}

func (p *Place) get(keys ...string) any {
	value := p.value
	for _, key := range keys {
		value = plain(tree.Get(value, key))
	}
	return value
}

func (p *Place) text(keys ...string) string { return tree.GetString(p.get(keys...)) }

// plain converts a value that was built by hand, such as a []map[string]any.
func plain(value any) any {
	if converted, err := tree.Coerce(value); err == nil {
		return converted
	}
	return nil
}

// absent is any field that is not there. It is never modified.
var absent = &Place{}

// each returns what is under keys, where "*" stands for each item of a list.
func (p *Place) each(keys ...string) []*Place { return p.appendEach(nil, keys) }

func (p *Place) appendEach(found []*Place, keys []string) []*Place {
	switch {
	case p == absent:
		return found
	case len(keys) == 0:
		return append(found, p)
	case keys[0] != "*":
		return p.field(keys[0]).appendEach(found, keys[1:])
	}
	for i, item := range tree.GetList(p.value) {
		if item = plain(item); len(keys) == 1 || tree.Get(item, keys[1]) != nil {
			found = (&Place{value: item, parent: p, index: i}).appendEach(found, keys[1:])
		}
	}
	return found
}

// keyedByName are the lists whose items a report names by their name.
var keyedByName = []string{"containers", "initContainers", "ephemeralContainers", "env", "volumes", "imagePullSecrets", "resourceClaims"}

// Steps returns the way from the object's root.
func (p *Place) Steps() paths.Path {
	var path paths.Path
	for ; p.parent != nil; p = p.parent {
		step := paths.Field(p.key)
		if p.key == "" {
			step = paths.Item(p.index)
			if name := tree.GetString(p.value, "name"); name != "" && slices.Contains(keyedByName, p.parent.key) {
				step.Filter = []paths.Term{{Key: "name", Value: name}}
			}
		}
		path = append(path, step)
	}
	slices.Reverse(path)
	return path
}

func (p *Place) String() string { return p.Steps().String() }
