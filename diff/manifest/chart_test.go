package manifest_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/livediff/livediff/diff/manifest"
)

const renderWithCRDs = `apiVersion: v1
kind: ConfigMap
metadata: {name: stray}
---
# Source: shop/crds/all.yaml
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: first}
---
# Source: upstream/templates/crd.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: copied}
---
# Source: shop/charts/db/templates/crds/a.yaml
# Source: upstream/crds/a.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: template}
`

func chartSources(text string) (paths []string) {
	set, _ := manifest.Read("render", strings.NewReader(text), manifest.Options{}) // what can be read has a source
	for _, obj := range set.Objects {
		if source := set.ChartSource(obj); source != nil {
			paths = append(paths, obj.GetName()+" "+source.Path)
		}
	}
	return paths
}

func TestChartSource(t *testing.T) {
	want := []string{"first shop/crds/all.yaml", "copied shop/crds/all.yaml", "template shop/charts/db/templates/crds/a.yaml"}
	for _, text := range []string{renderWithCRDs, "\ufeff" + strings.ReplaceAll(renderWithCRDs, "\n", "\r\n")} {
		if d := cmp.Diff(want, chartSources(text)); d != "" {
			t.Errorf("(-want +got):\n%s", d)
		}
	}
}

func FuzzChartSource(f *testing.F) {
	f.Add(renderWithCRDs)
	f.Fuzz(func(t *testing.T, text string) {
		if paths := chartSources(text); len(paths) > 0 && !strings.Contains(text, "Source") && !strings.Contains(text, "helm") && !strings.Contains(text, "\x00") {
			t.Errorf("sources with no sign of a chart: %q", paths)
		}
	})
}
