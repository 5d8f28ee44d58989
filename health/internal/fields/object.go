package fields

import "github.com/livediff/livediff/internal/object"

// Object is the object being judged.
type Object struct {
	object.ID
	Root                     Map
	Fault                    Fault
	Version, ResourceVersion string
	Generation               int64
	Deleting                 bool
}

// Read reads an object's type and metadata, but for its namespace and name, which no verdict needs.
func Read(root map[string]any) *Object {
	o := &Object{}
	o.Root = Root(root, &o.Fault)
	o.Kind = o.Root.String("kind")
	o.Group, o.Version = object.SplitAPIVersion(o.Root.String("apiVersion"))
	metadata := o.Root.Map("metadata")
	o.ResourceVersion = metadata.Text("resourceVersion")
	o.Generation = metadata.Int("generation")
	o.Deleting = !Empty(metadata.Get("deletionTimestamp"))
	return o
}

// Is reports whether the object is of a kind, in any version.
func (o *Object) Is(group, kind string) bool { return o.Kind == kind && o.Group == group }

// Annotation returns "" for one that is absent or not a scalar.
func (o *Object) Annotation(name string) string {
	return o.Root.Map("metadata").Map("annotations").Text(name)
}

// Finalizers leaves out any that is not a string.
func (o *Object) Finalizers() []string {
	var names []string
	finalizers, _ := o.Root.Map("metadata").Get("finalizers").([]any)
	for _, finalizer := range finalizers {
		if name, ok := Plain(finalizer).(string); ok {
			names = append(names, name)
		}
	}
	return names
}
