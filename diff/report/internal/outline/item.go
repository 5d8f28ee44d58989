package outline

import (
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report/internal/layout"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// namingFields are what people know a list's item by when it has no key.
var namingFields = []string{"alert", "record", "title", "job_name", "host", "path", "resources", "nonResourceURLs", "verbs", "name", "key", "id"}

// itemOf names the innermost item that a change lies in and that its path gives
// only by index, as in "alert: DiskFull". before returns an old value, masked.
func itemOf(steps paths.Path, before func(paths.Path) any) string {
	for i := len(steps) - 2; i >= 0; i-- {
		if !steps[i].IsItem || steps[i].Filter != nil {
			continue
		}
		item := before(steps[:i+1])
		for _, field := range namingFields {
			if values := words(tree.Get(item, field)); values != nil && steps[i+1].Key != field {
				return field + ": " + layout.Excerpt(strings.Join(values, ", "), 0, layout.MaxInlineWidth/2)
			}
		}
	}
	return ""
}

func stepsOf(path diff.Path) paths.Path { return paths.Printed(path).Path() }
