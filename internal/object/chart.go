package object

import "strings"

// ChartSource is where a manifest stands in a Helm chart, as its render tells.
type ChartSource struct {
	// Path is that of the "# Source:" line, such as "shop/templates/web.yaml". It may be empty.
	Path string
	// InList says that the manifest is an item of a List, which has these annotations.
	InList          bool
	ListAnnotations map[string]any
}

// IsInCRDsFolder reports whether the file is in the crds folder of a chart or a subchart.
func (s ChartSource) IsInCRDsFolder() bool { return s.Folder() == "crds" }

// Folder returns the folder of its chart or subchart that the file is in, or "".
func (s ChartSource) Folder() string {
	parts := strings.Split(s.Path, "/")
	for len(parts) > 3 && parts[1] == "charts" {
		parts = parts[2:]
	}
	if len(parts) < 3 {
		return ""
	}
	return parts[1]
}
