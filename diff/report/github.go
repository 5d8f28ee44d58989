package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/livediff/livediff/diff/report/internal/outline"
	"github.com/livediff/livediff/internal/display"
)

// maxAnnotations is how many of one level GitHub shows for a step.
const maxAnnotations = 10

func writeGitHub(p printer, doc *outline.Outline) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	counts := map[outline.Level]int{}
	for _, f := range doc.Annotations(doc.Folded()) {
		counts[f.Kind.Level]++
		command := string(f.Kind.Level)
		if f.Kind.Level == outline.LevelNote {
			command = "notice"
		}
		place := ""
		if outline.IsFile(f.Position) {
			place = "file=" + property.Replace(display.Line(filepath.ToSlash(filepath.Clean(f.Position.File)))) + ","
			if f.Position.Line > 0 {
				place += fmt.Sprintf("line=%d,", f.Position.Line)
			}
		}
		p.raw(fmt.Sprintf("::%s %stitle=%s::%s", command, place, property.Replace(display.Line(f.Kind.Description)), data.Replace(f.Message)))
	}
	p.spans(doc.Headline()...)
	for _, level := range outline.Levels {
		if n := counts[level]; n > maxAnnotations {
			p.raw(fmt.Sprintf("GitHub shows the first %d of %s, which are the most severe. This log has all.", maxAnnotations, display.Count(n, string(level))))
		}
	}
}
