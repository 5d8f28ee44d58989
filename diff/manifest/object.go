package manifest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/document"
	"github.com/livediff/livediff/internal/tree"
)

var (
	errNoKind       = errors.New("the object has no kind")
	errNoAPIVersion = errors.New("the object has no apiVersion")
	errNoType       = errors.New("the object has no apiVersion and no kind")
	errTypeNotText  = errors.New("apiVersion and kind must be text")
	errNotObject    = errors.New("not a Kubernetes object: it has no apiVersion and kind")
	errItems        = errors.New(`the List has no list under "items"`)
	errStatus       = errors.New("this is a server's Status reply, such as a refusal, and not an object")
	errTable        = errors.New("this is a server's Table for display: ask for -o yaml or -o json")
	errSOPSIdentity = errors.New("SOPS has encrypted the object's kind or name, so it cannot be identified: " +
		"decrypt the file, or encrypt only data and stringData")
	errSOPSFile = fmt.Errorf("%w, or SOPS has encrypted the whole file: decrypt it first", errNotObject)
)

func metadata(obj tree.Map) tree.Map { return tree.GetMap(obj, "metadata") }

func hasAny(obj map[string]any, keys ...string) bool {
	for _, key := range keys {
		if _, ok := obj[key]; ok {
			return true
		}
	}
	return false
}

// withListType gives an item of a typed list, such as a RoleList, the type that servers leave out.
func withListType(item any, list map[string]any) any {
	obj, ok := item.(map[string]any)
	kind, typed := strings.CutSuffix(tree.GetString(list, "kind"), "List")
	if !ok || !typed || kind == "" {
		return item
	}
	edit := tree.Edit{Map: obj}
	if !isSet(obj["kind"]) {
		edit.Set("kind", kind)
	}
	if !isSet(obj["apiVersion"]) && edit.Map["kind"] == kind {
		edit.Set("apiVersion", list["apiVersion"])
	}
	return edit.Map
}

func isSet(value any) bool { return value != nil && value != "" }

// checkObject returns why a value is not an object to compare, and a pointer
// to the fault. It is errNotObject when the value does not even resemble one.
func checkObject(obj map[string]any) (pointer string, err error) {
	apiVersion, kind := tree.GetString(obj, "apiVersion"), tree.GetString(obj, "kind")
	switch identity := []any{apiVersion, kind, metadata(obj)["name"], metadata(obj)["namespace"]}; {
	case metadata(obj) != nil && slices.ContainsFunc(identity, tree.IsEncrypted):
		return "", errSOPSIdentity
	case tree.IsEncrypted(apiVersion) || tree.IsEncrypted(kind), apiVersion+kind == "" && tree.IsEncrypted(obj["data"]):
		return "", errSOPSFile
	case apiVersion == "" || kind == "":
		return "", missingType(obj)
	case apiVersion == "v1" && kind == "Status":
		return "", errStatus
	case strings.HasPrefix(apiVersion, "meta.k8s.io/") && kind == "Table":
		return "", errTable
	case kind == "List":
		return "", errItems
	case strings.Contains(apiVersion+kind, "{{"):
		return "", document.ErrTemplate
	}
	// A quoted action is valid YAML. Elsewhere it may be meant for Prometheus or Argo CD.
	for _, key := range []string{"name", "namespace"} {
		if strings.Contains(tree.GetString(obj, "metadata", key), "{{") && !wasStored(obj) {
			return "/metadata/" + key, document.ErrTemplate
		}
	}
	return "", nil
}

func missingType(obj map[string]any) error {
	hasKind, hasVersion := isSet(obj["kind"]), isSet(obj["apiVersion"])
	switch {
	case hasKind && hasVersion:
		return errTypeNotText
	case !hasKind && hasVersion && hasAny(obj, "items") && metadata(obj) == nil:
		return document.ErrListCut
	case !hasKind && !hasVersion && hasAny(metadata(obj), "name", "generateName"):
		return errNoType
	case !hasKind && !hasVersion, !hasAny(obj, "metadata", "spec", "data", "stringData", "items"):
		return errNotObject
	case hasKind:
		return errNoAPIVersion
	}
	return errNoKind
}

// toolDocument names a document that a tool reads or prints, and no cluster holds.
func toolDocument(obj map[string]any) string {
	group, _, _ := strings.Cut(tree.GetString(obj, "apiVersion"), "/")
	switch {
	case group == "kustomize.config.k8s.io":
		return kustomization
	case group == "skaffold", group == "kind.x-k8s.io", group == "k3d.io", group == "kpt.dev":
		return "the configuration of a local tool"
	case group == "v1" && tree.GetString(obj, "kind") == "Config":
		return "a kubeconfig"
	case len(obj) == 2 && hasAny(obj, "Pulled") && hasAny(obj, "Digest"):
		return "Helm's message about pulling a chart"
	}
	return ""
}
