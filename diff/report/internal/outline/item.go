package outline

import (
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report/internal/layout"
	"github.com/livediff/livediff/internal/tree"
)

// namingFields are what people know a list's item by when it has no key.
var namingFields = []string{"alert", "record", "title", "job_name", "host", "path", "resources", "nonResourceURLs", "verbs", "name", "key", "id"}

// itemOf names the innermost item that a change lies in and that its path gives
// only by index, as in "alert: DiskFull". before returns the old side, masked.
func itemOf(steps []diff.Step, before func() any) (name string) {
	last := len(steps) - 2
	for last >= 0 && (!steps[last].IsItem || steps[last].Keys != nil) {
		last--
	}
	if last < 0 {
		return ""
	}
	v := before()
	for i, step := range steps[:last+1] {
		items := tree.GetList(v)
		if !step.IsItem || step.Index < 0 || step.Index >= len(items) {
			v = tree.Get(v, step.Field)
			continue
		}
		v = items[step.Index]
		for _, field := range namingFields {
			if values := words(tree.Get(v, field)); values != nil && step.Keys == nil && steps[i+1].Field != field {
				name = field + ": " + layout.Excerpt(strings.Join(values, ", "), 0, layout.MaxInlineWidth/2)
				break
			}
		}
	}
	return name
}
