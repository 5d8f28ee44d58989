package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/openapi"
	"github.com/livediff/livediff/internal/document"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/schema"
)

// Schemas is what [LoadSchemas] found.
type Schemas struct {
	// Set holds the objects, such as CRDs, and the notes.
	*Set
	// files holds JSON schemas by kind and version as their names give them, in lower case.
	files     map[string][]string
	published map[runtimeschema.GroupVersionKind]described
}

// described is one version of a kind, as a JSON schema or an OpenAPI document has it.
type described struct {
	file             string
	schema, document tree.Map
}

// LoadSchemas is [Load] for paths that describe kinds. Beside CRDs, it takes a
// cluster's OpenAPI v3 documents, and JSON schemas named as for kubeconform:
// GROUP/kind_version.json or kind-group-version.json. Those are read only when
// [Schemas.Describe] needs them, so a whole catalog costs little.
func LoadSchemas(opts Options, paths ...string) (*Schemas, error) {
	opts.AllowEmpty = true
	l := newLoader(opts)
	l.schemas = &Schemas{Set: l.set, files: map[string][]string{}, published: map[runtimeschema.GroupVersionKind]described{}}
	for _, path := range paths {
		l.loadPath(path)
	}
	return l.schemas, errors.Join(l.errs...)
}

// OnlyObjects reports whether there was no JSON schema, and no kind in an OpenAPI document.
func (s *Schemas) OnlyObjects() bool { return len(s.files)+len(s.published) == 0 }

var schemaFileName = regexp.MustCompile(`(?i)^[a-z0-9]+(_|-[a-z0-9.-]+-)v\d+((alpha|beta)\d+)?\.json$`)

// isSchemaFile is false of a CRD or an OpenAPI document that has such a name.
func (l *loader) isSchemaFile(path string) bool {
	return l.schemas != nil && schemaFileName.MatchString(filepath.Base(path)) &&
		!slices.Contains([]string{"apiVersion", "kind", "openapi", "components"}, l.firstKey(path))
}

func (s *Schemas) addFile(path string) {
	name := strings.ToLower(filepath.Base(path))
	s.files[name] = append(s.files[name], path)
}

func (s *Schemas) addOpenAPI(file string, doc tree.Map) error {
	if !strings.HasPrefix(tree.GetString(doc, "openapi"), "3.") {
		return errors.New("not the OpenAPI v3 document of an API group: save one with kubectl get --raw /openapi/v3/apis/GROUP/VERSION")
	}
	for _, value := range tree.GetMap(doc, "components", "schemas") {
		for _, id := range tree.GetList(value, "x-kubernetes-group-version-kind") {
			s.published[kindIn(id)] = described{file, tree.GetMap(value), doc}
		}
	}
	return nil
}

func kindIn(id any) runtimeschema.GroupVersionKind {
	return runtimeschema.GroupVersionKind{Group: tree.GetString(id, "group"), Version: tree.GetString(id, "version"), Kind: tree.GetString(id, "kind")}
}

// Describe returns base, which may be nil, and the custom kinds of objects that
// the JSON schemas and OpenAPI documents describe. A CRD says more, so a kind
// that base has, or whose CRD is among the objects, is left as it is.
func (s *Schemas) Describe(base *schema.Set, objects []*unstructured.Unstructured) (*schema.Set, error) {
	if s == nil || s.OnlyObjects() {
		return base, nil
	}
	base = cmp.Or(base, schema.Builtin())
	uses := kindsUsed(objects)
	byName := func(a, b runtimeschema.GroupKind) int { return cmp.Compare(a.String(), b.String()) }
	for _, kind := range slices.SortedFunc(maps.Keys(uses), byName) {
		if _, known := (*catalog.Set)(base).Scope(kind.Group, kind.Kind); known || uses[kind].hasCRD {
			continue
		}
		crd, file, err := s.crdFor(kind, uses[kind])
		if err == nil && crd != nil {
			base, err = base.WithCRDs(&unstructured.Unstructured{Object: crd})
		}
		if err != nil {
			return nil, &Error{diff.Position{File: file}, fmt.Errorf("the schema of %s: %w", kind, err)}
		}
	}
	return base, nil
}

// kindUse is what some objects tell of a kind.
type kindUse struct {
	versions              []string
	hasCRD, clusterScoped bool
}

