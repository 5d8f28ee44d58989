package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
)

// history is the OpenAPI of every release, oldest first.
type history []published

type published struct {
	minor int
	dir   string // of Kubernetes' source
	*openAPI
}

func allReleases() []release {
	return slices.SortedFunc(slices.Values(slices.Concat(releases, between)), func(a, b release) int { return a.minor() - b.minor() })
}

func readHistory() (history, error) {
	var h history
	for _, r := range allReleases() {
		dir, err := (&workspace{dir: os.TempDir()}).download("k8s.io/kubernetes", r.String())
		if err != nil {
			return nil, err
		}
		spec, err := readOpenAPI(dir)
		if err != nil {
			return nil, err
		}
		h = append(h, published{r.minor(), dir, spec})
	}
	return h, nil
}

// served returns the text of builtin_served.txt: the first and the last release that serve each version of a kind.
func (h history) served() []byte {
	first, last := map[string]int{}, map[string]int{}
	for _, spec := range h {
		for url, operations := range spec.Paths {
			// Subresources, such as a Pod's eviction, are no objects of their own.
			if id := cmp.Or(operations.Post.id(), operations.Get.id()); id != "" && !strings.Contains(url, "{name}") {
				first[id], last[id] = cmp.Or(first[id], spec.minor), spec.minor
			}
		}
	}
	out := []byte(header)
	for _, id := range sortedKeys(first) {
		// 1.16 switched off the first workload APIs. They stay in its OpenAPI until 1.18.
		if last[id] == 17 && (strings.HasPrefix(id, "apps/") || strings.HasPrefix(id, "extensions/")) {
			last[id] = 15
		}
		out = fmt.Appendf(out, "%s\t%d\t%d\n", id, first[id], last[id])
	}
	return out
}
