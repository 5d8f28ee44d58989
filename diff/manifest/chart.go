package manifest

import (
	"sort"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/document"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// ChartSource returns where an object of s.Objects stands in the Helm chart that it was
// rendered from, or nil if nothing tells. It fits [diff.Options.ChartSource].
func (s *Set) ChartSource(obj *unstructured.Unstructured) *diff.ChartSource {
	return (*diff.ChartSource)(s.origins[obj].chart)
}

// sourceLine is a comment that helm template writes above each document of a template,
// and above each file of a crds folder.
type sourceLine struct {
	line int32
	path string
	// crdsFile is the file of a crds folder that the comment may be part of. Such a file
	// is often another chart's render, with that one's comments.
	crdsFile string
}

func findSourceLines(text string) (found []sourceLine) {
	const mark = "# Source: "
	if !strings.Contains(text, mark) {
		return nil
	}
	var number int32
	var crdsFile string
	startsDocument := true
	for line := range strings.Lines(text) {
		number++
		if path, isSource := strings.CutPrefix(line, mark); isSource && startsDocument {
			source := object.ChartSource{Path: strings.TrimSpace(path)}
			chart, _, _ := strings.Cut(source.Path, "/")
			if source.IsInCRDsFolder() && (crdsFile == "" || strings.HasPrefix(crdsFile, chart+"/")) {
				crdsFile = source.Path
			} else if strings.HasPrefix(crdsFile, chart+"/") {
				crdsFile = ""
			}
			if source.IsInCRDsFolder() || source.Folder() == "templates" {
				found = append(found, sourceLine{number, source.Path, crdsFile})
			}
		}
		startsDocument = strings.HasPrefix(line, "---")
	}
	return found
}

// chartSource returns nil for an object that shows no sign of a chart.
func (s *stream) chartSource(obj map[string]any, at document.Place) *object.ChartSource {
	var path string
	if next := sort.Search(len(s.sourceLines), func(i int) bool { return s.sourceLines[i].line > at.Line }); next > 0 {
		comment := s.sourceLines[next-1]
		if path = comment.path; comment.crdsFile != "" && obj["kind"] == catalog.CRDKind {
			path = comment.crdsFile
		}
	}
	// A List with neither sign may be another tool's wrapping of a whole render.
	annotations := tree.GetMap(s.list, "metadata", "annotations")
	if path == "" && annotations["helm.sh/hook"] == nil {
		return nil
	}
	return &object.ChartSource{Path: path, InList: s.list != nil, ListAnnotations: annotations}
}