func kindsUsed(objects []*unstructured.Unstructured) map[runtimeschema.GroupKind]kindUse {
	uses := map[runtimeschema.GroupKind]kindUse{}
	for _, obj := range objects {
		id := obj.GroupVersionKind()
		use := uses[id.GroupKind()]
		if !slices.Contains(use.versions, id.Version) {
			use.versions = append(use.versions, id.Version)
		}
		use.clusterScoped = use.clusterScoped || wasStored(obj.Object) && obj.GetNamespace() == ""
		if uses[id.GroupKind()] = use; id.Group == catalog.CRDGroup && id.Kind == catalog.CRDKind {
			var defined runtimeschema.GroupKind
			defined.Group, defined.Kind = catalog.Defines(obj.Object)
			uses[defined] = kindUse{hasCRD: true}
		}
	}
	return uses
}

// crdFor returns nil if a version in use has no schema: that is no proof that it is not served.
func (s *Schemas) crdFor(kind runtimeschema.GroupKind, use kindUse) (crd tree.Map, file string, err error) {
	var versions []any
	for _, name := range use.versions {
		found, err := s.find(kind.WithVersion(name))
		if file = found.file; err != nil || found.schema == nil {
			return nil, file, err
		}
		root, err := openapi.Structural(found.schema, found.document)
		if err != nil {
			return nil, file, err
		}
		hasStatus := tree.Get(root, "properties", "status") != nil // nearly always a subresource
		if paths := found.paths(kind.WithVersion(name)); len(paths) > 0 {
			hasStatus = slices.ContainsFunc(paths, func(path string) bool { return strings.HasSuffix(path, "/status") })
			use.clusterScoped = !slices.ContainsFunc(paths, func(path string) bool { return strings.Contains(path, "/{namespace}/") })
		}
		version := tree.Map{"name": name, "schema": tree.Map{"openAPIV3Schema": root}}
		if hasStatus {
			version["subresources"] = tree.Map{"status": tree.Map{}}
		}
		versions = append(versions, version)
	}
	// Neither form tells how versions are converted, so they are not taken to be alike.
	spec := tree.Map{"group": kind.Group, "names": tree.Map{"kind": kind.Kind}, "versions": versions, "conversion": tree.Map{"strategy": "Webhook"}}
	if use.clusterScoped {
		spec["scope"] = "Cluster"
	}
	return tree.Map{"apiVersion": catalog.CRDGroup + "/v1", "kind": catalog.CRDKind, "metadata": tree.Map{"name": "schema"}, "spec": spec}, file, nil
}

// paths returns where an OpenAPI document serves a kind.
func (d described) paths(id runtimeschema.GroupVersionKind) (found []string) {
	for path, operations := range tree.GetMap(d.document, "paths") {
		if kindIn(tree.Get(operations, "get", "x-kubernetes-group-version-kind")) == id {
			found = append(found, path)
		}
	}
	return found
}

func (s *Schemas) find(id runtimeschema.GroupVersionKind) (described, error) {
	if found, ok := s.published[id]; ok {
		return found, nil
	}
	kind := strings.ToLower(id.Kind)
	firstLabel, _, _ := strings.Cut(id.Group, ".")
	// Several groups have a Certificate, so a file in another group's folder will not do.
	var inGroup, inNoGroup []string
	for _, path := range s.files[kind+"_"+id.Version+".json"] {
		absolute, _ := filepath.Abs(path) // if it fails, so does reading
		if folder := filepath.Base(filepath.Dir(absolute)); folder == id.Group {
			inGroup = append(inGroup, path)
		} else if !groupName.MatchString(folder) {
			inNoGroup = append(inNoGroup, path)
		}
	}
	paths := slices.Concat(inNoGroup, s.files[kind+"-"+firstLabel+"-"+id.Version+".json"], s.files[kind+"-"+id.Group+"-"+id.Version+".json"], inGroup)
	if len(paths) == 0 {
		return described{}, nil
	}
	file := paths[len(paths)-1]
	root, err := readSchema(file)
	return described{file, root, root}, err
}

var groupName = regexp.MustCompile(`^[a-z0-9.-]+\.[a-z]+$`)

func readSchema(path string) (tree.Map, error) {
	file, err := os.Open(path) //nolint:gosec // the caller named its folder
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close() //nolint:errcheck // it is only read
	text, err := document.ReadText(file, 0, tree.MaxBytes)
	if err != nil {
		return nil, err
	}
	parsed := document.Parse(text, tree.MaxBytes)
	root := tree.GetMap(parsed.Value)
	switch {
	case parsed.Failure != nil:
		return nil, fmt.Errorf("line %d: %w", parsed.Failure.At.Line, parsed.Failure.Err)
	case !hasAny(root, "properties", "type", "$ref"):
		return nil, errors.New("not a JSON schema")
	}
	return root, nil
}
