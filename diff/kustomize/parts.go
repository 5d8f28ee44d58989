package kustomize

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/livediff/livediff/internal/tree"
)

// FolderOfPart returns the folder of the nearest kustomization above a file, if the file is
// a patch or a generator's data there, and so no manifest. Otherwise it returns "".
func FolderOfPart(file string) string {
	for folder := filepath.Dir(file); ; folder = filepath.Dir(folder) {
		for _, name := range konfig.RecognizedKustomizationFileNames() {
			path := filepath.Join(folder, name)
			if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > tree.MaxBytes {
				continue
			}
			var k types.Kustomization
			// One that cannot be read tells nothing, and the file is judged as it is.
			if text, err := os.ReadFile(path); err == nil && k.Unmarshal(text) == nil { //nolint:gosec // beside the user's file
				if slices.ContainsFunc(partsOf(k), func(part string) bool { return filepath.Join(folder, part) == filepath.Clean(file) }) {
					return folder
				}
				return ""
			}
		}
		if folder == filepath.Dir(folder) {
			return ""
		}
	}
}

func partsOf(k types.Kustomization) []string {
	parts := slices.Concat(k.Configurations, k.Generators, k.Transformers)
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) { //nolint:staticcheck // deprecated, and still written
		parts = append(parts, patch.Path)
	}
	for _, patch := range k.PatchesStrategicMerge { //nolint:staticcheck // likewise
		parts = append(parts, string(patch))
	}
	for _, replacement := range k.Replacements {
		parts = append(parts, replacement.Path)
	}
	var sources []string
	for _, generator := range k.ConfigMapGenerator {
		sources = append(sources, generator.FileSources...)
	}
	for _, generator := range k.SecretGenerator {
		sources = append(sources, generator.FileSources...)
	}
	for _, source := range sources {
		parts = append(parts, source[strings.Index(source, "=")+1:]) // KEY=PATH, or PATH
	}
	return parts
}
