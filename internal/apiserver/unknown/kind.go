package unknown

import (
	"strings"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/object"
)

// Kind suggests a built-in apiVersion and kind of a release for a mistyped pair. Both
// are "" if none is near.
func Kind(apiVersion, kind string, release int) (meantVersion, meantKind string) {
	group, _ := object.SplitAPIVersion(apiVersion)
	var own, others []catalog.Served
	for _, served := range catalog.AllServed() {
		if servedGroup, _ := object.SplitAPIVersion(served.APIVersion); servedGroup == group {
			own = append(own, served)
		} else {
			others = append(others, served)
		}
	}
	exactly := func(kind string, kinds []string) string {
		for _, other := range kinds {
			if strings.EqualFold(kind, other) {
				return other
			}
		}
		return ""
	}
	for _, match := range []func(string, []string) string{exactly, validate.Nearest} {
		for _, candidates := range [][]catalog.Served{own, others} {
			kinds := make([]string, len(candidates))
			for i, served := range candidates {
				kinds[i] = served.Kind
			}
			meantKind = match(kind, kinds)
			for _, served := range candidates {
				if served.Kind == meantKind && served.Successor(release) != "" {
					return served.Successor(release), meantKind
				}
			}
		}
	}
	return "", ""
}

// IsMistakeFor reports whether a group that has a built-in kind's name can only be meant as
// that kind's group. Other projects reuse the names, under x-k8s.io and their own domains.
func IsMistakeFor(group, builtin string) bool {
	first, domain, hasDot := strings.Cut(strings.ToLower(group), ".")
	builtinFirst, _, _ := strings.Cut(builtin, ".")
	switch {
	case !hasDot:
		return true // a CRD's group has one
	case strings.HasSuffix(group, ".x-k8s.io"):
		return false
	}
	return validate.IsWithin(strings.ToLower(group), builtin, 2) || strings.HasPrefix(builtin, group+".") ||
		(first == builtinFirst && (domain == "k8s.io" || domain == "kubernetes.io")) || group == strings.Replace(builtin, "k8s.io", "kubernetes.io", 1)
}
