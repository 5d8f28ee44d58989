package manifest

import (
	"path/filepath"
	"strings"
)

const kustomization = "a kustomization, which is built only when its folder is given"

// sourceOf returns what a file's name says about it.
func sourceOf(path string, found bool) source {
	if writtenByKubectlDiff(path) {
		return source{name: path, kubectlDiff: true}
	}
	return source{name: path, found: found, knownAs: knownAs(strings.ToLower(filepath.Base(path)))}
}

func hasManifestExtension(path string) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".yaml", ".yml", ".json":
		return true
	}
	return false
}

// knownAs names the files that other tools keep beside manifests. They may
// hold templates or keys such as "kind", which would be errors in a manifest.
func knownAs(base string) string {
	stem := strings.TrimSuffix(base, filepath.Ext(base))
	switch {
	case stem == "chart":
		return "the description of a Helm chart"
	case stem == "kustomization":
		return kustomization
	case stem == "values", strings.HasPrefix(stem, "values-"), strings.HasPrefix(stem, "values."), strings.HasSuffix(stem, "-values"):
		return "the values of a Helm chart"
	case stem == "helmfile":
		return "a helmfile"
	}
	return ""
}

// writtenByKubectlDiff recognizes [GROUP.]VERSION.Kind.NAMESPACE.NAME, in which
// the namespace may be empty and the name may end like any extension. Outside
// kubectl's own folders, such a name with an extension is a file like any other.
func writtenByKubectlDiff(path string) bool {
	folder := filepath.Base(filepath.Dir(path))
	for _, prefix := range []string{"LIVE-", "MERGED-"} {
		if suffix, ok := strings.CutPrefix(folder, prefix); ok && suffix != "" && strings.Trim(suffix, "0123456789") == "" {
			return true
		}
	}
	parts := strings.Split(filepath.Base(path), ".")
	for i := 0; i+3 < len(parts); i++ {
		if isVersion(parts[i]) && parts[i+1] != "" && 'A' <= parts[i+1][0] && parts[i+1][0] <= 'Z' {
			return !hasManifestExtension(path)
		}
	}
	return false
}

func isVersion(s string) bool { return len(s) > 1 && s[0] == 'v' && '0' <= s[1] && s[1] <= '9' }
