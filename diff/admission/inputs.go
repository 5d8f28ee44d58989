package admission

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/celenv"
	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

func orNull(m tree.Map) any {
	if m == nil {
		return nil
	}
	return m
}

// input returns a variable that does not depend on the policy.
func (r *review) input(name string) any {
	value, ok := r.inputs[name]
	if ok {
		return value
	}
	switch name {
	case "object":
		value = r.asServerHolds(r.object, true)
	case "oldObject":
		value = r.asServerHolds(r.OldObject, false)
	case "request":
		value = r.attributes()
	case "namespaceObject":
		value = r.namespaceObject()
	}
	if r.inputs == nil {
		r.inputs = map[string]any{}
	}
	r.inputs[name] = value
	return value
}

// asServerHolds adds to an object's content what the server has set by now. What livediff
// cannot see is Unknown.
func (r *review) asServerHolds(content tree.Map, isNew bool) any {
	if content == nil {
		return nil
	}
	if r.Kind != nil && r.Kind.Builtin {
		var sent tree.Map
		if isNew {
			sent = r.Sent
		}
		content = tree.GetMap(withNulls(content, sent, r.Kind.Root))
	}
	root := tree.Edit{Map: tree.GetMap(withUnknowns(content))}
	metadata := tree.Edit{Map: tree.GetMap(root.Map, "metadata")}
	stored, exists := tree.GetMap(r.Live, "metadata"), r.Operation != admit.Create
	if exists || r.isFinal {
		for _, key := range []string{"uid", "creationTimestamp", "generation", "managedFields"} {
			isRewritten := isNew && (key == "generation" || key == "managedFields")
			if metadata.Set(key, celenv.Unknown); stored[key] != nil && !isRewritten {
				metadata.Set(key, stored[key])
			}
		}
		metadata.Set("name", r.name())
		r.addStatus(&root)
	}
	for _, key := range []string{"resourceVersion", "deletionTimestamp", "deletionGracePeriodSeconds"} {
		if stored[key] != nil {
			metadata.Set(key, stored[key])
		}
	}
	if isNew && r.SetsLastApplied || tree.Get(stored, "annotations", object.LastAppliedAnnotation) != nil {
		metadata.Set("annotations", tree.With(tree.GetMap(metadata.Map, "annotations"), celenv.Unknown, object.LastAppliedAnnotation))
	}
	root.Set("metadata", metadata.Map)
	if spec := tree.GetMap(root.Map, "spec"); r.isFinal && r.ID.Group == "" && r.ID.Kind == "Service" && spec["type"] != "ExternalName" {
		root.Set("spec", withAllocations(spec))
	}
	return root.Map
}

// withNulls adds what a Go type writes for a field that it never omits, such as a role's
// rules: null, or the empty list that was sent.
func withNulls(v, sent any, t *catalog.Type) any {
	fields, isMap := v.(tree.Map)
	if !isMap || t.Form != catalog.Struct {
		sentItems := tree.GetList(sent)
		return tree.MapItems(v, func(i int, item any) any {
			if i < len(sentItems) {
				return withNulls(item, sentItems[i], t.Item())
			}
			return withNulls(item, nil, t.Item())
		})
	}
	edit := tree.Edit{Map: fields}
	for key, child := range fields {
		if tree.IsContainer(child) {
			childType := t.Field(key)
			if filled := withNulls(child, tree.Get(sent, key), childType); !tree.Same(filled, child) {
				edit.Set(key, filled)
			}
		}
	}
	for _, field := range t.Def.All {
		if field.BlankIsNull && fields[field.Name] == nil {
			if edit.Set(field.Name, nil); tree.GetList(sent, field.Name) != nil {
				edit.Set(field.Name, []any{})
			}
		}
	}
	return edit.Map
}

func (r *review) addStatus(root *tree.Edit) {
	switch {
	case root.Map["status"] != nil:
	case r.Live["status"] != nil:
		root.Set("status", r.Live["status"])
	case r.Kind != nil && r.Kind.Builtin && r.Kind.Root.Def.Find("status") != nil:
		root.Set("status", celenv.Unknown)
	}
}

// withAllocations adds the addresses that a Service is given before it is validated.
func withAllocations(spec tree.Map) tree.Map {
	edit := tree.Edit{Map: spec}
	for _, key := range []string{"clusterIP", "clusterIPs", "ipFamilies"} {
		if spec[key] == nil {
			edit.Set(key, celenv.Unknown)
		}
	}
	if spec["type"] == "NodePort" || spec["type"] == "LoadBalancer" && spec["allocateLoadBalancerNodePorts"] != false {
		edit.Set("ports", tree.MapItems(tree.GetList(spec, "ports"), func(_ int, port any) any {
			return tree.With(tree.GetMap(port), cmp.Or[any](tree.Get(port, "nodePort"), celenv.Unknown), "nodePort")
		}))
	}
	return edit.Map
}

// name returns the object's name, or one of the form that the server generates.
func (r *review) name() string {
	prefix := tree.GetString(r.object, "metadata", "generateName")
	if r.ID.Name != "" || prefix == "" || !r.isFinal {
		return r.ID.Name
	}
	return strategy.GeneratedName(prefix)
}

// withUnknowns replaces the values that are encrypted or masked.
func withUnknowns(v any) any {
	if !tree.HoldsPlaceholder(v) {
		return v
	}
	switch v := v.(type) {
	case tree.Map:
		return tree.MapValues(v, func(_ string, child any) any { return withUnknowns(child) })
	case []any:
		return tree.MapItems(v, func(_ int, item any) any { return withUnknowns(item) })
	}
	return celenv.Unknown
}

func (r *review) attributes() tree.Map {
	_, version := object.SplitAPIVersion(r.APIVersion)
	kind := tree.Map{"group": r.ID.Group, "version": version, "kind": r.ID.Kind}
	resource := tree.Map{"group": r.ID.Group, "version": version, "resource": r.Resource}
	attributes := tree.Map{
		"kind": kind, "requestKind": kind, "resource": resource, "requestResource": resource,
		"operation": string(r.Operation), "dryRun": false, "userInfo": celenv.Unknown, "options": celenv.Unknown,
	}
	if name := r.name(); name != "" {
		attributes["name"] = name
	}
	if r.isNamespace() {
		attributes["namespace"] = r.ID.Name
	} else if r.ID.Namespace != "" {
		attributes["namespace"] = r.ID.Namespace
	}
	return attributes
}

func (r *review) namespaceObject() any {
	if r.ID.Namespace == "" {
		return nil
	}
	if namespace := r.namespace(); namespace != nil {
		return tree.With(namespace, r.ID.Namespace, "metadata", "labels", corev1.LabelMetadataName)
	}
	metadata := tree.Map{"name": r.ID.Namespace}
	for _, key := range []string{"labels", "annotations", "finalizers", "resourceVersion", "creationTimestamp", "deletionTimestamp"} {
		metadata[key] = celenv.Unknown
	}
	return tree.Map{"metadata": metadata, "spec": celenv.Unknown, "status": celenv.Unknown}
}
