package kustomize

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/livediff/livediff/internal/document"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// ErrRenderFirst reports a kustomization that cannot be built without the network or another program.
var ErrRenderFirst = errors.New("render it first with kustomize build, and give livediff the output")

var (
	errRemote = fmt.Errorf("a remote base or file, which is not fetched: %w", ErrRenderFirst)
	errPlugin = fmt.Errorf("a plugin, which is not run: %w", ErrRenderFirst)
	errChart  = fmt.Errorf("a Helm chart, for which helm is not run: %w", ErrRenderFirst)

	// kustomize downloads a file of this form,
	remoteFile = regexp.MustCompile(`(?i)^https?:`)
	// and clones a base of this.
	remoteBase = regexp.MustCompile(`(?i)^(git::|https?:|[a-z]+://|[a-z][a-z0-9-]*@.*[/:]|github\.com[/:])`)
)

// The keys under which a kustomization, or the configuration of a built-in plugin, names others.
var (
	baseKeys   = []string{"resources", "bases", "components"}
	pluginKeys = []string{"generators", "transformers", "validators"}
	fileKeys   = []string{"path", "paths", "files", "env", "envs", "crds", "configurations", "patchesStrategicMerge", "targetFilePath"}
	// The keys within these are the user's own.
	freeKeys = []string{"metadata", "annotations", "commonAnnotations", "labels", "commonLabels"}
)

func isAmong(key string, keys []string) bool {
	return slices.ContainsFunc(keys, func(k string) bool { return strings.EqualFold(k, key) }) // as kustomize decodes
}

func (f *files) checkKustomization(path, folder string, k types.Kustomization) error {
	at, err := f.checkValue(asTree(k), "", nil, folder)
	if len(k.HelmCharts)+len(k.HelmChartInflationGenerator) > 0 {
		at, err = paths.Of("helmCharts"), errChart
	}
	if err != nil {
		return f.errorAt(path, document.Parse(string(f.texts[path]), tree.MaxBytes).Origin.Descend(at.Pointer()).At, err)
	}
	return nil
}

func asTree(v any) any {
	text, _ := json.Marshal(v) // it was decoded from JSON
	value, _ := tree.ParseLike(string(text), nil)
	return value
}

// checkValue returns the first place that would be fetched or run.
func (f *files) checkValue(value any, key string, at paths.Path, folder string) (paths.Path, error) {
	switch v := value.(type) {
	case tree.Map:
		for _, key := range tree.SortedKeys(v) {
			if isAmong(key, freeKeys) {
				continue
			}
			if at, err := f.checkValue(v[key], key, append(slices.Clip(at), paths.Field(key)), folder); err != nil {
				return at, err
			}
		}
	case []any:
		for i, item := range v {
			if at, err := f.checkValue(item, key, append(slices.Clip(at), paths.Item(i)), folder); err != nil {
				return at, err
			}
		}
	case string:
		// A patch or a plugin's configuration may be YAML within the string.
		if err := f.checkAliases(folder, []byte(v)); err != nil {
			return at, errors.Unwrap(err)
		}
		if _, path, keyed := strings.Cut(v, "="); keyed && strings.EqualFold(key, "files") {
			v = path
		}
		switch {
		case isAmong(key, fileKeys) && remoteFile.MatchString(v), isAmong(key, baseKeys) && remoteBase.MatchString(v):
			return at, errRemote
		case isAmong(key, pluginKeys):
			if inline, err := readConfigs([]byte(v)); err == nil {
				return at, f.checkConfigs(inline, folder)
			}
			return at, f.checkPlugins(v, folder)
		}
	}
	return nil, nil
}

func readConfigs(text []byte) (resmap.ResMap, error) {
	return resmap.NewFactory(provider.NewDefaultDepProvider().GetResourceFactory()).NewResMapFromBytes(text)
}

// checkPlugins takes a file or a folder that configures generators, transformers or validators.
func (f *files) checkPlugins(path, folder string) error {
	if remoteBase.MatchString(path) {
		return errRemote
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	if f.IsDir(path) {
		return f.checkPluginFolder(path)
	}
	text, err := f.read(path)
	if err == nil {
		if configs, err := readConfigs(text); err == nil {
			return f.checkConfigs(configs, folder)
		}
	}
	return f.refusal // or kustomize fails likewise, and says why
}

func (f *files) checkConfigs(configs resmap.ResMap, folder string) error {
	for _, config := range configs.Resources() {
		switch {
		case config.GetApiVersion() != konfig.BuiltinPluginApiVersion:
			return errPlugin
		case config.GetKind() == "HelmChartInflationGenerator":
			return errChart
		}
		if _, err := f.checkValue(asTree(config), "", nil, folder); err != nil {
			return err
		}
	}
	return nil
}

// checkPluginFolder takes only a folder that lists configurations. One that also
// patches them could make a URL of a path.
func (f *files) checkPluginFolder(folder string) error {
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return err
	}
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		var k types.Kustomization
		if text, err := f.read(filepath.Join(folder, name)); err != nil || k.Unmarshal(text) != nil {
			continue
		}
		k.FixKustomization() // bases become resources
		if !reflect.DeepEqual(k, types.Kustomization{TypeMeta: k.TypeMeta, MetaData: k.MetaData, Resources: k.Resources}) {
			return fmt.Errorf("a folder that changes the configuration of plugins: %w", ErrRenderFirst)
		}
		for _, entry := range k.Resources {
			if err := f.checkPlugins(entry, folder); err != nil {
				return err
			}
		}
	}
	return f.refusal
}
