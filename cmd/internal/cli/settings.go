package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/argocd"
	"github.com/livediff/livediff/diff/config"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/schema"
)

const (
	defaultConfig  = ".livediff.yaml"
	configVariable = "LIVEDIFF_CONFIG"
)

// loadConfig reads the configuration file. Only the default one may be absent.
func loadConfig(flag *string) (diff.Options, error) {
	path := os.Getenv(configVariable)
	if flag != nil {
		path = *flag
	} else if path == "" {
		if _, err := os.Lstat(defaultConfig); !errors.Is(err, fs.ErrNotExist) {
			path = defaultConfig
		}
	}
	if path == "" {
		return diff.Options{}, nil
	}
	return config.Load(path)
}

// loadArgoCD reads the files of --argocd. Any read error is fatal.
func (c Console) loadArgoCD(read manifest.Options, paths []string) (*argocd.Settings, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	read.AllowEmpty = true
	in := load(read, paths...)
	switch c.tell(in); {
	case in.err != nil:
		return nil, ErrReported
	case len(in.Objects) == 0 && !in.FromCluster():
		return nil, fmt.Errorf("--argocd %s: no Kubernetes objects found", in.name)
	}
	settings, err := argocd.Load(in.Objects...)
	if err != nil {
		return nil, fmt.Errorf("--argocd %s: %w", in.name, err)
	}
	c.tellUnused(settings)
	return settings, nil
}

// findArgoCD takes the settings from the dump, if no flag gives them or names another
// deployer. It reports whether they are malformed, which does not stop the comparison.
func (r *Comparison) findArgoCD(s sides) (malformed bool) {
	if r.argoCD != nil || s.alike || r.mode == diff.Manifests || r.flags.HelmRelease != "" || cmp.Or(r.options.Deployer, diff.ArgoCD) != diff.ArgoCD {
		return false
	}
	var err error
	if r.argoCD, err = argocd.Find(s.desired.Objects, s.live.Objects); err != nil {
		r.say("error", s.live.name+": "+err.Error())
	} else if r.argoCD != nil {
		r.tellUnused(r.argoCD)
	}
	return err != nil
}

func (c Console) tellUnused(settings *argocd.Settings) {
	for _, unused := range settings.Unused {
		c.say("note", "Argo CD setting not used: "+unused)
	}
}

// withCRDFiles adds the CRDs of --crds. Its other schemas must wait for the objects that need them.
func (c Console) withCRDFiles(base *schema.Set, read manifest.Options, paths []string) (*schema.Set, *manifest.Schemas, error) {
	found, err := manifest.LoadSchemas(read, paths...)
	if len(paths) == 0 {
		return base, found, nil
	}
	name, crds := strings.Join(paths, ", "), crdsAmong(found.Objects)
	switch c.tell(input{found.Set, name, err}); {
	case err != nil:
		return nil, nil, ErrReported
	case len(crds) > 0 || !found.OnlyObjects():
	case len(found.Objects) == 0 && !found.FromCluster():
		return nil, nil, fmt.Errorf("--crds %s: no Kubernetes objects found, and no schemas", name)
	default:
		c.say("warning", "--crds "+name+": no CustomResourceDefinition found")
	}
	set, err := cmp.Or(base, schema.Builtin()).WithCRDs(crds...)
	if err != nil {
		return nil, nil, fmt.Errorf("--crds %s: %w", name, err)
	}
	return set, found, nil
}

func crdsAmong(objects []*unstructured.Unstructured) []*unstructured.Unstructured {
	var crds []*unstructured.Unstructured
	for _, obj := range objects {
		if key := keyOf(obj); key.Group == catalog.CRDGroup && key.Kind == catalog.CRDKind {
			crds = append(crds, obj)
		}
	}
	return crds
}
